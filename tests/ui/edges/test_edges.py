import asyncio
import threading
from contextlib import asynccontextmanager

import numpy as np
import pytest
from rich.segment import Segment
from scipy import ndimage
from textual.color import Color
from textual.geometry import Size

from jeeves_tui.edge_puzzle.game import Game
from jeeves_tui.edge_puzzle.generator import generate
from jeeves_tui.edge_puzzle.puzzle import FIRST, MOST_COLOURS
from jeeves_tui.ui.app import JeevesApp
from jeeves_tui.ui.edges.motifs import motifs, paint, symbol
from jeeves_tui.ui.edges.piece_art import SCALES, draw_piece, fit_alone
from tests.edge_puzzle.shorthand import parse, read
from tests.ui.player import FRAME, Player

SOLUTION = [FIRST.labels.index(label) for label in (4, 5, 6, 7, 8, 9, 3, 1, 2)]
HOPELESS = generate(16, 16, 17, turns=True, frame=True)
CARDS = "".join(
    ", ".join(f"{('[b]', 'owl', 'otter', 'red ox')[abs(c) - 1]} {'top' if c > 0 else 'end'}" for c in piece) + "\n"
    for piece in generate(3, 3, turns=True, halves=True).pieces
)
PATIENCE = 120  # seconds: it only keeps a broken test from hanging


@pytest.fixture(autouse=True)
def _short_chart(monkeypatch):
    monkeypatch.setattr("jeeves_tui.edge_puzzle.growth.SIZES", (2, 3))


@asynccontextmanager
async def at_board(edges=True, size=(80, 24)):
    async with JeevesApp(edges=edges).run_test(size=size) as pilot:
        player = Player(pilot)
        await player.settle()
        yield player


async def until(true):
    async with asyncio.timeout(PATIENCE):
        while not true():
            await asyncio.sleep(FRAME)


def middle(player, grid, slot):
    x, y = player.app.screen.query_one(grid).spot(slot).center
    return int(x), int(y)


async def click(player, grid, slot, button=1):
    await player.pilot.click(grid, offset=middle(player, grid, slot), button=button)


async def test_a_game_is_played_to_its_end_by_keyboard_and_resumes():
    async with at_board(edges=False) as player:
        await player.press("m")
        table = player.app.screen.table
        for piece in SOLUTION:
            (row, col), (to_row, to_col) = divmod(table.cursor.slot, 3), divmod(piece, 3)
            down = ["down" if to_row > row else "up"] * abs(to_row - row)
            across = ["right" if to_col > col else "left"] * abs(to_col - col)
            await player.pilot.press(*down, *across, "enter", "enter")
        assert "Solved" in player.status
        await player.press("u")
        assert "8 of 9" in player.read("#tally")
    async with at_board() as player:
        await player.press("r")
        assert player.app.screen.game.solved


async def test_the_mouse_drops_drags_swaps_turns_and_takes_back():
    async with at_board(generate(2, 2, turns=True)) as player:
        game = player.app.screen.game
        await click(player, "#tray", 2)
        await click(player, "#frame", 0)
        await player.pilot.mouse_down("#tray", offset=middle(player, "#tray", 1))
        await player.pilot.mouse_up("#frame", offset=middle(player, "#frame", 3))
        await click(player, "#frame", 3, button=3)
        assert game.board == ((2, 0), None, None, (1, 1))
        await click(player, "#frame", 0)
        await click(player, "#frame", 3)
        await click(player, "#frame", 0)
        await click(player, "#tray", 0)
        assert game.board == (None, None, None, (2, 0))


async def test_a_clash_is_marked_and_hints_mend_it():
    async with at_board() as player:
        await player.press("enter", "enter", "right", "enter", "enter", "c")
        assert "1 clash" in player.status
        assert "✗" in player.read("#frame")
        await player.press("h")
        assert "Take back" in player.status
        await player.press("h", "h", "h")
        assert "✗" not in player.read("#frame")
        assert "2 of 9" in player.read("#tally")


