import pytest

from jeeves_tui.sizes import read_size


@pytest.mark.parametrize(
    "text",
    [
        *("4x3", " 4 X 3 ", "4*3", "4 by 3", "4by3", "4 3", "4 rows by 3 columns", "4 rows, 3 cols"),
        *("3 wide x 4 high", "4\N{MULTIPLICATION SIGN}3", "\N{FULLWIDTH DIGIT FOUR}\N{NO-BREAK SPACE}x 3"),
    ],
)
def test_a_size_as_people_type_it(text):
    assert read_size(text) == (4, 3)


@pytest.mark.parametrize("text", ["", "43", "1,000", "4.3", "4x3x2", "4 rows x 3 rows", "50 x 70 cm", "-4x3"])
def test_what_is_no_size(text):
    assert read_size(text) is None
