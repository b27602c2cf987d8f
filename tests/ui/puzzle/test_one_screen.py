"""The piece, where it lies and where it goes, all at once."""

import pytest
from textual.geometry import Region

from jeeves_tui import storage
from jeeves_tui.assistant import Assistant, Grid
from jeeves_tui.assistant.questions.table_view import Tables, TableView
from jeeves_tui.demo import save_photo, scatter_pieces
from jeeves_tui.progress import unwatched
from tests.puzzles import patterned
from tests.ui.player import playing


async def test_ten_keys_place_ten_pieces_of_the_demo():
    async with playing(demo="grid") as player:
        screen, said = player.app.screen, []
        for _ in range(10):
            assert f"{player.selection.piece.id} lies in photo" in player.read("#table .near")
            assert all(screen.query_one(pane).picture is not None for pane in ("#table .near", "#piece", "#place"))
            said.append(player.headline)
            await player.press("enter")
            assert player.app.screen is screen
        assert len(player.state.board) == 10
    assert "corner" in said[0]
    assert sum("the piece you just placed" in words for words in said) >= 8


@pytest.mark.parametrize("size", [(80, 24), (160, 48)])
async def test_a_click_on_the_table_or_its_map_chooses_a_piece(meadow, size):
    async with playing(meadow, size=size) as player:
        await player.press("minus", "minus", "minus")
        pane, near = player.app.screen.table, player.app.screen.query_one("#table .near")
        table = Tables(player.app.screen.assistant).read(player.state, 0, unwatched)
        x, y = TableView(table, player.state, ["A2"]).ringed(pane.window).mean(0)
        await player.pilot.click(near, (1 + int(x * near.size.width), 1 + int(y * near.size.height)))
        assert player.selection.piece.id == "A2"
        await player.press(":Zoom as at")
        whole = player.app.screen.query_one("#table .map")
        if whole.display:
            await player.pilot.click(whole, (whole.size.width // 2 + 12, whole.size.height))
        else:
            await player.pilot.click(near, (near.size.width, near.size.height))
        assert player.selection.piece.id in ("A11", "A12")


async def test_the_small_map_never_covers_the_ringed_piece(meadow):
    async with playing(meadow) as player:
        pane, insets = player.app.screen.table, 0
        for _ in range(12):
            low, high = (100 * pane.view.ringed(pane.window)).astype(int).tolist()
            assert not pane._inset.overlaps(Region.from_corners(*low, *high))
            insets += bool(pane._inset.area)
            await player.press("down")
        assert insets


async def test_a_skipped_piece_waits_for_the_others(meadow):
    async with playing(meadow) as player:
        seen = []
        for _ in range(12):
            seen.append(player.selection.piece.id)
            await player.press("n")
        assert len(set(seen)) == 12
        assert player.selection.piece.id != seen[-1]


async def test_an_undone_piece_is_no_landmark(meadow):
    async with playing(meadow) as player:
        await player.press("enter", "u", "tab", "right", "down")
        assert player.headline.startswith("You are trying A1")
        assert "just placed" not in player.headline


async def test_resuming_returns_to_the_piece_and_the_view(meadow):
    def view(player):
        screen = player.app.screen
        return player.selection.piece.id, screen.table.zoom, screen.table.display, screen.board.view, screen.board.heat

    async with playing(meadow) as player:
        await player.press("down", "down", "minus", ":Show or hide", "z", "z", "plus", "plus", "full_stop")
        left = view(player)
    async with playing(meadow) as player:
        assert view(player) == left
        assert left[:3] == ("A3", -1, False)


@pytest.mark.parametrize("content", [b'{"piece": "Z9"}', b'{"table_zoom": 9999}', None])
async def test_a_bookmark_that_is_damaged_or_cannot_be_written_does_no_harm(meadow, content):
    (mark,) = (storage.cache_folder() / "bookmarks").iterdir()
    mark.unlink()
    mark.write_bytes(content) if content else mark.mkdir()
    async with playing(meadow) as player:
        assert "corner" in player.headline
        await player.press("enter", ":Go to the home")
        assert "1 of 12 placed" in player.read("OptionList")


async def test_a_twin_will_do_as_well_and_is_then_spare(patterned_files, tmp_path):
    puzzle, (box, _, corners, _) = patterned(1), patterned_files
    cells = [(0, 0) if cell == (4, 5) else cell for cell in puzzle.outlines]
    photo = save_photo(tmp_path / "twins.jpg", scatter_pieces(puzzle.picture, puzzle.outlines, cells, 0)[0])
    hints = Assistant.create("Twins", box, [photo], Grid(6, 8), corners).hints().hints
    one, two = (name for name, own in hints.items() if own[0][:2] == (0, 0) and own[0].chance > 0.9)
    async with playing("Twins") as player:
        assert f"Its twin {two} will do" in player.headline
        await player.press("enter", ":Find a piece")
        await player.fill(two)
        assert player.headline == f"{two} seems to be spare. Its twin {one} is placed."


async def test_the_keys_that_matter_are_in_view_at_the_smallest_size(meadow):
    async with playing(meadow) as player:
        assert all(key in player.read("KeyLine") for key in ("Enter It fits", "x No fit", "p Photos", "? Help"))
        await player.pilot.click("KeyLine", (2, 0))
        await player.settle()
        assert len(player.state.board) == 1
