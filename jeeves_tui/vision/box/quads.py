"""Join straight edges into quadrilaterals that could be a rectangle seen by a camera."""

from dataclasses import dataclass

import numpy as np

from jeeves_tui.vision.box.lines import edge_along, heading, meet, norm, through

SHORTEST_SIDE = 0.15  # of the photo's shorter side
FARTHEST_CORNER = 0.25  # beyond the photo, as a share of its size
SHARPEST_CORNER = np.radians(48)  # a right angle looks no sharper from any angle that shows the art usefully
LEAST_EDGE = 0.25  # of a side; the rest may be hidden, or match the border's colour
FAIR = 0.7  # a share of edge or plainness that speaks neither for a side nor against it, like an open side
CORNER_REACH = 14  # pixels before and after a corner in which an edge should be present, then absent
WIDEST_KEYLINE = 0.035  # of the art's size
WIDEST_BORDER = 0.2  # of the lid's size
MOST_QUADS = 4000  # bounds the time on a picture of bricks or windows
FOCAL_LENGTHS = (0.75, 1.1, 2.0)  # in longer sides of the photo: a phone's main lens, cropped, and zoomed
LENS_PENALTY = 0.02  # added to the skew for each step down that list, as the first lens is the likeliest


@dataclass(frozen=True)
class Quads:
    """Side i of a quad runs clockwise from its corner i. A side is open where the photo's own edge stands in for it."""

    lines: np.ndarray  # (n, 4, 3)
    corners: np.ndarray  # (n, 4, 2)
    seen: np.ndarray  # (n, 4): the share of a side that lies in the photo, and 0 if it is open
    edge: np.ndarray  # (n, 4): the share of that which follows an edge
    ends: np.ndarray  # (n, 4): the same, next to its corners
    overshoot: np.ndarray  # (n, 4): the same, just past its corners
    keyline: np.ndarray  # (n, 4): the same for the best parallel edge a little way in
    inset: np.ndarray  # (n, 4): the same, as far in as a border is wide

    def __getitem__(self, which: np.ndarray) -> "Quads":
        return Quads(*(field[which] for field in vars(self).values()))


def frame(image: np.ndarray) -> np.ndarray:
    """The corners of the whole image."""
    height, width = image.shape[:2]
    return np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float64)


