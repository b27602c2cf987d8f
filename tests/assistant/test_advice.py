import pytest

from jeeves_tui.assistant import Assistant, Grid, State, layout_of, say_region
from jeeves_tui.demo import save_photo, scatter_pieces
from jeeves_tui.hint import Region
from tests.puzzles import cell_of, patterned


@pytest.mark.parametrize(
    ("chance", "said"),
    [
        (1, "probably in row 3, columns 5-8, 99%"),
        (0.3, "perhaps in row 3, columns 5-8, 30%"),
        (0.001, "seems to fit no open cell"),
    ],
)
def test_a_region_is_said_no_more_firmly_than_its_chance(chance, said):
    assert say_region(Region(2, 4, 2, 7, chance), layout_of(State(None, Grid(9, 9), None))) == said


def test_twins_are_named_with_the_cell_that_has_no_piece(patterned_files, tmp_path):
    puzzle, (box, _, corners, _) = patterned(1), patterned_files
    cells = [(2, 2) if cell == (4, 5) else cell for cell in puzzle.outlines]
    photo = save_photo(tmp_path / "twins.jpg", scatter_pieces(puzzle.picture, puzzle.outlines, cells, 0)[0])
    assistant = Assistant.create("Twins", box, [photo], Grid(6, 8), corners)
    advice = assistant.hints()
    one, two = (name for name, hints in advice.hints.items() if cell_of(hints[0]) == (2, 2) and hints[0].chance > 0.9)
    (note,) = advice.notes
    assert note.endswith(f"{one} and {two}. No piece fits row 5, column 6.")
    assistant.place(two, (2, 2))
    assert assistant.hints().hints[one] == []
