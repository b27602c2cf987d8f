import math
import random
from contextlib import suppress
from itertools import product

import pytest

from jeeves_tui.counting import border_first, estimates
from jeeves_tui.counting.board import Board
from jeeves_tui.counting.error_bars import Estimate
from jeeves_tui.errors import InputError
from jeeves_tui.progress import unwatched
from tests.counting import brute_force
from tests.counting.shorthand import counted_border_first

NOTCHED = Board(5, 5, frozenset({(0, 1)}))  # its corner hangs off the border by one side


def pierced(rows, cols, most_holes, boards):
    chance = random.Random(0)
    for _ in range(boards):
        with suppress(InputError):
            holes = chance.sample(list(product(range(rows), range(cols))), chance.randint(1, most_holes))
            yield Board(rows, cols, frozenset(holes))


@pytest.mark.parametrize(("rows", "cols"), [size for size in product(range(1, 6), repeat=2) if size != (5, 5)])
def test_every_small_grid_agrees_with_brute_force(rows, cols):
    board = Board(rows, cols)
    rim = {(row, col) for row, col in board.cells if row in (0, rows - 1) or col in (0, cols - 1)}
    assert counted_border_first(board).orders == brute_force.border_first(brute_force.graph_of(board), rim)


def test_an_inside_whose_middle_must_wait():
    assert counted_border_first(Board(5, 5)) == (16 * 2**14 * (inside := math.factorial(9) * 4 // 5), inside)


def test_boards_with_holes_agree_with_brute_force():
    for board in (NOTCHED, *pierced(4, 5, 5, 12)):
        assert counted_border_first(board).orders == brute_force.border_first(
            brute_force.graph_of(board), board.frame.cells
        )


def test_the_border_goes_round_a_notch_and_ignores_an_inner_hole():
    rim = set(Board(5, 5).frame.cells)
    assert set(Board(5, 5, frozenset({(2, 2)})).frame.cells) == rim
    assert set(Board(5, 5, frozenset({(0, 2)})).frame.cells) == rim - {(0, 2)} | {(1, 1), (1, 2), (1, 3)}


def test_the_border_is_in_one_part_whatever_the_holes():
    boards = list(pierced(7, 8, 20, 300))
    assert len(boards) > 100
    assert all(board.corner[0] in board.frame for board in boards)  # a frame in two parts would be refused


@pytest.mark.parametrize("board", [Board(5, 5), NOTCHED, Board(2, 5)])
def test_the_estimate_agrees_with_the_count(board, monkeypatch):
    monkeypatch.setattr(estimates, "SHARP", 0.05)
    starts = border_first.starts(board)
    *_, found = estimates.sharpen(board, starts, unwatched, seconds=math.inf)
    estimate = border_first.of(board, dict(zip(starts, found, strict=True))).orders
    assert estimate.log10 == pytest.approx(math.log10(counted_border_first(board).orders), abs=0.15)


def test_it_waits_for_both_halves_and_has_a_bar_only_if_both_do():
    inside, border = border_first.starts(NOTCHED)
    assert border_first.of(NOTCHED, {inside: Estimate(30, 0.3)}) is None
    for bar, both in (0.4, 0.5), (None, None):
        found = border_first.of(NOTCHED, {inside: Estimate(30, 0.3), border: Estimate(5, bar)})
        assert found.orders == pytest.approx((35 - math.log10(math.factorial(len(inside))), both))
