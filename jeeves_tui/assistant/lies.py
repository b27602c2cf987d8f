"""Where a piece lies on the table, so that it can be counted to. Pieces that were taken away since do not count."""

from collections.abc import Collection, Mapping
from functools import cached_property

import cv2
import numpy as np

from jeeves_tui.blocks import block_of, neighbours_in
from jeeves_tui.session.state import State
from jeeves_tui.wording import ordinal

TILTS = np.radians(np.arange(-12, 13))  # of the rows in a photo that is held by hand
IN_LINE = 0.7  # sides up or down from a row, within which a piece carries it on
ASIDE = 0.6  # sides along a row between two of its pieces, at least
STRAIGHT = 0.3  # sides by which nine in ten steps along a row rise or fall at most
LEAST_ROW = 3  # pieces in the usual row
CONTACT, SHARED = 0.1, 0.08  # sides between two outlines that lie joined, and the share of one that is so near
THIRDS = [["top left", "top", "top right"], ["left", "middle", "right"], ["bottom left", "bottom", "bottom right"]]
IN_HAND = "in a block that you have joined"


class Spread:
    """The pieces in one photo, by their outlines' numbers."""

    def __init__(self, outlines: Mapping[int, np.ndarray]) -> None:
        self._outlines = {number: one.astype(np.float32) for number, one in outlines.items()}
        self._side = max(float(np.median([cv2.contourArea(one) for one in self._outlines.values()])) ** 0.5, 1)
        self._numbers = np.array(list(outlines))
        self._middles = np.array([one.mean(0) for one in outlines.values()]) / self._side
        self._joined: dict[tuple[int, int], bool] = {}

    def lie_joined(self, one: int, other: int) -> bool:
        if (one, other) not in self._joined:
            apart = np.linalg.norm(self._outlines[one][:, None] - self._outlines[other], axis=2).min(1)
            self._joined[one, other] = bool((apart < CONTACT * self._side).mean() > SHARED)
        return self._joined[one, other]

    @cached_property
    def _rows(self) -> np.ndarray | None:
        """Each piece's row from the top, if they lie in rows. A row laid by hand wanders, so each is followed along."""
        leans = self._middles[:, 1] - np.tan(TILTS)[:, None] * self._middles[:, 0]
        heights = leans[np.square(np.diff(np.sort(leans))).sum(1).argmax()]  # with the widest lanes between
        across, rows, steps = self._middles[:, 0], list[list[int]](), list[float]()
        ends = np.zeros((0, 2))  # of each row so far
        for piece in np.argsort(across, kind="stable").tolist():
            rises = np.where(across[piece] - ends[:, 0] > ASIDE, np.abs(ends[:, 1] - heights[piece]), np.inf)
            if rises.min(initial=np.inf) < IN_LINE:
                rows[row := int(rises.argmin())].append(piece)
                steps.append(rises[row])
                ends[row] = across[piece], heights[rows[row][-2:]].mean()
            else:
                rows.append([piece])
                ends = np.vstack([ends, (across[piece], heights[piece])])
        rows.sort(key=lambda row: heights[row].mean())
        overlapping = np.diff([heights[row].mean() for row in rows]).min(initial=np.inf) < IN_LINE
        if np.median(list(map(len, rows))) < LEAST_ROW or np.percentile(steps, 90) > STRAIGHT or overlapping:
            return None
        return np.arange(len(rows)).repeat(list(map(len, rows)))[np.argsort(np.concatenate(rows))]

    def say(self, numbers: Collection[int], there: Collection[int], mirrored: bool) -> list[str]:
        """For some of the pieces that are still `there`."""
        present = np.isin(self._numbers, list(there))
        middles, rows = self._middles[present] * (-1 if mirrored else 1, 1), self._rows
        own = [int(np.flatnonzero(self._numbers[present] == number)[0]) for number in numbers]
        if len(self._numbers) == 1:
            return ["alone in its photo"] * len(own)
        if rows is None:
            whole = self._middles * (-1 if mirrored else 1, 1)
            shares = (middles - whole.min(0)) / (np.ptp(whole, axis=0) + 1e-6)
            return [_from_the_edges(middles - middles[one], shares[one]) for one in own]
        rows = np.unique(rows[present], return_inverse=True)[1]
        before = [int(((rows == rows[one]) & (middles[:, 0] < middles[one, 0])).sum()) for one in own]
        return [
            f"{ordinal(rows[one] + 1)} row, {ordinal(n + 1)} from the left" for one, n in zip(own, before, strict=True)
        ]


def _from_the_edges(offsets: np.ndarray, shares: np.ndarray) -> str:
    """Its ninth of the spread, and the pieces that a finger passes on the way in from the two nearest edges."""
    thirds, ways = (3 * shares).astype(int), []
    for axis, names in (1, ("top", "bottom")), (0, ("left", "right")):
        in_line = offsets[np.abs(offsets[:, 1 - axis]) < IN_LINE, axis]
        counts = int((in_line < 0).sum()), int((in_line > 0).sum())
        end = int(counts[1] < counts[0]) if thirds[axis] == 1 else thirds[axis] // 2
        ways.append(f"{ordinal(counts[end] + 1)} from the {names[end]}")
    return f"{THIRDS[thirds[1]][thirds[0]]}: {', '.join(ways)}"


def still_there(state: State, photo: int, spread: Spread) -> dict[int, str]:
    """The pieces that still lie as this photo shows, by their outlines: loose, and joined only as it shows."""
    seen = {name: one.outline for name, piece in state.pieces.items() for one in piece.sightings if one.photo == photo}
    mates, moved = neighbours_in(state.joins), set[str]()
    for name in seen.keys() & mates.keys():
        if name not in moved and not all(
            one in seen and spread.lie_joined(seen[name], seen[one]) for one in mates[name]
        ):
            moved.update(block_of(name, mates))
    return {number: name for name, number in seen.items() if not (name in moved or state.pieces[name].placed)}


def where_they_lie(state: State, photo: int, spread: Spread, mirrored: bool) -> dict[str, str]:
    """For each loose piece whose newest photo this is."""
    there = still_there(state, photo, spread)
    said = dict(zip(there.values(), spread.say(there, there, mirrored), strict=True))
    own = (name for name, piece in state.pieces.items() if piece.newest.photo == photo and not piece.placed)
    return {name: said.get(name, IN_HAND) for name in own}
