"""Show the network the photo at the size that suits its pieces."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import cv2
import numpy as np

from jeeves_tui.parallel import meanwhile
from jeeves_tui.progress import Progress, stretch
from jeeves_tui.vision.outline import signed_area
from jeeves_tui.vision.pieces.blobs import CLEAN, PLAINLY_A_PIECE, Blob, are_free, find_blobs, free_blobs
from jeeves_tui.vision.pieces.blocks import Block, find_blocks, may_be_block
from jeeves_tui.vision.pieces.flawed_lattice import PIECES
from jeeves_tui.vision.pieces.network import BEST_SIDE, Maps, look_again, read_maps
from jeeves_tui.vision.pieces.piece_size import (
    CROWD,
    UNEXPLAINED,
    block_glances,
    side_by_vote,
    side_in_blocks,
    side_in_crowd,
)
from jeeves_tui.vision.pieces.sections import Section, find_sections, may_be_section
from jeeves_tui.vision.pieces.unlike_table import completed
from jeeves_tui.vision.pixels import scaled

QUICK_SIDE = 38  # pixels a side that will do for a crowd of clear pieces, at half the cost
SLOW = 1_000_000  # pixels in the look, from which that saving is worth the odd unsure hint
MOST_PIXELS = 9_000_000  # in the look, to bound its time
SAME_SIDE = 1.2  # ratio within which two estimates of the side agree
FEW = 3  # clean pieces, under which a block may have passed for one
MOST_BLOCKS = 25  # that are spread out in one photo
MOSTLY = 0.5  # share of the faces in blocks, from which odd shapes are a grid's; the odd free piece passes for one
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
    is_free: bool
    fuller: Maps | None = None  # the maps, completed by colour
    blocks: Sequence[Block] = ()

    @property
    def in_blocks(self) -> float:
        """The share of what looks like a face that is parted."""
        return sum(signed_area(block.outline) for block in self.blocks) / max(_area(self.maps.face), 1)

    @property
    def may_show_blocks(self) -> bool:
        """Whether its side may be that of a block, as few pieces bear it out and something larger is unexplained."""
        if self.is_free:  # a grid's blocks are odd shapes too
            return len(self.blobs) < MOST_BLOCKS or _area(self.maps.built) > UNEXPLAINED * _area(self.maps.face)
        clean = [blob for blob in self.blobs if blob.shape.misfit < CLEAN and blob.tabs > 1]
        alike = [blob for blob in clean if _same(blob.shape.size, self.side)]
        explained = sum(blob.area for blob in alike)
        rest = _area(self.maps.face) - explained
        if len(alike) >= FEW:  # among many blocks, several pass for pieces
            return len(alike) < CROWD and rest > explained
        return not alike or rest > self.side**2 / 2 or any(map(may_be_block, alike))

    @property
    def is_clear(self) -> bool:
        """Whether nearly all that it shows is clean, loose pieces, so that a closer look would find no more."""
        clean = sum(blob.area for blob in self.blobs if blob.likeness > PLAINLY_A_PIECE[max(blob.tabs, 2)])
        face, built = _area(self.maps.face), _area(self.maps.built)
        return bool(clean > (1 - UNEXPLAINED) * face and built < self.side**2)


def _area(chances: np.ndarray) -> int:
    return int(np.count_nonzero(chances > 0.5))


def _same(side: float, other: float) -> bool:
    return 1 / SAME_SIDE < side / other < SAME_SIDE


def _look(photo: np.ndarray, side: float, progress: Progress, crowd: bool = False) -> Look:
    progress("Tracing the pieces", 0.5)
    quick = crowd and photo[..., 0].size * (BEST_SIDE / side) ** 2 > SLOW
    scale = min((QUICK_SIDE if quick else BEST_SIDE) / side, (MOST_PIXELS / photo[..., 0].size) ** 0.5)
    image = scaled(photo, scale, cv2.INTER_LINEAR if quick else cv2.INTER_AREA)
    maps = read_maps(image, once=crowd)
    blobs = find_blobs(maps, side * scale)
    return Look(image, side * scale, maps, blobs, quick, are_free(blobs))


def _with_blocks(photo: np.ndarray, look: Look, progress: Progress, sections: Iterable[Section] = ()) -> Look:
    scale = look.image.shape[1] / photo.shape[1]
    with meanwhile(lambda _: None if look.quick else completed(look.image, look.maps, look.side, look.is_free)) as more:
        blocks = [section.block.moved(scale, (scale - 1) / 2) for section in sections if section.block]
        progress("Tracing the pieces", 0.7)
        fuller = more.result()
    opinions = [look.maps, fuller] if fuller else [look.maps]
    if not look.is_free:
        tick = partial(stretch(progress, 0.8, 0.8), "Tracing the pieces")
        blocks += find_blocks(photo, look.image, opinions, look.blobs, look.side, blocks, tick)
    return replace(look, fuller=fuller, blocks=blocks)


def best_look(photo: np.ndarray, progress: Progress) -> Look | None:
    """The size comes from a crowd of clear pieces, or else from any loose ones, or else from joined ones."""
    progress("Looking for pieces", 0)
    side, free = side_in_crowd(photo)
    crowd = _look(photo, side, progress, crowd=True) if side and not free else None
    if side and (crowd is None or crowd.is_free):  # its knobs may be too small for a quick look
        return _with_blocks(photo, _look(photo, side, progress), progress)
    if crowd and crowd.is_clear:
        return _with_blocks(photo, crowd, progress)
    side = side_by_vote(photo, progress)
    look = _look(photo, side, progress) if side else None
    if side and look and not look.may_show_blocks and not _may_show_a_section(photo, look):
        built = not look.is_free and _area(look.maps.built) > PIECES[0] * look.side**2 / 2
        sections = find_sections(photo, [look.maps.face], side, progress) if built else ()
        return _with_blocks(photo, look, progress, sections)
    return _by_joined_pieces(photo, side, look, progress)


def _may_show_a_section(photo: np.ndarray, look: Look) -> bool:
    zoom = photo.shape[1] / look.image.shape[1]
    return len(look.blobs) < FEW and any(may_be_section(photo, blob.outline * zoom) for blob in look.blobs)


def _by_joined_pieces(photo: np.ndarray, side: float | None, look: Look | None, progress: Progress) -> Look | None:
    """In place of a look that too few loose pieces bear out, if any are joined."""
    glances, free = block_glances(photo), bool(look and look.is_free)
    faces = [maps.face for _, maps in glances] + ([look.maps.face] if look else [])
    sections = list(find_sections(photo, faces, None, progress)) if faces and not free else []
    if joined := sections[0].side if sections else side_in_blocks(photo, glances, progress):
        closer = look if look and side and _same(joined, side) else _look(photo, joined, progress)
        closer = _with_blocks(photo, replace(closer, is_free=False), progress, sections)
        if not free or closer.in_blocks > MOSTLY:
            return closer
    return look and _with_blocks(photo, look, progress)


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
