"""Which of the blobs are whole, single pieces, and what to say of the others."""

from dataclasses import dataclass, field

import numpy as np

from jeeves_tui.vision.outline import as_complex
from jeeves_tui.vision.pieces.blobs import BELIEVED, CLEAN, OUTSIDE, PLAINLY_A_PIECE, Blob, are_free, beside
from jeeves_tui.vision.pieces.network import Maps
from jeeves_tui.vision.pieces.regularity import free_odds
from jeeves_tui.vision.pieces.slant import unslanted
from jeeves_tui.wording import counted

WORST_MISFIT = 22.0  # above this a blob is no single piece
SIZES = 0.4, 2.2  # of the usual piece's area, from four blanks to four tabs and a thick rim
FREE_SIZES = 0.15, 4.0  # the same for a free cut, from a sliver to a figure
LEAST_BELIEF = 0.4  # in a free cut's piece: a small one is much rim, and little core
BEYOND_SEEN = 0.75, 1.35  # of the least and greatest clear piece's area: how far the slant may carry the usual one
HEAP = 1.6, 8  # of the usual piece's area, between which a misshapen blob is a heap
SURELY_LOOSE = 0.8  # the network's belief from which such a blob is of pieces at all
# Length over breadth, and area in usual pieces, above which a blob is two joined pieces, however clean. Real single
# pieces reach 1.65 in both.
PAIR = 1.5, 1.75
HEMMED_IN = 0.4, 0.2  # shares of the way round a clean blob, and any other, that are built if it is joined itself
GRAZED, SEVERED = 0.1, 1.2  # sides of an outline along the photo's edge: it touches, and it has lost more than a tab
PART = 0.65  # of the usual piece's area, under which one that touches the edge is cut by it
BUILT, BUILT_PIECES = 0.6, 6  # the network's chance, and the area in pieces, from which a built part is worth a note
ALL_THERE_IS = 0.85  # share of what looks like a face in a photo

UNCLEAR = "If a piece is missing, lay it on a plain surface of another colour, in even light."
OVERLAPPING = "Spread them so that none overlap."
BUILT_PART = "Left out pieces that are already joined. `jeeves table` takes them in."


def may_hide_pieces(note: str) -> bool:
    """One that the photo's edge cuts is usually whole in the next photo."""
    return any(words in note for words in (UNCLEAR, OVERLAPPING, "Left out the built part", BUILT_PART))


@dataclass
class Sifted:
    pieces: list[Blob] = field(default_factory=list)
    cut: list[Blob] = field(default_factory=list)  # by the photo's edge
    heaps: list[Blob] = field(default_factory=list)
    unclear: list[Blob] = field(default_factory=list)
    built_part: bool = False

    @property
    def notes(self) -> list[str]:
        cut = [] if len(self.pieces) == 1 else self.cut  # a close-up is meant to leave the neighbours out
        left_out = [
            (cut, "piece", "cut by the photo's edge. Step back a little."),
            (self.heaps, "heap", f"of pieces. {OVERLAPPING}"),
            (self.unclear, "thing", f"with no clear piece's outline. {UNCLEAR}"),
        ]
        notes = [f"Left out {counted(len(blobs), what)} {why}" for blobs, what, why in left_out if blobs]
        return notes + [BUILT_PART] * self.built_part


def _usual_areas(blobs: list[Blob], likely: list[Blob], maps: Maps) -> np.ndarray:
    """The area that a piece would have where each blob lies: at a slant, the near ones are larger."""
    corners = as_complex(np.array([blob.shape.corners for blob in likely]))
    middles = as_complex(np.array([blob.middle for blob in (*blobs, *likely)]))
    here, right, below = unslanted(middles[:, None] + (0, 1, 1j), corners, (maps.face.shape[1], maps.face.shape[0])).T
    scales = np.abs(((right - here).conj() * (below - here)).imag)
    areas = np.array([blob.area for blob in likely])
    usual = np.median(areas * scales[len(blobs) :]) / (scales[: len(blobs)] + 1e-18)
    return np.clip(usual, BEYOND_SEEN[0] * areas.min(), BEYOND_SEEN[1] * areas.max())


