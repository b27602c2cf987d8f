import pytest

from jeeves_tui.assistant import say_region
from jeeves_tui.hint import Region


@pytest.mark.parametrize(
    ("chance", "said"),
    [
        (1, "probably in row 3, columns 5-8, 99%"),
        (0.3, "perhaps in row 3, columns 5-8, 30%"),
        (0.001, "seems to fit no open cell"),
    ],
)
def test_a_region_is_said_no_more_firmly_than_its_chance(chance, said):
    assert say_region(Region(2, 4, 2, 7, chance)) == said
