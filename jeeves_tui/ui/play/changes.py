"""Which hints a move changed."""

from jeeves_tui.assistant import Advice
from jeeves_tui.assistant.hint_steps import say_place
from jeeves_tui.ui.choice import Choice, cell_of


def changed_hints(before: Advice, after: Advice, choice: Choice) -> dict[str, tuple[str, str]]:
    """What was said of each piece and what is said now, where they differ at that piece's step."""
    changes = {}
    for piece, hints in after.hints.items():
        old = before.hints.get(piece)
        if hints and old and cell_of(hints[0]) != cell_of(old[0]):
            was, now = (say_place(after.state.grid, cell_of(one[0]), choice.step_for(piece)) for one in (old, hints))
            if was != now:
                changes[piece] = was, now
    return changes


def say_changes(count: int) -> str:
    return f"{count:,} {'hint' if count == 1 else 'hints'} changed (k)." if count else "No hint changed."
