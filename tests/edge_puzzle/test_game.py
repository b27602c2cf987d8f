import json
import random
from dataclasses import replace

import pytest

from jeeves_tui.edge_puzzle.game import Game
from jeeves_tui.edge_puzzle.generator import generate
from jeeves_tui.edge_puzzle.puzzle import FIRST, Puzzle
from jeeves_tui.errors import MoveError, StorageError
from tests.edge_puzzle.shorthand import saved_game, solutions

TURNING = replace(FIRST, turns=True)


def test_a_dropped_piece_changes_places_with_the_one_there():
    game = Game.start(FIRST)
    for piece, cell in (0, 0), (1, 1), (2, 1):
        game.place(piece, cell)
    assert game.board[:2] == ((0, 0), (2, 0)) and game.tray[:3] == (None, (1, 0), None)
    game.held = game.board[0][0]
    game.place(game.held, 1)
    assert game.board[:2] == ((2, 0), (0, 0)) and game.held is None


@pytest.mark.parametrize("move", [Game.undo, Game.redo, lambda g: g.turn(0)])
def test_impossible_moves_are_refused(move):
    with pytest.raises(MoveError):
        move(Game.start(FIRST))


def test_a_game_resumes_with_its_history():
    game = Game.start(TURNING)
    game.turn(3)
    game.place(3, 4)
    game.reset()
    game.undo()
    resumed = Game.resume()
    assert (resumed.puzzle, resumed.board[4], resumed.puzzle.label(0)) == (TURNING, (3, 1), 4)
    resumed.redo()
    assert resumed.board == TURNING.empty


def test_starting_the_same_puzzle_goes_on_with_it():
    Game.start(FIRST).place(0, 0)
    assert Game.start(FIRST).board[0] == (0, 0)
    assert Game.start(TURNING).board == TURNING.empty


def test_history_is_bounded(monkeypatch):
    monkeypatch.setattr("jeeves_tui.edge_puzzle.game.MOST_UNDOS", 3)
    game = Game.start(TURNING)
    for _ in range(5):
        game.turn(0)
    for _ in range(3):
        game.undo()
    with pytest.raises(MoveError):
        game.undo()


def test_a_move_that_cannot_be_saved_is_not_made():
    game = Game.resume()
    saved_game().mkdir()
    with pytest.raises(StorageError):
        game.place(0, 0)
    assert game.board == FIRST.empty


@pytest.mark.parametrize(
    "change", [{"version": 3}, {"at": 7}, {"puzzle": None}, {"positions": [[[0] * 9, [0] * 9]]}, {"positions": "x"}]
)
def test_a_save_that_does_not_open_is_set_aside(change):
    Game.start(TURNING)
    content = json.dumps(json.loads(saved_game().read_text()) | change)
    saved_game().write_text(content)
    game = Game.resume()
    (aside,) = saved_game().parent.glob("*.json")
    assert game.puzzle == FIRST and aside.name in game.news() and aside.read_text() == content


@pytest.mark.parametrize("seed", range(12))
def test_hints_lead_from_any_board_to_a_solution(seed):
    dice = random.Random(seed)
    game = Game.start(generate(3, 3, 4, seed, turns=seed % 2 == 1, frame=seed % 4 > 1))
    for _ in range(seed):
        game.place(dice.randrange(9), dice.randrange(9))
    if (advice := game.hint()).kind == "take_back":
        assert not any(solutions(game.puzzle, game.board))
        game.follow(advice)
    for _ in range(game.board.count(None)):
        advice = game.hint()
        assert advice.kind == "place"
        game.follow(advice)
    assert game.solved and game.hint().kind == "solved"


def test_a_hint_spares_right_pieces_laid_after_the_mistake():
    game = Game.start(replace(FIRST, frame=True))
    solution = next(solutions(game.puzzle)).board
    game.place(solution[1][0], 0)
    game.place(solution[8][0], 8)
    assert game.hint().take_back == (0,)


def test_a_hint_says_when_there_is_no_solution_or_no_time(monkeypatch):
    odd = Puzzle(1, 2, ((1, 1, 1, 1), (2, 2, 2, 2)), turns=True, frame=False)
    assert Game.start(odd).hint().kind == "impossible"
    monkeypatch.setattr("jeeves_tui.edge_puzzle.hint.PATIENCE", 0.01)
    assert Game.start(generate(16, 16, 17, turns=True, frame=True)).hint().kind == "unknown"
