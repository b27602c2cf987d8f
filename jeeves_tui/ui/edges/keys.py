"""Tables of what each screen can do. The keys, the footer, the palette and the help all come from them."""

from collections.abc import Sequence

from jeeves_tui.ui.widgets.keys import Key

PLAY = [
    Key("enter,space", "use", "Pick up the piece, or drop it", "Pick"),
    Key("tab,shift+tab", "cross", "Cross between the frame and the tray"),
    Key("t", "turn(1)", "Turn the piece clockwise", "Turn"),
    Key("T", "turn(-1)", "Turn the piece anticlockwise"),
    Key("delete,backspace,x", "lift", "Send the piece back to the tray"),
    Key("u,ctrl+z", "undo", "Undo", "Undo"),
    Key("r,ctrl+y", "redo", "Redo"),
    Key("c", "check", "Check the board"),
    Key("h", "hint", "Get a hint, or follow the one shown", "Hint"),
    Key("R", "reset", "Reset: every piece back to the tray"),
    Key("a", "auto_solve", "Auto-solve: watch two solvers", "Solve"),
    Key("n", "new", "New puzzle", "New"),
    Key("e", "cards", "Type in your own cards", "Cards"),
    Key("o", "open", "Open a puzzle file or a link"),
    Key("s", "save", "Save the puzzle to a file"),
    Key("l", "link", "Write the solved board as a link"),
    Key("1", "first", "Play the first puzzle"),
    Key("escape", "back_out", "Let go, or go to the home screen"),
]
SOLVE = [
    Key("space", "pause", "Pause or resume plain backtracking", "Pause"),
    Key("s,right", "step", "Take one step", "Step"),
    Key("plus,equals_sign,up", "speed(1)", "Faster"),
    Key("minus,down", "speed(-1)", "Slower"),
    Key("r", "restart", "Start plain backtracking again"),
    Key("f,enter", "search(False)", "Fast search: solve, or prove that nothing fits", "Search"),
    Key("c", "search(True)", "Fast search: count the solutions", "Count"),
    Key("k", "keep", "Keep the placed pieces, or stop keeping them"),
    Key("t", "take", "Take the solver's board into the game"),
    Key("g", "growth", "Chart how the work grows"),
    Key("escape", "back_out", "Stop the fast search, or go back to the game", "Back"),
]


def _listed(keys: Sequence[Key]) -> str:
    return "\n".join(f"[b $text-accent]{one.name:<9}[/]{one.title}" for one in keys)


PLAY_HELP = f"""\
Move the pieces from the tray, on the right, into the frame, so that sides that touch have the same colour and \
symbol. A red ✗ marks a clash. With the frame rule, grey 0 goes all round the outside and nowhere else.

With heads and tails, a side matches the other half of its picture, which has the same colour in another shade. Where \
names do not fit, a head is a capital and its tail a small letter. The line below the frame names the piece's sides.

[b $text-accent]Arrows[/]   Move about the frame and the tray
{_listed(PLAY)}

[b]With the mouse[/]
Drag a piece, or click it and then its place. Dropping it on another swaps the two, and dropping it on the tray takes \
it back. The right button turns it. The rest is under Commands, at the bottom right.

Every move is saved as you make it."""

SOLVE_HELP = f"""\
Checking a board is instant, but finding one is NP-complete: no known method stays quick as boards grow.

[b]Plain backtracking[/] fills the cells in reading order, trying the unused pieces in tray order. Each piece tried, \
in each of its turns, is one attempt. At a dead end it takes the last piece back.

[b]The fast search[/] is compiled, uses every core, and looks only at pieces that can fit.

{_listed(SOLVE)}

Your game changes only if you take a board into it, and that can be undone."""
