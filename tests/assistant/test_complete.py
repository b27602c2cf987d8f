"""Is it complete? With a sky that the box says nothing of, and strays that are sky too."""

import numpy as np
import pytest

from jeeves_tui.assistant import Assistant, Grid, count_pieces
from jeeves_tui.assistant.questions import sorting
from jeeves_tui.assistant.questions.instructions import instructions
from jeeves_tui.assistant.questions.selection import Selection
from jeeves_tui.demo import save_photo, scatter_pieces
from tests import free
from tests.puzzles import painted, patterned

CELLS = list(np.ndindex(6, 8))


def counted(folder, without=(), strays=(), box=True, size=Grid(6, 8)):  # noqa: B008
    puzzle, other = painted(6, 8, plain_rows=3), painted(6, 8, seed=5, plain_rows=3)
    lots = (puzzle, [cell for cell in CELLS if cell not in without]), (other, strays)
    photos = [
        save_photo(folder / f"{number}.jpg", scatter_pieces(one.picture, one.outlines, cells, 1)[0])
        for number, (one, cells) in enumerate(lots)
        if cells
    ]
    lid = save_photo(folder / "box.jpg", puzzle.picture) if box else None
    corners = tuple(map(tuple, puzzle.corners.tolist())) if box else None
    assistant = Assistant.create("Second-hand", lid, photos, size, corners)
    return assistant, count_pieces(assistant.hints())


@pytest.mark.parametrize("box", [True, False])
def test_a_whole_puzzle_is_complete(tmp_path, box):
    count = counted(tmp_path, box=box)[1]
    assert (count.verdict, count.found, count.missing, count.strays) == ("complete", 48, [], [])


def test_strays_that_make_up_the_count_are_named_and_never_joined(tmp_path):
    assistant, count = counted(tmp_path, without=[(1, 3), (4, 5)], strays=[(1, 3), (1, 4)])
    assert (count.verdict, count.found, count.missing, count.strays) == ("missing", 46, [(1, 3), (4, 5)], ["B1", "B2"])
    advice, selection = assistant.hints(), Selection.of(assistant, assistant.state)
    assert sorting.trays("colours", assistant, advice, "exact")[-1].pieces == ("B1", "B2")
    selection.take_advice(advice)
    selection.choose("B1")
    assert instructions(selection, selection.piece)[0] == "B1 does not seem to be from this puzzle."


def test_a_lone_close_up_of_a_stray_may_not_belong(small_demo, tmp_path):
    other = patterned(1)
    photo = save_photo(tmp_path / "one.jpg", scatter_pieces(other.picture, other.outlines, [(2, 3)], 0)[0])
    assistant = Assistant.create("One", small_demo.box, [photo], Grid(3, 4), small_demo.corners)
    selection = Selection.of(assistant, assistant.state)
    selection.take_advice(assistant.hints())
    assert "be from this puzzle" in " ".join(instructions(selection, selection.piece))


def test_pieces_that_are_not_photographed_are_not_lost(tmp_path):
    assistant, count = counted(tmp_path, without=CELLS[:16])
    assert (count.verdict, count.missing) == ("unsure", [])
    assert "The other 16 are not photographed" in count.headline
    assistant.mark(CELLS[:24], "built")  # eight of which were photographed loose
    assert count_pieces(assistant.hints()).found == 48


def test_a_free_cut_is_complete_or_has_a_hole(round_session, round_demo, tmp_path):
    assert count_pieces(round_session.hints()).verdict == "complete"
    keys = sorted(free.disc().outlines, key=lambda key: np.hypot(*np.subtract(key, len(free.disc().picture) / 2)))
    photo, _ = free.photograph(tmp_path / "rest.jpg", keys[1:])
    count = count_pieces(Assistant.create("Holed", round_demo.box, [photo], 30).hints())
    assert (count.verdict, count.found, len(count.missing)) == ("missing", 29, 1)
