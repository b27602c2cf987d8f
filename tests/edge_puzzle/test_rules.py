import random
from dataclasses import replace
from itertools import islice

import pytest

from jeeves_tui.edge_puzzle import growth, plain
from jeeves_tui.edge_puzzle.checker import clashes, is_legal, is_solved
from jeeves_tui.edge_puzzle.game import Game
from jeeves_tui.edge_puzzle.generator import generate
from jeeves_tui.edge_puzzle.puzzle import FIRST, Puzzle
from jeeves_tui.edge_puzzle.search import search
from jeeves_tui.errors import InputError
from jeeves_tui.progress import Stopped, unwatched
from tests.edge_puzzle.shorthand import solutions

PAIR = Puzzle(1, 2, ((0, 1, 0, 0), (0, 0, 0, 1)), turns=True, frame=True)


def small_puzzle(seed):
    """Every other one has a side repainted, which often leaves no solution."""
    dice = random.Random(seed)
    rules = {"turns": dice.random() < 0.5, "frame": dice.random() < 0.5, "halves": seed % 4 > 1}
    puzzle = generate(dice.randint(1, 2), dice.randint(1, 3), dice.randint(3, 5), seed, **rules)
    if seed % 2:
        return replace(puzzle, pieces=((dice.randrange(5), *puzzle.pieces[0][1:]), *puzzle.pieces[1:]))
    return puzzle


def stop(doing, done):
    raise Stopped


def test_plain_backtracking_on_the_first_puzzle():
    end = next(solutions(FIRST))
    assert end.attempts == 111
    assert [FIRST.label(piece) for piece, _ in end.board] == [4, 5, 6, 7, 8, 9, 3, 1, 2]


@pytest.mark.parametrize(("rules", "count"), [({}, 35), ({"frame": True}, 1)])
def test_the_first_puzzles_solutions(rules, count):
    assert sum(1 for _ in solutions(replace(FIRST, **rules))) == count


def test_with_misses_each_attempt_is_a_step():
    attempts = [step.attempts for step in plain.steps(FIRST, misses=True) if step.kind != "undo"]
    assert attempts == list(range(1, len(attempts) + 1))


def test_plain_backtracking_keeps_pieces():
    boards = [step.board for step in solutions(FIRST)]
    keep = (None,) * 4 + (boards[0][4],) + (None,) * 4
    assert [step.board for step in solutions(FIRST, keep)] == [one for one in boards if one[4] == keep[4]]


def test_clashes_are_on_their_borders():
    assert clashes(PAIR, ((0, 0), (1, 0))) == set()
    assert clashes(PAIR, ((0, 0), (1, 1))) == {(0, 1), (1, 3), (1, 0)}
    assert clashes(PAIR, ((1, 0), None)) == {(0, 1), (0, 3)}
    assert clashes(replace(PAIR, frame=False), ((1, 0), None)) == set()


@pytest.mark.parametrize(("other", "fits"), [(-1, True), (1, False), (-2, False)])
def test_a_head_matches_its_own_tail_and_not_its_twin(other, fits):
    puzzle = replace(PAIR, pieces=((0, 1, 0, 0), (0, 0, 0, other)), halves=True)
    assert is_solved(puzzle, ((0, 0), (1, 0))) == fits


def test_hints_finish_a_puzzle_of_heads_and_tails():
    game = Game.start(generate(3, 3, turns=True, halves=True))
    for _ in range(game.puzzle.cells):
        game.follow(game.hint())
    left, right = map(game.puzzle.sides, game.board[:2])
    assert game.solved and left[1] == -right[3] != 0


def test_the_checker_refuses_gaps_repeats_and_forbidden_turns():
    assert is_solved(PAIR, ((1, 2), (0, 2)))
    assert not is_solved(replace(PAIR, turns=False), ((1, 2), (0, 2)))
    assert not is_solved(PAIR, ((0, 0), (0, 2)))
    assert not is_solved(PAIR, ((0, 0), None))
    assert not is_solved(PAIR, ((0, 0),))


@pytest.mark.parametrize("seed", range(24))
def test_both_solvers_pass_the_checker_and_agree(seed):
    puzzle, looks = small_puzzle(seed), set()
    for step in plain.steps(puzzle):
        assert is_legal(puzzle, step.board) and not clashes(puzzle, step.board)
        assert is_solved(puzzle, step.board) == (step.kind == "solved")
        if step.kind == "solved":
            looks.add(tuple(map(puzzle.sides, step.board)))
    report = search(puzzle)
    assert is_legal(puzzle, report.board) and not clashes(puzzle, report.board)
    assert is_solved(puzzle, report.board) == (report.outcome == "solved") == bool(looks)
    assert search(puzzle, count=True).solutions == len(looks)


@pytest.mark.parametrize("turns", [False, True])
@pytest.mark.parametrize("frame", [False, True])
class TestGenerator:
    def test_puzzles_are_solvable_and_follow_the_seed(self, turns, frame):
        puzzle, again, other = (generate(4, 5, 6, seed, turns=turns, frame=frame) for seed in (1, 1, 2))
        assert puzzle == again != other
        assert {colour for piece in puzzle.pieces for colour in piece} == set(range(6 + frame))
        assert is_solved(puzzle, search(puzzle).board)

    def test_heads_and_tails_are_solvable(self, turns, frame):
        puzzle = generate(4, 5, 3, turns=turns, frame=frame, halves=True)
        assert puzzle.colours == {-3, -2, -1, 1, 2, 3} | ({0} if frame else set())
        assert is_solved(puzzle, search(puzzle).board)

    @pytest.mark.parametrize("halves", [False, True])
    def test_one_solution_only(self, turns, frame, halves):
        puzzle = generate(2, 3, 5, turns=turns, frame=frame, halves=halves, unique=True)
        assert len(list(solutions(puzzle))) == (2 if turns else 1)


def test_one_solution_is_refused_when_it_cannot_be_had(monkeypatch):
    with pytest.raises(InputError, match="more colours"):
        generate(5, 5, 2, unique=True)
    monkeypatch.setattr("jeeves_tui.edge_puzzle.generator.PATIENCE", 1e-9)
    with pytest.raises(InputError, match="was proved"):
        generate(10, 10, 12, turns=True, unique=True)


def test_long_work_can_be_stopped():
    with pytest.raises(Stopped):
        generate(8, 8, unique=True, progress=stop)
    with pytest.raises(Stopped):
        list(growth.measure(stop))


def test_attempts_grow_with_the_board():
    small, middling, large = islice(growth.measure(unwatched), 3)
    assert small.attempts < middling.attempts < large.attempts
    assert small.arrangements == 24 * 4**4
