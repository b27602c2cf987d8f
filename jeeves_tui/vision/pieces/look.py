"""Find how large a photo's pieces are, and show the network the photo at the size that suits them."""

from dataclasses import dataclass

import numpy as np

from jeeves_tui.progress import Progress
from jeeves_tui.vision.pieces.blobs import CLEAN, PLAINLY_A_PIECE, Blob, find_blobs, sample_blobs
from jeeves_tui.vision.pieces.blocks import block_side, may_be_block
from jeeves_tui.vision.pieces.network import READABLE, Maps, look_again, read_maps
from jeeves_tui.vision.pixels import quickly_resized, resized

GLANCES = (128, 288, 648, 1458, 2900)  # pixels along the photo: one of these shows any piece at a readable size
ALWAYS_TO = 648  # a coarser glance alone may take a mat or a lamp for one large piece
BEST_SIDE = 54  # pixels a side for the real look: tabs are sharp and the network still sees a whole piece
QUICK_SIDE = 38  # pixels a side that will do for a crowd of clear pieces, at half the cost
SLOW = 1_000_000  # pixels in the real look, from which that saving is worth the odd unsure hint
MIDDLE = 256  # pixels each way, of the middle of the glance at ALWAYS_TO
CROWD = 8  # clean pieces in that middle, from which they are a crowd
UNEXPLAINED = 0.1  # share of all that looks like a piece's face, which in a clear photo is no clean piece
MOST_PIXELS = 9_000_000  # for the real look, to bound its time
FAINTEST = 0.03  # likeness under which a blob has no vote on the pieces' size
DOUBTFUL = 0.28  # likeness under which a blob gets a second look
SECOND_LOOKS = 40  # in one photo, to bound the time
DECIDED = 0.2  # votes, after which finer and slower glances are not needed
SPECK, SWARM = 17, 20  # pixels a side, and blobs: so many so small may be the pieces, and call for a finer glance
BLOCK_GLANCES = (900, 300)  # pixels along the photo, for a table of blocks and for a close-up of one
SAME_SIDE = 1.2  # ratio within which two estimates of the side agree
FEW = 3  # clean pieces, under which a block may have passed for one


