"""Find long straight edges in a photo, and measure what lies along them.

A line is (a, b, c) with a unit normal (a, b): a*x + b*y + c is a point's distance from it, in pixel-edge coordinates.
The positive side is its inside, so each edge yields two lines, one facing each way.
"""

import cv2
import numpy as np

FAINTEST_EDGE = 1.0  # Lab units a pixel; just above the noise of a shrunken photo
CLEAR_EDGE = 8.0  # Lab units a pixel; above this a longer edge counts for more, and a stronger one does not
MOST_ALIKE = 0.45  # of the lines may run one way, so that wood grain or stripes leave room for those across them
MOST_TRIES = 1500  # peaks looked at; bounds the time on a pattern
SHORTEST_LINE = 0.05  # of the photo's longer side
ANGLES = 540  # steps in a half turn; a line across the photo then strays by a pixel at most
VOTE_SPREAD = 12  # angle steps each way: how far noise bends the gradient of a faint edge
CROWD_WIDTH = 31  # pixels; several lines of a grain, but less than most borders
LINE_WIDTH = 1.3  # pixels each way; allows for a lens and a lid that are not quite true
SNAP_REACH = 4  # pixels each way in which a line looks for its exact edge
SNAP_STRETCHES = 32  # separate measurements along a side, so that those under a logo can be outvoted


def to_lab(photo: np.ndarray) -> np.ndarray:
    """Float Lab on the eight-bit scale, which stretches lightness, the channel that JPEG keeps sharp."""
    return cv2.cvtColor(photo, cv2.COLOR_RGB2Lab).astype(np.float32)


def norm(vectors: np.ndarray) -> np.ndarray:
    """Lengths along the last axis, several times faster than numpy's own."""
    return np.sqrt(np.einsum("...i,...i->...", vectors, vectors))


