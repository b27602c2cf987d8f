"""What the help says while setting up, in Textual markup."""

from jeeves_tui.ui.widgets.keys import key_table

FILES = """\
[b]Giving files[/]
Drag them into the field, press [b $text-accent]Ctrl+O[/] to browse, or type paths. Quote those with spaces. \
[b $text-accent]F8[/] shows a code for taking them with your phone."""

BOX = f"""\
[b]The box photo[/]
Photograph the lid or the poster from straight above, without glare, so that the picture fills the frame. Send it at \
full size: chat apps shrink photos.

[b]Photos from the phone[/]
If you leave before the last step they are kept, and [b $text-accent]Up[/] brings them back.

[b]No box[/]
Press [b $text-accent]F7[/]. Jeeves then fits the pieces to each other, and the board shows them assembled.

{FILES}"""

ART = """\
[b]The art[/]
The frame should hold what the finished puzzle shows, without the lid's border. If the lid cuts the picture off, a \
corner may lie outside the photo. A round or shaped puzzle also has an outline, within the frame.

""" + key_table(
    ("1-4 Space", "Choose a corner: 1 is the picture's top left"),
    ("Arrows", "Nudge it; with Shift, ten times as far"),
    ("Mouse", "Drag a corner, or click in the close-up"),
    ("r R", "Turn the picture right, left"),
    ("o", "Change the outline: as found, oval or rectangle"),
    ("f", "Find the art again"),
    ("w", "Take the whole photo"),
    ("Enter Esc", "Go on, go back"),
)

GRID = """\
[b]The grid[/]
For a new puzzle, the piece count from the box is enough. If you know the grid, choose it with [b $text-accent]↑ ↓[/], \
or type rows x columns, such as 27x38. Boxes round their counts: 500 is often 19x27, and 1,000 is 27x38, 28x36 or 25x40.

[b]A free cut[/]
Random, brick, round and shaped puzzles have no rows and columns. Jeeves tells that from the pieces. To say so \
yourself, type the count and choose the last line.

[b]To be sure, count the border[/]
With the picture upright, the pieces down the left side are the rows and those along the top are the columns. Count \
both corners each time. Some boxes print the grid near the barcode.

When the pieces disagree with a grid, Jeeves lowers every chance and offers a better one."""

SIZE = """\
[b]The grid, with no box[/]
If you know it, type rows x columns, such as 27x38. Nothing says which way is up, so either side may be the rows. To \
be sure, count the border, with both corners each time.

[b]If you know only the piece count[/]
Type that for a new puzzle, even roughly. Jeeves finds the grid once the pieces join from border to border both ways. \
Until then it says which pieces fit each other, and names no cells. Pieces that are not cut in rows and columns \
only ever have joins."""

MANY_FILES = f"{FILES} A folder, or a pattern such as ~/photos/*.jpg, takes many at once."

PIECES = f"""\
[b]Photos of pieces[/]
Lay the pieces face up and apart, on a plain surface of a colour that the puzzle lacks. Shoot from above, in soft \
light. Of several photos, the first is read at once, and the others while you play.

[b]If you have begun already[/]
Give a photo of the whole table, built part and all.

{MANY_FILES}"""

PHOTOS = f"""\
[b]The table as it is now[/]
Photograph whatever is there, from above and in soft light: the built part, loose pieces and joined blocks. Pieces \
should lie face up, on a plain surface of a colour that the puzzle lacks. A photo of part of the table says nothing of \
the rest, and a close-up of one piece goes straight to its hint. Of several photos, the first is read at once, and the \
others while you play.

{MANY_FILES}"""

ALBUM = """\
[b]The photos[/]
Each piece that Jeeves found is bright and outlined. What it saw and left out is ringed in red. If a piece cannot be \
added, move it clear of the others and photograph it again: pieces seen twice are recognised.

""" + key_table(
    ("↑ ↓", "Choose a photo"),
    ("← →", "See each thing that was left out, close up"),
    ("Space", "Add that one as a piece"),
    ("Click", "Add the piece there, left out or never seen"),
    ("Delete", "Remove the photo; later moves stand"),
    ("R", "Replace it with a better one"),
    ("Enter", "Go to the puzzle"),
)

WATCH = """\
[b]A watched folder[/]
Choose the folder where your phone's photos arrive, by AirDrop, Syncthing, Dropbox or the like. Each new photo is \
added once it has finished copying, and a close-up of one piece goes straight to its hint. Photos that arrive while \
Jeeves is closed are added when you next open this puzzle.

Photos that are there already, and those in folders within it, are left alone. Jeeves never changes the folder.

[b $text-accent]Ctrl+O[/] browses. To stop watching, empty the field and press [b $text-accent]Enter[/]."""
