import asyncio
import csv
import json
import math
import threading
from contextlib import asynccontextmanager

import pytest

from jeeves_tui.assistant import Assistant, Grid
from jeeves_tui.counting import estimates, exact
from jeeves_tui.counting.board import Board
from jeeves_tui.counting.error_bars import Estimate
from jeeves_tui.errors import InputError
from jeeves_tui.progress import Stopped
from jeeves_tui.ui.counting import wording
from jeeves_tui.ui.counting.board_map import BoardMap
from jeeves_tui.ui.counting.screen import CounterScreen
from tests.ui.player import FRAME, playing

PATIENCE = 120  # seconds: it only keeps a broken test from hanging


@pytest.fixture(autouse=True)
def _small_first_board(monkeypatch):
    monkeypatch.setattr("jeeves_tui.ui.counting.screen.FIRST", Board(3, 2))


@asynccontextmanager
async def counting(grid=None, size=(80, 24)):
    async with playing(size=size) as player:
        await player.press("c")
        if grid:
            await player.press("g")
            await player.fill(grid)
        yield player


def says(player, selector):
    """A widget's words, without its frame or line breaks."""
    widget = player.app.screen.query_one(selector)
    region = widget.content_region
    lines = [line.crop(region.x, region.right).text for line in player.screenful()[region.y : region.bottom]]
    return " ".join(" ".join(lines).split())


async def until(true):
    async with asyncio.timeout(PATIENCE):
        while not true():
            await asyncio.sleep(FRAME)


def pretend_to_estimate(monkeypatch, figure):
    """Annealing has tests of its own, and takes seconds to compile."""

    def sharpen(board, starts, progress, seconds):
        yield [figure(board, seeds and tuple(seeds), seconds) for seeds in starts]

    monkeypatch.setattr(estimates, "sharpen", sharpen)


@pytest.mark.parametrize("size", [(80, 24), (160, 48)])
async def test_corners_are_compared_with_the_centre(size):
    async with counting("5x5", size) as player:
        starts = says(player, "#starts")
        assert starts.startswith(
            "Starting from the centre leaves 1.95 times as many ways to finish as starting from the"
        )
        assert "A way is an order of laying the rest" in starts
        assert "Border first" in starts
        for figure in ("6.95 x 10^16", "9.03 x 10^18", "3.76 x 10^17", "1.76 x 10^19", "7.61 x 10^10", "log scale"):
            assert figure in starts
        assert "does not mean an easier puzzle" in says(player, "#caveat")
        await player.press("s")
        assert "46.7 times as many ways" in says(player, "#starts")
        await player.press("2")
        assert "Best row 3, column 3 1.76 x 10^19" in says(player, "#heat")
        assert "7% 55% 100% 55% 7%" in says(player, "BoardMap")
        await player.press("3")
        for figure in ("5.13 on average", "One order in 176,000", "4 Four corners 9.03 x 10^18 1.15 x 10^24 (A_3)"):
            assert figure in says(player, "#islands")
        await player.press("d")
        assert "Centre 17,586,683,211,987,489,600" in says(player, "Static")


async def test_own_seeds_are_toggled_by_key_and_click_and_may_not_touch():
    async with counting() as player:
        assert "Four corners touch; counted all the same." in says(player, "#starts")
        await player.press("space", "right", "space")
        assert "Seeds must not touch" in player.status
        await player.press("down", "space")
        drawn = player.app.screen.query_one(BoardMap).drawn
        await player.pilot.click(BoardMap, offset=(drawn.x, drawn.bottom - 1))
        await player.settle()
        assert player.app.screen.seeds == {(0, 0), (1, 1), (2, 0)}
        assert "Your start leaves 1.56 times fewer ways than the centre." in says(player, "#starts")
        assert "Your 3 seeds 36 Border first 208 Any first piece 208" in says(player, "#starts")
        await player.press("3")
        assert "(A_k): 208, 424, 88" in says(player, "#islands")
        assert "3 Your 3 seeds 36 88 (A_2)" in says(player, "#islands")
        await player.press("c")
        assert "Your" not in says(player, "#starts")


async def test_holes_change_the_counts_but_may_not_split_the_board():
    async with counting("3x3") as player:
        await player.press("down", "right", "space", "x")
        assert "8 pieces · 1 hole" in says(player, "#tally")
        assert f"Any first piece {8 * 2**6}" in says(player, "#starts")  # a ring grows at either of two ends
        await player.press("space")
        assert "A hole cannot be a seed" in player.status
        await player.press("up", "x", "down", "down", "x")
        assert "separate parts" in player.status
        assert player.app.screen.board.holes == {(0, 1), (1, 1)}
        await player.press("X")
        assert "3x3 · 9 pieces · exact" in says(player, "#tally")


async def test_a_long_count_is_stopped_and_taken_up_again(monkeypatch):
    real, begun, stopped = exact.by_extra_islands, threading.Event(), threading.Event()

    def endless(board, progress, cached):
        begun.set()
        try:
            while not stopped.wait(FRAME):
                progress("Counting", 0.5)
        except Stopped:
            stopped.set()
            raise

    async with playing() as player:
        monkeypatch.setattr(exact, "by_extra_islands", endless)
        await player.pilot.press("c")
        await until(lambda: begun.is_set() and "Counting every order" in says(player, "#status"))
        await until(lambda: "Centre 56" in says(player, "#starts"))
        await player.press("escape")
        await until(stopped.is_set)
        assert "Stopped" in player.status
        assert "Any first piece stopped" in says(player, "#starts")
        monkeypatch.setattr(exact, "by_extra_islands", real)
        await player.press("r")
        assert "Any first piece 208" in says(player, "#starts")
        await player.press("escape")
        assert not isinstance(player.app.screen, CounterScreen)


