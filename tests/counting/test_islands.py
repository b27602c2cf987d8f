import itertools
import random
import statistics
from fractions import Fraction

import pytest

from jeeves_tui.counting import islands
from jeeves_tui.counting.board import Board
from jeeves_tui.progress import Stopped, unwatched

SMALL = [
    Board(1, 1),
    Board(1, 2),
    Board(1, 6),
    Board(3, 2),
    Board(3, 3, frozenset({(0, 0), (2, 2)})),
    Board(3, 3, frozenset({(0, 0), (0, 2), (2, 0), (2, 2)})),
]


@pytest.mark.parametrize("board", SMALL)
def test_mean_and_variance_are_those_of_all_orders(board):
    extras = [Fraction(islands.extra_islands(board, order)) for order in itertools.permutations(board.cells)]
    assert islands.moments(board) == (statistics.mean(extras), statistics.pvariance(extras))


@pytest.mark.parametrize(("rows", "cols"), [(4, 4), (20, 25), (60, 100)])
def test_whole_grids_follow_the_closed_forms(rows, cols):
    mean = Fraction(rows * cols, 5) + Fraction(rows + cols, 10) - Fraction(13, 15)
    variance = Fraction(13 * rows * cols, 225) + Fraction(rows + cols, 150) + Fraction(52, 1575)
    assert islands.moments(Board(rows, cols)) == (mean, variance)


@pytest.mark.parametrize("board", SMALL[:4])
def test_the_mean_part_way_through_is_that_of_all_beginnings(board):
    for placed in range(len(board.cells) + 1):
        extras = [islands.extra_islands(board, order) for order in itertools.permutations(board.cells, placed)]
        assert islands.expected_after(board, placed) == pytest.approx(statistics.mean(extras))


def test_an_island_counts_even_if_it_is_joined_up_later():
    assert islands.extra_islands(Board(2, 3), [(0, 0), (1, 1), (0, 2), (0, 1)]) == 2


def test_a_sample_has_the_published_shares():
    assert islands.sampled(Board(3, 2), unwatched) == pytest.approx([208 / 720, 424 / 720, 88 / 720], abs=0.01)


@pytest.mark.parametrize("placed", [0, 1, 30, None])
def test_a_sample_of_a_board_with_holes_has_the_exact_mean(placed):
    board = Board(10, 12, frozenset(random.Random(0).sample(list(itertools.product(range(1, 9, 2), range(12))), 15)))
    shares = islands.sampled(board, unwatched, placed)
    mean = sum(extra * share for extra, share in enumerate(shares))
    assert sum(shares) == pytest.approx(1)
    assert mean == pytest.approx(islands.expected_after(board, 105 if placed is None else placed), abs=0.06)


def test_sampling_can_be_stopped():
    def stop(doing, done):
        if done:
            raise Stopped

    with pytest.raises(Stopped):
        islands.sampled(Board(60, 100), stop)
