import shutil

import cv2
import pytest

from jeeves_tui import storage
from jeeves_tui.assistant import Assistant
from jeeves_tui.demo import save_photo
from jeeves_tui.errors import MoveError, PhotoError
from tests.built import photograph_built
from tests.puzzles import cell_of, painted
from tests.retakes import GAPS, nearly_built


def test_a_built_photo_places_marks_and_reopens_in_one_move(tmp_path):
    assistant, photo = nearly_built(tmp_path)
    laid = {(4, 2), (4, 5), (5, 3)}
    assistant.add_photos([save_photo(tmp_path / "loose.jpg", painted().photograph(sorted(GAPS | laid))[0])])
    assistant.mark([(1, 1)], "built")
    before = assistant.state
    offer = assistant.read_built_photo(photo)
    assert assistant.state == before
    assistant.accept(offer)
    state = assistant.state
    assert set(state.board) == laid
    assert (len(state.marks), GAPS & set(state.marks)) == (48 - 6, set())

    shutil.rmtree(storage.cache_folder())
    assert {cell_of(hints[0]) for hints in Assistant.open("Built").hints().hints.values() if hints} == GAPS
    with pytest.raises(PhotoError, match="already"):
        assistant.read_built_photo(photo)
    assistant.undo()
    assert assistant.state == before
    assistant.undo()
    with pytest.raises(MoveError, match="changed while"):
        assistant.accept(offer)


@pytest.mark.parametrize("same_file", [True, False])
def test_the_box_is_not_taken_for_a_finished_puzzle(tmp_path, same_file):
    assistant, _ = nearly_built(tmp_path)
    on_table = cv2.copyMakeBorder(painted().picture, 90, 70, 60, 120, cv2.BORDER_CONSTANT, value=(120, 90, 60))
    with pytest.raises(PhotoError, match="the box"):
        assistant.read_built_photo(assistant.box_path if same_file else save_photo(tmp_path / "lid.jpg", on_table))


def test_a_finished_puzzle_is_not_taken_for_the_box(tmp_path):
    assistant, _ = nearly_built(tmp_path)
    finished = save_photo(tmp_path / "finished.jpg", photograph_built(painted(), set())[0])
    assert len(assistant.read_built_photo(finished).built) == 48
