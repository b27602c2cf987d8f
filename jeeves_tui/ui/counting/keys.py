"""What the counter can do. The keys, the footer, the palette and the help all come from this table."""

from jeeves_tui.ui.widgets.keys import Key

KEYS = [
    Key("space,enter", "seed", "Make the piece a seed, or not", "Seed"),
    Key("x", "hole", "Make the piece a hole, or fill the hole", "Hole"),
    Key("g", "grid", "Choose a grid", "Grid"),
    Key("p", "puzzle", "Take the puzzle's grid and your order of placing"),
    Key("c", "clear_seeds", "Clear the seeds"),
    Key("X", "fill_holes", "Fill every hole"),
    Key("1", "page('starts')", "Starts: corners, centre, border first and your seeds"),
    Key("2", "page('heat')", "Heat map: the count from each starting cell"),
    Key("3", "page('islands')", "Islands: every order, by islands started"),
    Key("4", "page('yours')", "Your order of placing, against a random one"),
    Key("s", "seed_orders", "Count the order of the seeds themselves (s!), or not"),
    Key("d", "digits", "Every digit, and the polynomial P", "Digits"),
    Key("e", "export", "Export as CSV or JSON", "Export"),
    Key("r", "resume", "Resume counting, or sharpen the estimates"),
    Key("escape", "back_out", "Stop counting, or go back", "Back"),
]
_LISTED = "\n".join(f"[b $text-accent]{one.name:<9}[/]{one.title}" for one in KEYS)

HELP = f"""\
In how many orders can the pieces go down? Each order is one way to finish. More ways does not mean an easier puzzle: \
the count knows nothing of the picture, or of how hard a piece is to find.

[b $text-accent]Arrows[/]   Move about the grid; Shift strides
[b $text-accent]Tab[/]      The next view
[b $text-accent], .[/]      Scroll it up or down, as do Page Up and Page Down
{_LISTED}

A click makes a seed (●), and the right button a hole (✗).

[b]Four ways to assemble[/]
[b]Connected[/] (sigma): any piece first, and each later one touches an earlier one.
[b]From seeds[/] (tau): the seeds first, in any order among themselves (s! for s seeds), and each later piece \
touches an earlier one.
[b]Border first[/]: the whole border, connected, and then the inside, each piece touching an earlier one.
[b]Free[/] (A_k): any order at all. A piece that touches nothing starts an island, and k counts those after the first: \
A_3 is the number of orders that start three extra islands. The variance says how much k differs between orders.

[b]Exact or estimated[/]
Small boards and narrow strips are counted exactly. Others are estimated, and sharpen for a minute; r gives them \
twice as long again. An estimate says "about" and gives its error bar: "within 3x" is up to three times more or fewer. \
Without a bar it says "roughly", and may be far too low.

After Agrawal, Erturk and Louis (2026)."""
