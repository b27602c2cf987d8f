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
[b $text-accent]b[/]        Add a photo of the puzzle so far, to mark what is built
[b $text-accent]c[/]        Mark cells as built, lost or open
[b $text-accent]g[/]        Enter the tabs and blanks of the framed gap
[b]Put right[/]
[b $text-accent]Delete[/]   It is not a piece
[b $text-accent]m M[/]      Merge it with the same piece in another photo; part them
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
