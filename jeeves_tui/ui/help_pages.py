"""What the help says on the puzzle screen and its dialogs, in Textual markup."""

PUZZLE_HELP = """\
[b]Get about[/]
[b $text-accent]↑ ↓[/]      Choose a piece: A7 is photo A's seventh
[b $text-accent]← → 1-5[/]  Choose one of its numbered cells
[b $text-accent]Tab[/]      Any cell, by the arrows; Shift strides, Esc returns
[b $text-accent]:[/]        Search all that you can do here

{keys}

[b]Everywhere[/]
[b $text-accent]? F2[/]     Help; in a text field, only F2
[b $text-accent]: F4[/]     The commands; in a text field, only F4
[b $text-accent]Ctrl+T[/]   Switch between the light and dark themes
[b $text-accent]Ctrl+C[/]   Quit, as does q here: every move is already saved

[b]Reading the board[/]
Open cells are faint and dotted, filled ones are clear, and lost ones have an x. Numbers mark the hints. A turn is \
from how the piece lies in its photo: right is clockwise.

Dragging pans, and the wheel zooms. Drag with the right button to mark a rectangle."""

BUILT_HELP = """\
[b]The puzzle so far[/]
Shoot from above, without glare. Take in the whole frame, or a built part that has some detail. Jeeves offers to mark \
the built cells, and reads the tabs and blanks around each gap to find the pieces that fill it.

Loose pieces in the photo are not added. To add them, give the same file with [b $text-accent]a[/]."""
