import shutil

import numpy as np

from jeeves_tui.assistant import Assistant, Grid, list_sessions, live
from jeeves_tui.ui.setup.correct import CorrectScreen
from jeeves_tui.ui.widgets.paths import write_paths
from tests.ui.player import FRAME, playing, until


async def test_a_new_puzzle_from_its_piece_count(small_demo, empty_photo, warm_cache):
    async with playing() as player:
        await player.press("n")
        await player.fill("no such box.jpg")
        assert "Cannot read no such box.jpg" in player.read("Problem")
        await player.press("ctrl+u")
        await player.fill(small_demo.box, "", "[/b]")
        assert "'[/b]' is not a grid" in player.read("Problem")
        await player.press("ctrl+u")
        await player.paste("100x90")
        assert "too small" in player.read("GridStep #doubts")
        await player.press("ctrl+u")
        await player.paste("4x3")
        assert "did you mean 3x4" in " ".join(player.read("GridStep #doubts").split())
        await player.press("ctrl+u")
        await player.fill("12")
        assert list_sessions() == []
        await player.fill(write_paths([empty_photo, small_demo.photos[0]]), "Mine")
        assert "Found 12 pieces in 1 photo" in player.read("#trail")
        assert "Not added: Found no pieces" in player.read("#left-out")
        await player.press("enter", "home", "enter")
        assert (player.selection.piece, player.headline[:22]) == (None, "Nothing until you ask.")
        assert (player.state.grid, player.state.count, len(player.state.pieces)) == ((3, 4), 12, 12)
        assert np.abs(np.subtract(player.state.corners, small_demo.corners)).max() < 10


async def test_a_wrong_grid_is_put_right_with_one_key_and_keeps_the_placed_pieces(patterned_files):
    box, photo, corners, _ = patterned_files
    Assistant.create("Typed", box, [photo], Grid(6, 9), corners).place("A1", (0, 0))
    async with playing("Typed") as player:
        await player.press(":Correct the grid", "G")
        assert isinstance(player.app.screen, CorrectScreen)
        await player.press("escape")
        assert "6 rows and 8 columns" in player.read(".dialog .row")
        await player.press("enter")
        await until(lambda: player.state.grid == (6, 8))
        assert list(player.state.board.values()) == ["A1"]


async def test_the_grid_follows_the_photos_where_only_the_count_was_given(patterned_files):
    box, photo, corners, _ = patterned_files
    assert Assistant.create("Count", box, [photo], 45, corners).state.grid != (6, 8)
    async with playing("Count") as player:
        await until(lambda: player.state.grid == (6, 8))
        assert player.state.count == 45


async def test_corners_move_by_keys_and_mouse_and_stay_where_they_were_put(small_demo):
    async with playing() as player:
        await player.press("n")
        await player.fill(small_demo.box)
        framing = player.app.screen.framing
        found = framing.corners
        await player.press("2", "shift+left", "down")
        assert np.sign(np.subtract(framing.corners, found).round()).tolist() == [[0, 0], [-1, 1], [0, 0], [0, 0]]
        await player.pilot.mouse_down("#photo", offset=(12, 5))
        await player.pilot.hover("#photo", offset=(16, 7))
        await player.pilot.mouse_up("#photo", offset=(16, 7))
        assert "[1]" in player.read("#photo").splitlines()[7][15:18]
        dragged = framing.corners
        await player.pilot.click("#close-up", offset=(3, 4))
        assert framing.corners[0][0] < dragged[0][0]
        a, b, c, d = framing.corners
        await player.pilot.click("#tools Button")
        await player.settle()
        await player.fill("", "4x3", "", "", "")
        assert (player.state.corners, player.state.grid) == ((b, c, d, a), (4, 3))


async def test_turning_keeps_placements_and_a_new_grid_lifts_them_after_asking(meadow):
    Assistant.open(meadow).place("A1", (0, 0))
    async with playing(meadow) as player:
        await player.press(":Correct the grid", "r", "enter", "enter")
        assert (player.state.grid, player.state.board) == ((4, 3), {(0, 2): "A1"})
        await player.press(":Correct the grid", "enter", "ctrl+u")
        await player.fill("5x4")
        assert "1 placed piece" in player.read(".tip")
        await player.press("n")
        assert Assistant.open(meadow).state.grid == (4, 3)
        await player.press("enter", "y")
        assert (player.state.grid, player.state.board) == ((5, 4), {})
        await player.press("u")
        assert player.state.board == {(0, 2): "A1"}


async def test_a_close_up_jumps_to_its_hint(meadow, close_up):
    async with playing(meadow) as player:
        await player.press(":Add photos")
        await player.fill(close_up)
        assert player.selection.piece.id == "A7"


async def test_a_watched_folder_adds_only_whole_new_photos(meadow, close_up, small_demo, tmp_path, monkeypatch):
    monkeypatch.setattr(live, "WATCH_EVERY", FRAME)
    phone = tmp_path / "phone"
    phone.mkdir()
    async with playing(meadow) as player:
        await player.press(":Watch a folder")
        await player.fill(phone)
        ledger = player.app.screen.assistant.folder / "watched.json"
        shutil.copy(small_demo.box, phone)
        (phone / "new.jpg").write_bytes(close_up.read_bytes()[: close_up.stat().st_size // 2])
        await until(lambda: ledger.read_text().count("[") == 2)
        assert len(player.state.photos) == 1
        shutil.copy(close_up, phone / "new.jpg")
        await until(lambda: player.selection.piece.id == "A7")
        assert [photo.name for photo in player.state.photos[1:]] == ["new.jpg"]


async def test_a_photo_in_the_watched_folder_leaves_an_undone_move_to_redo(meadow, close_up, tmp_path, monkeypatch):
    monkeypatch.setattr(live, "WATCH_EVERY", FRAME)
    (phone := tmp_path / "phone").mkdir()
    Assistant.open(meadow).watch(phone)
    async with playing(meadow) as player:
        await player.press("enter", "u")
        shutil.copy(close_up, phone)
        await until(lambda: len(player.state.photos) == 2)
        await player.press("r")
        assert (list(player.state.board.values()), len(player.state.photos)) == (["A1"], 2)
