"""Did I go wrong?"""

from jeeves_tui.assistant.advice import Advice
from jeeves_tui.hint import Hint
from jeeves_tui.session.grid import Cell


def mistakes(advice: Advice) -> tuple[dict[str, Hint | None], list[Cell]]:
    """The placed pieces in doubt, each with any better place, and the cells that no piece fits.

    A misplaced piece's own cell is not among those: it has a piece, and to list it would give the place away.
    """
    suspects = advice.suspects()
    spoken_for = {(better.row, better.col) for better in suspects.values() if better}
    return suspects, [cell for cell in advice.unfilled() if cell not in spoken_for]