async def test_a_grid_past_the_limits_is_refused_and_the_board_is_kept():
    async with counting() as player:
        await player.press("g")
        for grid, why in (("61x100", "6,000"), ("999999x999999", "6,000"), ("0x4", "one row"), ("[b]", "'[b]' is not")):
            await player.fill(grid)
            assert why in says(player, "Problem")
        await player.press("escape")
        assert "Any first piece 208" in says(player, "#starts")


async def test_estimates_are_marked_and_say_when_they_have_no_error_bar(monkeypatch):
    def figure(board, seeds, seconds):
        logs = {None: 952.7, board.centre: 951.5, board.four_corners: 948.5}
        return Estimate(logs.get(seeds, 932.4), 0.1 if seconds > 60 else None)

    pretend_to_estimate(monkeypatch, figure)
    async with counting("500") as player:
        assert "20x25 · 500 pieces · ≈ estimates" in says(player, "#tally")
        assert "The time allowed was too short to say" in says(player, "#starts")
        assert "Centre roughly 10^952" in says(player, "#starts")
        assert "Press r to sharpen" in player.status
        await player.press("r")
        assert "the centre leaves about 1,000 times as many ways" in says(player, "#starts")
        assert "within 26%" in says(player, "#starts")
        await player.press("2")
        assert "Best row 10, column 13 about 3.2 x 10^951" in says(player, "#heat")
        assert "filled in between" in says(player, "#heat")
        await player.press("3")
        assert "103.63 on average, give or take 5.41 (variance 29.22)" in says(player, "#islands")
        assert "too rare to sample (A_3)" in says(player, "#islands")


async def test_a_board_too_intricate_to_count_is_estimated(monkeypatch):
    def refuse(*_, cached):
        raise InputError("Too many parts.")

    monkeypatch.setattr(exact, "by_extra_islands", refuse)
    pretend_to_estimate(monkeypatch, lambda *_: Estimate(math.log10(210), 0.02))
    async with counting() as player:
        assert "Any first piece about 210" in says(player, "#starts")
        await player.press("3")
        assert "estimated from 20,000" in says(player, "#islands")


async def test_the_counts_are_exported_and_no_file_is_written_over(tmp_path):
    async with counting() as player:
        await player.press("space")
        for name in ("orders.csv", "orders.json"):
            await player.press("e")
            await player.fill(tmp_path / name)
            assert "Saved" in player.status
        await player.press("e")
        await player.fill(tmp_path / "orders.csv")
        assert "Replace orders.csv?" in says(player, ".ask")
        await player.press("n")
        for name, why in (("orders.txt", ".csv or .json"), ("no/such.csv", "write")):
            await player.fill(tmp_path / name)
            assert why in says(player, "Problem")
    with (tmp_path / "orders.csv").open() as file:
        rows = {(row["quantity"], row["of"]): row["value"] for row in csv.DictReader(file)}
    assert [rows["by_extra_islands", k] for k in "012"] == ["208", "424", "88"]
    assert (rows["seeds", "four_corners"], rows["seeds_unordered", "four_corners"]) == ("48", "2")
    document = json.loads((tmp_path / "orders.json").read_text())
    assert document["seeds"] == {
        "corner": "24",
        "four_corners": "48",
        "centre": "56",
        "own": "24",
        "border_first": "208",
    }
    assert rows["seeds", "border_first"] == "208"
    assert sum(int(cell["count"]) for cell in document["from_each_cell"]) == 208


async def test_the_open_puzzle_gives_its_grid_and_order_of_placing(meadow):
    assistant = Assistant.open(meadow)
    for piece, cell in zip(assistant.state.pieces, [(0, 0), (0, 2), (0, 1), (2, 3)], strict=False):
        assistant.place(piece, cell)
    async with playing(meadow) as player:
        await player.press(":Assembly counter", "4")
        assert "3x4" in says(player, "#tally")
        assert "In 4 pieces you started 2 extra islands." in says(player, "#yours")
        await player.press("escape", ":Go to the home", "c", "4")
        assert "takes your puzzle's grid" in says(player, "#yours")
        await player.press("p")
        assert "you 2" in says(player, "#yours")


def test_the_order_of_placing_follows_undoing_lifting_and_turning(small_session):
    assistant = small_session
    one, two, three = list(assistant.state.pieces)[:3]
    assistant.place(one, (0, 0))
    assistant.mark([(2, 3), (2, 2)], "built")
    assistant.place(two, (1, 1))
    assistant.mark([(0, 3)], "lost")
    assistant.mark([(2, 0)], "built")
    assistant.lift(one)
    assistant.place(one, (0, 0))
    assistant.place(three, (1, 2))
    assistant.undo()
    assert assistant.placing_order() == [[(2, 2), (2, 3)], [(1, 1)], [(2, 0)], [(0, 0)]]
    first, *others, last = assistant.state.corners
    assistant.correct(Grid(4, 3), (last, first, *others), quarters=1)
    assert assistant.placing_order() == [[(2, 0), (3, 0)], [(1, 1)], [(0, 0)], [(0, 2)]]


@pytest.mark.parametrize(
    ("centre", "corners", "words"),
    [
        (8, None, "Counting…"),
        (8, 8, "leaves as many ways"),
        (Estimate(5.5, 0.3), Estimate(5, 0.3), "Too close to call so far."),
        (Estimate(9, None), Estimate(5, 0.1), "Too early to say."),
    ],
)
def test_the_answer_says_what_it_waits_for(centre, corners, words):
    assert words in wording.answer(Board(5, 5), centre, corners, busy=True)
