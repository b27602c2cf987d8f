import threading
from fractions import Fraction
from math import comb, factorial

import pytest

from jeeves_tui.counting import exact, islands
from jeeves_tui.counting.board import Board
from jeeves_tui.errors import InputError
from jeeves_tui.progress import Stopped
from tests.counting import brute_force, trees


def test_the_published_3x2():
    board = Board(3, 2)
    assert exact.by_extra_islands(board) == [208, 424, 88]
    triples = [(0, 0), (1, 1), (2, 0)], [(0, 1), (1, 0), (2, 1)]
    assert sum(exact.from_seeds(board, seeds) for seeds in triples) == 72


def test_the_published_5x5():
    board = Board(5, 5)
    seeded = [exact.from_seeds(board, seeds) for seeds in (board.corner, board.four_corners, board.centre)]
    found = [f"{count:.2e}" for count in (*exact.by_extra_islands(board)[:2], *seeded)]
    assert found == ["8.84e+19", "7.06e+21", "6.95e+16", "9.03e+18", "1.76e+19"]


@pytest.mark.parametrize(
    "board",
    [Board(5, 6), Board(5, 6, frozenset({(0, 1), (2, 3), (4, 1)})), Board(2, 14), Board(9, 3, frozenset({(4, 1)}))],
    ids=["grid", "holes", "strip", "strip with a hole"],
)
def test_larger_boards_agree_with_what_is_known_of_them(board):
    counts, orders = exact.by_extra_islands(board), factorial(len(board.cells))
    mean = Fraction(sum(k * count for k, count in enumerate(counts)), orders)
    variance = sum((k - mean) ** 2 * count for k, count in enumerate(counts)) / orders
    assert sum(counts) == orders
    assert (mean, variance) == islands.moments(board)
    assert sum(exact.from_seeds(board, [cell]) for cell in board.cells) == counts[0]


@pytest.mark.parametrize("board", [trees.comb(3, 13), trees.comb(6, 9), Board(1, 100)])
def test_boards_without_loops_agree_with_the_hook_length_formula(board):
    assert exact.by_extra_islands(board)[0] == trees.connected_orders(board)
    assert exact.from_seeds(board, board.centre) == trees.orders_from(board, *board.centre)


def test_a_long_row_from_a_seed():
    assert exact.from_seeds(Board(1, 400), [(0, 150)]) == comb(399, 150)


@pytest.mark.parametrize("holes", [(), [(0, 0)], [(0, 1)], [(0, 0), (0, 1), (0, 2)]])
def test_each_cell_has_the_count_of_its_mirror_images(holes):
    board = Board(3, 3, frozenset(holes))
    graph = brute_force.graph_of(board)
    for cell in board.cells:
        assert {brute_force.from_seeds(graph, [one]) for one in board.images(cell)} == {exact.from_seeds(board, [cell])}


def test_seeds_may_touch_or_fill_the_board():
    assert exact.from_seeds(Board(2, 3), Board(2, 3).four_corners) == 48
    for board in Board(1, 1), Board(2, 2), Board(6, 6), Board(2, 20):
        assert exact.from_seeds(board, board.cells) == factorial(len(board.cells))


@pytest.mark.parametrize("rows, cols", [(7, 7), (5, 10), (4, 12), (3, 30), (30, 3), (2, 100), (1, 500)])
def test_boards_within_the_limits(rows, cols):
    board = Board(rows, cols)
    assert exact.can_count(board)


@pytest.mark.parametrize(
    "board",
    [Board(7, 8), Board(4, 13), Board(3, 60), Board(1, 6000), Board(60, 100), Board(5, 10, frozenset({(1, 2)}))],
)
def test_boards_past_the_limits_are_refused_before_any_work(board):
    def progress(doing, done):
        pytest.fail("work began")

    assert not exact.can_count(board)
    for count in exact.by_extra_islands, lambda b, p: exact.from_seeds(b, b.corner, p):
        with pytest.raises(InputError, match="too large to count exactly"):
            count(board, progress)


@pytest.mark.parametrize("seeds, cause", [([], "at least one"), ([(3, 0)], "outside"), ([(1, 1)], "hole")])
def test_bad_seeds_are_refused(seeds, cause):
    with pytest.raises(InputError, match=cause):
        exact.from_seeds(Board(3, 3, frozenset({(1, 1)})), seeds)


@pytest.mark.parametrize(
    "rows, cols, holes, cause",
    [
        (0, 3, [], "at least one row"),
        (10**9, 10**9, [], "at most 6,000"),
        (2, 2, [(2, 0)], "outside"),
        (1, 1, [(0, 0)], "no pieces"),
        (2, 2, [(0, 0), (1, 1)], "separate parts"),
    ],
)
def test_bad_boards_are_refused(rows, cols, holes, cause):
    with pytest.raises(InputError, match=cause):
        Board(rows, cols, frozenset(holes))


@pytest.mark.parametrize("board", [Board(4, 4), Board(6, 6), Board(3, 12)])
def test_progress_only_goes_forward(board):
    shares = []
    exact.by_extra_islands(board, lambda doing, done: shares.append(done))
    assert shares == sorted(shares)
    assert 0 <= shares[0] < shares[-1] <= 1


@pytest.mark.parametrize("board, share", [(Board(5, 5), 0.5), (Board(7, 7), 0), (Board(6, 6), 0.5), (Board(2, 100), 0)])
def test_a_stopped_count_leaves_nothing_running_or_kept(board, share, home):
    def stop(doing, done):
        if done > share:
            raise Stopped

    with pytest.raises(Stopped):
        exact.by_extra_islands(board, stop)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("count_")]
    assert not list(home.iterdir())
