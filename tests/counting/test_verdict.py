import pytest

from jeeves_tui.counting import verdict
from jeeves_tui.counting.board import Board
from jeeves_tui.counting.estimates import Estimate


@pytest.mark.parametrize(
    ("centre", "corners", "words"),
    [
        (8, 8, "the centre leaves as many ways to finish as starting from the four corners."),
        (39, 20, "the centre leaves 1.95 times as many ways to finish as starting from the four corners."),
        (1, 231_000_000, "the four corners leaves 231 million times as many ways to finish as starting from the c"),
        (Estimate(6.5, 0.3), Estimate(0, 0.3), "about 3 million times"),
        (Estimate(8.99, 0.3), 1, "about 1 billion times"),
        (Estimate(3.1, 0.05), Estimate(0, 0.05), "about 1,300 times"),
        (Estimate(20.3, 0.5), 1, "about 2 x 10^20 times"),
        (Estimate(6.69, 3), Estimate(0, 0.1), "at least 4,000 times"),
        (Estimate(5.5, 0.3), Estimate(5, 0.3), "cannot yet tell"),
        (Estimate(90, None), Estimate(5, 0.1), "cannot yet tell"),
        (Estimate(5, None), Estimate(5.5, None), "cannot yet tell"),
    ],
)
def test_the_answer_claims_no_more_than_is_known(centre, corners, words):
    assert words in verdict.answer(Board(5, 5), centre, corners)


def test_a_row_has_ends_and_not_corners():
    assert verdict.answer(Board(1, 5), 6, 8).startswith("Starting from both ends leaves 1.33 times")


@pytest.mark.parametrize(
    ("count", "words"),
    [
        (5, "leaves 2.00 times fewer ways than"),
        (10, "leaves as many ways as"),
        (30, "leaves 3.00 times as many ways as"),
        (Estimate(1.2, 0.3), "cannot yet be told from"),
    ],
)
def test_another_start_beside_the_centre(count, words):
    assert verdict.beside_centre("Border first", count, 10) == f"Border first {words} the centre."
