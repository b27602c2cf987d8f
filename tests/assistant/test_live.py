"""A puzzle over time, with no screen."""

import asyncio
import shutil
import threading
from contextlib import asynccontextmanager

import pytest

from jeeves_tui import storage
from jeeves_tui.assistant import (
    Assistant,
    Changed,
    InterimAdvice,
    Live,
    Notice,
    PhotosAdded,
    Solved,
    Solving,
    create_for_play,
)
from jeeves_tui.assistant import live as live_module
from jeeves_tui.assistant.live import ELSEWHERE, Headless
from jeeves_tui.demo import save_photo
from jeeves_tui.errors import MoveError, PhotoError
from tests.puzzles import painted

PATIENCE = 60  # seconds before a test that has gone wrong gives up
TICK = 0.01  # seconds between looks
EACH = 6  # pieces in a photo


class Heard(list):
    def of(self, kind):
        return [update for update in self if isinstance(update, kind)]

    def notices(self, kind):
        return [notice.text for notice in self.of(Notice) if notice.kind == kind]


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not condition():
            await asyncio.sleep(TICK)


async def idle(live):
    await until(lambda: not (live.solver.busy or live.backlog.busy))


@asynccontextmanager
async def running(assistant, host=None):
    live, heard = Live(assistant, host), Heard()
    live.subscribe(heard.append)
    live.start()
    try:
        yield live, heard
    finally:
        live.close()


@pytest.fixture(autouse=True)
def _quick_looks(monkeypatch):
    monkeypatch.setattr(live_module, "CHECK_EVERY", TICK)
    monkeypatch.setattr(live_module, "WATCH_EVERY", TICK)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """A box, and two photos of different pieces."""
    folder, puzzle = tmp_path_factory.mktemp("live"), painted()
    rows = [puzzle.photograph([(row, col) for col in range(EACH)])[0] for row in range(2)]
    (folder / "cache").mkdir()
    return save_photo(folder / "box.jpg", puzzle.picture), [
        save_photo(folder / f"{n}.jpg", row) for n, row in enumerate(rows)
    ]


@pytest.fixture
def create(files):
    storage.cache_folder().symlink_to(files[0].with_name("cache"))  # so that each photo is searched once
    grid, corners = (painted().rows, painted().cols), painted().corners.tolist()
    return lambda photos: create_for_play("Mine", files[0], photos, grid, corners)


async def test_every_subscriber_hears_a_move_and_then_its_hints(small_session):
    async with running(small_session) as (live, heard):
        await idle(live)
        heard.clear()
        other = Heard()
        leave = live.subscribe(other.append)
        said = live.move(lambda: small_session.place("A1", (0, 0)))
        assert heard.of(Changed)[0].state.board == {(0, 0): "A1"} and heard.of(Solving) and not heard.of(Solved)
        await idle(live)
        assert heard.notices("status") == [said]
        assert [solved.advice.state for solved in heard.of(Solved)] == [small_session.state]
        assert other == heard
        leave()
        live.move(small_session.undo)
        assert len(other) < len(heard)


async def test_a_refusal_goes_only_to_whoever_moved(small_session):
    async with running(small_session) as (live, heard):
        with pytest.raises(MoveError):
            live.move(small_session.redo)
        assert not heard.of(Notice | Changed)


async def test_a_late_solve_is_not_heard(small_session, monkeypatch):
    first, hints = small_session.state, Assistant.hints
    begun, gate, ended = (threading.Event() for _ in range(3))

    def deaf(assistant, state, progress):
        if state is not first:
            return hints(assistant, state)
        advice = hints(assistant, state)
        begun.set()
        gate.wait(PATIENCE)
        ended.set()
        return advice

    monkeypatch.setattr(Assistant, "hints", deaf)
    async with running(small_session) as (live, heard):
        await until(begun.is_set)
        live.move(lambda: small_session.place("A1", (0, 0)))
        await idle(live)
        gate.set()
        await until(ended.is_set)
        await asyncio.sleep(10 * TICK)
        assert [solved.advice.state for solved in heard.of(Solved)] == [live.state] != [first]


async def test_a_failed_solve_is_told(small_session, monkeypatch):
    def fail(*_, **__):
        raise PhotoError("Cannot read it.")

    monkeypatch.setattr(Assistant, "hints", fail)
    async with running(small_session) as (live, heard):
        await idle(live)
        assert (heard.notices("refusal"), live.advice) == (["Cannot read it."], None)


async def test_the_backlog_gives_interim_hints_until_all_are_matched(create, files, monkeypatch):
    gate, match = threading.Event(), Live._make_evidence
    monkeypatch.setattr(Live, "_make_evidence", lambda *args: gate.wait(PATIENCE) and match(*args))
    async with running(create(files[1])) as (live, heard):
        await until(lambda: isinstance(live.advice, InterimAdvice))
        assert live.backlog.busy and len(live.advice.hints) < len(live.state.pieces) == 2 * EACH
        assert [one.from_backlog for one in heard.of(PhotosAdded)] == [True]
        assert [one.follow for one in heard.of(Changed)] == [False]
        gate.set()
        await idle(live)
        assert not isinstance(live.advice, InterimAdvice) and len(live.advice.hints) == 2 * EACH


async def test_unread_photos_outlast_closing_but_not_stopping(create, files):
    async with running(create(files[1])):
        pass
    async with running(Assistant.open("Mine")) as (live, heard):
        assert live.unread.paths == files[1][1:]
        live.stop_backlog()
        assert heard.notices("warning") == ["1 photo was not added: 1.jpg."]
        assert live.dropped == files[1][1:]
    assert Live(Assistant.open("Mine")).unread.paths == []


async def test_the_watched_folder_adds_a_photo_and_tells_its_trouble_once(create, files, tmp_path):
    (phone := tmp_path / "phone").mkdir()
    async with running(create(files[1][:1])) as (live, heard):
        live.assistant.watch(phone)
        live.watch()
        shutil.copy(files[1][1], phone)
        await until(lambda: heard.of(PhotosAdded))
        assert (heard.notices("new photo"), len(live.state.photos)) == (["Reading 1.jpg"], 2)
        shutil.rmtree(phone)
        await until(lambda: heard.notices("warning"))
        await asyncio.sleep(10 * TICK)
        assert len(heard.notices("warning")) == 1


async def test_outside_moves_are_noticed_once_the_host_is_active(small_session):
    host = Headless()
    host.is_active = False
    async with running(small_session, host) as (live, heard):
        Assistant.open("Small").place("A1", (0, 0))
        await asyncio.sleep(10 * TICK)
        assert not live.state.board
        host.is_active = True
        await until(lambda: live.state.board)
        assert heard.notices("status") == [ELSEWHERE]


async def test_damage_is_told(small_session):
    (small_session.folder / "session.json").write_text("{")
    async with running(Assistant.open("Small")) as (_, heard):
        await until(lambda: heard.notices("damage"))
        assert "recovered" in heard.notices("damage")[0]
