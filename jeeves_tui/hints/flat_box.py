"""The box photo, flattened, from which the lid is laid out afresh each time the grid is refitted."""

import cv2
import numpy as np

from jeeves_tui.hints.lid import MARGIN, Lid
from jeeves_tui.hints.patch import CELL
from jeeves_tui.hints.refit import Refit
from jeeves_tui.vision.box import flatten
from jeeves_tui.vision.outline import as_complex, as_points

BEYOND = 0.08  # of the art's size: how much of the photo around it is kept for a refitted grid to reach into


class FlatBox:
    def __init__(self, box: np.ndarray, corners: np.ndarray, rows: int, cols: int) -> None:
        self.photo, self.corners, self.rows, self.cols = box, corners, rows, cols
        self.margin = CELL * (MARGIN + int(BEYOND * max(rows, cols)))
        self.flat = flatten(box, corners, cols * CELL, rows * CELL, (self.margin, self.margin))
        self.grid = np.array([0, cols, cols + 1j * rows, 1j * rows])
        self.to_photo = cv2.getPerspectiveTransform(np.float32(as_points(self.grid)), np.float32(corners))
        self.photo_size = np.array(box.shape[1::-1])
        top, right, bottom, left = np.abs(np.roll(as_complex(corners), -1) - as_complex(corners))
        self.cell_oblong = float(np.log((top + bottom) / cols / ((left + right) / rows)))

    def regridded(self, rows: int, cols: int) -> "FlatBox":
        return FlatBox(self.photo, self.corners, rows, cols)

    def on_photo(self, places: np.ndarray) -> np.ndarray:
        return cv2.perspectiveTransform(as_points(np.atleast_2d(places)), self.to_photo)

    def lid(self, grid: Refit) -> Lid:
        # The map is smooth, so it is worked out at a few points in each cell and enlarged.
        across, down = ((np.arange(4 * (count + 2 * MARGIN)) + 0.5) / 4 - MARGIN for count in (self.cols, self.rows))
        places = grid(across + 1j * down[:, None])
        in_photo = self.on_photo(places)
        depths = [as_points(places), (self.cols, self.rows) - as_points(places), in_photo, self.photo_size - in_photo]

        def enlarged(layers: np.ndarray) -> np.ndarray:
            return cv2.resize(np.float32(layers), None, fx=CELL // 4, fy=CELL // 4, interpolation=cv2.INTER_LINEAR)

        where = enlarged(as_points(places) * CELL + self.margin - 0.5)
        flat = cv2.remap(self.flat, where, None, cv2.INTER_CUBIC, None, cv2.BORDER_REPLICATE)
        return Lid(flat, (enlarged(np.min(depths[:2], (0, 3))) > 0) & (enlarged(np.min(depths[2:], (0, 3))) > 0))
