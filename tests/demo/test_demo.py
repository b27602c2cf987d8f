import cv2
import numpy as np
import pytest

from jeeves_tui.demo import cut_pieces, make_demo, middle_of, paint_countryside, photograph_lid, scatter_pieces
from jeeves_tui.progress import Stopped
from jeeves_tui.vision.photo import read_photo


def test_every_cell_has_one_piece_on_some_photo(tmp_path):
    demo = make_demo(tmp_path, rows=7, cols=9)
    assert sorted((answer.row, answer.col) for answer in demo.answers) == list(np.ndindex(7, 9))
    assert {answer.photo for answer in demo.answers} == {0, 1} == set(range(len(demo.photos)))
    assert all(read_photo(path).ndim == 3 for path in [demo.box, *demo.photos])


def test_the_seed_decides_the_puzzle(tmp_path):
    first, same, other = (make_demo(tmp_path / name, 3, 4, seed) for name, seed in [("a", 1), ("b", 1), ("c", 2)])
    assert first.photos[0].read_bytes() == same.photos[0].read_bytes() != other.photos[0].read_bytes()


def test_the_pieces_cover_the_picture_and_no_two_are_alike():
    areas = [cv2.contourArea(outline.astype(np.float32)) for outline in cut_pieces(500, 360, 4, 5).values()]
    assert sum(areas) == pytest.approx(500 * 360)
    assert len(set(areas)) == 20


def test_turning_a_piece_as_its_answer_says_shows_its_part_of_the_picture():
    picture, outlines = paint_countryside(400, 300), cut_pieces(400, 300, 3, 4)
    table, answers = scatter_pieces(picture, outlines, list(outlines))
    for answer in answers:
        upright = cv2.warpAffine(
            table, cv2.getRotationMatrix2D((answer.x, answer.y), -answer.turn, 1), table.shape[1::-1]
        )
        seen = cv2.getRectSubPix(upright, (24, 24), (answer.x, answer.y))
        printed = cv2.getRectSubPix(picture, (24, 24), middle_of(outlines[answer.row, answer.col]).tolist())
        assert cv2.absdiff(seen, printed).mean() < 10


def test_the_lid_flattens_to_the_picture_from_its_corners():
    picture = paint_countryside(400, 300)
    photo, corners = photograph_lid(picture, "12 pieces")
    flat = np.float32([(0, 0), (400, 0), (400, 300), (0, 300)]) - 0.5
    art = cv2.warpPerspective(photo, cv2.getPerspectiveTransform(np.float32(corners), flat), (400, 300))
    assert cv2.absdiff(art, picture).mean() < 4


def test_making_the_demo_can_be_stopped(tmp_path):
    def stop(doing, done):
        raise Stopped

    with pytest.raises(Stopped):
        make_demo(tmp_path, progress=stop)
