"""Fit the weights in matching/alignment.py to labelled photos: python -m training.calibrate SET...

Each set is a folder with a truth.json, as docs/results.md describes. The fit is a conditional logit: each labelled
piece chooses its true place among those that got a closer look, or, with its true place hidden, chooses none.
"""

import json
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from jeeves_tui.matching.alignment import BY_CHANCE, WEIGHTS, Alignment
from jeeves_tui.matching.grid.features import describe_pieces
from jeeves_tui.matching.grid.picture.flat_box import FlatBox
from jeeves_tui.matching.grid.picture.matcher import UNLIKE_LID, Matcher
from jeeves_tui.matching.grid.picture.scouting import match
from jeeves_tui.matching.rows import concatenated, photo_numbers
from jeeves_tui.progress import unwatched
from jeeves_tui.vision.photo import read_photo
from jeeves_tui.vision.pieces.finder import find_pieces

SHRINK = 0.01  # of the squared weights, against the mean loss of a set


@dataclass(frozen=True)
class Choice:
    terms: np.ndarray  # (places + 1, weights); the last row is the choice of none
    offsets: np.ndarray
    right: np.ndarray


def choices_of(matcher: Matcher, labels: list[dict | None]) -> list[Choice]:
    choices = []
    for piece, label in enumerate(labels):
        looked, one = matcher.tried[piece] >= 0, np.array([piece])
        if label is None or not looked.any():
            continue
        seen = Alignment(
            matcher.seen.places[piece, looked], matcher.seen.measures[piece, looked], matcher.seen.detail[piece]
        )
        cells, turns = np.divmod(matcher.tried[piece, looked], 4)
        twins = (np.abs(seen.places[:, None] - seen.places) < 0.15) & (turns[:, None] == turns)
        kept = np.append(~np.triu(twins, 1).any(0), True)
        turned = (matcher.features.faces.tilts[piece] + 90 * turns - label.get("turn", np.nan) + 180) % 360 - 180
        right = (np.abs(seen.places - complex(label["col"] - 0.5, label["row"] - 0.5)) < 0.6) & ~(np.abs(turned) > 45)
        offsets = matcher.by_colour.of(one)[0, cells] + matcher.by_frame.of(one)[0, 4 * cells + turns]
        offsets = offsets + matcher.off_centre(seen.places - matcher.centres[cells])
        terms = np.block([[seen.measures, np.zeros((len(cells), len(BY_CHANCE)))], [0 * WEIGHTS, seen.detail]])
        none = np.log(UNLIKE_LID * 4 * len(matcher.centres))
        choices.append(Choice(terms[kept], np.append(offsets, none)[kept], np.append(right, False)[kept]))
    return choices


def _read_set(folder: Path) -> list[Choice]:
    truth = json.loads((folder / "truth.json").read_text())
    corners = np.array(truth["reference_corners"], float)
    box = FlatBox(read_photo(folder / truth["reference"]), corners, truth["rows"], truth["cols"])
    choices = []
    for run in [truth["photos"]] if truth["together"] else [[photo] for photo in truth["photos"]]:
        features, labels = [], []
        for photo in run:
            pixels = read_photo(folder / photo["file"])
            outlines = find_pieces(pixels).outlines
            features.append(describe_pieces(pixels, outlines))
            for (left, top), (right, bottom) in (np.percentile(outline, [15, 85], 0) for outline in outlines):
                held = [one for one in photo["pieces"] if left < one["x"] < right and top < one["y"] < bottom]
                labels.append(held[0] if held else None)
        choices += choices_of(match(box, concatenated(features), photo_numbers(features), unwatched)[0], labels)
    return choices


def fit(sets: list[list[Choice]]) -> np.ndarray:
    """WEIGHTS followed by BY_CHANCE. A set counts by the root of its size, so that no one puzzle decides."""
    choices = [choice for one in sets for choice in one]
    counts = np.concatenate([np.full(len(one), min(len(one), 100) ** 0.5 / len(one)) for one in sets])
    terms, offsets, right = (np.concatenate([getattr(one, name) for one in choices]) for name in Choice.__annotations__)
    owners = np.repeat(np.arange(len(choices)), [len(choice.right) for choice in choices])
    none = np.append(np.diff(owners) > 0, True)
    found = np.bincount(owners, right) > 0

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(np.clip(terms @ weights + offsets, -200, 200))
        total, slope = SHRINK * weights @ weights, 2 * SHRINK * weights
        for offered, chosen, share in ((True, right, counts * found), (~right, none, counts * UNLIKE_LID)):
            every, picked = np.bincount(owners, odds * offered), np.bincount(owners, odds * chosen) + 1e-200
            total += share @ np.log(every / picked)
            slope += (share[owners] * odds * (offered / every[owners] - chosen / picked[owners])) @ terms
        return total, slope

    # Agreement can only speak for a place, and a difference in contrast or a strain only against it.
    bounds = 8 * [(0, None)] + 9 * [(None, 0)] + (1 + len(BY_CHANCE)) * [(None, None)]
    return minimize(loss, np.concatenate([WEIGHTS, BY_CHANCE]), jac=True, bounds=bounds).x


if __name__ == "__main__":
    fitted = fit([_read_set(Path(folder)) for folder in sys.argv[1:]]).round(2).tolist()
    print(f"WEIGHTS = {fitted[: len(WEIGHTS)]}\nBY_CHANCE = {fitted[len(WEIGHTS) :]}")
