"""See the cuts between built pieces. They tell a puzzle from its box, which shows the same picture."""

import cv2
import numpy as np

from jeeves_tui.vision.built.view import CUT_CELL, MARGIN, View

BLACK = 12  # grey levels added before the logarithm, which would magnify the noise in dark print
GROOVE_LENGTH, GROOVE_WIDTH = 7, 5  # pixels of a view at CUT_CELL: averaged along a cut, and wider than one
NOISE = 0.004  # log grey levels added to the usual depth of a groove, so that a clean plain area shows none
BY_CHANCE = 0.5  # of `cut_share`, on a picture with no cuts
LEAD = 0.1  # of `cut_share` over the box's: fitting the grid to a picture's own lines gains up to 0.06


def grooves(pixels: np.ndarray) -> np.ndarray:
    """The depth of thin, dark, upright lines, over that usual nearby, so that busy print does not drown plain parts."""
    grey = np.log(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY).astype(np.float32) + BLACK)
    depth = cv2.morphologyEx(cv2.blur(grey, (1, GROOVE_LENGTH)), cv2.MORPH_BLACKHAT, np.ones((1, GROOVE_WIDTH)))
    return depth / (cv2.blur(depth, (CUT_CELL, CUT_CELL)) + NOISE)


def cut_share(view: View, built: np.ndarray) -> float:
    """How often the groove between two built cells is darker than a line of the print beside it."""
    cell, profiles = view.cell, []
    for pixels, cells in (view.pixels, built), (view.pixels.swapaxes(0, 1), built.T):
        groove = cv2.dilate(grooves(pixels), np.ones((1, 3)))
        (rows, cols), top, left = cells.shape, MARGIN * cell, MARGIN * cell + cell // 2
        across = groove[top : top + rows * cell, left : left + (cols - 1) * cell].reshape(rows, cell, cols - 1, cell)
        # A cut is straight only near its ends, since the tab is in the middle.
        ends = np.delete(across, np.s_[cell // 4 : -cell // 4], 1).mean(1)
        profiles.append(ends[cells[:, 1:] & cells[:, :-1]])
    eighths = np.roll(np.concatenate(profiles), cell // 16, 1).reshape(-1, 8, cell // 8).max(2)
    return float((eighths[:, 4:5] > eighths[:, [1, 2, 6, 7]]).mean()) if len(eighths) else BY_CHANCE


def is_cut(photo: View, box: View, built: np.ndarray) -> bool:
    """Whether the photo shows cuts that the box does not. Some people's "box" is a photo of the finished puzzle."""
    standard_error = 0.5 / np.sqrt(2 * built.sum() + 1)
    return bool(cut_share(photo, built) > max(cut_share(box, built), BY_CHANCE) + LEAD + standard_error)
