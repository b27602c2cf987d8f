"""What the help says on each question's screen, in Textual markup."""

from jeeves_tui.ui.widgets.keys import key_table


def _page(text: str, *keys: tuple[str, str]) -> str:
    table = key_table(*keys, ("Esc", "Go back to the puzzle"), width=7)
    return f"{text}\n\n{table}\n\nA click chooses a line, and a double click is Enter."


VIEW = "v", "Open the photo full size and numbered, in the system's viewer"
REVEAL = "Space", "Reveal one step more"
PHOTOS = "p P", "The next or previous photo, where the pieces are in several"
EXPORT = "x", "Export the marked photos as one picture"

GAP_HELP = _page(
    "The loose pieces for one cell, beside that part of the box. At the exact step they are ranked and upright. "
    "Before it they are in no order, and each step leaves fewer.",
    ("↑ ↓", "Choose a piece"),
    ("← →", "The previous or next gap that touches what is built"),
    ("Tab", "Go to the map, where the arrows (Shift strides) pick any cell"),
    REVEAL,
    VIEW,
    ("Enter", "Place the piece in the gap"),
)
SORT_HELP = _page(
    "Trays of the loose pieces, each lit on your table photos. "
    "A shape's sign goes clockwise round the piece: ● is a tab, ○ a blank and ─ a flat side. "
    "Pieces that join come in handfuls, with the chance of their place: they may well join even when it is low. "
    "What next has the region where most pieces should go straight in, and the surest pieces and joins.",
    ("← →", "Sort by edges, regions, colours or shapes, or see what joins or is next"),
    ("↑ ↓", "Choose a tray or a group"),
    PHOTOS,
    VIEW,
    EXPORT,
    REVEAL,
    ("Enter", "Work on the tray; place the group once its cells are shown; or take up what is next"),
    ("d", "Stop working on one tray"),
)
MISTAKES_HELP = _page(
    "✗ is a placed piece that the box or its neighbours contradict. ? is an open cell that no loose piece fits, once "
    "about all are photographed. Jeeves can be wrong too, so trust the cardboard.",
    ("↑ ↓", "Choose one"),
    ("Space", "Reveal more of the better place"),
    ("t", "Take the piece back"),
    ("Enter", "Show it on the board"),
)
COMPLETE_HELP = _page(
    "Photograph every piece, spread out, and Jeeves counts the puzzle's own. It names missing places only once about "
    "all the pieces are in, and says complete only if it knows where each one fits.",
    ("↑ ↓", "Choose the verdict, or the pieces that do not belong"),
    PHOTOS,
    VIEW,
    ("x", "Save a picture of it"),
)
