"""Play while photos are read and matched. The slow work is held at gates, so that the test orders the events."""

import asyncio
import threading

import pytest

from jeeves_tui import storage
from jeeves_tui.assistant import Assistant, Live, add_photos, assistant, create_for_play, list_sessions, rename_session
from jeeves_tui.demo import save_photo
from jeeves_tui.errors import StorageError
from jeeves_tui.session import shelf
from jeeves_tui.session.session import Session
from jeeves_tui.ui.widgets.dialogs import PickScreen
from jeeves_tui.ui.widgets.paths import write_paths
from tests.puzzles import painted
from tests.ui.player import FRAME, playing, until

PATIENCE = 60  # seconds before a test that has gone wrong gives up
EACH = 6  # pieces in a photo


class Gate:
    """Holds the calls of a function that `when` picks. They can be stopped meanwhile if they take a progress last."""

    def __init__(self, monkeypatch, owner, name, when=lambda *_: True):
        self.reached, self.open, real = threading.Event(), threading.Event(), getattr(owner, name)

        def held(*args):
            if when(*args):
                self.reached.set()
                for _ in range(int(PATIENCE / FRAME)):
                    if self.open.wait(FRAME):
                        break
                    if callable(args[-1]):
                        args[-1]("Held", 0)
            return real(*args)

        monkeypatch.setattr(owner, name, held)

    async def wait(self):
        assert await asyncio.to_thread(self.reached.wait, PATIENCE)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """A box, and three photos of different pieces."""
    folder, puzzle = tmp_path_factory.mktemp("backlog"), painted()
    rows = [puzzle.photograph([(row, col) for col in range(EACH)])[0] for row in range(3)]
    photos = [save_photo(folder / f"[b]{number}.jpg", row) for number, row in enumerate(rows, 1)]
    return save_photo(folder / "box.jpg", puzzle.picture), photos


@pytest.fixture(autouse=True)
def _one_cache(files, home):
    """So that each photo is searched once for all these tests."""
    shared = files[0].with_name("cache")
    shared.mkdir(exist_ok=True)
    storage.cache_folder().symlink_to(shared)


@pytest.fixture
async def reading(monkeypatch):
    """Opened at the end, or the loop would wait out the thread that it holds."""
    gate = Gate(monkeypatch, add_photos, "_read", lambda original, *__: original.path.name == "[b]3.jpg")
    yield gate
    gate.open.set()


def create(files, photos, make=Assistant.create):
    puzzle = painted()
    return make("Mine", files[0], photos, (puzzle.rows, puzzle.cols), puzzle.corners.tolist())


async def up_to_start(player, files):
    await player.press("n")
    await player.fill(files[0], "", f"{painted().rows}x{painted().cols}", write_paths(files[1]))
    await player.paste("Mine")


def hinted(player):
    return {piece for piece, hints in player.selection.advice.hints.items() if hints}


async def test_a_new_puzzle_is_played_from_its_first_photo(files, reading, monkeypatch):
    matching = Gate(monkeypatch, Live, "_make_evidence")
    async with playing(patient=False) as player:
        await up_to_start(player, files)
        await player.press("enter", "enter")
        assert len(hinted(player)) == EACH
        assert player.read("BacklogBar #how-to-stop").strip() == "p to stop"
        await player.press("enter", "down", "x", "tab", "down", "down")
        before, looking_at = player.state, (player.selection.piece.id, player.selection.cursor)

        reading.open.set()
        await matching.wait()
        await player.settle()
        assert "Added 2 photos with 12 pieces" in player.status
        assert (player.selection.piece.id, player.selection.cursor) == looking_at
        await player.press("enter", "o")
        assert "not matched yet" in player.status
        await player.press(":Go to the prev")
        assert "Its hints come once" in player.headline

        matching.open.set()
        await until(lambda: not player.selection.interim)
        saved = Assistant.open("Mine")
        assert saved.state.board == {**before.board, looking_at[1]: "A3"}
        assert saved.state.pieces["A3"].rejected == before.pieces["A3"].rejected != set()
        assert len(hinted(player)) == 3 * EACH - 2
        assert player.selection.advice.hints == saved.hints().hints
        await player.press(":See the photos")
        assert "Found 18 pieces in 3 photos" in player.read("#trail")


async def test_stopping_names_the_photos_and_offers_them_again(files, reading):
    create(files, files[1][:1])
    async with playing("Mine", patient=False) as player:
        await player.press(":Add photos")
        await player.fill(write_paths(files[1][1:]))
        assert len(hinted(player)) == 2 * EACH
        assert player.selection.hints
        await player.press(":Stop reading")
        assert "1 photo was not added: [b]3.jpg." in player.status
        assert Live(Assistant.open("Mine")).unread.paths == []
        await until(lambda: not player.selection.interim)
        reading.open.set()
        await player.press(":Add photos", "enter", "enter")
        await until(lambda: not player.selection.interim)
        assert len(hinted(player)) == 3 * EACH


async def test_undoing_the_first_photo_stops_the_others(files, reading):
    create(files, [])
    async with playing("Mine", patient=False) as player:
        await player.press(":Add photos")
        await player.fill(write_paths(files[1]))
        await player.press("u")
        assert "2 photos were not added" in player.app.screen.warnings[-1]
        await player.press("r")
        assert len(player.state.photos) == 1


async def test_reading_goes_on_when_the_puzzle_is_next_opened(files, reading, empty_photo):
    create(files, [*files[1], empty_photo], create_for_play)
    async with playing("Mine", patient=False) as player:
        await reading.wait()
        await player.pilot.press("q")
    rename_session("Mine", "Ours")
    reading.open.set()
    async with playing("Ours") as player:
        assert len(hinted(player)) == 3 * EACH
        assert "Found no pieces" in player.app.screen.warnings[-1]
    assert Live(Assistant.open("Ours")).unread.paths == []


async def test_a_failure_names_the_photos(files, monkeypatch):
    def fail(*_, **__):
        raise StorageError("The disk is full.")

    create(files, files[1][1:], create_for_play)
    monkeypatch.setattr(Session, "move", fail)
    async with playing("Mine") as player:
        assert "The disk is full. 1 photo was not added" in player.app.screen.warnings[-1]


@pytest.mark.parametrize("saving", [False, True])
async def test_esc_at_the_end_of_start_leaves_no_puzzle_or_else_opens_it(files, reading, monkeypatch, saving):
    gate = Gate(monkeypatch, shelf, "create") if saving else Gate(monkeypatch, assistant, "events_for")
    async with playing(patient=False) as player:
        await up_to_start(player, files)
        await player.pilot.press("enter")
        await gate.wait()
        await player.pilot.press("escape")
        gate.open.set()
        await player.settle()
        assert isinstance(player.app.screen, PickScreen) == saving
    assert len(list_sessions()) == saving


def test_pieces_may_be_removed_while_photos_are_read(files):
    mine = create(files, files[1][:1])

    def intrude(doing, done):
        if doing == add_photos.SAVING and "A1" in mine.state.pieces:
            mine.remove("A1")

    mine.add_first_photo(files[1][1:2], intrude)
    assert (len(mine.state.pieces), "A1" in mine.state.pieces) == (2 * EACH - 1, False)
