import itertools
import math
import threading
import time
from collections import Counter

import numpy as np
import pytest

from jeeves_tui.counting import cache, estimates, exact
from jeeves_tui.counting.annealing import Annealing
from jeeves_tui.counting.board import Board
from jeeves_tui.counting.error_bars import Run, pooled
from jeeves_tui.errors import InputError
from jeeves_tui.progress import Stopped, unwatched
from tests.counting import trees
from tests.counting.shorthand import sharpen

RING = Board(4, 5, frozenset({(1, 1), (1, 2), (3, 4)}))
LENGTHS = [round(1000 * estimates.GROWTH**run) for run in range(16)]


def annealed(board, seeds, lengths):
    annealing, random = Annealing(board, seeds), np.random.default_rng(0)
    return pooled([Run(steps, annealing.run(steps, random, lambda done: None), 0) for steps in lengths])


def true_count(board, seeds):
    return exact.from_seeds(board, seeds) if seeds else exact.by_extra_islands(board)[0]


@pytest.mark.parametrize(
    ("board", "seeds"),
    [
        (Board(1, 2), None),
        (Board(4, 4), None),
        (Board(4, 4), ((0, 0),)),
        (Board(2, 7), Board(2, 7).four_corners),
        (RING, None),
        (RING, ((0, 1), (2, 2), (3, 0))),
    ],
)
def test_annealing_finds_the_exact_count(board, seeds):
    found = annealed(board, seeds, LENGTHS)
    assert abs(found.log10 - math.log10(true_count(board, seeds))) <= found.plus_minus < 0.05


@pytest.mark.parametrize("seeds", [None, ((0, 0),)])
def test_even_very_short_runs_are_right_on_average(seeds):
    annealing, random = Annealing(Board(3, 3), seeds), np.random.default_rng(0)
    mean = np.mean([10 ** annealing.run(4, random, lambda done: None) for _ in range(400)])
    assert mean == pytest.approx(true_count(Board(3, 3), seeds), rel=0.1)


def test_a_long_strip_on_which_plain_frontier_sampling_is_far_out():
    board = Board(1, 150)
    found = annealed(board, None, LENGTHS)
    assert abs(found.log10 - math.log10(trees.connected_orders(board))) <= found.plus_minus < 0.3


@pytest.mark.parametrize("spread", [0.05, 0.4, 0.8, 1.2, 2])
def test_bars_cover_the_mean_of_skewed_runs(spread):
    random = np.random.default_rng(0)
    spreads = spread * np.sqrt(2000 / np.array(LENGTHS))
    covered = []
    for _ in range(300):
        logs = random.normal(-(spreads**2) * math.log(10) / 2, spreads)  # so that the true count is 1
        found = pooled([Run(steps, log, 0) for steps, log in zip(LENGTHS, logs, strict=True)])
        covered.append(found.plus_minus is None or abs(found.log10) <= found.plus_minus)
    assert np.mean(covered) >= 0.9


def test_few_or_scattered_runs_give_no_bar():
    assert pooled([Run(steps, 5.0, 0) for steps in LENGTHS[:5]]).plus_minus is None
    assert pooled([Run(steps, 4.0 * (at % 2), 0) for at, steps in enumerate(LENGTHS)]).plus_minus is None


def test_a_bar_allows_for_runs_that_are_still_climbing():
    found = pooled([Run(steps, -500 / steps, 0) for steps in LENGTHS])
    assert found.log10 + found.plus_minus > -0.05


def test_estimates_sharpen_until_they_are_good_enough():
    found = list(sharpen(Board(5, 5), ((2, 2),), enough=0.03))
    assert found[0].plus_minus is None
    assert found[-1].plus_minus <= 0.03
    assert found[-1].log10 == pytest.approx(math.log10(1.76e19), abs=0.1)


def test_the_centre_and_four_corners_get_most_of_the_work(monkeypatch):
    board, steps = Board(6, 6), Counter()

    def run(annealing, length, random, look):
        steps[tuple(annealing.seeds)] += length
        return 100 * random.random()  # too scattered for a bar

    monkeypatch.setattr(Annealing, "run", run)
    starts = [board.corner, board.four_corners, board.centre, None]
    list(itertools.islice(estimates.sharpen(board, starts, unwatched, seconds=math.inf, cached=False), 60))
    assert {seeds for seeds, _ in steps.most_common(2)} == {(14,), (0, 5, 30, 35)}
    assert steps[14,] > 1.5 * steps[0,]


def test_no_time_still_gives_every_start_a_figure_but_no_bar():
    board = Board(20, 25)
    *_, last = estimates.sharpen(board, [None, board.corner, board.corner], unwatched, seconds=0)
    assert [found.plus_minus for found in last] == [None] * 3
    assert last[1] == last[2]


def test_compiling_does_not_use_up_all_the_time(monkeypatch):
    def slowly(board, seeds):
        time.sleep(0.6)
        return Annealing(board, seeds)

    monkeypatch.setattr("jeeves_tui.counting.annealing.Annealing", slowly)
    assert len(list(sharpen(RING, None, seconds=0.6, enough=0.1))) > estimates.MOST_CORES


@pytest.mark.parametrize(("board", "seeds", "count"), [(Board(1, 1), None, 1), (Board(2, 2), Board(2, 2).cells, 24)])
def test_a_board_with_nothing_left_to_place(board, seeds, count):
    (found,) = sharpen(board, seeds)
    assert 10**found.log10 == pytest.approx(count)


def test_a_seed_in_a_hole_is_refused():
    with pytest.raises(InputError, match="hole"):
        next(sharpen(RING, ((1, 1),)))


def test_stopping_ends_every_thread_in_the_middle_of_a_run():
    board, looks = Board(60, 100), itertools.count()
    cache.save_runs(board, None, [Run(10**9, 17000.0, 1.0)])  # so that the next runs would take days

    def stop(doing, done):
        if next(looks) > 5:
            raise Stopped

    with pytest.raises(Stopped):
        list(sharpen(board, None, stop))
    for thread in threading.enumerate():
        if thread.name == "annealing":
            thread.join(30)
            assert not thread.is_alive()


def test_an_estimate_goes_on_from_the_cache():
    *_, last = sharpen(RING, None, enough=0.1)
    again = sharpen(RING, None)
    assert next(again) == last
    assert next(again) != last
    again.close()
    assert not estimates.seconds_spent(Board(4, 5), [None])
    assert not estimates.seconds_spent(RING, [RING.corner])


def test_the_cache_can_be_left_alone(home):
    list(sharpen(RING, None, enough=0.1, cached=False))
    assert not list(home.iterdir())


def test_a_damaged_or_unwritable_cache_is_done_without(home):
    list(sharpen(RING, None, enough=0.1))
    (file,) = (home / "cache" / "estimates").iterdir()
    file.write_bytes(file.read_bytes().replace(b".", b"9."))
    assert cache.load_runs(RING, None) == []
    file.unlink()
    file.mkdir()
    assert list(sharpen(RING, None, enough=0.1))[-1].plus_minus <= 0.1