async def test_sizes_up_to_eight_fit_and_larger_ones_scroll():
    async with at_board() as player:
        table = player.app.screen.table
        for size in (2, 5, 8, 16):
            table.lay_out(Game.start(generate(size, size)))
            await player.settle()
            for grid in (table.frame, table.tray):
                assert table.region.contains_region(grid.region)
                assert bool(grid.max_scroll_x or grid.max_scroll_y) == (size > 8)
        table.cross()
        table.move(15, 15)
        assert table.frame.window_region.contains_region(table.frame.spot(255))


def test_a_large_window_gets_large_pieces():
    assert fit_alone(FIRST, Size(80, 44)) == SCALES[0]


@pytest.mark.parametrize("look", [symbol, paint])
def test_every_colour_has_its_own_look(look):
    assert len({look(colour) for colour in range(MOST_COLOURS)}) == MOST_COLOURS


@pytest.mark.parametrize("size", [5, 6, 7])
async def test_background_parts_every_piece_from_the_next_in_a_small_window(size):
    async with at_board(generate(size, size, 1)) as player:  # in one colour, so that nothing else parts them
        tray = player.app.screen.table.tray
        await player.press("tab")
        dots = []
        for line in map(tray.render_line, range(tray.size.height)):
            cells = [(letter, one.style) for one in line for letter in one.text]
            dots += [[style.color if letter == "▀" else style.bgcolor for letter, style in cells]]
            dots += [[style.bgcolor for _, style in cells]]
        painted = np.array([[dot == paint(0).rich_color for dot in line] for line in dots])
        assert ndimage.label(painted, np.ones((3, 3)))[1] == size * size


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize(
    "puzzle",
    [
        parse(CARDS),
        parse(CARDS.replace("owl", "猫と犬と鳥").replace("otter", "otter-like beast").replace("end", "far end")),
        parse(CARDS.replace("otter", "red oxen"), halves=False),
        generate(8, 8, MOST_COLOURS - 1, halves=True),
    ],
)
def test_every_side_is_told_apart_without_colour_and_stays_within_its_piece(puzzle, scale):
    looks = motifs(puzzle, scale.room, scale.lines)
    assert len({look.words or look.symbol for look in looks.values()}) == len(puzzle.colours)
    for piece in puzzle.pieces:
        art = draw_piece(tuple(looks[colour] for colour in piece), scale, frozenset(), Color(0, 0, 0), False, "12")
        assert [Segment.get_line_length(line) for line in art] == [scale.width] * scale.height
        text = "".join(one.text for line in art for one in line)
        for look in map(looks.get, piece):
            assert look.name in text or all(word in text for word in look.words or look.symbol)


async def test_cards_are_typed_in_mended_and_solved_under_their_own_names():
    async with at_board() as player:
        await player.press("e")
        await player.paste(CARDS + "owl top, owl top")
        await player.press("f7")
        assert "Line 10" in player.read("Problem")
        await player.press("escape")
    async with at_board() as player:
        await player.press("e", "ctrl+u", "ctrl+s")
        assert player.app.screen.game.puzzle == parse(CARDS)
        assert "otter top" in player.read("#tray") and " 9 " in player.read("#tray")
        assert all(name in player.read("#sides") for name in CARDS.splitlines()[0].split(", "))
        await player.press("a", "f", "t", "l")
        assert player.app.screen.game.solved and "heads and tails" in player.status


async def test_a_new_puzzle_may_have_heads_and_tails():
    async with at_board() as player:
        await player.press("n")
        await player.pilot.click("#halves")
        await player.press("enter")
        assert "heads and tails" in player.read("#title") and "-1" in player.read("#tray")


async def test_a_solved_board_is_copied_and_saved_as_a_link_which_opens(tmp_path):
    async with at_board() as player:
        await player.press("l")
        assert "Solve it first" in player.status
        await player.press("a", "f", "t")
        solved = tuple(map(FIRST.sides, player.app.screen.game.board))
        await player.press("l")
        await player.fill(tmp_path / "link.txt")
        assert (tmp_path / "link.txt").read_text().strip() == player.app.clipboard
        await player.press("o")
        await player.fill(player.app.clipboard)
        assert player.app.screen.game.puzzle.pieces == solved


