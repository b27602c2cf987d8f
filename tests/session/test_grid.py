import pytest

from jeeves_tui.errors import InputError
from jeeves_tui.session.grid import parse_corners, parse_grid


@pytest.mark.parametrize("text", ["27x38", "27 X 38", "27\N{MULTIPLICATION SIGN}38", " 27*38 "])
def test_a_grid_is_read_as_people_type_it(text):
    assert parse_grid(text) == (27, 38)


@pytest.mark.parametrize("text", ["", "1000", "0x5", "-3x4", "3x4x5", "2.5x4", "101x100", "9" * 5000 + "x2"])
def test_a_bad_grid_is_refused(text):
    with pytest.raises(InputError, match="grid"):
        parse_grid(text)


def test_corners_may_lie_past_the_edge_and_start_from_any_corner():
    assert parse_corners("400,-5.04, 400,300 -20,300, 0,0") == ((400, -5), (400, 300), (-20, 300), (0, 0))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0,0,400,0,400,300", "eight numbers"),
        ("0,0,400,0,400,300,0,x", "eight numbers"),
        ("0,0,400,0,400,300,0,nan", "must be numbers"),
        ("0,0,400,0,400,300,0,inf", "must be numbers"),
        ("5,5,5,5,5,5,5,5", "no picture"),
        ("0,0,100,0,200,0,0,300", "no picture"),
        ("0,0,400,0,0,300,400,300", "clockwise"),
        ("0,0,0,300,400,300,400,0", "clockwise"),
        ("0,0,400,0,50,50,0,300", "clockwise"),
    ],
)
def test_corners_that_frame_no_picture_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        parse_corners(text)
