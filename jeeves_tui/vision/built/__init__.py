"""Read a photo of the puzzle as it stands: where it lies, which cells are built, and the sides around the gaps."""

from jeeves_tui.vision.built.lining_up import line_up
from jeeves_tui.vision.built.reading import Built, check_is_puzzle, read_built

__all__ = ["Built", "check_is_puzzle", "line_up", "read_built"]
