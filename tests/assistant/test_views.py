from dataclasses import replace

import numpy as np
import pytest

from jeeves_tui.assistant import Assistant, Grid, Piece, Sighting, State, layout_of
from jeeves_tui.assistant.questions.board import first_hints
from jeeves_tui.assistant.questions.drawing import MARKER, TOLD_APART
from jeeves_tui.assistant.questions.joined import SEAM, TAB_ROOM, JoinedPictures
from jeeves_tui.assistant.questions.place_view import PlaceView, read_own_photo
from jeeves_tui.assistant.questions.table_view import TablePhoto, TableView
from jeeves_tui.demo import save_photo
from jeeves_tui.progress import unwatched
from jeeves_tui.session.events import JoinPieces, Place
from jeeves_tui.session.rules import play
from jeeves_tui.vision.photo import read_photo
from tests.retakes import nearly_built

LEFTS = 40, 80, 200, 320  # of four white squares on black, the first two side by side
SIZE = 400, 100


@pytest.fixture
def table():
    photo = np.zeros((120, 400, 3), np.uint8)
    for left in LEFTS:
        photo[40:80, left : left + 40] = 255
    return TablePhoto.of(photo, [np.array([(0, 40), (39, 40), (39, 79), (0, 79)]) + np.array([x, 0]) for x in LEFTS])


@pytest.fixture
def state():
    return State("box.jpg", Grid(3, 4), None, pieces={f"A{n + 1}": Piece((Sighting(0, n),)) for n in range(4)})


def test_a_placed_piece_is_blanked_and_cannot_be_clicked(table, state):
    def look(state):
        view = TableView(table, state, ["A4"])
        window = view.window(4, 20)
        x, y = TableView(table, state, ["A3"]).ringed(window).mean(0)
        return view.draw(window, SIZE)[int(y * SIZE[1]), int(x * SIZE[0]), 0] > 128, view.piece_at((x, y), window)

    assert look(state) == (True, "A3")
    assert look(play(state, [Place(piece="A3", cell=(0, 0))])) == (False, None)


def test_joined_pieces_are_a_block_only_if_they_lie_together(table, state):
    joined = play(state, [JoinPieces(piece="A1", other=other, fits=True) for other in ("A2", "A4")])
    assert [TableView(table, joined, [piece]).block for piece in joined.pieces] == [2, 2, 1, 1]


def test_a_mirrored_photo_is_shown_as_the_table_is(table, state):
    plain, mirrored = (TableView(table, state, ["A1"], flag) for flag in (False, True))
    window = plain.window(4, 20)
    assert (plain.lies[-13:], mirrored.lies[-14:]) == ("from the left", "from the right")
    assert np.array_equal(mirrored.draw(window, SIZE), plain.draw(window, SIZE)[:, ::-1])
    assert mirrored.piece_at(mirrored.ringed(window).mean(0), window) == mirrored.piece_at((0.95, 0.5)) == "A1"


def test_pieces_of_a_mirrored_photo_are_drawn_joined_as_on_the_box(patterned_files, tmp_path):
    box, photo, corners, _ = patterned_files
    mirror = save_photo(tmp_path / "mirror.jpg", read_photo(photo)[:, ::-1].copy())
    assistant = Assistant.create("Mirror", box, [mirror], Grid(6, 8), corners)
    advice = assistant.hints()
    joined = JoinedPictures(assistant).of_group(advice, first_hints(advice))
    margin = round(len(joined) * TAB_ROOM / (6 + 2 * TAB_ROOM))
    assert advice.is_mirrored(0)
    assert (joined[margin:-margin, margin:-margin, 3] > 128).mean() > 0.9 * SEAM**2


@pytest.mark.parametrize("level", [5, 40, 120, 250])
def test_built_and_open_cells_differ_on_art_of_any_lightness(state, level):
    view = PlaceView(np.full((300, 400, 3), level, np.uint8))
    picture = view.draw(layout_of(replace(state, marks={(1, 0): "built"})), [(1, 1)], (90, 90), cells_across=3).astype(
        int
    )
    assert np.abs(picture[45, 10] - picture[45, 80]).max() >= TOLD_APART
    assert tuple(picture[45, 29, :3]) == MARKER


def test_the_place_is_marked_on_the_users_photo_with_later_pieces_filled_in(tmp_path):
    assistant, photo = nearly_built(tmp_path)
    assistant.table([photo])
    art, state = assistant.box_picture(), assistant.state
    on_box, on_photo = PlaceView(art), PlaceView(art, read_own_photo(assistant, state, unwatched))

    def apart(state, x):
        one, other = (
            view.draw(layout_of(state), [(1, 2)], (90, 90), 3)[38:52, x - 7 : x + 7] for view in (on_box, on_photo)
        )
        return np.abs(one.mean((0, 1)) - other.mean((0, 1))).max()

    assert on_photo.is_own(state, [(1, 2)])
    assert apart(state, 45) > 40 > apart(state, 75) > 0  # the table in the gap, and a built piece beside it
    assistant.mark([(1, 1)], "built")
    assert apart(assistant.state, 14) == 0
