"""More photos of a puzzle, as files."""

import numpy as np

from jeeves_tui.assistant import Assistant, Grid
from jeeves_tui.demo import save_photo
from jeeves_tui.vision.photo import read_photo
from tests.built import photograph_built
from tests.puzzles import painted

GAPS = {(1, 1), (1, 2), (3, 5)}


def retake(photo, folder):
    """The same table from another side, in dimmer light."""
    return save_photo(folder / "[b]again.jpg", np.uint8(np.rot90(read_photo(photo)) * 0.85))


def nearly_built(folder, name="Built"):
    """A session with no pieces yet, and a photo of its puzzle built but for GAPS."""
    puzzle = painted()
    box = save_photo(folder / "box.jpg", puzzle.picture)
    assistant = Assistant.create(name, box, [], Grid(puzzle.rows, puzzle.cols), puzzle.corners.tolist())
    return assistant, save_photo(folder / "[b]built.jpg", photograph_built(puzzle, GAPS)[0])
