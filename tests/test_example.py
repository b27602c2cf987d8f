from pathlib import Path

from jeeves_tui.assistant import Assistant
from tests.disk import contents

EXAMPLE = Path(__file__).parents[1] / "sessions" / "summer-evening"


def test_the_example_is_small_and_plays_without_changing_the_checkout():
    before = contents(EXAMPLE), sorted(EXAMPLE.iterdir())
    assert sum(map(len, before[0].values())) < 2_000_000
    example = Assistant.open(str(EXAMPLE))
    piece, hints = next((piece, hints) for piece, hints in example.hints().hints.items() if hints)
    example.place(piece, (hints[0].row, hints[0].col))
    assert len(Assistant.open(str(EXAMPLE)).state.board) == 5
    assert (contents(EXAMPLE), sorted(EXAMPLE.iterdir())) == before
