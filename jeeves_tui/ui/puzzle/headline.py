"""The top lines of the puzzle screen: the instructions for the chosen piece, or else the key to press."""

from textual.content import Content

from jeeves_tui.assistant.questions.instructions import instructions
from jeeves_tui.assistant.questions.selection import Selection
from jeeves_tui.assistant.questions.tally import Tally


def headline(selection: Selection, solving: bool, reading: bool, width: int) -> Content:
    """Two lines. The second sentence has one to itself, unless the first needs some of it."""
    main, more = _sentences(selection, solving, reading)
    return Content.assemble((main, "bold $text-accent"), "\n" if len(main) <= width else " ", more)


def _sentences(selection: Selection, solving: bool, reading: bool) -> tuple[str, str]:
    piece, state = selection.piece, selection.state
    if piece is None and state.pieces:
        return "Nothing until you ask.", "Click a piece, or step to it with ↓. Press f to ask what fills a gap."
    if piece is None:
        return ("Reading your photo…", "") if reading else ("No pieces yet.", "Press p to add a photo of the table.")
    main, more = instructions(selection, piece)
    if piece.placed and not selection.by_neighbour:
        none_loose = len(state.pieces) == len(state.board) and not Tally.of(state).finished
        more = "No piece in the photos is loose. Press p to add more." if none_loose else "Press m to take it back."
    elif not selection.is_asked(piece.id):
        more = "Space gives a gentle hint. Enter says that you have placed it."
    elif not (solving or selection.fresh or selection.cursor or selection.nudge or selection.offer):
        return f"{piece.id} has no hint yet.", "Press Space to solve."
    return main, more
