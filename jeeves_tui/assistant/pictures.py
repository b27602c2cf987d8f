"""Pictures for the screen: the flattened box, and pieces cut out of their photos."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from jeeves_tui.assistant import cache
from jeeves_tui.assistant.lies import Spread
from jeeves_tui.assistant.photo_files import Outlined
from jeeves_tui.session.album import Album
from jeeves_tui.session.events import AddPhoto
from jeeves_tui.session.grid import Corners
from jeeves_tui.vision.photo import read_photo
from jeeves_tui.vision.pixels import flatten, resized, scaled

ART_SIDE = 2000  # pixels along the longer side at most: over 20 a cell on a 5,000-piece puzzle
CROP_SIDE = 256  # pixels: as large as a terminal shows a piece
SMOOTH_SIDE = 128  # pixels: a piece's edge at this size shrinks to half blocks as smoothly as at any larger
GLIMPSE_SIDE = 1000  # pixels along a photo that is shown while it is still being read
CROP_QUALITY = 92  # JPEG: no visible loss, and about 15 kB a piece
PHOTOS_AT_HAND = 64  # photos whose crops and outlines stay in memory: all those of a 5,000-piece puzzle


@dataclass(frozen=True)
class Art:
    """The box's picture, flattened."""

    pixels: np.ndarray


@dataclass(frozen=True)
class Crops:
    """A square round each piece of a photo, as JPEG files end to end."""

    jpegs: np.ndarray
    starts: np.ndarray  # of each file, and lastly the end
    rims: np.ndarray  # the outlines end to end, as x, y shares of their squares: far quicker to read than their file
    rim_starts: np.ndarray


def crop_pieces(photo: np.ndarray, outlines: Sequence[np.ndarray]) -> Crops:
    files, rims = [], []
    for outline in outlines:
        left, top, side = square_round(outline)
        rims.append((outline - (left, top) + 0.5) / side)
        square = cv2.getRectSubPix(photo, (side, side), (left + (side - 1) / 2, top + (side - 1) / 2))
        small = resized(square, min(side, CROP_SIDE), min(side, CROP_SIDE))
        quality = cv2.IMWRITE_JPEG_QUALITY, CROP_QUALITY
        files.append(cv2.imencode(".jpg", cv2.cvtColor(small, cv2.COLOR_RGB2BGR), quality)[1].ravel())
    starts, rim_starts = (np.cumsum([0, *map(len, parts)]) for parts in (files, rims))
    return Crops(np.concatenate(files), starts, np.concatenate(rims), rim_starts)


@dataclass(frozen=True)
class Glimpse:
    """A photo that is still being taken in."""

    picture: np.ndarray  # RGB, small, and dimmed but for its pieces
    title: str


def glimpse_of(photo: np.ndarray, outlines: Sequence[np.ndarray]) -> Glimpse:
    small = scaled(photo, scale := GLIMPSE_SIDE / max(photo.shape[:2]))
    rings = [np.rint(outline * scale).astype(np.int32) for outline in outlines]
    shown = cv2.copyTo(small, cv2.fillPoly(np.zeros(small.shape[:2], np.uint8), rings, 255), small // 3)
    cv2.polylines(shown, rings, True, (255, 255, 255), 1, cv2.LINE_AA)
    return Glimpse(shown, f"{len(outlines):,} pieces found")


class Pictures:
    """Draws from one session's photos, which it reads only when the cache has lost them."""

    def __init__(self, album: Album) -> None:
        self._album = album
        self.outlines = lru_cache(PHOTOS_AT_HAND)(self._outlines)
        self.spread = lru_cache(PHOTOS_AT_HAND)(lambda photo: Spread(dict(enumerate(self.outlines(photo)))))
        self._crops = lru_cache(PHOTOS_AT_HAND)(self._recall_crops)
        self._art = lru_cache(1)(self._recall_art)

    def box(self, file: str, corners: Corners, size: tuple[int, int] | None) -> np.ndarray:
        art = self._art(file, corners).pixels
        return resized(art, *size) if size else art.copy()

    def cut_out(self, photo: AddPhoto, number: int, turn: float, size: int) -> np.ndarray:
        crops = self._crops(photo)
        rim = crops.rims[crops.rim_starts[number] : crops.rim_starts[number + 1]]
        square = cv2.imdecode(crops.jpegs[crops.starts[number] : crops.starts[number + 1]], cv2.IMREAD_COLOR)
        # Masked and turned while large, so that shrinking smooths the edge.
        full = max(size, SMOOTH_SIDE)
        alpha = np.zeros((full, full), np.uint8)
        cv2.fillPoly(alpha, [np.rint(rim * full - 0.5).astype(np.int32)], 255)
        piece = cv2.cvtColor(resized(square, full, full), cv2.COLOR_BGR2RGBA)
        piece[..., 3] = alpha
        spin = cv2.getRotationMatrix2D(((full - 1) / 2, (full - 1) / 2), -turn, 1)
        return resized(cv2.warpAffine(piece, spin, (full, full)), size, size)

    def _outlines(self, photo: AddPhoto) -> list[np.ndarray]:
        return Outlined(self._album.outlines(photo)).outlines if photo.pieces else []

    def _recall_crops(self, photo: AddPhoto) -> Crops:
        def make() -> Crops:
            return crop_pieces(read_photo(self._album.path(photo.file)), self.outlines(photo))

        return cache.recall(self._album.session, Crops, (photo.file, photo.outlines), make)

    def _recall_art(self, file: str, corners: Corners) -> Art:
        def make() -> Art:
            points = np.array(corners)
            top, right, bottom, left = np.linalg.norm(points - np.roll(points, -1, axis=0), axis=1)
            size = np.array([top + bottom, left + right]) / 2
            width, height = np.ceil(size * min(1, ART_SIDE / size.max())).astype(int).tolist()
            return Art(flatten(read_photo(self._album.path(file)), points, width, height))

        return cache.recall(self._album.session, Art, (file, corners), make)


def square_round(outline: np.ndarray) -> tuple[int, int, int]:
    """The left, top and side of a square that holds the piece at any turn."""
    (x, y), radius = cv2.minEnclosingCircle(outline.astype(np.float32))
    half = int(radius) + 2
    return round(x) - half, round(y) - half, 2 * half + 1