def _side_in_crowd(halfway: np.ndarray) -> float | None:
    """The side of the pieces as a share of the photo's length, if its middle is full of clean ones."""
    scale = ALWAYS_TO / max(halfway.shape[:2])
    middle = 4 * max(int(MIDDLE / scale / 4), 1)  # so that it halves evenly
    top, left = (max(size - middle, 0) // 2 for size in halfway.shape[:2])
    maps = read_maps(resized(halfway[top : top + middle, left : left + middle], scale), rough=True)
    blobs, count = sample_blobs(maps, 70, most=3 * CROWD)
    sides = np.array([one.shape.size for one in blobs if one.tabs > 2 and one.likeness > PLAINLY_A_PIECE[-2]])
    crowd = len(sides) * count / max(len(blobs), 1)  # the blobs are only a sample
    if crowd < CROWD or (maps.built > 0.5).mean() > UNEXPLAINED * (maps.face > 0.5).mean():
        return None
    return float(np.median(sides)) / ALWAYS_TO


def _usual_side(photo: np.ndarray, halfway: np.ndarray, progress: Progress) -> float | None:
    """The side of this photo's pieces in pixels, by a vote among glances at rising sizes."""
    sides: list[float] = []
    votes: list[float] = []
    tabs: list[int] = []
    usual = None
    photo_length = max(photo.shape[:2])
    for number, length in enumerate(GLANCES):
        if length > 3 * photo_length:
            break
        progress("Looking for pieces", number / 10)
        source = halfway if length <= ALWAYS_TO else photo
        blobs, count = sample_blobs(read_maps(resized(source, length / max(source.shape[:2]))), 70, most=16)
        for blob in blobs:
            if READABLE[0] < blob.shape.size < READABLE[1] and blob.likeness > FAINTEST:
                sides.append(blob.shape.size * photo_length / length)
                votes.append((blob.likeness - FAINTEST) * count / len(blobs))
                tabs.append(blob.tabs)
        if not sides:
            continue
        # A larger thing's vote counts for more, or the details printed on one piece would outvote it.
        alike = np.abs(np.log(np.divide.outer(sides, sides))) < 0.25
        chosen = alike[np.argmax(alike @ np.multiply(votes, sides))] * np.array(votes)
        usual = float(np.exp(np.average(np.log(sides), weights=chosen)))
        # A mat or a frame can pass for a piece with few tabs, so only tabs or numbers make a finer glance needless.
        tabbed = np.array(tabs) >= (3 if length == ALWAYS_TO else 2)
        specks = sum(blob.shape.size < SPECK and blob.tabs > 1 for blob in blobs) * count > SWARM * len(blobs)
        if length >= ALWAYS_TO and not specks and (chosen @ tabbed > DECIDED or chosen.sum() > 5 * DECIDED):
            break
    return usual


@dataclass(frozen=True)
class Look:
    """The photo at the size that suits pieces of one side, and what the network makes of it."""

    image: np.ndarray
    side: float  # in the pixels of the image
    maps: Maps
    blobs: list[Blob]
    quick: bool

    @property
    def in_doubt(self) -> bool:
        """Whether its side may be that of a block, as few pieces bear it out and something larger is unexplained."""
        clean = [blob for blob in self.blobs if blob.shape.misfit < CLEAN and blob.tabs > 1]
        alike = [blob for blob in clean if abs(np.log(blob.shape.size / self.side)) < np.log(SAME_SIDE)]
        explained = sum(blob.area for blob in alike)
        rest = int(np.count_nonzero(self.maps.face > 0.5)) - explained
        if len(alike) >= FEW:  # among many blocks, several pass for pieces
            return len(alike) < CROWD and rest > explained
        return rest > self.side**2 / 2 or any(map(may_be_block, alike))

    @property
    def is_clear(self) -> bool:
        """Whether nearly all that it shows is clean, loose pieces, so that a closer look would find no more."""
        clean = sum(blob.area for blob in self.blobs if blob.likeness > PLAINLY_A_PIECE[max(blob.tabs, 2)])
        face, built = (np.count_nonzero(chances > 0.5) for chances in (self.maps.face, self.maps.built))
        return bool(clean > (1 - UNEXPLAINED) * face and built < self.side**2)


def _look(photo: np.ndarray, side: float, progress: Progress) -> Look:
    progress("Tracing the pieces", 0.5)
    scale = min(BEST_SIDE / side, (MOST_PIXELS / photo[..., 0].size) ** 0.5)
    image = resized(photo, scale)
    maps = read_maps(image)
    return Look(image, side * scale, maps, find_blobs(maps, side * scale), quick=False)


def _look_at_crowd(photo: np.ndarray, halfway: np.ndarray, share: float, progress: Progress) -> Look:
    """`share` is the pieces' side over the photo's length."""
    progress("Tracing the pieces", 0.5)
    quick = photo[..., 0].size * (BEST_SIDE / (share * max(photo.shape[:2]))) ** 2 > SLOW
    side = QUICK_SIDE if quick else BEST_SIDE
    source = halfway if share * max(halfway.shape[:2]) > 0.9 * side else photo
    image = quickly_resized(source, side / (share * max(source.shape[:2])))
    maps = read_maps(image, rough=True)
    return Look(image, side, maps, find_blobs(maps, side), quick)


def _side_in_blocks(photo: np.ndarray, progress: Progress) -> float | None:
    """The side of this photo's pieces in pixels, by the first glance that shows a block."""
    for length in BLOCK_GLANCES:
        progress("Looking for pieces", 0.5)
        scale = length / max(photo.shape[:2])
        image = resized(photo, scale)
        if scale < 3 and (side := block_side(image, read_maps(image))):
            return side / scale
    return None


def best_look(photo: np.ndarray, progress: Progress) -> Look | None:
    length = max(photo.shape[:2])
    halfway = resized(photo, 0.5 ** max(int(np.log2(length / (1.5 * ALWAYS_TO))), 0))
    progress("Looking for pieces", 0)
    if (share := _side_in_crowd(halfway)) and (crowd := _look_at_crowd(photo, halfway, share, progress)).is_clear:
        return crowd
    side = _usual_side(photo, halfway, progress)
    look = _look(photo, side, progress) if side else None
    if look is None or look.in_doubt:
        joined = _side_in_blocks(photo, progress)
        if joined and not (side and 1 / SAME_SIDE < joined / side < SAME_SIDE):
            return _look(photo, joined, progress)
    return look


def with_second_looks(photo: np.ndarray, look: Look, blobs: list[Blob], progress: Progress) -> list[Blob]:
    """All the blobs afresh, if any of these is doubtful. The maps are improved in place."""
    least = DOUBTFUL * (QUICK_SIDE / BEST_SIDE if look.quick else 1)  # fewer pixels round off any piece's corners
    doubtful = [blob for blob in blobs if blob.likeness < least and blob.cut_off(look.maps) < 0.5]
    for blob in sorted(doubtful, key=lambda blob: -blob.belief)[:SECOND_LOOKS]:
        progress("Tracing the pieces", 0.9)
        look_again(
            look.maps, photo, blob.shape.outline.mean(0), 1.5 * look.side, BEST_SIDE / QUICK_SIDE if look.quick else 1
        )
    return find_blobs(look.maps, look.side) if doubtful else blobs