def sample(image: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The image at points of shape (..., n, 2)."""
    centres = (points - 0.5).astype(np.float32).reshape(-1, *points.shape[-2:])
    values = cv2.remap(image, centres, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return values.reshape(*points.shape[:-1], -1)


def within(points: np.ndarray, image: np.ndarray) -> np.ndarray:
    x, y = points[..., 0], points[..., 1]
    return (x >= 0) & (y >= 0) & (x <= image.shape[1]) & (y <= image.shape[0])


def heading(lines: np.ndarray) -> np.ndarray:
    """Unit vectors along lines, clockwise round their insides."""
    return np.stack([lines[..., 1], -lines[..., 0]], axis=-1)


def meet(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Where lines cross; very far away if they are parallel."""
    point = np.cross(first, second)
    return point[..., :2] / np.where(np.abs(point[..., 2:]) < 1e-9, 1e-9, point[..., 2:])


def through(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """The line that heads from start to end."""
    x, y = (end - start) / norm(end - start)
    return np.array([-y, x, y * start[0] - x * start[1]])


def find_lines(edges: np.ndarray, longest: int, most: int) -> np.ndarray:
    """The longest straight runs of edge points, however faint or interrupted, in a photo of that longer side."""
    points, angles, weights = edges[:, :2], edges[:, 2], edges[:, 3]
    reach = int(longest * np.sqrt(2)) + 2
    normals = np.stack([f(np.arange(ANGLES) * np.pi / ANGLES) for f in (np.cos, np.sin)], axis=1).astype(np.float32)
    # A Hough transform in which a point votes only near its own direction, so that texture adds little.
    steps = (np.rint(angles * ANGLES / np.pi).astype(int)[:, None] + np.arange(-VOTE_SPREAD, VOTE_SPREAD + 1)) % ANGLES
    distances = normals[steps, 0] * points[:, :1] + normals[steps, 1] * points[:, 1:]
    bins = steps * 2 * reach + np.rint(distances + reach).astype(int)
    votes = np.bincount(bins.ravel(), np.repeat(weights, bins.shape[1]), ANGLES * 2 * reach)
    votes = cv2.filter2D(votes.reshape(ANGLES, -1).astype(np.float32), -1, np.array([[0.7, 1, 0.7]]))
    least = SHORTEST_LINE * longest
    peaks = np.argwhere((votes >= least) & (votes == cv2.dilate(votes, np.ones((5, 3), np.uint8))))
    peaks = peaks[np.argsort(-votes[tuple(peaks.T)], kind="stable")]

    lines: list[np.ndarray] = []
    own_steps = steps[:, VOTE_SPREAD]
    free = np.ones(len(points), bool)
    voters: dict[int, np.ndarray] = {}
    taken = np.zeros(ANGLES)  # lines so far that run roughly in each direction
    tries = 0
    for step, distance in peaks.tolist():
        if taken[step] >= MOST_ALIKE * most:
            continue
        if step not in voters:
            voters[step] = np.flatnonzero(_apart(own_steps, step) <= 2 * VOTE_SPREAD)
        aligned = voters[step][free[voters[step]]]
        line, nearby = np.append(normals[step], reach - distance), points[aligned]
        for _ in range(3):
            on = np.abs(nearby @ line[:2] + line[2]) < LINE_WIDTH
            # A peak that has lost half its votes was the echo of a line already found.
            if weights[aligned[on]].sum() < max(least, votes[step, distance] / 2):
                break
            line = _fit(nearby[on])
        else:
            free[aligned[on]] = False
            lines.append(line)
            taken += _apart(np.arange(ANGLES), step) < ANGLES / 8
        tries += 1
        if len(lines) == most or tries == MOST_TRIES:
            break
    return np.array(lines).reshape(-1, 3)


def _apart(steps: np.ndarray, step: int) -> np.ndarray:
    gap = np.abs(steps - step)
    return np.minimum(gap, ANGLES - gap)


def _fit(points: np.ndarray) -> np.ndarray:
    dx, dy, x, y = cv2.fitLine(points.astype(np.float32), cv2.DIST_L2, 0, 0.01, 0.01).ravel().astype(np.float64)
    return np.array([-dy, dx, dy * x - dx * y])


def edge_points(lab: np.ndarray) -> np.ndarray:
    """A row for each point on a colour edge: x, y, the angle of its normal, and its weight as a vote, up to 1."""
    smooth = cv2.GaussianBlur(lab, (0, 0), 0.7)
    dx, dy = cv2.Sobel(smooth, -1, 1, 0), cv2.Sobel(smooth, -1, 0, 1)
    threshold = 8 * FAINTEST_EDGE  # Sobel's gain is 8
    y, x = np.nonzero(cv2.Canny(dx.astype(np.int16), dy.astype(np.int16), threshold, threshold, L2gradient=True))
    # The structure tensor, of unit gradients so that a strong edge does not drown a faint one beside it.
    xx, yy, xy = (cv2.transform(product, np.ones((1, 3))) for product in (dx * dx, dy * dy, dx * dy))
    energy = xx + yy + threshold**2
    cos, sin, total = (cv2.GaussianBlur(part / energy, (0, 0), 1.6)[y, x] for part in (xx - yy, 2 * xy, xx + yy))
    straightness = np.hypot(cos, sin) / (total + 1e-6)
    keep = straightness > 0.5
    points = np.stack([x, y], axis=1).astype(np.float32) + 0.5
    angles = np.arctan2(sin, cos) / 2
    # A faint edge counts fully beside something plain, such as a border, and little as one of many in a grain.
    strength = np.sqrt(xx + yy) / 8
    busy = cv2.blur(np.minimum(strength, CLEAR_EDGE), (7, 7))
    aside = 6 * np.stack([np.cos(angles), np.sin(angles)], axis=1)
    left, right = (
        (points + direction * aside).astype(int).clip(0, np.array(busy.shape[::-1]) - 1) for direction in (-1, 1)
    )
    calm = np.minimum(busy[left[:, 1], left[:, 0]], busy[right[:, 1], right[:, 0]])
    weights = straightness * np.minimum(strength[y, x] / np.clip(6 * calm, FAINTEST_EDGE, CLEAR_EDGE), 1)
    # Parallel edges that crowd together share their votes. Doubled angles make parallel ones add up and others cancel.
    doubled = np.stack([cos, sin], axis=1) / (total[:, None] + 1e-6)
    field = np.zeros((*lab.shape[:2], 2), np.float32)
    field[y, x] = doubled
    crowd = (cv2.blur(field, (CROWD_WIDTH, CROWD_WIDTH))[y, x] * doubled).sum(axis=1) * CROWD_WIDTH
    weights /= np.maximum(crowd / 2, 1) ** 1.5
    return np.column_stack([points, angles, weights])[keep]


def edge_along(lab: np.ndarray, lines: np.ndarray, reach: int) -> tuple[np.ndarray, np.ndarray]:
    """How surely each line is an edge (0 to 1), and whether it is in the photo, at each pixel from -reach to reach."""
    points = -lines[:, None, :2] * lines[:, None, 2:] + heading(lines)[:, None] * np.arange(-reach, reach)[:, None]
    seen = within(points, lab)
    edge = np.zeros(seen.shape, np.float32)
    for line, path, shown, result in zip(lines, points, seen, edge, strict=True):
        if not shown.any():
            continue
        strip = sample(lab, path[shown] + np.arange(-3, 4)[:, None, None] * line[:2])
        smooth = cv2.blur(strip, (5, 1))
        steps = norm(smooth[2:] - smooth[:-2]) / 2
        across = steps[1:4].max(axis=0)
        along = cv2.blur(norm(cv2.Sobel(strip, -1, 1, 0, ksize=1)) / 2, (9, 1))
        # Busy art makes a ragged edge, but one that still stands out from a calm outside.
        ragged = np.minimum(along[2:5].mean(axis=0), 2 * along[1])
        clear = np.clip(across / (1.5 * ragged + 0.6 * FAINTEST_EDGE) - 1, 0, 1)
        result[shown] = clear * (across > 0.8 * steps.max(axis=0))
    return edge, seen


def snap(photo: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """The line from start to end, moved onto the edge beside it to a fraction of a pixel."""
    line = through(start, end)
    path = np.linspace(start, end, SNAP_STRETCHES * 16)
    offsets = np.arange(-SNAP_REACH - 1, SNAP_REACH + 1.5, 0.5)
    strip = to_lab(sample(photo, path + offsets[:, None, None] * line[:2]))
    change = norm(strip[4:] - strip[:-4]).reshape(len(offsets) - 4, SNAP_STRETCHES, -1).mean(axis=2)
    offsets = offsets[2:-2]
    peak = offsets[change.argmax(axis=0)]
    # The centre of the peak's upper half, since a sharp edge gives a flat top.
    weight = np.maximum(change - change.max(axis=0) / 2, 0) * (np.abs(offsets[:, None] - peak) <= 2) + 1e-9
    centres = path.reshape(SNAP_STRETCHES, -1, 2).mean(axis=1)
    points = centres + (offsets @ weight / weight.sum(axis=0))[:, None] * line[:2]
    points = points[within(centres, photo) & (change.max(axis=0) > 2 * FAINTEST_EDGE) & (np.abs(peak) < SNAP_REACH)]
    if len(points) < SNAP_STRETCHES / 3:
        return line
    # Of the lines through two points well apart, take the one that most of the others agree with.
    trials = np.array([through(a, b) for a, b in zip(points, np.roll(points, len(points) // 2, axis=0), strict=True)])
    misses = np.minimum(np.abs(trials[:, :2] @ points.T + trials[:, 2:]), LINE_WIDTH)
    agreed = points[misses[misses.sum(axis=1).argmin()] < LINE_WIDTH]
    if len(agreed) < SNAP_STRETCHES / 3:
        return line
    fitted = _fit(agreed)
    return fitted if fitted[:2] @ line[:2] > 0 else -fitted
