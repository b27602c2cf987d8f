import cv2
import numpy as np
import pytest

from jeeves_tui.demo import bare_table, lay_piece, middle_of
from jeeves_tui.progress import unwatched
from jeeves_tui.vision.outline import filled, reading_order, signed_area
from jeeves_tui.vision.pieces import look, network, piece_size
from jeeves_tui.vision.pieces.blobs import Blob, same_as
from jeeves_tui.vision.pieces.faults import what_to_change
from jeeves_tui.vision.pieces.finder import find_pieces
from jeeves_tui.vision.pieces.shape import read_shapes
from jeeves_tui.vision.pixels import scaled
from tests.puzzles import CELL, painted

SPOTS = [(110 + 150 * col, 100 + 150 * row) for row in range(2) for col in range(3)]


def laid(colour="5a3a40", spots=SPOTS, size=(540, 360)):
    puzzle, table = painted(), bare_table(*size, colour=colour)
    for number, (x, y) in enumerate(spots):
        lay_piece(table, puzzle.picture, puzzle.outlines[number % 5 + 1, number % 6 + 1], x, y, 50 * number)
    return table


def middles(photo):
    return np.array([middle_of(outline) for outline in find_pieces(photo).outlines])


@pytest.mark.parametrize("colour", ["f2f0ea", "101010", "4f7a35", "b58a55"])
def test_pieces_are_found_in_reading_order_on_any_table(colour):
    assert middles(laid(colour)) == pytest.approx(np.array(SPOTS), abs=3)


