import numpy as np
import pytest
from rich.console import Console
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.strip import Strip

from jeeves_tui.assistant import Grid, State
from jeeves_tui.assistant.questions.selection import Selection
from jeeves_tui.assistant.questions.wording import say_chance, say_turn
from jeeves_tui.ui.puzzle.board import Board
from jeeves_tui.ui.puzzle.board_art import BoardArt
from jeeves_tui.ui.puzzle.board_view import fit_view
from jeeves_tui.ui.widgets.picture import PixelLine
from tests.ui.fixed import fix_advice
from tests.ui.player import playing, until


async def test_marks_tell_cells_apart_without_colour_at_any_size(meadow):
    async with playing(meadow, size=(160, 48)) as player:
        await player.press("enter")
        board = player.app.screen.query_one(Board)
        for size in [(30, 8), (80, 24), (160, 48)]:
            await player.pilot.resize_terminal(*size)
            await player.settle()
        left, top = board.origin(board.view)
        middles = {cell: board.view.middle(cell) for cell in np.ndindex(3, 4)}
        lines = player.read("Board").splitlines()
        marks = {cell: lines[top + line][left + x] for cell, (x, line) in middles.items()}
        assert {cell for cell, mark in marks.items() if mark not in "·12345"} == set(player.state.board) != set()
        assert marks[player.selection.cursor] == "1"


@pytest.mark.parametrize("colours", ["truecolor", "256"])
def test_a_line_of_pixels_reaches_the_terminal_as_its_segments_would(colours):
    console, side = Console(force_terminal=True, color_system=colours), Strip([Segment("│", Style(bold=True))])
    line = PixelLine("▀·1▀", np.random.default_rng(len(colours)).integers(0, 256, (2, 4, 3), np.uint8), side, side)
    sent, plainly = (Text.from_ansi(strip.render(console)) for strip in (line, Strip(line)))
    assert (sent.plain, sent.spans, line.cell_length) == ("│▀·1▀│", plainly.spans, 6)


async def test_the_footer_is_made_again_only_when_its_keys_change(meadow):
    async with playing(meadow) as player:

        def offered():
            return [key.description for key in player.app.screen.query("FooterKey")]

        await player.press(":Go to the home")
        await until(lambda: "Rename" in offered())
        keys = list(player.app.screen.query("FooterKey"))
        await player.press("tab", "tab")
        assert list(player.app.screen.query("FooterKey")) == keys
        await player.press("end")
        await until(lambda: "Rename" not in offered())


async def test_clicks_choose_a_hint_and_a_cell(meadow, monkeypatch):
    fix_advice(monkeypatch)
    async with playing(meadow) as player:
        await player.pilot.click("HintList", (3, 2))
        assert player.selection.hint == player.selection.hints[1]
        await player.pilot.click("Board", player.on_board((2, 1)))
        assert player.selection.cursor == (2, 1)


@pytest.mark.parametrize("cursor", [(0, 0), (31, 40), (59, 83)])
def test_a_board_too_large_for_the_window_keeps_the_cursor_in_view(cursor):
    view = fit_view((60, 84), 1, 45, 36, zoom=2).following(cursor, (60, 84))
    assert cursor in view
    assert view.width <= 45 and view.height <= 36
    assert view.cell_at(*view.middle(cursor)) == cursor


@pytest.mark.parametrize("grid", [(60, 84), (1, 900), (900, 1)])
@pytest.mark.parametrize("heat", [False, True])
def test_all_of_a_huge_puzzle_fits_a_small_window(grid, heat):
    corner = grid[0] - 1, grid[1] - 1
    selection = Selection(State("box.jpg", Grid(*grid), (), marks={corner: "lost"}))
    selection.pin((0, 0))
    view = fit_view(grid, 1, 43, 32)
    lines = BoardArt(np.zeros((*grid, 3), np.uint8)).draw(
        selection, view, (0, 0, 0), heat, None, [(Segment(""), Segment(""))] * view.height
    )
    assert (0, 0) in view and corner in view
    assert len(lines) <= 16 and lines[0].cell_length <= 43
    assert lines[-1].text[-1] == "x"


@pytest.mark.parametrize("height", range(2, 9))
def test_each_row_has_a_line_of_its_own(height):
    view = fit_view((5, 5), 1, 5 * height, 5 * height)
    assert [view.cell_at(*view.middle((row, 3))) for row in range(5)] == [(row, 3) for row in range(5)]


def test_turns_go_the_short_way_and_chances_are_never_certain():
    assert [say_turn(turn) for turn in (90, 270, 358)] == [
        "a quarter turn clockwise",
        "a quarter turn anticlockwise",
        "",
    ]
    assert [say_chance(chance) for chance in (1, 0.5, 0)] == ["99%", "50%", "<1%"]
