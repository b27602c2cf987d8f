"""With only some of a plain sky photographed, patches of it join but have nothing to hold them in place."""

import numpy as np
import pytest

from tests.puzzles import cell_of, first_hints, painted


@pytest.mark.parametrize("seed", range(3))
def test_plain_pieces_do_not_vouch_for_each_others_place(seed):
    puzzle = painted(9, 12, plain_rows=6)
    cells = list(puzzle.outlines)
    shot = puzzle.photograph([cells[number] for number in np.random.default_rng(seed).permutation(108)[:50]])
    hints = first_hints(puzzle.evidence(shot))
    sure = [(hint, answer) for hint, answer in zip(hints, shot[2], strict=True) if hint.chance > 0.9]
    wrong = [hint.chance for hint, answer in sure if cell_of(hint) != cell_of(answer)]
    assert len(sure) >= 10
    # One stranger may fit two seams by luck, as its chance allows. A patch that has slid is four or more.
    assert len(wrong) <= 1
    assert all(chance < 0.99 for chance in wrong)
