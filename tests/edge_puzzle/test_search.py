import itertools
import random
import threading
from dataclasses import replace

import pytest

from jeeves_tui.edge_puzzle.checker import clashes, is_legal, is_solved
from jeeves_tui.edge_puzzle.puzzle import FIRST, Puzzle, turned
from jeeves_tui.edge_puzzle.search import search, workers
from jeeves_tui.progress import Stopped


def cut(rows, cols, colours, turns, frame, chance, halves=False):
    """A puzzle cut from a random board, and that board."""

    def colour(outer):
        return 0 if frame and outer else chance.choice(colours)

    flat = [[colour(row in (0, rows)) for _ in range(cols)] for row in range(rows + 1)]
    upright = [[colour(col in (0, cols)) for col in range(cols + 1)] for _ in range(rows)]
    looks = [(flat[r][c], upright[r][c + 1], flat[r + 1][c], upright[r][c]) for r in range(rows) for c in range(cols)]
    looks = [(top, -right, -bottom, left) for top, right, bottom, left in looks] if halves else looks
    board = tuple((piece, chance.randrange(4) * turns) for piece in chance.sample(range(len(looks)), len(looks)))
    pieces = tuple(turned(look, -turn) for (_, turn), look in sorted(zip(board, looks, strict=True)))
    return Puzzle(rows, cols, pieces, turns, frame, halves=halves), board


def brute_force(puzzle, keep):
    """The look of every solution, judged only by the checker."""
    boards = [] if clashes(puzzle, keep) else [keep]
    for cell in (cell for cell in range(puzzle.cells) if not keep[cell]):
        grown = {}
        for board, piece, turn in itertools.product(boards, range(puzzle.cells), range(4 if puzzle.turns else 1)):
            new = (*board[:cell], (piece, turn), *board[cell + 1 :])
            if is_legal(puzzle, new) and not clashes(puzzle, new):
                grown[tuple(laid and puzzle.sides(laid) for laid in new)] = new
        boards = grown.values()
    return {tuple(map(puzzle.sides, board)) for board in boards}


def with_its_turns(puzzle, look):
    cells = {divmod(cell, puzzle.cols): sides for cell, sides in enumerate(look)}
    looks = {look}
    for quarter in (1, 2, 3) if puzzle.turns else ():
        cells = {(col, -row): turned(sides, 1) for (row, col), sides in cells.items()}
        if quarter == 2 or puzzle.rows == puzzle.cols:
            looks.add(tuple(cells[cell] for cell in sorted(cells)))
    return frozenset(looks)


def small_puzzle(seed, halves):
    chance = random.Random(seed)
    turns, frame = chance.random() < 0.6, chance.random() < 0.5
    sizes = [(1, 1), (1, 2), (1, 4), (3, 1), (2, 2), (2, 2)]
    sizes += [(2, 3), (3, 2), (3, 3), (3, 4 if frame else 2)] if frame or not turns else []
    colours = chance.sample([1, 7, 63] if frame else [0, 1, 7, 63], chance.randint(1, 3))
    colours += [-colour for colour in colours[:2]] if halves else []
    puzzle, board = cut(*chance.choice(sizes), colours, turns, frame, chance, halves)
    if chance.random() < 0.25:
        puzzle = replace(puzzle, pieces=(tuple(chance.sample(puzzle.pieces[0], 4)), *puzzle.pieces[1:]))
    if chance.random() < 0.25:
        board = tuple(chance.sample(board, len(board)))
    share = chance.choice([0, 0, 0.2, 0.7])
    return puzzle, tuple(laid if chance.random() < share else None for laid in board)


@pytest.fixture
def short_slices(monkeypatch):
    """Makes even a small puzzle pause, split between cores and start afresh."""
    monkeypatch.setattr(workers, "SLICE", 3)
    monkeypatch.setattr(workers, "RESTART", 2)
    monkeypatch.setattr(workers, "RESTART_SLICE", 5)


@pytest.fixture
def out_of_reach():
    return cut(14, 14, range(1, 15), True, True, random.Random(0))[0]


@pytest.mark.parametrize(
    ("rules", "solutions", "distinct"), [({}, 35, 35), ({"frame": True}, 1, 1), ({"turns": True}, 5320, 1330)]
)
def test_the_first_puzzle_has_its_known_counts(rules, solutions, distinct):
    report = search(replace(FIRST, **rules), count=True)
    assert (report.outcome, report.solutions, report.distinct) == ("counted", solutions, distinct)


