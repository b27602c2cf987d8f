"""Read a photo of the puzzle as it stands: where it lies, which cells are built, and the sides around the gaps."""

from jeeves_tui.vision.built.lining_up import NotLinedUp, OnLid, lay_on_lid, line_up, line_up_by_print
from jeeves_tui.vision.built.reading import Built, check_is_puzzle, is_plainly_open, read_built, read_built_area

__all__ = [
    "Built",
    "NotLinedUp",
    "OnLid",
    "check_is_puzzle",
    "is_plainly_open",
    "lay_on_lid",
    "line_up",
    "line_up_by_print",
    "read_built",
    "read_built_area",
]
