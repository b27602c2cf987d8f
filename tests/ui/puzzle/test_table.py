"""Keeping up with the table, and the terminal's manners."""

import numpy as np
import pytest
from textual.app import App
from textual_image.widget import SixelImage, TGPImage

from jeeves_tui.errors import InputError
from jeeves_tui.ui.app import JeevesApp
from jeeves_tui.ui.graphics import find_graphics
from jeeves_tui.ui.puzzle.commands import COMMANDS, available
from jeeves_tui.ui.widgets.picture import Picture
from tests.ui.fixed import fix_advice
from tests.ui.player import playing


async def test_the_border_a_lost_piece_and_the_last_one_finish_the_puzzle(meadow, monkeypatch):
    fix_advice(monkeypatch)
    async with playing(meadow) as player:
        await player.press(":Mark the whole", ":The framed cell's")
        assert "10 of 12 placed, 1 lost" in player.read("#tally")
        await player.press("enter")
        assert "11 pieces are in, and 1 lost" in player.read("#cheer")
        await player.press("enter")
        assert "Finished" in player.read("#tally")
        await player.press("u")
        assert "Finished" not in player.read("#tally")


async def test_the_mouse_marks_a_rectangle(meadow):
    async with playing(meadow, size=(160, 48)) as player:
        await player.pilot.mouse_down("Board", player.on_board((0, 1)), control=True)
        await player.pilot.hover("Board", player.on_board((1, 3)))
        await player.pilot.mouse_up("Board", player.on_board((1, 3)))
        await player.settle()
        await player.pilot.click("OptionList", (2, 0))
        await player.settle()
        assert set(player.state.marks) == {(row, col) for row in (0, 1) for col in (1, 2, 3)}
        await player.press(":Show or hide")
        assert "Heat map" in player.read("BoardFrame")


async def test_the_board_zooms_to_one_cell_follows_and_comes_back(meadow, monkeypatch):
    fix_advice(monkeypatch)
    async with playing(meadow) as player:
        board = player.app.screen.board
        await player.press("tab", "plus", "plus", "plus", "plus")
        assert (board.view.rows, board.view.cols) == (range(1), range(1))
        await player.press("right", "down")
        assert (1, 1) in board.view
        await player.press("escape", "down", "down")
        assert (0, 2) in board.view
        await player.press("tab", ":Zoom as at")
        assert (board.view.rows, board.view.cols) == (range(3), range(4))


async def test_the_palette_follows_the_state_and_runs_a_command(meadow):
    async with playing(meadow) as player:
        screen = player.app.screen
        assert "undo" not in [command.action for command in available(screen)]
        await player.command("whole border")
        assert len(player.state.marks) == 10
        assert "undo" in [command.action for command in available(screen)]


def test_no_key_has_two_jobs():
    by_neighbour = "join", "rule_out"  # which have Enter and x only while the hint is a neighbour
    jobs = {(one.keys, one.action) for group in COMMANDS.values() for one in group if one.action not in by_neighbour}
    keys = [key for keys, _ in jobs for key in keys.split(",") if key]
    assert len(keys) == len(set(keys))


async def test_the_theme_is_remembered():
    async with playing() as player:
        await player.press("ctrl+t")
    assert not JeevesApp().current_theme.dark


@pytest.mark.parametrize(("way", "widget"), [("", None), ("blocks", None), ("kitty", TGPImage), ("sixel", SixelImage)])
async def test_true_images_can_be_asked_for(monkeypatch, way, widget):
    monkeypatch.setenv("JEEVES_IMAGES", way)
    app = App()
    app.graphics = find_graphics()
    assert app.graphics is widget
    async with app.run_test() as pilot:
        await app.mount(picture := Picture())
        picture.styles.width, picture.styles.height = 20, 10
        picture.show(np.full((40, 40, 4), 200, np.uint8))
        await pilot.pause()
        assert ("▀" in picture.render_lines(picture.size.region)[5].text) == (widget is None)
        assert [child.size for child in picture.children] == ([(20, 10)] if widget else [])


def test_an_unknown_way_to_show_images_is_refused(monkeypatch):
    monkeypatch.setenv("JEEVES_IMAGES", "oils")
    with pytest.raises(InputError, match="kitty"):
        find_graphics()