@pytest.mark.parametrize("scale", [0.55, 4])
def test_small_and_large_pieces_are_found(scale):
    photo = cv2.resize(laid(), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    assert middles(photo) / scale == pytest.approx(np.array(SPOTS), abs=3)


def test_a_close_up_is_traced_closely():
    puzzle, table = painted(), bare_table(150, 150)
    outline = puzzle.outlines[3, 3]
    lay_piece(table, puzzle.picture, outline, 75, 75)
    (found,) = find_pieces(cv2.resize(table, None, fx=10, fy=10)).outlines
    true, traced = filled((outline - middle_of(outline) + 75.5) * 10, 1500, 1500), filled(found, 1500, 1500)
    assert (true & traced).sum() / (true | traced).sum() > 0.92
    assert signed_area(found) > 0


def test_a_hard_shadow_hides_nothing():
    photo = laid("f2f0ea")
    photo = np.uint8(photo * np.interp(np.arange(540), (256, 264), (1, 1 / 3))[:, None])
    assert middles(photo) == pytest.approx(np.array(SPOTS), abs=3)


def test_touching_pieces_come_apart():
    puzzle, table = painted(), bare_table(540, 200)
    taken, x, spots = np.zeros((200, 540), np.uint8), 80, []
    for number in range(4):
        outline = puzzle.outlines[2, number + 1]
        shape = (outline - middle_of(outline)) @ cv2.getRotationMatrix2D((0, 0), 35 * number, 1)[:, :2].T
        while (taken & filled(shape + np.array([x + 1, 100]), 540, 200)).any():
            x += 1
        taken |= filled(shape + np.array([x, 100]), 540, 200)
        lay_piece(table, puzzle.picture, outline, x, 100, 35 * number)
        spots.append((x, 100))
    assert cv2.connectedComponents(taken)[0] == 2
    assert middles(table) == pytest.approx(np.array(spots), abs=4)


def test_clutter_and_a_piece_mostly_outside_are_left_out():
    photo = laid(spots=[*SPOTS, (695, 100)], size=(700, 360))
    cv2.rectangle(photo, (540, 220), (540 + CELL, 220 + CELL), (240, 240, 240), -1)
    cv2.line(photo, (40, 335), (400, 345), (230, 200, 40), 12)
    finds = find_pieces(photo)
    assert len(finds.outlines) == len(SPOTS)
    assert any("1 piece cut by the photo's edge" in note for note in finds.notes)
    assert any(outline[:, 0].min() > 640 for outline in finds.left_out)


@pytest.mark.parametrize("size", [(400, 300), (1, 1), (900, 2)])
def test_a_bare_table_has_no_pieces(size):
    assert find_pieces(cv2.resize(bare_table(400, 300), size)).outlines == []


def test_reading_order_follows_rows_that_lean():
    square = np.array([(0, 0), (40, 0), (40, 40), (0, 40)])
    outlines = [square + np.array([60 * col, 60 * row - 9 * col]) for row in range(3) for col in range(10)]
    shuffled = np.random.default_rng(0).permutation(30)
    assert shuffled[reading_order([outlines[index] for index in shuffled])].tolist() == list(range(30))


def test_plain_rectangles_are_pieces_too():
    table, rectangle = bare_table(540, 360, colour="d8d0c0"), np.array([(0, 0), (80, 0), (80, 66), (0, 66)], float)
    for number, (x, y) in enumerate(SPOTS):
        lay_piece(table, painted().picture, rectangle + np.array([80 * number, 250]), x, y, 37 * number)
    assert middles(table) == pytest.approx(np.array(SPOTS), abs=3)


def glaring(photo):
    lamp = cv2.circle(np.zeros(photo.shape, np.float32), (250, 170), 110, (300, 300, 300), -1)
    return np.uint8(np.minimum(photo + cv2.GaussianBlur(lamp, (0, 0), 10), 255))


@pytest.mark.parametrize(
    ("spoil", "word"),
    [
        (lambda photo: photo // 8, "dark"),
        (lambda photo: cv2.GaussianBlur(photo, (0, 0), 5), "blurred"),
        (glaring, "glare"),
    ],
)
def test_a_spoilt_photo_is_told_what_to_change(spoil, word):
    assert word in what_to_change(spoil(laid()))


@pytest.mark.parametrize("colour", ["ffffff", "000000", "b58a55"])
def test_a_good_photo_has_nothing_to_change(colour):
    assert what_to_change(laid(colour)) is None


def test_the_advice_comes_only_when_pieces_are_missed():
    assert "blurred" in find_pieces(cv2.GaussianBlur(laid(), (0, 0), 25)).notes[-1]
    dim = find_pieces(laid("f2f0ea") // 5)
    assert (len(dim.outlines), dim.notes) == (6, [])


@pytest.mark.parametrize("colour", ["f2f0ea", "4f7a35"])
def test_a_qr_code_is_no_piece(colour):
    photo = laid(colour, SPOTS[:5])
    code = cv2.QRCodeEncoder.create().encode("a maker's label")
    photo[205:295, 365:455] = cv2.resize(code, (90, 90), interpolation=cv2.INTER_AREA)[..., None]
    assert middles(photo) == pytest.approx(np.array(SPOTS[:5]), abs=3)


def crowd(side, rows, cols):
    """Pieces of this many pixels a side, and where they lie."""
    spots = np.array([(80 + 125 * col, 80 + 125 * row) for row in range(rows) for col in range(cols)])
    photo = laid(spots=spots.tolist(), size=(40 + 125 * cols, 40 + 125 * rows))
    return scaled(photo, side / CELL), spots * side / CELL


def test_a_large_clear_crowd_takes_the_network_half_the_pixels(monkeypatch):
    (photo, spots), shown, logits = crowd(CELL, 10, 14), [], network.logits
    monkeypatch.setattr(network, "logits", lambda image, *rest: shown.append(image.size) or logits(image, *rest))
    assert middles(photo) == pytest.approx(spots, abs=3)
    quick = sum(shown)
    monkeypatch.setattr(piece_size, "CROWD", 1000)
    assert middles(photo) == pytest.approx(spots, abs=3)
    assert quick < (sum(shown) - quick) / 2


def test_a_small_crowd_is_looked_at_closely():
    assert look.best_look(crowd(CELL, 5, 7)[0], unwatched).side == look.BEST_SIDE


def test_a_half_of_a_piece_is_no_other_piece():
    (piece,) = [Blob(shape, 1) for shape in read_shapes([painted().outlines[3, 3]])]
    middle = piece.shape.corners.mean(0)
    small = (piece.shape.outline - middle) / 2 + middle
    half, beside = (Blob(shape, 1) for shape in read_shapes([small + 0.35 * CELL, small + CELL]))
    assert (same_as(half, [piece], middle[None]), same_as(beside, [piece], middle[None])) == (0, None)


def test_print_that_the_network_misses_is_told_from_the_table_by_its_colour(monkeypatch):
    photo, read = laid("4f7a35"), look.read_maps

    def blind_in_part(image, **options):
        maps, (height, width) = read(image, **options), image.shape[:2]
        for chances in maps.face, maps.core:
            chances[: height // 2, : width * 100 // 540] = chances[height // 2 :, width * 405 // 540 :] = 0
        return maps

    whole = [signed_area(outline) for outline in find_pieces(photo).outlines]
    monkeypatch.setattr(look, "read_maps", blind_in_part)
    monkeypatch.setattr(look, "SECOND_LOOKS", 0)
    assert [signed_area(outline) for outline in find_pieces(photo).outlines] == pytest.approx(whole, rel=0.1)


@pytest.mark.parametrize("stripes", [False, True])
def test_a_pale_piece_on_a_pale_table_is_found_by_its_faint_shadow(stripes):
    picture, outline = np.full_like(painted().picture, 228), painted().outlines[2, 3]
    picture[:, np.arange(picture.shape[1]) % 22 < 9 * stripes] = 20
    table, flat = np.full((2, 240, 320, 3), 226, np.uint8)
    lay_piece(table, picture, outline, 160, 120)
    shift = (160, 120) - middle_of(outline)
    true = filled(outline + shift, 320, 240)
    cv2.copyTo(cv2.warpAffine(picture, np.c_[np.eye(2), shift], (320, 240)), true, flat)
    grain = np.random.default_rng(0).normal(0, 1.5, (720, 960, 3))
    photo = np.uint8(scaled(cv2.addWeighted(flat, 0.93, table, 0.07, 0), 3) + grain)
    (found,) = find_pieces(photo).outlines
    traced = filled(found / 3, 320, 240)
    assert (traced & true).sum() > 0.8 * (traced | true).sum()


def test_a_photo_that_is_read_in_tiles_gives_the_maps_of_the_whole(monkeypatch):
    photo = crowd(CELL, 5, 7)[0][:-3, :-9]
    whole = network.read_maps(photo)
    monkeypatch.setattr(network, "TILE", 300)
    tiled = network.read_maps(photo)
    assert np.abs(np.array([tiled.face, tiled.core]) - [whole.face, whole.core]).max() < 0.05
