"""Find the puzzle's art on a photo of the box."""

import cv2
import numpy as np

from jeeves_tui.vision.box.framing import best_quad, framed_quads
from jeeves_tui.vision.box.lines import LINE_WIDTH, edge_points, find_lines, meet, norm, snap, through, to_lab
from jeeves_tui.vision.box.outline import find_outline
from jeeves_tui.vision.box.quads import WIDEST_BORDER, Quads, find_quads, frame, square_open_sides, true_shape
from jeeves_tui.vision.pixels import flatten, scaled

SEARCH_SIZE = 720  # pixels on the longer side: a keyline still shows, and the print's grain does not
SNAP_SIZE = 2 * SEARCH_SIZE  # pixels on the longer side; a lid's edges are no straighter than this resolves
SMALLEST_PHOTO = 48  # pixels on the shorter side; a smaller one has no room for a border
FIRST_LINES = 60  # enough for a lid, a mount and keylines among clutter; the search grows as its fourth power
SECOND_LINES = 24  # a few for each side
PARALLEL = np.cos(np.radians(15))  # allows for perspective, and for noise in an edge point's direction
MOST_PICTURES = 40  # a dozen, and the runs of them
SAME_PICTURE = 0.8  # overlap from which two quads frame one picture
LIDS_TRIED, LID_EDGE, LID_AREA = 4, 0.75, 0.15  # quads; the least share of each side that shows, and of the photo
MOST_OBLONG = 1.4  # a cell's longer side over its shorter
MOST_REFINEMENT = 1 / 3  # of the photo's longer side: a corner that would move further stays where it was found
SKY_THUMBNAIL = 12  # pixels to a side of the art, when its two ends are compared


def find_art(box: np.ndarray, rows: int, cols: int) -> np.ndarray:
    """The art's corners in the photo, as `flatten` takes them: those of the whole photo if it shows nothing else."""
    sharp = _shrink(box, SNAP_SIZE)
    lab = to_lab(_shrink(sharp, SEARCH_SIZE))
    corners = frame(box)
    if min(lab.shape[:2]) >= SMALLEST_PHOTO:
        edges = edge_points(lab)
        quads = find_quads(lab, find_lines(edges, max(lab.shape[:2]), FIRST_LINES))
        best = _search(lab, edges, quads, cols / rows)
        if not best.seen.all():
            best = _round_a_shape(lab, sharp, quads) or best
        if best.seen.any():
            corners = _rescaled(_refine(sharp, _rescaled(best.corners[0], lab, sharp), best.seen[0] == 0), sharp, box)
    return upright(corners, box, cols / rows)


def find_pictures(box: np.ndarray) -> list[np.ndarray]:
    """The corners of each framed picture on a lid that may show several, and of some runs of them side by side."""
    sharp = _shrink(box, SNAP_SIZE)
    lab = to_lab(_shrink(sharp, SEARCH_SIZE))
    if min(lab.shape[:2]) < SMALLEST_PHOTO:
        return []
    quads = framed_quads(lab, find_quads(lab, find_lines(edge_points(lab), max(lab.shape[:2]), FIRST_LINES)))
    kept: list[np.ndarray] = []
    for corners in quads.corners.astype(np.float32):
        if len(kept) < MOST_PICTURES and all(overlap(corners, other) < SAME_PICTURE for other in kept):
            kept.append(corners)
    return [
        _level(_rescaled(_refine(sharp, _rescaled(one, lab, sharp), np.zeros(4, bool)), sharp, box)) for one in kept
    ]


def overlap(corners: np.ndarray, other: np.ndarray) -> float:
    """The area that two quads share, over the area that they cover."""
    corners, other = corners.astype(np.float32), other.astype(np.float32)
    shared = cv2.intersectConvexConvex(corners, other)[0]
    return shared / (cv2.contourArea(corners) + cv2.contourArea(other) - shared)