def _shows_built(maps: Maps, usual_area: float) -> bool:
    return bool((maps.built > BUILT).sum() > BUILT_PIECES * usual_area)


def _is_close_up(blobs: list[Blob], maps: Maps) -> bool:
    """Whether the network is sure of some things, or half sure of one with knobs, and sees nothing else."""
    whole = [blob for blob in blobs if not blob.cut_off(maps)]
    least = 0.5 if len(whole) == 1 and whole[0].tabs > 2 else BELIEVED
    believed = sum(blob.area for blob in whole if blob.belief > least)
    return bool(believed > ALL_THERE_IS * np.count_nonzero(maps.face > 0.5))


def _of_any_shape(blobs: list[Blob], maps: Maps) -> Sifted:
    """No shape marks a free cut's piece as whole, so this goes by its size and the network's belief."""
    believed = [blob.area for blob in blobs if blob.belief > BELIEVED]
    usual = float(np.median(believed)) if believed else max(blob.area for blob in blobs)
    sifted = Sifted(built_part=_shows_built(maps, usual))
    for blob in blobs:
        share = blob.area / usual
        if blob.cut_off(maps) > (GRAZED if share < PART else SEVERED / 2):
            sifted.cut += [blob] if share < FREE_SIZES[1] else []
        elif FREE_SIZES[0] < share < FREE_SIZES[1] and blob.belief > LEAST_BELIEF:
            sifted.pieces.append(blob)
        elif share > SIZES[0]:
            sifted.unclear.append(blob)
    return sifted


def sift(blobs: list[Blob], joined: list[Blob], maps: Maps) -> Sifted:
    """The `joined` pieces help to tell how large a piece is."""
    amid = (beside(maps.built, blobs, OUTSIDE) > 0.5).mean(1) if blobs else []
    # A stretch of the built part can look loose. It is neither a piece nor worth a note of its own.
    blobs = [blob for blob, built in zip(blobs, amid, strict=True) if built < HEMMED_IN[int(blob.shape.misfit > CLEAN)]]
    likely, sifted = joined + [blob for blob in blobs if blob.likeness > PLAINLY_A_PIECE[blob.tabs]], Sifted()
    if are_free(blobs) or (not likely and _is_close_up(blobs, maps)):
        return _of_any_shape(blobs, maps)
    if not likely:  # then the rest is a picture or clutter
        return sifted
    areas = _usual_areas(blobs, likely, maps)
    # A child's shaped puzzle may look half like a grid, and then a piece of its rim has no four corners.
    odd = free_odds([[blob.shape for blob in blobs if blob.belief > BELIEVED]]) > 0
    clear = np.median([blob.belief for blob in likely]) > BELIEVED
    for blob, area in zip(blobs, areas, strict=True):
        share, edge, misfit = blob.area / area, blob.cut_off(maps), blob.shape.misfit
        pair = blob.oblong > PAIR[0] and blob.shape.size**2 > PAIR[1] * area  # by its corners, which bold print spares
        shaped = (misfit < WORST_MISFIT and blob.tabs > (edge > GRAZED)) or (odd and blob.belief > BELIEVED)
        # Wood grain and what lies round the table can half convince the network, but then lack a piece's shape.
        if clear and blob.belief < SURELY_LOOSE and blob not in likely:
            sifted.unclear += [blob] if share > SIZES[0] and edge <= GRAZED else []
            continue
        if edge > GRAZED and (edge > SEVERED or share < PART or misfit > WORST_MISFIT):
            sifted.cut += [blob] if share < SIZES[1] else []
        elif share < HEAP[1] and (pair or (share > HEAP[0] and misfit > CLEAN and blob.belief > SURELY_LOOSE)):
            sifted.heaps.append(blob)
        elif SIZES[0] < share < SIZES[1] and blob.belief > 0.5 and shaped:
            sifted.pieces.append(blob)
        elif share > SIZES[0]:
            sifted.unclear.append(blob)
    sifted.built_part = _shows_built(maps, np.median([*areas] or [one.area for one in joined]))
    return sifted
