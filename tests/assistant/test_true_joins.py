"""Any order of true joins never gives a sure and wrong cell, and the fully joined puzzle can be placed."""

import random
from functools import cache
from itertools import combinations

import numpy as np
import pytest

from jeeves_tui.assistant import Assistant, Grid
from jeeves_tui.demo import save_photo, scatter_pieces
from jeeves_tui.hint import SURE
from tests.puzzles import nearest, painted

ORDERS = 3  # for each puzzle
WEAR = 2.0  # pixels by which each piece's outline strays from its cut, so that its mate fits little better than others


@cache
def photographed(rows, cols, seed, plain_rows=0):
    """The puzzle, a photo of its worn pieces, and the answers."""
    puzzle, rng, outlines = painted(rows, cols, seed=seed, plain_rows=plain_rows), np.random.default_rng(seed), {}
    for cell, outline in puzzle.outlines.items():
        waves = np.linspace(0, 2 * np.pi, len(outline))[:, None] * rng.integers(2, 6, 2) + rng.uniform(0, 7, 2)
        outlines[cell] = outline + WEAR * np.sin(waves)
    return puzzle, *scatter_pieces(puzzle.picture, outlines, list(outlines), seed)


def ways_up(homes, rows, cols):
    """The pieces' cells at each turn of the whole board."""
    ways = [homes, {name: (rows - 1 - row, cols - 1 - col) for name, (row, col) in homes.items()}]
    return ways + [{name: (col, rows - 1 - row) for name, (row, col) in way.items()} for way in ways if rows == cols]


@pytest.mark.parametrize("seed", [1, 3])
def test_a_small_puzzles_plain_pieces_are_not_sure_by_chance_fits(tmp_path, seed):
    puzzle, photo, answers = photographed(4, 5, seed, plain_rows=2)
    box, worn = save_photo(tmp_path / "box.jpg", puzzle.picture), save_photo(tmp_path / "worn.jpg", photo)
    assistant = Assistant.create("Worn", box, [worn], Grid(4, 5), puzzle.corners.tolist())
    sure = {name: own[0][:2] for name, own in assistant.hints().hints.items() if own[0].chance >= SURE}
    found = {name: nearest(answers, assistant.outline(assistant.state.pieces[name].newest)) for name in sure}
    assert len(sure) >= 10
    assert sure == {name: (answer.row, answer.col) for name, answer in found.items()}


@pytest.mark.parametrize("with_box", [False, True])
@pytest.mark.parametrize(("rows", "cols", "seed"), [(4, 3, 4), (3, 4, 2), (3, 3, 3)])
def test_true_joins_in_any_order(tmp_path, rows, cols, seed, with_box):
    puzzle, photo, answers = photographed(rows, cols, seed)
    box, corners = (
        (save_photo(tmp_path / "box.jpg", puzzle.picture), puzzle.corners.tolist()) if with_box else [None] * 2
    )
    assistant = Assistant.create("Worn", box, [save_photo(tmp_path / "worn.jpg", photo)], Grid(rows, cols), corners)
    found = {name: nearest(answers, assistant.outline(piece.newest)) for name, piece in assistant.state.pieces.items()}
    homes = {name: (answer.row, answer.col) for name, answer in found.items()}
    pairs = [pair for pair in combinations(homes, 2) if np.abs(np.subtract(*map(homes.get, pair))).sum() == 1]
    assert len(pairs) == 2 * rows * cols - rows - cols
    ways, rng = [homes] if with_box else ways_up(homes, rows, cols), random.Random(seed)

    for order in range(ORDERS):
        rng.shuffle(pairs)
        # The middle piece of a square does not say which way is up.
        chosen, held = rng.choice(ways), rng.choice([name for name in homes if homes[name] != (1, 1)])
        placing = rng.randrange(len(pairs)) if order % 2 else None
        for number, pair in enumerate(pairs):
            if number == placing:
                assistant.place(held, chosen[held])
            assistant.join(*pair)
            sure = {name: own[0][:2] for name, own in assistant.hints().hints.items() if own and own[0].chance >= SURE}
            claimed = sure | {name: cell for cell, name in assistant.state.board.items()}
            assert any(claimed.items() <= way.items() for way in ways), pairs[: number + 1]
        if placing is None:
            assistant.place(held, chosen[held])
        assert {name: cell for cell, name in assistant.state.board.items()} == chosen
        while assistant.can_undo:
            assistant.undo()