def find_quads(lab: np.ndarray, found: np.ndarray) -> Quads:
    """The quads of the found lines and the photo's own sides that follow edges best. The first is the whole photo."""
    whole = frame(lab)
    size = whole[2]
    # Lines 0 to 3 are the photo's own sides.
    lines = np.concatenate([[through(whole[i], whole[(i + 1) % 4]) for i in range(4)], found, -found])
    reach = int(norm(size)) + 1
    edge_sums, seen_sums = (_running_sums(part) for part in edge_along(lab, found, reach))

    def total(sums: np.ndarray, line: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
        return sums[line, np.clip(end + reach, 0, 2 * reach)] - sums[line, np.clip(start + reach, 0, 2 * reach)]

    crossings = meet(lines[:, None], lines[None])
    turns = heading(lines) @ lines[:, :2].T < -np.sin(SHARPEST_CORNER)  # [i, j]: j can follow i clockwise
    turns &= (np.abs(crossings / size - 0.5) < 0.5 + FARTHEST_CORNER).all(axis=2)
    places = np.rint(np.einsum("ijk,ik->ij", crossings, heading(lines)).clip(-2 * reach, 2 * reach)).astype(np.int16)

    # A side is a line between two others. Each is judged once, however many quads it serves.
    before, line, after = np.nonzero(turns[:, :, None] & turns[None])
    start, end = places[line, before], places[line, after]
    shown, followed = total(seen_sums, line, start, end), total(edge_sums, line, start, end)
    shortest = SHORTEST_SIDE * size.min()
    good = (end - start >= shortest) & ((line < 4) | ((shown >= shortest) & (followed >= LEAST_EDGE * shown)))
    support = np.full((len(lines),) * 3, -np.inf, np.float32)  # [before, line, after]: its share that follows an edge
    support[before[good], line[good], after[good]] = np.where(line < 4, FAIR, followed / np.maximum(shown, 1))[good]

    # A quad is a side a, b, c and a fourth line d that closes it. Each is counted once, from its lowest line.
    good &= (before < line) & (before < after)
    a, b, c = before[good], line[good], after[good]
    scores = support[a, b, c][:, None] + support[b, c] + support[c, :, a] + support[:, a, b].T
    which, d = np.nonzero(np.isfinite(scores) & (np.arange(len(lines)) > a[:, None]))
    best = np.argsort(-scores[which, d], kind="stable")[:MOST_QUADS]
    sides = np.stack([a[which], b[which], c[which], d], axis=1)[best]
    sides = np.concatenate([[np.arange(4)], sides[sides.max(axis=1) >= 4]])
    previous, following = np.roll(sides, 1, axis=1), np.roll(sides, -1, axis=1)
    start, end = places[sides, previous], places[sides, following]

    # Other lines between the same two neighbours, which lie inside a side and about as far in at both ends.
    across = np.roll(end - start, 1, axis=1)[..., None]
    depths = places[previous, sides][..., None] - places[previous], places[following] - places[following, sides, None]
    nearest, farthest = np.minimum(*depths), np.maximum(*depths)
    parallels = np.maximum(support[previous, :, following], 0) * ((nearest > 0) & (farthest < 2 * nearest + 4))
    parallels[..., :4] = 0

    def share(*stretches: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
        followed, shown = (sum(total(sums, sides, *each) for each in stretches) for sums in (edge_sums, seen_sums))
        return followed / np.maximum(shown, CORNER_REACH)

    return Quads(
        lines=lines[sides],
        corners=crossings[previous, sides],
        seen=total(seen_sums, sides, start, end) / np.maximum(end - start, 1),
        edge=share((start, end)),
        ends=share((start, start + CORNER_REACH), (end - CORNER_REACH, end)),
        overshoot=share((start - CORNER_REACH - 2, start - 2), (end + 2, end + CORNER_REACH + 2)),
        keyline=(parallels * (farthest < WIDEST_KEYLINE * across)).max(axis=2),
        inset=(parallels * (farthest < WIDEST_BORDER * across)).max(axis=2),
    )


def _running_sums(values: np.ndarray) -> np.ndarray:
    """From values along the found lines, their running sums for the photo's sides (none) and each line both ways."""
    backwards = np.roll(values[:, ::-1], 1, axis=1)
    return np.pad(np.cumsum(np.concatenate([values, backwards]), axis=1), ((4, 0), (1, 0)))


def true_shape(corners: np.ndarray, size: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Undo perspective for (n, 4, 2) corners: side 0's length over side 1's, and the cosine of the angle between."""
    points = np.concatenate([(corners - size / 2) / size.max(), np.ones((len(corners), 4, 1))], axis=2)
    # Depths at which the four rays end in a parallelogram, with corner 2 at depth 1.
    depths = np.linalg.solve(points[:, [0, 1, 3]].transpose(0, 2, 1), points[:, 2, :, None])
    origin, along, down = (points[:, [0, 1, 3]] * depths * [[-1], [1], [1]]).transpose(1, 0, 2)
    lenses = np.array([[(1, 1, focal)] for focal in FOCAL_LENGTHS])
    along, down = (along - origin) * lenses, (down - origin) * lenses
    skews = np.abs((along * down).sum(axis=2)) / (norm(along) * norm(down))
    lens = (skews + LENS_PENALTY * np.arange(len(lenses))[:, None]).argmin(axis=0), np.arange(len(corners))
    return (norm(along) / norm(down))[lens], skews[lens]


def square_open_sides(lines: np.ndarray, is_open: np.ndarray) -> np.ndarray:
    """The lines with each open side turned to fit the others, just outside the part of the art that shows.

    Perspective is ignored: three sides fix it too poorly, and a photo this close is taken nearly face on.
    """
    corners = meet(np.roll(lines, 1, axis=0), lines)
    squared = lines.copy()
    for i in np.flatnonzero(is_open).tolist():
        before, opposite, after = (i - 1) % 4, (i + 2) % 4, (i + 1) % 4
        normal = -lines[opposite, :2]
        if is_open[opposite]:
            normal = heading(lines[after]) * ~is_open[after] - heading(lines[before]) * ~is_open[before]
        normal = normal / norm(normal)
        squared[i] = *normal, -(corners[[i, after]] @ normal).min()
    return squared