async def test_a_puzzle_is_made_saved_and_opened(tmp_path):
    (tmp_path / "[b]bad.txt").write_text("2\n0 1 1\n")
    async with at_board() as player:
        screen = player.app.screen
        await player.press("enter", "enter", "n", "x", "enter")
        assert "rows x columns" in player.read("Problem")
        for field, typed in zip(player.app.screen.query("Input"), ("2x3", "4", "7"), strict=True):
            field.value = typed
        await player.pilot.click("#turns")
        await player.press("enter")
        assert screen.game.puzzle == generate(2, 3, 4, 7, turns=True)
        await player.press("s")
        await player.fill(tmp_path / "mine.txt")
        await player.press("1", "o")
        await player.fill(tmp_path / "[b]bad.txt")
        assert "a piece has 4 colours" in " ".join(player.read("Problem").split())
        await player.press("ctrl+u")
        await player.fill(tmp_path / "mine.txt")
        assert screen.game.puzzle == read(tmp_path / "mine.txt") != FIRST


async def test_both_solvers_give_the_first_puzzles_figures():
    async with at_board() as player:
        await player.press("a", "s")
        screen = player.app.screen
        assert "Paused" in player.read("PlainPane .figures")
        await player.press(*["plus"] * 4, "c")
        await until(lambda: screen.plain.ended)
        assert "111 attempts" in player.read("PlainPane .figures")
        assert "35 solutions" in player.read("FastPane .figures")
        assert "6,144" in player.read("GrowthChart Label")
        await player.press("t")
        assert player.app.screen.game.solved


async def test_kept_pieces_that_clash_are_proved_hopeless():
    async with at_board() as player:
        await player.press("enter", "enter", "right", "enter", "enter", "a", "k", "f")
        assert "no solution with your pieces" in player.read("FastPane .figures")


async def test_a_hopeless_search_stops_and_never_outlives_the_app():
    def searching():
        return any(thread.name.startswith("search") for thread in threading.enumerate())

    async with at_board(HOPELESS) as player:
        await player.press("a", "space")
        fast = player.app.screen.fast
        await player.pilot.press("f")
        await until(lambda: fast.report)
        await player.press("escape")
        assert "Stopped · best" in player.read("FastPane .figures")
        assert any(fast.board)
        await until(lambda: not searching())
        await player.pilot.press("f")
        await until(searching)
    await until(lambda: not searching())


async def test_playing_a_file_keeps_the_game_in_progress_within_reach():
    mine = generate(2, 3)
    Game.start(mine).place(4, 1)
    async with at_board(generate(2, 2)) as player:
        assert "press o" in player.status
        await player.press("o")
        await player.pilot.click("#games", offset=(2, 0))
        await until(lambda: player.app.screen.query_one("#games").expanded)
        await player.press("end", "enter")
        game = player.app.screen.game
        assert (game.puzzle, game.board[1]) == (mine, (4, 0))


async def test_a_window_shows_the_moves_of_another_and_adds_its_own():
    async with at_board() as player:
        Game.resume().place(8, 8)
        await player.press("enter", "enter")
        assert Game.resume().board.count(None) == 7
        Game.resume().place(7, 7)
        await until(lambda: "another window" in player.status)
        await player.settle()
        assert "3 of 9" in player.read("#tally")


async def test_saving_replaces_a_file_only_with_a_yes(tmp_path):
    path = tmp_path / "mine.txt"
    path.write_text("precious")
    async with at_board() as player:
        await player.press("s")
        await player.fill(path)
        await player.press("n")
        assert path.read_text() == "precious"
        await player.press("enter", "y")
        assert read(path) == FIRST


async def test_a_note_on_how_the_file_was_read_is_shown_in_the_app():
    async with JeevesApp(edges=True, notes=["It may also be [b]3x4."]).run_test(notifications=True) as pilot:
        await until(lambda: pilot.app.screen.query("Toast"))
        assert "It may also be [b]3x4." in str(pilot.app.screen.query_one("Toast").render())
