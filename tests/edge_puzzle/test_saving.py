import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from jeeves_tui import storage
from jeeves_tui.edge_puzzle.game import Game
from jeeves_tui.edge_puzzle.generator import generate
from jeeves_tui.edge_puzzle.puzzle import FIRST, Name, Puzzle
from jeeves_tui.errors import MoveError, StorageError
from tests.edge_puzzle.shorthand import saved_game, solutions

OTHER = generate(4, 4, turns=True)
FORMAT_1 = (
    '{"version":1,"puzzle":{"rows":1,"cols":2,"pieces":[[0,1,0,0],[0,0,0,1]],"turns":true,"frame":true,"labels":[7,3]},'
    '"positions":[[[null,null],[0,0]],[[1,null],[0,0]],[[1,null],[0,3]]],"at":1}'
)


def test_another_puzzle_keeps_the_game_and_its_undone_moves():
    game = Game.start(FIRST)
    game.place(0, 0)
    game.undo()
    Game.start(OTHER).place(1, 1)
    back = Game.start(FIRST)
    back.redo()
    assert back.board[0] == (0, 0) and Game.start(OTHER).board[1] == (1, 0)


def test_only_games_in_progress_are_kept():
    Game.start(FIRST).place(0, 0)
    Game.start(OTHER)
    Game.start(FIRST).lay(next(solutions(FIRST)).board)
    assert Game.start(generate(2, 2)).others() == [] and not any(Game.start(FIRST).board)


def test_a_format_1_save_opens_whole_even_after_another_puzzle():
    saved_game().parent.mkdir()
    saved_game().write_text(FORMAT_1)
    puzzle = Game.resume().puzzle
    Game.start(OTHER)
    game = Game.start(puzzle)
    assert json.loads(saved_game().read_text())["version"] == 2
    game.redo()
    assert game.board == ((1, 3), None) and game.puzzle.label(1) == 3


def test_heads_and_tails_are_saved_with_their_names_and_apart_from_the_same_numbers():
    names = Name(-1, "owl/tail", "owl", "tail"), Name(1, "owl/head", "owl", "head")
    bare = Puzzle(1, 2, ((1, 1, 1, 1), (-1, -1, 1, 1)), True, False, halves=True)
    named = replace(bare, names=names, labels=("A", "B"))
    Game.start(named).place(0, 0)
    assert Game.resume().puzzle == named and Game.resume().puzzle.label(1) == "B"
    Game.start(bare).place(1, 1)
    Game.start(OTHER)
    assert (Game.start(named).board, Game.start(bare).board) == (((0, 0), None), (None, (1, 0)))


def test_two_windows_on_different_puzzles_keep_both():
    one, two = Game.start(FIRST), Game.start(OTHER)
    for cell in range(3):
        one.place(cell, cell)
        two.place(cell, cell)
    assert all(Game.start(FIRST).board[:3]) and all(Game.start(OTHER).board[:3])


def test_windows_that_move_at_once_lose_no_move():
    def play(game, first):
        for cell in range(first, OTHER.cells, 4):
            game.place(cell, cell)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(play, [Game.start(OTHER) for _ in range(4)], range(4)))
    assert all(Game.resume().board)


@pytest.mark.parametrize("move", [Game.undo, Game.reset, lambda game: game.place(2, 1)])
def test_a_move_never_takes_back_one_that_was_not_seen(move):
    Game.start(FIRST).place(0, 0)
    one, two = Game.resume(), Game.resume()
    one.place(1, 1)
    with pytest.raises(MoveError, match="another window"):
        move(two)
    assert two.board == one.board == Game.resume().board


@pytest.mark.parametrize("content", ['{"version": 3}', '{"vers'])
def test_a_save_that_turns_unreadable_during_play_is_not_overwritten(content):
    game = Game.start(FIRST)
    saved_game().write_text(content)
    game.place(0, 0)
    (aside,) = saved_game().parent.glob("edge-matching-*.json")
    assert aside.read_text() == content and aside.name in game.news() and Game.resume().board[0]


@pytest.mark.parametrize("writes", [0, 1])
def test_a_disk_that_fills_while_changing_puzzle_loses_nothing(monkeypatch, writes):
    Game.start(FIRST).place(0, 0)
    allowed = [storage.write] * writes

    def write(path, content):
        if not allowed:
            raise StorageError("The disk is full.")
        allowed.pop()(path, content)

    monkeypatch.setattr(storage, "write", write)
    with pytest.raises(StorageError):
        Game.start(OTHER)
    assert Game.resume().board[0] == (0, 0)
