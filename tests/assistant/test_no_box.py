import cv2
import numpy as np

from jeeves_tui.assistant import Assistant, Grid
from tests.puzzles import painted


def test_the_mosaic_is_the_picture_and_a_move_that_agrees_leaves_it(halves):
    assistant = Assistant.create("Sky", None, halves, Grid(4, 5))
    assert np.ptp(assistant.box_picture()) == 0
    art = assistant.mosaic(assistant.hints())
    small, true = (
        cv2.resize(one, (20, 16), interpolation=cv2.INTER_AREA) for one in (art, painted(4, 5, seed=2).picture)
    )
    assert max(np.corrcoef(np.rot90(small, turn).ravel(), true.ravel())[0, 1] for turn in (0, 2)) > 0.9
    best = assistant.hints().hints["A1"][0]
    assistant.place("A1", (best.row, best.col), best.turn)
    assert assistant.mosaic(assistant.hints()) is art
    assistant.remove("B1")
    assert assistant.mosaic(assistant.hints()) is not art


def test_a_grid_far_from_the_count_is_taken_and_questioned_until_confirmed(halves):
    assistant = Assistant.create("Sky", None, halves, 100)
    assert "20 pieces and not 100" in assistant.hints().notes[0]
    assert (assistant.state.grid, assistant.can_undo) == ((4, 5), False)
    assistant.correct(Grid(4, 5))
    assert assistant.hints().notes == ()
