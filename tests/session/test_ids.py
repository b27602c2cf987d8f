import pytest

from jeeves_tui.errors import MoveError
from jeeves_tui.session.state import Sighting, parse_id
from jeeves_tui.wording import letter


def test_after_z_comes_aa():
    assert [letter(n) for n in (0, 25, 26, 27, 701, 702)] == ["A", "Z", "AA", "AB", "ZZ", "AAA"]


def test_every_id_finds_its_sighting():
    assert all(parse_id(Sighting(n, n).id) == (n, n) for n in range(1000))


@pytest.mark.parametrize("text", ["a7", " A 7 ", "A07"])
def test_an_id_is_read_as_people_type_it(text):
    assert parse_id(text).id == "A7"


@pytest.mark.parametrize("text", ["", "7", "A", "A0", "7A", "A-1"])
def test_other_text_is_no_id(text):
    with pytest.raises(MoveError, match="not a piece"):
        parse_id(text)
