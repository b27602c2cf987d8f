"""What F1 says on each screen, in Textual markup."""

HOME_HELP = """\
Photograph the box and some loose pieces, and Jeeves tells you where each piece goes. Every move is saved as you \
make it.

[b $text-accent]↑ ↓ Enter[/]  Resume a puzzle
[b $text-accent]n[/]          Start a new puzzle
[b $text-accent]d[/]          Try the demo
[b $text-accent]Esc[/]        Stop opening a puzzle
[b $text-accent]q[/]          Quit"""

PUZZLE_HELP = """\
[b]Get about[/]
[b $text-accent]↑ ↓[/]      Choose a piece: A7 is photo A's seventh
[b $text-accent]← → 1-5[/]  Choose one of its numbered cells
[b $text-accent]Tab[/]      Choose any cell with the arrows; Shift strides, Esc returns
[b $text-accent]Ctrl+P[/]   Search all that you can do here

{keys}

[b]Everywhere[/]
[b $text-accent]Ctrl+T[/]   Switch between the light and dark themes
[b $text-accent]Ctrl+Q[/]   Quit: every move is already saved

[b]Reading the board[/]
Open cells are faint and dotted, filled ones are clear, and lost ones have an x. Numbers mark the hints. A turn is \
from how the piece lies in its photo: right is clockwise.

Ctrl and an arrow pans, as does dragging. The wheel zooms. Drag with the right button to mark a rectangle."""

PHOTOS_HELP = """\
[b]Photos of pieces[/]
Lay the pieces face up and apart, on a plain surface of a colour that the puzzle lacks. Shoot from above, in soft \
light.

[b]Giving files[/]
Drag them into the field, press [b $text-accent]Ctrl+O[/] to browse, or type paths. Quote those with spaces. \
~/photos/*.jpg takes many at once."""

BUILT_HELP = """\
[b]The puzzle so far[/]
Shoot from above, without glare. Take in the whole frame, or a built part that has some detail. Jeeves offers to mark \
the built cells, and reads the tabs and blanks around each gap to find the pieces that fill it.

Loose pieces in the photo are not added. To add them, give the same file with [b $text-accent]a[/]."""

NEW_PUZZLE_HELP = f"""\
[b]Grid[/]
Rows x columns. Boxes round their counts: 500 pieces is often 19x27, and 1,000 is 27x38, 28x36 or 25x40.

[b]Corners[/]
Leave this empty unless the board comes out wrong. Then give eight numbers: X,Y of the art's top left, top right, \
bottom right and bottom left, in the box photo's pixels.

{PHOTOS_HELP}"""
