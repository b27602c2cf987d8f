"""Show the network the photo at the size that suits its pieces."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from jeeves_tui.progress import Progress
from jeeves_tui.vision.pieces.blobs import CLEAN, PLAINLY_A_PIECE, Blob, are_free, find_blobs, free_blobs
from jeeves_tui.vision.pieces.blocks import may_be_block
from jeeves_tui.vision.pieces.network import Maps, look_again, read_maps
from jeeves_tui.vision.pieces.piece_size import CROWD, UNEXPLAINED, side_by_vote, side_in_blocks, side_in_crowd
from jeeves_tui.vision.pixels import scaled

BEST_SIDE = 54  # pixels a side: tabs are sharp and the network still sees a whole piece
QUICK_SIDE = 38  # pixels a side that will do for a crowd of clear pieces, at half the cost
SLOW = 1_000_000  # pixels in the look, from which that saving is worth the odd unsure hint
MOST_PIXELS = 9_000_000  # in the look, to bound its time
SAME_SIDE = 1.2  # ratio within which two estimates of the side agree
FEW = 3  # clean pieces, under which a block may have passed for one
DOUBTFUL = 0.28  # likeness under which a blob gets a second look
UNSURE = 0.75  # and the network's belief, where pieces may have any shape
SECOND_LOOKS = 40  # in one photo, to bound the time
AROUND = 1.5  # sides each way from a piece's middle, which hold it and its shadow


@dataclass(frozen=True)
class Look:
    """The photo at the size that suits pieces of one side, and what the network makes of it."""

    image: np.ndarray
    side: float  # in the pixels of the image
    maps: Maps
    blobs: list[Blob]
    quick: bool

    @cached_property
    def is_free(self) -> bool:
        return are_free(self.blobs)

    @property
    def may_show_blocks(self) -> bool:
        """Whether its side may be that of a block, as few pieces bear it out and something larger is unexplained."""
        clean = [blob for blob in self.blobs if blob.shape.misfit < CLEAN and blob.tabs > 1]
        alike = [blob for blob in clean if _same(blob.shape.size, self.side)]
        explained = sum(blob.area for blob in alike)
        rest = int(np.count_nonzero(self.maps.face > 0.5)) - explained
        if len(alike) >= FEW:  # among many blocks, several pass for pieces
            return len(alike) < CROWD and rest > explained
        return not alike or rest > self.side**2 / 2 or any(map(may_be_block, alike))

    @property
    def is_clear(self) -> bool:
        """Whether nearly all that it shows is clean, loose pieces, so that a closer look would find no more."""
        clean = sum(blob.area for blob in self.blobs if blob.likeness > PLAINLY_A_PIECE[max(blob.tabs, 2)])
        face, built = (np.count_nonzero(chances > 0.5) for chances in (self.maps.face, self.maps.built))
        return bool(clean > (1 - UNEXPLAINED) * face and built < self.side**2)


def _same(side: float, other: float) -> bool:
    return 1 / SAME_SIDE < side / other < SAME_SIDE


def _look(photo: np.ndarray, side: float, progress: Progress, crowd: bool = False) -> Look:
    progress("Tracing the pieces", 0.5)
    quick = crowd and photo[..., 0].size * (BEST_SIDE / side) ** 2 > SLOW
    scale = min((QUICK_SIDE if quick else BEST_SIDE) / side, (MOST_PIXELS / photo[..., 0].size) ** 0.5)
    image = scaled(photo, scale, cv2.INTER_LINEAR if quick else cv2.INTER_AREA)
    maps = read_maps(image, once=crowd)
    return Look(image, side * scale, maps, find_blobs(maps, side * scale), quick)


def best_look(photo: np.ndarray, progress: Progress) -> Look | None:
    """The size comes from a crowd of clear pieces, or else from any loose ones, or else from joined ones."""
    progress("Looking for pieces", 0)
    side, free = side_in_crowd(photo)
    crowd = _look(photo, side, progress, crowd=True) if side and not free else None
    if side and (crowd is None or crowd.is_free):  # its knobs may be too small for a quick look
        return _look(photo, side, progress)
    if crowd and crowd.is_clear:
        return crowd
    side = side_by_vote(photo, progress)
    look = _look(photo, side, progress) if side else None
    if look and (look.is_free or not look.may_show_blocks):
        return look
    joined = side_in_blocks(photo, progress)
    return _look(photo, joined, progress) if joined and not (side and _same(joined, side)) else look


def with_second_looks(photo: np.ndarray, look: Look, blobs: list[Blob], progress: Progress) -> list[Blob]:
    """All the blobs afresh, if any of these is doubtful. The maps are improved in place."""
    nearer = BEST_SIDE / QUICK_SIDE if look.quick else 1
    # Fewer pixels round off any piece's corners. With three flat sides, a blank has probably been taken for print.
    doubtful = [
        blob
        for blob in blobs
        if (blob.belief < UNSURE if look.is_free else blob.likeness < DOUBTFUL / nearer or blob.tabs < 2)
        and blob.cut_off(look.maps) < 0.5
    ]
    for blob in sorted(doubtful, key=lambda blob: -blob.belief)[:SECOND_LOOKS]:
        progress("Tracing the pieces", 0.9)
        look_again(look.maps, photo, blob.middle, AROUND * look.side, nearer)
    if not doubtful:
        return blobs
    return free_blobs(look.maps, blobs) if look.is_free else find_blobs(look.maps, look.side)
