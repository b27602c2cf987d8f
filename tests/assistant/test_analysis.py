"""What is kept between moves and close-ups must never change a hint."""

import random
import shutil
from contextlib import suppress

import pytest

from jeeves_tui.assistant import Assistant, Grid, analysis
from jeeves_tui.demo import save_photo
from jeeves_tui.errors import MoveError
from jeeves_tui.matching.grid.close_ups import HANDFUL, matched_together
from tests.puzzles import cell_of, painted

HELD_BACK = [(1, 4), (5, 5)]  # one of sky and one of land


@pytest.fixture
def big(tmp_path):
    """A session with enough pieces that a close-up is weighed apart, and a close-up of each piece that it lacks."""
    puzzle = painted(rows=7, cols=10, plain_rows=2)
    table = puzzle.photograph([cell for cell in puzzle.outlines if cell not in HELD_BACK])[0]
    box, photos = save_photo(tmp_path / "box.jpg", puzzle.picture), [save_photo(tmp_path / "table.jpg", table)]
    assistant = Assistant.create("Big", box, photos, Grid(7, 10), puzzle.corners.tolist())
    return assistant, [save_photo(tmp_path / f"{cell}.jpg", puzzle.photograph([cell])[0]) for cell in HELD_BACK]


@pytest.mark.parametrize(
    ("counts", "together"),
    [
        ([], 0),
        ([1, 1, 1], 3),
        ([100, 1, HANDFUL], 1),
        ([100, 1, HANDFUL + 1, 1], 3),
        ([100, 10, 10, 10, 1], 4),
    ],
)
def test_only_a_few_pieces_after_many_are_weighed_apart(counts, together):
    assert matched_together(counts) == together


def test_close_ups_and_moves_match_nothing_again_and_agree_with_a_fresh_solve(big, home, monkeypatch):
    assistant, close_ups = big
    assistant.hints()
    with monkeypatch.context() as patch:
        patch.setattr(analysis, "compute_evidence", lambda *args, **more: pytest.fail("everything was weighed again"))
        for path, cell in zip(close_ups, HELD_BACK, strict=True):
            piece = assistant.add_first_photo([path]).piece
            assert cell_of(assistant.hints().hints[piece][0]) == cell
        rng = random.Random(0)
        for _ in range(30):
            piece, hints = rng.choice([one for one in assistant.hints().hints.items() if one[1]])
            with suppress(MoveError):
                rng.choice([assistant.place, assistant.reject])(piece, cell_of(rng.choice(hints[:2])))
    kept = assistant.hints()
    assert len(kept.state.board) > 10
    shutil.rmtree(home / "cache")
    assert Assistant.open("Big").hints() == kept


def test_a_caller_may_change_the_hints_that_it_was_given(small_session):
    small_session.hints().hints["A1"].clear()
    assert len(small_session.hints().hints["A1"]) == 5
