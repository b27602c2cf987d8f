"""Tell a puzzle from its box: both show the picture, and only the puzzle is cut."""

import cv2
import numpy as np

from jeeves_tui.vision.built.view import MARGIN, View

BY_CHANCE = 0.5  # of `cut_share`, on a picture with no cuts
LEAD = 0.1  # of `cut_share` over the box's: fitting the grid to a picture's own lines gains up to 0.06


def cut_share(view: View, built: np.ndarray) -> float:
    """How often the groove between two built cells is darker than a line of the print beside it."""
    cell, profiles = view.cell, []
    grey = np.log(cv2.cvtColor(view.pixels, cv2.COLOR_RGB2GRAY).astype(np.float32) + 12)
    for image, cells in (grey, built), (grey.T.copy(), built.T):
        groove = cv2.morphologyEx(cv2.blur(image, (1, cell // 5 | 1)), cv2.MORPH_BLACKHAT, np.ones((1, cell // 7 | 1)))
        groove = cv2.dilate(groove / (cv2.blur(groove, (cell, cell)) + 0.004), np.ones((1, 3)))
        (rows, cols), top, left = cells.shape, MARGIN * cell, MARGIN * cell + cell // 2
        across = groove[top : top + rows * cell, left : left + (cols - 1) * cell].reshape(rows, cell, cols - 1, cell)
        # A cut is straight only near its ends, since the tab is in the middle.
        ends = np.delete(across, np.s_[cell // 4 : -cell // 4], 1).mean(1)
        profiles.append(ends[cells[:, 1:] & cells[:, :-1]])
    eighths = np.roll(np.concatenate(profiles), cell // 16, 1).reshape(-1, 8, cell // 8).max(2)
    return float((eighths[:, 4:5] > eighths[:, [1, 2, 6, 7]]).mean()) if len(eighths) else BY_CHANCE


def is_cut(photo: View, box: View, built: np.ndarray) -> bool:
    """Whether the photo shows cuts that the box does not. Some people's "box" is a photo of the finished puzzle."""
    luck = 0.5 / np.sqrt(2 * built.sum() + 1)
    return bool(cut_share(photo, built) > max(cut_share(box, built), BY_CHANCE) + LEAD + luck)
