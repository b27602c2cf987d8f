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
[b]Choose[/]
[b $text-accent]↑ ↓[/]      A piece; [b $text-accent]n p[/] skip to the next or previous loose one
[b $text-accent]/[/]        A piece by its id: A7 is photo A's seventh
[b $text-accent]← → 1-5[/]  One of its hints
[b $text-accent]Tab[/]      Any cell, with the arrows (Shift strides); [b $text-accent]Esc[/] returns
[b]Move[/]
[b $text-accent]Enter[/]    Place the piece in the framed cell
[b $text-accent]x[/]        It doesn't fit there
[b $text-accent]t[/]        Take back the piece in the framed cell
[b $text-accent]u r[/]      Undo, redo
[b $text-accent]a[/]        Add photos of pieces
[b]Other[/]
[b $text-accent]Esc s[/]    Stop solving, solve again
[b $text-accent]w[/]        Read the warnings about the photos
[b $text-accent]h q[/]      Home, quit: every move is already saved

Open cells are dim and dotted, and numbers mark the hints. A turn is from how the piece lies in its photo: right \
is clockwise."""

PHOTOS_HELP = """\
[b]Photos of pieces[/]
Lay the pieces face up and apart, on a plain surface of a colour that the puzzle lacks. Shoot from above, in soft \
light.

[b]Giving files[/]
Drag them into the field, press [b $text-accent]Ctrl+O[/] to browse, or type paths. Quote those with spaces. \
~/photos/*.jpg takes many at once."""

NEW_PUZZLE_HELP = f"""\
[b]Grid[/]
Rows x columns. Boxes round their counts: 500 pieces is often 19x27, and 1,000 is 27x38, 28x36 or 25x40.

[b]Corners[/]
Leave this empty unless the board comes out wrong. Then give eight numbers: X,Y of the art's top left, top right, \
bottom right and bottom left, in the box photo's pixels.

{PHOTOS_HELP}"""