def _round_a_shape(lab: np.ndarray, sharp: np.ndarray, quads: Quads) -> Quads | None:
    """The lid itself, if it shows a round or shaped puzzle. Its plain ground would else be taken for a border."""
    least = LID_AREA * lab.shape[0] * lab.shape[1]
    for row in np.argsort(-quads.edge.min(axis=1), kind="stable")[:LIDS_TRIED].tolist():
        corners = quads.corners[row]
        clear = quads.seen[row].all() and quads.edge[row].min() > LID_EDGE
        large = cv2.contourArea(np.float32(corners)) > least
        if clear and large and find_outline(sharp, _rescaled(corners, lab, sharp)) is not None:
            return quads[np.array([row])]
    return None


def _search(lab: np.ndarray, edges: np.ndarray, quads: Quads, aspect: float) -> Quads:
    best, longest = best_quad(lab, quads, aspect), max(lab.shape[:2])
    closed = best.seen[0] > 0
    if not closed.any():
        return best
    # Clutter and the picture itself may have crowded out a faint edge of the art. Look again, only just inside.
    depths = edges[:, :2] @ best.lines[0, :, :2].T + best.lines[0, :, 2]
    rim = WIDEST_BORDER * np.sqrt(cv2.contourArea(best.corners[0].astype(np.float32)))
    parallel = np.abs(np.cos(edges[:, 2:3] - np.arctan2(best.lines[0, :, 1], best.lines[0, :, 0]))) > PARALLEL
    inside = (depths.min(axis=1) > LINE_WIDTH) & ((depths < rim) & parallel).any(axis=1)
    lines = np.concatenate([best.lines[0, closed], find_lines(edges[inside], longest, SECOND_LINES)])
    return best_quad(lab, find_quads(lab, lines), aspect)


def _shrink(photo: np.ndarray, longest: int) -> np.ndarray:
    return scaled(photo, min(1, longest / max(photo.shape[:2])))


def _rescaled(points: np.ndarray, source: np.ndarray, target: np.ndarray) -> np.ndarray:
    return points * frame(target)[2] / frame(source)[2]


def _refine(photo: np.ndarray, corners: np.ndarray, is_open: np.ndarray) -> np.ndarray:
    sides = zip(corners, np.roll(corners, -1, axis=0), is_open, strict=True)
    lines = np.array([through(start, end) if unseen else snap(photo, start, end) for start, end, unseen in sides])
    lines = square_open_sides(lines, is_open)
    refined = meet(np.roll(lines, 1, axis=0), lines)
    near = norm(refined - corners).max() < MOST_REFINEMENT * max(photo.shape)
    return refined if near and cv2.isContourConvex(refined.astype(np.float32)) else corners


def _level(corners: np.ndarray) -> np.ndarray:
    """The same corners, starting from the side that runs most nearly rightward."""
    sides = np.roll(corners, -1, axis=0) - corners
    rightward = sides[:, 0] / norm(sides)
    return np.roll(corners, -int((rightward - np.roll(rightward, 2)).argmax()), axis=0)


def upright(corners: np.ndarray, box: np.ndarray, aspect: float) -> np.ndarray:
    """The same corners, starting from the art's top left."""
    corners = _level(corners)
    shape = true_shape(corners[None], frame(box)[2])[0][0]
    as_it_is, sideways = abs(np.log(shape / aspect)), abs(np.log(shape * aspect))
    if as_it_is <= np.log(MOST_OBLONG) or sideways > as_it_is - np.log(MOST_OBLONG) / 2:
        return corners
    # Light comes from above, and skies are pale and blue: the top is likelier to be the end that is more so.
    lab = to_lab(flatten(box, corners, SKY_THUMBNAIL, SKY_THUMBNAIL))
    left, _, right = np.hsplit(lab[..., 0] - lab[..., 2] / 2, 3)
    return np.roll(corners, 1 if left.mean() > right.mean() else -1, axis=0)
