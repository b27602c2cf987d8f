"""Pictures to stand in for lost photos, as PNG files: from what the cache has of them, or else blank."""

import io

import cv2
import numpy as np
from PIL import Image

from jeeves_tui.assistant.intake import TENTHS, whole
from jeeves_tui.assistant.pictures import Pictures, square_round
from jeeves_tui.errors import JeevesError
from jeeves_tui.session.album import Album
from jeeves_tui.session.events import AddPhoto
from jeeves_tui.session.grid import Corners
from jeeves_tui.vision.photo import MOST_PIXELS

GREY = 128
SIDE = 64  # pixels, of a blank picture and of a made-up piece
PNG_EFFORT = 1  # zlib's level: more takes several times as long, and saves little on a photo


def as_png(pixels: np.ndarray, **options: object) -> bytes:
    content = io.BytesIO()
    Image.fromarray(pixels).save(content, "PNG", compress_level=PNG_EFFORT, **options)
    return content.getvalue()


def blank() -> bytes:
    return as_png(np.full((SIDE, SIDE, 3), GREY, np.uint8))


def any_outlines(pieces: int) -> list[list[int]]:
    square = np.array([(1, 1), (2, 1), (2, 2), (1, 2)]) * SIDE * TENTHS
    return [square.ravel().tolist()] * pieces


def box(album: Album, file: str, corners: Corners) -> bytes | None:
    """The flattened art, put back between its corners."""
    try:
        art = Pictures(album).box(file, corners, None)
    except JeevesError:
        return None
    # OpenCV counts from pixel centres, hence the halves.
    warp = cv2.getPerspectiveTransform(np.array(whole(art), np.float32) - 0.5, np.array(corners, np.float32) - 0.5)
    size = (np.max(corners, axis=0).clip(0) + SIDE).astype(int).tolist()
    return as_png(cv2.warpPerspective(art, warp, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE))


def table(album: Album, photo: AddPhoto, outlines: str) -> tuple[bytes, bool]:
    """The cut-out pieces, each where it lay, and whether the picture is blank for want of them."""
    pictures, photo = Pictures(album), photo.model_copy(update={"outlines": outlines})
    squares = [square_round(outline) for outline in pictures.outlines(photo)]
    width, height = np.max([(left + side, top + side) for left, top, side in squares], axis=0).tolist()
    if min(width, height) < 1 or width * height > MOST_PIXELS:  # outlines from elsewhere, which fit no photo
        return blank(), True
    canvas = Image.new("RGB", (width, height), (GREY,) * 3)
    try:
        pieces = [Image.fromarray(pictures.cut_out(photo, n, 0, side)) for n, (*_, side) in enumerate(squares)]
    except JeevesError:
        return as_png(np.asarray(canvas)), True
    for masked in (False, True):  # the table round each piece first, so that it covers no other piece
        for piece, (left, top, _) in zip(pieces, squares, strict=True):
            canvas.paste(piece.convert("RGB"), (left, top), piece if masked else None)
    return as_png(np.asarray(canvas)), False
