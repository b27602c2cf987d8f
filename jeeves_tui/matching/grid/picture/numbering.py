"""Number the rows, or the columns, that anchors lie in, and say how likely each count and numbering is.

A piece's middle lies in the middle of some cell, so the anchors show how many lines the lid has and where. How many
the puzzle has, and which is its first, follows from what lids usually trim, and from any flat sides.
"""

from dataclasses import dataclass

import numpy as np

JITTER = 0.09  # cells between a piece's middle and its cell's, from the die's own wander
STRAYS = 0.08  # share of anchors that are wrong
TRIM = 0.012  # of the art's size: how far each edge of a lid usually is inside the puzzle's
EXTRA = 0.006  # and how far outside, when a corner is set too wide
MOST_TRIM, MUCH_TRIMMED = 0.1, 0.04  # of the art's size, that any lid trims off an edge; the share that trim so freely
SKEW = 0.004  # of the art's size: how far a corner is off besides
SHOWN = 0.8, 1.2  # of the lines given, between which those on the lid are sought
LATTICES = 100  # the best-aligned are numbered


@dataclass(frozen=True)
class Numbering:
    """The anchors' lines, if the puzzle has some count of them: one row for each whole shift."""

    numbers: np.ndarray  # (shifts, anchors)
    odds: np.ndarray  # (2, shifts) logs: if the puzzle's border is flat, and if it is cut like the inside


def _steps(low: float, high: float, step: float) -> np.ndarray:
    return np.arange(np.floor(low / step), np.ceil(high / step) + 1) * step


def _trim_odds(low: np.ndarray, high: np.ndarray, count: int) -> np.ndarray:
    """The log density of a lid that lacks so many cells at its two edges."""
    inside, outside, most = TRIM * count + 0.05, EXTRA * count + 0.05, MOST_TRIM * count + 0.1
    usual, free = np.ones(1), np.ones(1)
    for trim in low, high:
        usual = usual * 0.74 / (inside + outside) / (1 + (trim / np.where(trim > 0, inside, outside)) ** 2 / 3) ** 2
        free = free / most / (1 + ((trim - np.clip(trim, 0, most)) / outside) ** 2 / 3) ** 2
    return np.log((1 - MUCH_TRIMMED) * usual + MUCH_TRIMMED * free)


def number_lines(
    along: np.ndarray, across: np.ndarray, flats: tuple[np.ndarray, np.ndarray], given: int, counts: set[int]
) -> dict[int, Numbering]:
    """For each of the `counts`. Places run from -1 to 1 over the lid, `along` the numbers and `across` them.

    `flats` are the chances that each anchor's side towards the first line, and towards the last, is flat.
    """
    lean = min(max(0.02 * given, 0.15), 0.9)
    halves = _steps(SHOWN[0] * given / 2 - 0.4, SHOWN[1] * given / 2 + 0.4, min(0.12, 0.02 * given))
    leans = _steps(-lean, lean, 0.15)
    trials = np.stack(np.meshgrid(halves[halves > 0.3], leans, leans), -1).reshape(-1, 3)
    terms = np.array([along, across, along * across])
    angles = (2 * np.pi * trials @ terms).astype(np.float32)
    phases = np.cos(angles).mean(1) + 1j * np.sin(angles).mean(1)
    skew = -2 * np.log1p((trials[:, 1:] / (SKEW * given + 0.03)) ** 2 / 3).sum(1)
    promise = len(along) * np.abs(phases) + skew - 2 * np.log1p(((2 * trials[:, 0] / given - 1) / (3 * TRIM)) ** 2 / 3)
    kept = np.argsort(-promise, kind="stable")[:LATTICES]
    half, middle = trials[kept, 0], 0.5 - np.angle(phases[kept]) / (2 * np.pi)
    places = trials[kept] @ terms + middle[:, None]
    lines = np.floor(places).astype(int)
    centred = np.exp(-(((places - lines - 0.5) / (1.3 * JITTER)) ** 2) / 2) / (1.3 * JITTER * np.sqrt(2 * np.pi))
    # Each anchor's log odds: inside, on the first line, on the last, on both, and off the puzzle.
    first, last = ([1.02 - flat, 0.02 + flat] for flat in flats)
    fits = [first[0] * last[0], first[1] * last[0], first[0] * last[1], first[1] * last[1], 0 * along]
    logs = np.log(STRAYS / 4 + (1 - STRAYS) * centred * np.array(fits)[:, None]).astype(np.float32)

    def numbered(count: int) -> Numbering:
        reach = max(MOST_TRIM * count / 2, 1)
        shifts = np.rint(count / 2 - middle)[:, None] + _steps(-reach, reach, 1)
        numbers = lines[:, None] + shifts.astype(int)[..., None]
        kinds = np.where((numbers < 0) | (numbers >= count), 4, (numbers == 0) + 2 * (numbers == count - 1))
        low = middle[:, None] + shifts - half[:, None]
        odds = np.array([np.take_along_axis(logs.transpose(1, 0, 2), one, 1).sum(2) for one in (kinds, kinds & 4)])
        odds = (odds + skew[kept, None] + _trim_odds(low, count - low - 2 * half[:, None], count)).reshape(2, -1)
        # Lattices that number the anchors alike, give or take a few, are one numbering.
        order, numbers = np.argsort(-odds.max(0), kind="stable"), np.vstack(numbers)
        _, best, alike = np.unique((numbers[order] - numbers[order[0]]).mean(1).round(), True, True)
        sums = [np.log(np.bincount(alike, np.exp(one[order] - one.max())) + 1e-300) + one.max() for one in odds]
        return Numbering(numbers[order[best]], np.array(sums))

    return {count: numbered(count) for count in counts}
