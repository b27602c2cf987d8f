"""Real kills, real disks and real second processes, met through the shell and the app."""

import random
import shutil
import subprocess
import sys

import pytest

from jeeves_tui.assistant import Assistant, live
from jeeves_tui.assistant.shelf import export_session
from jeeves_tui.cli import run
from jeeves_tui.errors import SessionError, StorageError
from jeeves_tui.ui.widgets.dialogs import PageScreen
from tests.disk import contents, full, no_file_over, read_only, small_disk
from tests.kills import ROOT, kill_once
from tests.ui.player import playing, until

each_refusal = pytest.mark.parametrize(("trouble", "cause"), [(full, "No space left"), (read_only, "Read-only")])


@pytest.fixture
def photo(small_demo, tmp_path):
    (tmp_path / "again.jpg").write_bytes(small_demo.photos[0].read_bytes() + b"again")
    return tmp_path / "again.jpg"


@pytest.fixture
def disk(small_session, home, tmp_path, monkeypatch):
    """A small disk that holds JEEVES_HOME, with one move made."""
    small_session.reject("A1", (0, 0))
    (tmp_path / "disk").mkdir()
    with small_disk(tmp_path / "disk", 32) as disk:
        monkeypatch.setenv("JEEVES_HOME", str(shutil.copytree(home, disk / "home")))
        yield disk


@pytest.fixture(autouse=True)
def _quick_looks(monkeypatch):
    monkeypatch.setattr(live, "CHECK_EVERY", 0.02)


def test_kills_lose_no_acknowledged_move(small_session, photo):
    rng = random.Random(0)
    assert sum(kill_once("Small", rng, within=0.3)[0] for _ in range(2)) > 0
    kill_once("Small", rng, photo, copying=True, within=0.003)


def test_two_shells_never_overwrite_each_other(small_session):
    script = "import sys; from jeeves_tui.cli import run; print(flush=True); input()\n"
    script += "sys.exit(any(run(['reject', 'Small', sys.argv[1], r, c]) for r in '123' for c in '1234'))"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": ROOT}
    shells = [subprocess.Popen([sys.executable, "-c", script, piece], **pipes) for piece in ("A1", "A2")]
    for shell in shells:
        shell.stdout.readline()
    for shell in shells:
        shell.stdin.write(b"\n")
        shell.stdin.flush()
    assert [shell.communicate()[0].count(b"Ruled out") for shell in shells] == [12, 12]
    assert [len(Assistant.open("Small").state.piece(piece).rejected) for piece in ("A1", "A2")] == [12, 12]


@each_refusal
def test_a_disk_that_refuses_gives_a_message_and_keeps_the_state(disk, photo, small_demo, capsys, trouble, cause):
    export_session("Small", photo.parent)
    before = contents(disk / "home" / "data" / "sessions")
    with trouble(disk):
        for command in (
            ["place", "Small", "A1", "1", "2"],
            ["undo", "Small"],
            ["rename", "Small", "Other"],
            ["export", "Small", disk],
            ["new", "Other", small_demo.box, "--grid", "3x4"],
            ["import", photo.parent / "small.jeeves"],
        ):
            assert run(list(map(str, command))) == 2
            (message,) = capsys.readouterr().err.splitlines()
            assert cause in message or "no room" in message
        assert run(["show", "Small"]) == run(["list"]) == 0
        assert contents(disk / "home" / "data" / "sessions") == before
    assert run(["undo", "Small"]) == 0


def test_a_photo_that_fits_when_its_move_does_not_is_taken_out_again(disk, photo):
    assistant = Assistant.open("Small")
    before, album = contents(assistant.folder), assistant._session.album
    keep, ballast = album.keep, full(disk, but=4096)  # room for one copy of the record, and not for both
    album.keep = lambda files: (keep(files), ballast.__enter__())
    with pytest.raises(StorageError, match="No space"):
        assistant.add_photos([photo])
    ballast.__exit__(None, None, None)
    assert contents(assistant.folder) == before


def test_a_write_cut_short_keeps_the_state(small_session):
    state, before = small_session.state, contents(small_session.folder)
    with pytest.raises(StorageError, match="too large"), no_file_over(100):
        small_session.place("A1", (0, 0))
    assert (small_session.state, contents(small_session.folder)) == (state, before)


def test_damage_on_a_read_only_disk_is_read_around(disk, capsys):
    record = Assistant.open("Small").folder / "session.json"
    record.write_text("{")
    with read_only(disk):
        assert run(["show", "Small"]) == 0
        assert f"{record} is damaged" in capsys.readouterr().err
        assert Assistant.open("Small").state.piece("A1").rejected


def test_a_newer_session_is_refused_untouched_by_every_command(small_session, photo, capsys):
    record = small_session.folder / "session.json"
    record.write_text(record.read_text().replace('"format":3', '"format":4'))
    before = contents(small_session.folder)
    for verb, *rest in (["open"], ["show"], ["undo"], ["add", photo], ["rename", "Other"], ["export", photo.parent]):
        assert run([verb, "Small", *map(str, rest)]) == 2
        assert "newer Jeeves" in capsys.readouterr().err
    with pytest.raises(SessionError, match="newer Jeeves"):
        small_session.place("A1", (0, 0))  # a window that was open already
    assert contents(small_session.folder) == before


@each_refusal
async def test_the_app_says_that_the_disk_refuses_and_goes_on(disk, trouble, cause):
    async with playing("Small") as player:
        with trouble(disk):
            await player.press("enter")
            assert cause in player.status and not player.state.board
        await player.press("enter")
    assert len(Assistant.open("Small").state.board) == 1


async def test_the_app_tells_of_damage_and_shows_the_moves_of_a_shell(small_session, tmp_path):
    (tmp_path / "camera").mkdir()
    small_session.watch(tmp_path / "camera")
    (tmp_path / "camera").rmdir()
    run(["rename", "Small", "[red]../x"])
    (Assistant.open("[red]../x").folder / "session.json").write_text("{")
    async with playing("[red]../x") as player:
        await until(lambda: isinstance(player.app.screen, PageScreen))
        await player.settle()
        assert "recovered" in player.read("Static")
        await player.press("escape")
        assert "[red]../x" in player.screenful()[0].text
        run(["place", "[red]../x", "A5", "2", "2"])
        await until(lambda: player.selection.state.board)
        assert live.ELSEWHERE in player.status


async def test_damage_that_the_counter_meets_is_told_too(small_session):
    (small_session.folder / "photos" / small_session.state.photos[0].outlines).unlink()
    async with playing() as player:
        await player.press("c", "p", "escape")
        await until(lambda: isinstance(player.app.screen, PageScreen))
        await player.settle()
        assert "is missing" in " ".join(player.read("Static").split())
