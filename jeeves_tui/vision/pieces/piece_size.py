"""How large a photo's pieces are, by glances of the network at several sizes. Each answer is a side in its pixels."""

import numpy as np

from jeeves_tui.progress import Progress
from jeeves_tui.vision.pieces.blobs import BELIEVED, CLEAN, PLAINLY_A_PIECE, are_free, sample_blobs
from jeeves_tui.vision.pieces.blocks import block_side
from jeeves_tui.vision.pieces.network import READABLE, Maps, read_maps
from jeeves_tui.vision.pixels import scaled

GLANCES = (128, 288, 648, 1458, 2900)  # pixels along the photo: one of these shows any piece at a readable size
USUAL_GLANCE = 648  # a coarser glance alone may take a mat or a lamp for one large piece
BLOCK_GLANCES = (900, 300)  # for a table of blocks, and for a close-up of one
MOST_ZOOM = 3  # times that a photo is enlarged for a glance: more shows nothing new
LEAST_CORE, VOTERS = 70, 16  # pixels in the core of the smallest readable piece; blobs sampled in a glance
MIDDLE = 256  # pixels each way, of the middle of the usual glance
CROWD = 8  # clean pieces in that middle, from which they are a crowd
UNEXPLAINED = 0.1  # share of all that looks like a piece's face, which in a clear photo is no clean piece
FAINTEST = 0.03  # likeness under which a blob has no vote
ONE_TAB = 0.5  # of a vote: even a corner piece has two, while a built part seen from afar often shows one
ALIKE = 0.25  # log ratio within which two blobs vote for one size
DECIDED = 0.2, 1.0  # votes after which finer and slower glances are not needed: of blobs with tabs, or of any
SPECK, SWARM = 17, 20  # pixels a side, and blobs: so many so small may be the pieces, and call for a finer glance
SCRAPS = 0.25  # share of a crowd's blobs that may be as small, as some pieces tear and some are cut off


def _middle(photo: np.ndarray, length: int) -> tuple[Maps, float]:
    """Of a glance with so many pixels along the photo, and its scale."""
    scale = length / max(photo.shape[:2])
    middle = 4 * max(int(MIDDLE * (length / USUAL_GLANCE) ** 0.75 / scale / 4), 1)  # so that it halves evenly
    top, left = (max(size - middle, 0) // 2 for size in photo.shape[:2])
    return read_maps(scaled(photo[top : top + middle, left : left + middle], scale), once=True), scale


def side_in_crowd(photo: np.ndarray) -> tuple[float | None, bool]:
    """From a small glance, if the middle of the photo is full of clean pieces. And whether they are from a free cut."""
    for length in USUAL_GLANCE, 2 * USUAL_GLANCE:  # a free cut's knobs are smaller
        maps, scale = _middle(photo, length)
        blobs, count = sample_blobs(maps, LEAST_CORE, 3 * CROWD)
        if count < CROWD or (maps.built > 0.5).mean() > UNEXPLAINED * (maps.face > 0.5).mean():
            break
        if are_free(blobs):
            return float(np.median([one.shape.size for one in blobs if one.belief > BELIEVED])) / scale, True
        sides = [one.shape.size for one in blobs if one.tabs > 2 and one.likeness > PLAINLY_A_PIECE[3]]
        if length == USUAL_GLANCE and len(sides) * count / len(blobs) >= CROWD:  # the blobs are only a sample
            return float(np.median(sides)) / scale, False
    return None, False


def side_by_vote(photo: np.ndarray, progress: Progress) -> float | None:
    """Among the blobs of glances at rising sizes, until the vote is clear. A figure with no tabs has no vote."""
    ballots, usual = list[tuple[float, float, int]](), None
    any_shape: list[float] = []
    for number, length in enumerate(GLANCES):
        if (scale := length / max(photo.shape[:2])) > MOST_ZOOM:
            break
        progress("Looking for pieces", number / (2 * len(GLANCES)))
        blobs, count = sample_blobs(read_maps(scaled(photo, scale)), LEAST_CORE, VOTERS)
        readable = [one for one in blobs if READABLE[0] < one.shape.size < READABLE[1]]
        if are_free(readable):  # whose shapes have little likeness, and would be outvoted by any block
            return float(np.median([one.shape.size for one in readable if one.belief > BELIEVED])) / scale
        voters = [one for one in readable if one.likeness > FAINTEST]
        any_shape += [one.area**0.5 / scale for one in readable if one.belief > BELIEVED]
        for one in voters:
            vote = (one.likeness - FAINTEST) * (ONE_TAB if one.tabs == 1 else 1) * count / len(blobs)
            ballots.append((one.shape.size / scale, vote, one.tabs))
        if not ballots:
            continue
        sides, votes, tabs = np.array(ballots).T
        # A larger thing's vote counts for more, or the details printed on one piece would outvote it.
        alike = np.abs(np.log(sides[:, None] / sides)) < ALIKE
        winners = votes * alike[np.argmax(alike @ (votes * sides))]
        usual = float(np.exp(np.average(np.log(sides), weights=winners)))
        # A mat or a frame can pass for a piece with few tabs, so only tabs or numbers make a finer glance needless.
        decided = winners @ (tabs >= (3 if length == USUAL_GLANCE else 2)) > DECIDED[0] or winners.sum() > DECIDED[1]
        small = sum(blob.shape.size < SPECK and blob.tabs > 1 for blob in blobs)
        specks = small * count > max(SWARM, SCRAPS * count) * len(blobs)
        odd = length == USUAL_GLANCE and len(blobs) > 2 and all(one.shape.misfit > CLEAN for one in blobs)  # or blocks
        if length >= USUAL_GLANCE and decided and not specks and not odd:
            break
    return usual or max(any_shape, default=None)


def block_glances(photo: np.ndarray) -> list[tuple[np.ndarray, Maps]]:
    """The photo at sizes that may show blocks, with its maps."""
    scales = [length / max(photo.shape[:2]) for length in BLOCK_GLANCES]
    return [(image, read_maps(image)) for image in (scaled(photo, scale) for scale in scales if scale < MOST_ZOOM)]


def side_in_blocks(photo: np.ndarray, glances: list[tuple[np.ndarray, Maps]], progress: Progress) -> float | None:
    """By the first glance that shows a block."""
    for image, maps in glances:
        progress("Looking for pieces", 0.5)
        if side := block_side(image, maps):
            return side * max(photo.shape[:2]) / max(image.shape[:2])
    return None
