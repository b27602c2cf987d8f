"""What the questions' pictures are marked with. A mark differs in brightness and shape, never only in colour."""

import cv2
import numpy as np

MARKER = (255, 205, 70)
BLACK, WHITE = (0, 0, 0), (255, 255, 255)
FONT = cv2.FONT_HERSHEY_SIMPLEX
LEAST_LETTER = 10  # pixels high: smaller ids cannot be read


def faded(pixels: np.ndarray, brightness: float) -> np.ndarray:
    return cv2.convertScaleAbs(pixels, alpha=brightness)


def shrunk(pixels: np.ndarray, side: int) -> np.ndarray:
    """With no side longer than this."""
    scale = side / max(pixels.shape[:2])
    size = [max(1, round(length * scale)) for length in pixels.shape[1::-1]]
    return pixels if scale >= 1 else cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)


def label(picture: np.ndarray, text: str, middle: tuple[float, float], height: float, chosen: bool) -> None:
    """Write on a plate: dark on light if chosen, and light on dark if not."""
    height = max(LEAST_LETTER, round(height))
    thick, pad = max(1, height // 9), height // 4
    scale = cv2.getFontScaleFromHeight(FONT, height, thick)
    width = cv2.getTextSize(text, FONT, scale, thick)[0][0]
    left, foot = round(middle[0] - width / 2), round(middle[1] + height / 2)
    cv2.rectangle(
        picture, (left - pad, foot - height - pad), (left + width + pad, foot + pad), MARKER if chosen else BLACK, -1
    )
    cv2.putText(picture, text, (left, foot), FONT, scale, BLACK if chosen else WHITE, thick, cv2.LINE_AA)
