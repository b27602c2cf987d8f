"""The connected parts of a mask."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from jeeves_tui.vision.outline import filled


@dataclass(frozen=True)
class Patch:
    """One part, in a window of the mask."""

    window: tuple[slice, slice]
    own: np.ndarray  # which pixels of the window are its
    whole: bool  # whether it keeps clear of the mask's edge

    @property
    def origin(self) -> np.ndarray:
        return np.array([self.window[1].start, self.window[0].start])

    def outline(self) -> np.ndarray:
        """To the nearest pixel."""
        ring = cv2.findContours(self.own.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0][0][:, 0]
        return (ring + self.origin).astype(np.float32)

    def mask(self, outline: np.ndarray) -> np.ndarray:
        """Which pixels of the window lie within an outline."""
        return filled(outline - self.origin, *self.own.shape[::-1]) > 0


def patches(mask: np.ndarray, margin: int, least: float, most: float = np.inf) -> Iterator[Patch]:
    """Those of `least` to `most` pixels in area, largest first, each with a margin round it."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8), connectivity=4)
    areas = stats[1:, cv2.CC_STAT_AREA]
    sized = np.flatnonzero((areas > least) & (areas < most))
    for number in (sized[np.argsort(-areas[sized], kind="stable")] + 1).tolist():
        left, top, width, height, _ = stats[number].tolist()
        window = np.s_[max(top - margin, 0) : top + height + margin, max(left - margin, 0) : left + width + margin]
        whole = left > 0 and top > 0 and left + width < mask.shape[1] and top + height < mask.shape[0]
        yield Patch(window, labels[window] == number, whole)