@pytest.mark.parametrize(("cores", "halves"), [(1, False), (3, False), (2, True)])
def test_it_agrees_with_brute_force(cores, halves, short_slices):
    for seed in range(300 * cores, 300 * cores + 150):
        puzzle, keep = small_puzzle(seed, halves)
        looks = brute_force(puzzle, keep)
        counted = search(puzzle, keep=keep, count=True, cores=cores, seed=seed)
        solved = search(puzzle, keep=keep, cores=cores, seed=seed)
        assert counted.solutions == len(looks), seed
        assert counted.distinct == len({with_its_turns(puzzle, look) for look in looks}), seed
        assert (counted.outcome, solved.outcome) == (("counted", "solved") if looks else ("impossible",) * 2), seed
        for board in counted.board, solved.board:
            assert is_legal(puzzle, board), seed
            assert is_solved(puzzle, board) == bool(looks), seed
            assert clashes(puzzle, board) == clashes(puzzle, keep), seed
            assert all(kept in (None, laid) for kept, laid in zip(keep, board, strict=True)), seed


def test_a_count_is_the_same_on_any_cores_and_by_any_route(monkeypatch):
    monkeypatch.setattr(workers, "SLICE", 200)
    puzzle, _ = cut(5, 6, range(1, 6), True, True, random.Random(1))
    reports = [search(puzzle, count=True, cores=cores, seed=cores) for cores in (1, 2, 5)]
    assert len({(report.outcome, report.solutions, report.distinct) for report in reports}) == 1
    assert reports[0].attempts > 10 * workers.SLICE


def test_a_count_reaches_faces_of_one_colour_past_the_first_word():
    chance = random.Random(2)
    puzzle, board = cut(9, 9, [1] * 12 + list(range(2, 14)), True, False, chance)
    gaps = chance.sample(range(puzzle.cells), 4)
    keep = tuple(None if cell in gaps else laid for cell, laid in enumerate(board))
    assert search(puzzle, keep=keep, count=True).solutions == len(brute_force(puzzle, keep))


@pytest.mark.parametrize(("turns", "frame"), list(itertools.product([False, True], repeat=2)))
@pytest.mark.parametrize(("rows", "cols", "colours"), [(8, 8, 3), (16, 16, 2), (1, 16, 4), (6, 9, 40)])
def test_loose_and_tight_puzzles_are_solved(rows, cols, colours, turns, frame):
    puzzle, _ = cut(rows, cols, range(1, colours + 1), turns, frame, random.Random(3))
    assert is_solved(puzzle, search(puzzle, seconds=60).board)


def test_a_count_ends_at_most():
    report = search(replace(FIRST, turns=True), count=True, most=5)
    assert (report.outcome, report.solutions, report.distinct) == ("counted", 5, 2)
    assert search(FIRST, count=True, most=36).solutions == 35


def test_an_odd_colour_is_refuted_without_a_full_search(out_of_reach):
    first, *rest = out_of_reach.pieces
    odd = tuple(40 if colour == max(first) else colour for colour in first)
    assert search(replace(out_of_reach, pieces=(odd, *rest)), seconds=60).outcome == "impossible"


@pytest.mark.parametrize("turns", [False, True])
def test_a_head_too_many_is_refuted_without_a_full_search(turns):
    puzzle, _ = cut(14, 14, [*range(-5, 0), *range(1, 6)], turns, True, random.Random(0), halves=True)
    first, *rest = puzzle.pieces
    assert search(puzzle, seconds=0).outcome != "impossible"
    assert search(replace(puzzle, pieces=(tuple(map(abs, first)), *rest)), seconds=0).outcome == "impossible"


def test_out_of_time_it_gives_its_best_board(out_of_reach):
    report = search(out_of_reach, seconds=0)
    assert report.outcome == "timed_out"
    assert 0 < report.board.count(None) < out_of_reach.cells / 2
    assert is_legal(out_of_reach, report.board)
    assert not clashes(out_of_reach, report.board)


def test_the_watcher_sees_progress_and_stops_every_core(out_of_reach):
    seen, callers = [], set()

    def watch(report):
        callers.add(threading.current_thread())
        if report.attempts:
            seen.append(report)
        if len(seen) == 3:
            raise Stopped

    with pytest.raises(Stopped):
        search(out_of_reach, watch=watch, cores=2)
    assert callers == {threading.current_thread()}
    assert all(report.outcome == "running" and report.rate > 0 for report in seen)
    assert not any(clashes(out_of_reach, report.board) for report in seen)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("search")]
