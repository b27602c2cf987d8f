"""Notice pieces that are seen from the wrong side: all those in a mirrored photo, and any that lie face down."""

from dataclasses import replace

import numpy as np

from jeeves_tui.matching.grid.features import PieceFeatures
from jeeves_tui.matching.grid.picture.matcher import CONVINCING, TRIAL, Matcher
from jeeves_tui.matching.grid.picture.scouting import scouts
from jeeves_tui.matching.grid.picture.sweep import EVERYWHERE
from jeeves_tui.matching.grid.sides.seams import Sides, mates_of, meetings
from jeeves_tui.matching.in_place import chance_of
from jeeves_tui.parallel import Tick
from jeeves_tui.wording import letter

TRIED = 6  # pieces of a poorly matched photo that are tried in the mirror
ONE_PIECE, MIRRORED = 10.0, 9.0  # log odds for the mirror: the most that one piece can give, and what it takes in all
FEWEST_ANCHORS = 3  # in a photo, from which its colours are known well enough to call one strange
STRANGE = 8.0  # squared spreads between a piece's colour and the nearest plain cell's, from which it may be no print
PLAINLY_STRANGE = 40.0  # the same, which print under uneven light hardly reaches
ALIKE = 8.0  # in Lab, within which two backs agree
ALONE, SEVERAL = -3.0, 1.0  # log odds of a strange piece being face down, and of one that is like two others
OWN_WEIGHT = 2  # pieces of a like colour that those odds count for
SOMEWHAT = 0.05  # plainness from which a cell may be a plain piece's
DULL = 35.0  # chroma in Lab that no cardboard passes


def _mirrored(matcher: Matcher, pieces: np.ndarray, tick: Tick) -> bool:
    """Whether these pieces, which are of one photo, match the lid better in a mirror."""
    pieces = pieces[~matcher.features.faces.plain[pieces]]
    if not len(pieces) or np.median(matcher.best_fits[pieces - matcher.first]) > CONVINCING:
        return False
    some = matcher.features[pieces]
    some = some[scouts(some, TRIED)]

    def fits(tried: PieceFeatures) -> np.ndarray:
        trial = Matcher(matcher.lid, tried, np.zeros(len(tried)), matcher.cell_oblong, matcher.slip)
        return np.maximum(trial.run(EVERYWHERE, TRIAL, tick).best_fits, 0)

    def are_clear(gains: np.ndarray) -> bool:
        return bool(np.clip(gains, -ONE_PIECE, ONE_PIECE).sum() > MIRRORED and np.median(gains) > 0)

    in_mirror = fits(some.mirrored())
    return are_clear(in_mirror) and are_clear(in_mirror - fits(some))


def _strangeness(matcher: Matcher, pieces: np.ndarray) -> np.ndarray:
    return matcher.by_colour.apart(pieces)[0][:, matcher.plain_cells > SOMEWHAT].min(1, initial=np.inf)


def _strange(matcher: Matcher, pieces: np.ndarray) -> np.ndarray:
    """Those of one photo's pieces that are plain and dull, in a colour that no plain part of the lid has."""
    features = matcher.features
    plain = pieces[features.faces.plain[pieces] & (np.linalg.norm(features.faces.tones[pieces, 1:], axis=1) < DULL)]
    if not len(plain) or np.isin(matcher.anchors.pieces, pieces).sum() < max(FEWEST_ANCHORS, len(plain) / 2):
        return plain[:0]
    return plain[_strangeness(matcher, plain) > STRANGE]


def _with_likes(own: np.ndarray, tones: np.ndarray) -> np.ndarray:
    """Log odds of being face down. Where most pieces of a colour fit face up, that colour is a sky's and no back's."""
    alike = (np.linalg.norm(tones[:, None] - tones, axis=2) < ALIKE) & ~np.eye(len(tones), dtype=bool)
    usual = np.where(alike.sum(1) >= 2, SEVERAL, ALONE)
    odds = own + usual
    for _ in range(2):
        backs, faces = (alike @ chance_of(way * odds) + OWN_WEIGHT * chance_of(way * usual) for way in (1, -1))
        odds = own + np.log(backs / faces)
    return odds


def both_ways(features: PieceFeatures, photos: np.ndarray, pieces: np.ndarray) -> Sides:
    """The sides of all the sightings, and after them those of these pieces turned over."""
    over = features[pieces].mirrored()
    over = replace(over, sides=replace(over.sides, inner=0 * over.sides.inner))
    return Sides(features + over, np.append(photos, photos[pieces]))


def face_down_pieces(matcher: Matcher, tick: Tick) -> np.ndarray:
    """For each sighting. A logo or glare on the lid makes a colour strange too, so the cuts have the last word."""
    features, photos, face_down = matcher.features, matcher.photos, np.zeros(len(matcher.features), bool)
    strange = np.concatenate([_strange(matcher, np.flatnonzero(photos == photo)) for photo in np.unique(photos)])
    if features.are_tiles or not len(strange):
        return face_down
    sides, grid = both_ways(features, photos, strange), matcher.lid.grid
    ways = np.append(strange, len(features) + np.arange(len(strange)))
    theirs = (4 * ways[:, None] + np.arange(4)).ravel()
    mates, ratios = mates_of(sides, meetings(matcher.anchors, grid[1]), theirs, tick)
    # Two backs fit each other either way up, so only the other pieces tell. A side's mate may not be here at all.
    mean = (ratios * ~np.isin(mates // 4, ways)).sum(1) / (2 * len(features))
    fits = np.log(np.where(sides.kinds[theirs] != 0, 0.5 + 0.5 * mean, 1)).reshape(2, -1, 4).sum(2)
    # Among a thousand pieces a few always stray a little in colour, and then the cuts must speak clearly.
    barely = 2 * np.log(np.minimum(_strangeness(matcher, strange) / PLAINLY_STRANGE, 1))
    face_down[strange] = _with_likes(fits[1] - fits[0] + barely, features.faces.tones[strange]) > 0
    return face_down


def in_mirrored_photos(matcher: Matcher, tick: Tick) -> np.ndarray:
    """For each sighting. Photos that were matched before count as not mirrored."""
    mirrored = np.zeros(len(matcher.features), bool)
    for photo in () if matcher.features.are_tiles else np.unique(matcher.photos[matcher.first :]):
        pieces = np.flatnonzero(matcher.photos == photo)
        mirrored[pieces] = _mirrored(matcher, pieces, tick)
    return mirrored


def wrong_side_notes(photos: np.ndarray, mirrored: np.ndarray, face_down: np.ndarray) -> list[str]:
    notes = [
        f"Photo {letter(photo)} is a mirror image, as from a front camera or a webcam. Its hints allow for that."
        for photo in np.unique(photos[mirrored]).tolist()
    ]
    numbers = np.arange(len(photos)) - np.searchsorted(photos, photos) + 1
    if backs := [f"{letter(int(photos[one]))}{numbers[one]}" for one in np.flatnonzero(face_down)]:
        notes.append(f"Face down, it seems: {', '.join(backs)}. Hints go by shape; turn each over from left to right.")
    return notes
