from jeeves_tui.assistant import Assistant
from jeeves_tui.demo import save_photo
from jeeves_tui.vision.photo import read_photo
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


def test_a_photo_takes_the_next_letter_if_another_came_in_meanwhile(small_session, small_demo, tmp_path):
    waiting = [save_photo(tmp_path / "first.jpg", read_photo(small_demo.photos[0])[::-1, ::-1])]

    def intrude(doing, done):
        if waiting:
            Assistant.open("Small").add_photos([waiting.pop()])

    small_session.add_photos([retake(small_demo.photos[0], tmp_path)], intrude)
    assert [photo.name for photo in small_session.state.photos[1:]] == ["first.jpg", "[b]again.jpg"]
    assert [seen.photo for seen in small_session.state.pieces["A1"].sightings] == [0, 1, 2]
