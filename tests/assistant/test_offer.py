import shutil

import pytest

from jeeves_tui import storage
from jeeves_tui.assistant import Assistant
from jeeves_tui.demo import save_photo
from jeeves_tui.errors import MoveError, PhotoError
from tests.puzzles import cell_of, painted
from tests.retakes import GAPS, nearly_built


def test_a_built_photo_places_marks_and_reopens_in_one_move(tmp_path):
    assistant, photo = nearly_built(tmp_path)
    laid = {(4, 2), (4, 5), (5, 3)}
    assistant.add_photos([save_photo(tmp_path / "loose.jpg", painted().photograph(sorted(GAPS | laid))[0])])
    assistant.mark([(1, 1)], "built")
    before = assistant.state
    offer = assistant.offer_built(photo)
    assert assistant.state == before
    assistant.accept(offer)
    state = assistant.state
    assert set(state.board) == laid
    assert (len(state.marks), GAPS & set(state.marks)) == (48 - 6, set())

    shutil.rmtree(storage.cache_folder())
    assert {cell_of(hints[0]) for hints in Assistant.open("Built").hints().hints.values() if hints} == GAPS
    with pytest.raises(PhotoError, match="already"):
        assistant.offer_built(photo)
    assistant.undo()
    assert assistant.state == before
    assistant.undo()
    with pytest.raises(MoveError, match="changed while"):
        assistant.accept(offer)
