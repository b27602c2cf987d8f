"""The chosen piece's heat map."""

import cv2
import numpy as np

from jeeves_tui.ui.choice import Choice

WARMTH = 0.3  # a share is raised to this power, so that one in a hundred still glows
EVEN_HEAT = 0.4  # the share whose colour stands for every cell that a vague step shows


def heat_of(choice: Choice) -> np.ndarray:
    """(rows, cols) shares of the best chance. Before the exact step all that is shown is equally warm."""
    if choice.advice and choice.piece and choice.hints:
        chances = choice.advice.heat(choice.piece.id)
        return chances / (chances.max() or 1)
    heat = np.zeros(choice.state.grid)
    for cell in choice.area or choice.cells:
        heat[cell] = EVEN_HEAT
    return heat


def glow(chances: np.ndarray) -> np.ndarray:
    """RGB that grows lighter with the chance, and so reads without colour too."""
    return cv2.applyColorMap((255 * chances.clip(0, 1) ** WARMTH).astype(np.uint8), cv2.COLORMAP_INFERNO)[..., ::-1]
