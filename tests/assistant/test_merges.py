import pytest

from jeeves_tui.assistant import Assistant
from jeeves_tui.errors import MoveError
from tests.retakes import retake


def test_a_piece_seen_again_keeps_its_id_and_moves_and_one_undo_takes_it_all_back(small_session, small_demo, tmp_path):
    small_session.place("A1", (2, 3))
    small_session.reject("A2", (0, 0))
    before = small_session.state
    (said,) = small_session.add_photos([retake(small_demo.photos[0], tmp_path)])
    pieces = small_session.state.pieces
    assert said == f"Added 1 photo with 12 pieces, {24 - len(pieces)} of them seen before."
    assert sum(piece.newest.photo == 1 for piece in pieces.values() if piece.id in before.pieces) >= 10
    assert (pieces["A1"].placed, pieces["A2"].rejected) == ((2, 3), {(0, 0)})
    small_session.undo()
    assert small_session.state == before


def test_a_photo_is_refused_if_another_took_its_letter_meanwhile(small_session, small_demo, tmp_path):
    again = [retake(small_demo.photos[0], tmp_path)]
    waiting = [again]

    def intrude(doing, done):
        if waiting:
            Assistant.open("Small").add_photos(waiting.pop())

    with pytest.raises(MoveError, match="changed while"):
        small_session.add_photos(again, intrude)
    assert len(small_session.state.photos) == 2
