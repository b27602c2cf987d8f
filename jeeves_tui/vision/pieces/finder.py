"""Find the pieces in a photo, and say what was left out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from jeeves_tui.progress import Progress, unwatched
from jeeves_tui.vision.outline import as_complex, reading_order
from jeeves_tui.vision.pieces.blobs import CLEAN, Blob, find_blobs, sample_blobs
from jeeves_tui.vision.pieces.blocks import Block, block_side, find_blocks, may_be_block
from jeeves_tui.vision.pieces.network import READABLE, Maps, look_again, read_maps
from jeeves_tui.vision.pieces.plain import with_plain_pieces
from jeeves_tui.vision.pieces.rectangles import find_rectangles
from jeeves_tui.vision.pieces.shape import read_shapes
from jeeves_tui.vision.pieces.slant import unslanted
from jeeves_tui.vision.pixels import resized

GLANCES = (128, 288, 648, 1458, 2900)  # pixels along the photo: one of these shows any piece at a readable size
ALWAYS_TO = 648  # a coarser glance alone may take a mat or a lamp for one large piece
BEST_SIDE = 54  # pixels a side for the real look: tabs are sharp and the network still sees a whole piece
QUICK_SIDE = 38  # pixels a side that will do for a crowd of clear pieces, at half the cost
MIDDLE = 256  # pixels each way, of the middle of the glance at ALWAYS_TO
CROWD = 8  # clean pieces in that middle, from which they are a crowd
UNEXPLAINED = 0.1  # share of all that looks like a piece's face, which in a clear photo is no clean piece
MOST_PIXELS = 9_000_000  # for the real look, to bound its time
WORST_MISFIT = 22.0  # above this a blob is no single piece
SIZES = (0.4, 2.2)  # of the usual piece's area, from four blanks to four tabs and a thick rim
CLUMPED = 1.6  # of the usual piece's area, above which a misshapen blob is a heap
FAINTEST = 0.03  # likeness under which a blob has no vote on the pieces' size
DOUBTFUL = 0.28  # likeness under which a blob gets a second look
SECOND_LOOKS = 40  # in one photo, to bound the time
PLAINLY_A_PIECE = (1, 0.42, 0.22, 0.14, 0.1)  # likeness, by the number of tabs and blanks; more need less besides
DECIDED = 0.2  # votes, after which finer and slower glances are not needed
BLOCK_GLANCES = (900, 300)  # pixels along the photo, for a table of blocks and for a close-up of one
SAME_SIDE = 1.2  # ratio within which two estimates of the side agree
FEW = 3  # clean pieces, under which a block may have passed for one
TINY = 30  # pixels a side in the photo, under which the print cannot be read

BUILT_PART = "Left out pieces that are already joined. `jeeves table` takes them in."


@dataclass(frozen=True)
class Finds:
    outlines: list[np.ndarray]  # in reading order, in the photo's pixels
    notes: list[str]
    joins: Sequence[tuple[int, int]] = ()  # the outlines that interlock, the lower index first
    left_out: Sequence[np.ndarray] = ()  # outlines of the cut pieces, heaps and unclear things in the notes


def _tabs(blob: Blob) -> int:
    """How many tabs and blanks it has."""
    return int(np.count_nonzero(blob.shape.kinds))


def _likeness(blob: Blob) -> float:
    """From 0 to 1, how surely this is a piece."""
    return np.exp(-blob.shape.misfit / CLEAN) * blob.belief**2 * (_tabs(blob) > 0)


def _side_in_crowd(halfway: np.ndarray) -> float | None:
    """The side of the pieces as a share of the photo's length, if its middle is full of clean ones."""
    glance = resized(halfway, ALWAYS_TO / max(halfway.shape[:2]))
    top, left = (max(size - MIDDLE, 0) // 2 for size in glance.shape[:2])
    maps = read_maps(glance[top : top + MIDDLE, left : left + MIDDLE], mirror=False)
    blobs, _ = sample_blobs(maps, 70, most=3 * CROWD)
    sides = np.array([one.shape.size for one in blobs if _tabs(one) > 2 and _likeness(one) > PLAINLY_A_PIECE[-2]])
    if len(sides) < CROWD or (maps.built > 0.5).mean() > UNEXPLAINED * (maps.face > 0.5).mean():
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
            if READABLE[0] < blob.shape.size < READABLE[1] and _likeness(blob) > FAINTEST:
                sides.append(blob.shape.size * photo_length / length)
                votes.append((_likeness(blob) - FAINTEST) * count / len(blobs))
                tabs.append(_tabs(blob))
        if not sides:
            continue
        # A larger thing's vote counts for more, or the details printed on one piece would outvote it.
        alike = np.abs(np.log(np.divide.outer(sides, sides))) < 0.25
        chosen = alike[np.argmax(alike @ np.multiply(votes, sides))] * np.array(votes)
        usual = float(np.exp(np.average(np.log(sides), weights=chosen)))
        # A mat or a frame can pass for a piece with few tabs, so only tabs or numbers make a finer glance needless.
        tabbed = np.array(tabs) >= (3 if length == ALWAYS_TO else 2)
        if length >= ALWAYS_TO and (chosen @ tabbed > DECIDED or chosen.sum() > 5 * DECIDED):
            break
    return usual


def _cut_off(blob: Blob, maps: Maps) -> float:
    """How much of the outline lies along the photo's edge, in sides."""
    outline = blob.shape.outline
    along = ((outline < 0.5) | (outline > np.array(maps.face.shape[::-1]) - 1.5)).any(1)
    return float(along.mean() * cv2.arcLength(outline.astype(np.float32), True) / blob.shape.size)


def _some(count: int, one: str, many: str) -> str:
    return f"1 {one}" if count == 1 else f"{count} {many}"


def _usual_areas(blobs: list[Blob], likely: list[Blob], maps: Maps) -> np.ndarray:
    """The area that a piece would have where each blob lies: at a slant, the near ones are larger."""
    corners = as_complex(np.array([blob.shape.corners for blob in likely]))
    middles = as_complex(np.array([blob.shape.outline.mean(0) for blob in (*blobs, *likely)]))
    here, right, below = unslanted(middles[:, None] + (0, 1, 1j), corners, (maps.face.shape[1], maps.face.shape[0])).T
    scales = np.abs(((right - here).conj() * (below - here)).imag)
    areas = np.array([blob.area for blob in likely])
    usual = np.median(areas * scales[len(blobs) :]) / (scales[: len(blobs)] + 1e-18)
    return np.clip(usual, 0.75 * areas.min(), 1.35 * areas.max())


def _sift(blobs: list[Blob], joined: list[Blob], maps: Maps) -> tuple[list[Blob], list[Blob], list[str]]:
    """The blobs that are whole pieces, those worth a note, and the notes. The `joined` pieces help to tell."""
    likely = joined + [blob for blob in blobs if _likeness(blob) > PLAINLY_A_PIECE[_tabs(blob)]]
    if not likely:  # then the rest is a picture or clutter
        return [], [], []
    areas = _usual_areas(blobs, likely, maps)
    pieces, cut, clumps, others = [], [], [], []
    for blob, area in zip(blobs, areas, strict=True):
        share, edge, misfit = blob.area / area, _cut_off(blob, maps), blob.shape.misfit
        if edge > 0.1 and (edge > 1.2 or share < 0.65 or misfit > WORST_MISFIT):
            cut += [blob] if share < SIZES[1] else []
        elif share > CLUMPED and misfit > CLEAN and blob.belief > 0.8 and share < 8:
            clumps.append(blob)
        elif (
            SIZES[0] < share < SIZES[1]
            and misfit < WORST_MISFIT * (1.6 if blob.belief > 0.9 and 0.7 < share < 1.4 else 1)
            and blob.belief > 0.5
            and _tabs(blob) > (edge > 0.1)
        ):
            pieces.append(blob)
        elif share > SIZES[0]:
            others.append(blob)
    notes = []
    if cut:
        notes.append(f"Left out {_some(len(cut), 'piece', 'pieces')} cut by the photo's edge. Step back a little.")
    if clumps:
        notes.append(f"Left out {_some(len(clumps), 'heap', 'heaps')} of pieces. Spread them so that none overlap.")
    if others:
        notes.append(
            f"Left out {_some(len(others), 'thing', 'things')} with no clear piece's outline. "
            "If a piece is missing, lay it on a plain surface of another colour, in even light."
        )
    if (maps.built > 0.7).sum() > 6 * np.median([*areas] or [blob.area for blob in joined]):
        notes.append(BUILT_PART)
    return pieces, cut + clumps + others, notes


def _elsewhere(doubts: list[Blob], found: list[Blob], maps: Maps) -> list[Blob]:
    """The blobs that these pieces do not explain. The pieces are struck from the map of what is built, too."""
    middles = np.array([piece.shape.outline.mean(0) for piece in found])
    for piece, middle in zip(found, middles.astype(int).tolist(), strict=True):
        cv2.circle(maps.built, middle, round(1.5 * piece.shape.size), 0, -1)
    return [one for one in doubts if np.linalg.norm(middles - one.shape.outline.mean(0), axis=1).min() > one.shape.size]


@dataclass(frozen=True)
class _Look:
    """The photo at the size that suits pieces of one side, and what the network makes of it."""

    image: np.ndarray
    side: float  # in the pixels of the image
    maps: Maps
    blobs: list[Blob]

    @property
    def in_doubt(self) -> bool:
        """Whether its side may be that of a block, as few pieces bear it out and something larger is unexplained."""
        clean = [blob for blob in self.blobs if blob.shape.misfit < CLEAN and _tabs(blob) > 1]
        alike = [blob for blob in clean if abs(np.log(blob.shape.size / self.side)) < np.log(SAME_SIDE)]
        rest = int(np.count_nonzero(self.maps.face > 0.5)) - sum(blob.area for blob in alike)
        return len(alike) < FEW and (rest > self.side**2 / 2 or any(map(may_be_block, alike)))

    @property
    def is_clear(self) -> bool:
        """Whether nearly all that it shows is clean, loose pieces, so that a closer look would find no more."""
        clean = sum(blob.area for blob in self.blobs if _likeness(blob) > PLAINLY_A_PIECE[max(_tabs(blob), 2)])
        face, built = (np.count_nonzero(chances > 0.5) for chances in (self.maps.face, self.maps.built))
        return clean > (1 - UNEXPLAINED) * face and built < self.side**2


def _look(photo: np.ndarray, side: float, progress: Progress, wanted: float = BEST_SIDE) -> _Look:
    progress("Tracing the pieces", 0.5)
    scale = min(wanted / side, (MOST_PIXELS / photo[..., 0].size) ** 0.5)
    image = resized(photo, scale)
    maps = read_maps(image)
    return _Look(image, side * scale, maps, find_blobs(maps, side * scale))


def _side_in_blocks(photo: np.ndarray, progress: Progress) -> float | None:
    """The side of this photo's pieces in pixels, by the first glance that shows a block."""
    for length in BLOCK_GLANCES:
        progress("Looking for pieces", 0.5)
        scale = length / max(photo.shape[:2])
        image = resized(photo, scale)
        if scale < 3 and (side := block_side(image, read_maps(image))):
            return side / scale
    return None


def _best_look(photo: np.ndarray, progress: Progress) -> _Look | None:
    length = max(photo.shape[:2])
    halfway = resized(photo, 0.5 ** max(int(np.log2(length / (1.5 * ALWAYS_TO))), 0))
    progress("Looking for pieces", 0)
    if share := _side_in_crowd(halfway):
        source = halfway if share * max(halfway.shape[:2]) > 0.9 * QUICK_SIDE else photo
        if (quick := _look(source, share * max(source.shape[:2]), progress, QUICK_SIDE)).is_clear:
            return quick
    side = _usual_side(photo, halfway, progress)
    look = _look(photo, side, progress) if side else None
    if look is None or look.in_doubt:
        joined = _side_in_blocks(photo, progress)
        if joined and not (side and 1 / SAME_SIDE < joined / side < SAME_SIDE):
            return _look(photo, joined, progress)
    return look


def _with_second_looks(photo: np.ndarray, look: _Look, blobs: list[Blob], progress: Progress) -> list[Blob]:
    """All the blobs afresh, if any of these is doubtful. The maps are improved in place."""
    doubtful = [blob for blob in blobs if _likeness(blob) < DOUBTFUL and _cut_off(blob, look.maps) < 0.5]
    for blob in sorted(doubtful, key=lambda blob: -blob.belief)[:SECOND_LOOKS]:
        progress("Tracing the pieces", 0.9)
        look_again(look.maps, photo, blob.shape.outline.mean(0), 1.5 * look.side)
    return find_blobs(look.maps, look.side) if doubtful else blobs


def _outside(blocks: list[Block], blobs: list[Blob]) -> list[Blob]:
    return [blob for blob in blobs if not any(block.holds(blob) for block in blocks)]


def _interlocking(photo: np.ndarray, progress: Progress) -> Finds:
    look = _best_look(photo, progress)
    if look is None:
        return Finds([], [])
    maps, blocks, joins = look.maps, list[Block](), list[tuple[int, int]]()
    joined: list[Blob] = []
    progress("Tracing the pieces", 0.7)
    for block in find_blocks(photo, look.image, maps, look.blobs, look.side):
        progress("Tracing the pieces", 0.8)
        blocks.append(block)
        joins += [(len(joined) + one, len(joined) + other) for one, other in block.joins]
        joined += [Blob(shape, 1.0) for shape in read_shapes(block.pieces)]
    blobs = _outside(blocks, _with_second_looks(photo, look, _outside(blocks, look.blobs), progress))
    for block in blocks:
        cv2.fillPoly(maps.built, [block.outline.astype(np.int32)], 0)
    pieces, left_out, notes = _sift(blobs, joined, maps)
    rest = [blob for blob in blobs if not any(blob is piece for piece in pieces)]
    pieces, more = with_plain_pieces(look.image, pieces, look.side)
    if more := _outside(blocks, more):
        pieces, left_out, notes = _sift(pieces + more + _elsewhere(rest, more, maps), joined, maps)
    pieces, stretch = joined + pieces, np.divide(photo.shape[1::-1], maps.face.shape[::-1])
    if pieces and look.side * stretch.mean() < TINY:
        notes.append("The pieces are very small in this photo. Move closer, with fewer pieces in each photo.")
    outlines, others = ([(blob.shape.outline + 0.5) * stretch - 0.5 for blob in some] for some in (pieces, left_out))
    return Finds(outlines, notes, joins, others)


def find_pieces(photo: np.ndarray, progress: Progress = unwatched) -> Finds:
    """The outlines of the whole pieces in an RGB photo, loose or in small blocks."""
    finds = _interlocking(photo, progress)
    # The network finds a blank in the print of the odd rectangle, but never many tabs.
    some = read_shapes(finds.outlines[:8])
    if sum(np.count_nonzero(shape.kinds) > 1 for shape in some) <= len(some) / 2:
        rectangles = find_rectangles(photo)
        finds = Finds(rectangles, []) if len(rectangles) > len(finds.outlines) else finds
    order = reading_order(finds.outlines)
    ranks = np.argsort(order).tolist()
    joins = sorted((min(ranks[one], ranks[other]), max(ranks[one], ranks[other])) for one, other in finds.joins)
    return replace(finds, outlines=[finds.outlines[index] for index in order], joins=joins)
