"""The box photo seen from straight above, from which a lid is laid out on any refitted grid."""

import cv2
import numpy as np

from jeeves_tui.matching.grid.picture.refit import Refit
from jeeves_tui.matching.lid import MARGIN, Lid
from jeeves_tui.matching.patch import CELL, to_lab
from jeeves_tui.vision.outline import as_complex, as_points
from jeeves_tui.vision.pixels import flatten

BEYOND = 0.08  # of the art's size: how much of the photo around it is kept for a refitted grid to reach into
ONE_COLOUR = 20, 6, 6  # in Lab: what light does across a blank lid
BADGE = 6  # percent of a lid that a maker's badge or glare may cover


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

    @property
    def is_blank(self) -> bool:
        """Whether the art is of one colour, as an all-white puzzle's is, but for a badge or some glare."""
        art = self.flat[self.margin : -self.margin : CELL // 4, self.margin : -self.margin : CELL // 4]
        low, high = np.percentile(to_lab(art), (BADGE, 100 - BADGE), (0, 1))
        return bool((high - low < ONE_COLOUR).all())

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
