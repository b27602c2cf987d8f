"""Find long straight edges in a photo, and measure what lies along them.

A line is (a, b, c) with a unit normal (a, b): a*x + b*y + c is a point's distance from it, in pixel-edge coordinates.
The positive side is its inside, so each edge yields two lines, one facing each way.
"""

import cv2
import numpy as np

FAINTEST_EDGE = 1.0  # Lab units a pixel; just above the noise of a shrunken photo
CLEAR_EDGE = 8.0  # Lab units a pixel; above this a longer edge counts for more, and a stronger one does not
SOBEL_GAIN = 8
NOISE_BLUR, TENSOR_BLUR = 0.7, 1.6  # pixels: the Gaussians before the gradient, and over its structure tensor
LEAST_COHERENCE = 0.5  # of the structure tensor; under it a point is a corner or texture, and has no direction
TEXTURE_WIDTH, TEXTURE_OFFSET = 7, 6  # pixels: the window that measures texture, and how far beside an edge it lies
TEXTURE_RATIO = 6  # times stronger than the texture on its plainer side, from which an edge has a full vote
CROWD_WIDTH = 31  # pixels; several lines of a grain, but less than most borders
CROWD_POWER = 1.5  # of the number of parallel edges in that width, by which their votes are divided

ANGLES = 540  # steps in a half turn; a line across the photo then strays by a pixel at most
VOTE_SPREAD = 12  # angle steps each way: how far noise bends the gradient of a faint edge
VOTE_BLUR = np.array([[0.7, 1, 0.7]])  # shares of a vote that count for its own distance, and a pixel either way
PEAK_WINDOW = 5, 3  # angle steps and pixels, within which only the highest peak is tried
SHORTEST_LINE = 0.05  # of the photo's longer side
LINE_WIDTH = 1.3  # pixels each way; allows for a lens and a lid that are not quite true
REFITS = 3  # times that a line is fitted to the points near it
MOST_ALIKE = 0.45  # of the lines may run one way, so that wood grain or stripes leave room for those across them

STEP_LENGTH, TEXTURE_LENGTH = 5, 9  # pixels along a line over which the step across it, and its texture, are averaged
STEP_RATIO, STEP_FLOOR = 1.5, 0.6  # a step counts from this many times the texture, plus this many Lab units a pixel
NEAR_PEAK = 0.8  # of the steepest step within two pixels; a lesser one is only the flank of that edge
SNAP_REACH = 4  # pixels each way in which a line looks for its exact edge
SNAP_STRETCHES, SNAP_SAMPLES = 32, 16  # stretches of a side, so that those under a logo are outvoted; points in each
FEWEST_STRETCHES = 11  # that must agree before a line is moved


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


def edge_points(lab: np.ndarray) -> np.ndarray:
    """A row for each point on a colour edge: x, y, the angle of its normal, and its weight as a vote, up to 1."""
    smooth = cv2.GaussianBlur(lab, (0, 0), NOISE_BLUR)
    dx, dy = cv2.Sobel(smooth, -1, 1, 0), cv2.Sobel(smooth, -1, 0, 1)
    threshold = SOBEL_GAIN * FAINTEST_EDGE
    y, x = np.nonzero(cv2.Canny(dx.astype(np.int16), dy.astype(np.int16), threshold, threshold, L2gradient=True))
    # The structure tensor, of unit gradients so that a strong edge does not drown a faint one beside it.
    xx, yy, xy = (cv2.transform(product, np.ones((1, 3))) for product in (dx * dx, dy * dy, dx * dy))
    energy = xx + yy + threshold**2
    cos, sin, total = (cv2.GaussianBlur(one / energy, (0, 0), TENSOR_BLUR)[y, x] for one in (xx - yy, 2 * xy, xx + yy))
    coherence, angles = np.hypot(cos, sin) / (total + 1e-6), np.arctan2(sin, cos) / 2
    points = np.stack([x, y], axis=1).astype(np.float32) + 0.5

    # A faint edge counts fully beside something plain, such as a border, and little as one of many in a grain.
    strength = np.sqrt(xx + yy) / SOBEL_GAIN
    texture = cv2.blur(np.minimum(strength, CLEAR_EDGE), (TEXTURE_WIDTH, TEXTURE_WIDTH)).T
    aside, last = TEXTURE_OFFSET * np.stack([np.cos(angles), np.sin(angles)], axis=1), np.subtract(texture.shape, 1)
    plainer = np.minimum(*(texture[tuple((points + way).astype(int).clip(0, last).T)] for way in (-aside, aside)))
    weights = coherence * np.minimum(strength[y, x] / np.clip(TEXTURE_RATIO * plainer, FAINTEST_EDGE, CLEAR_EDGE), 1)

    # Parallel edges that crowd together share their votes. Doubled angles make parallel ones add up and others cancel.
    doubled = np.stack([cos, sin], axis=1) / (total[:, None] + 1e-6)
    field = np.zeros((*lab.shape[:2], 2), np.float32)
    field[y, x] = doubled
    crowd = (cv2.blur(field, (CROWD_WIDTH, CROWD_WIDTH))[y, x] * doubled).sum(axis=1) * CROWD_WIDTH
    weights /= np.maximum(crowd / 2, 1) ** CROWD_POWER
    return np.column_stack([points, angles, weights])[coherence > LEAST_COHERENCE]


def find_lines(edges: np.ndarray, longest: int, most: int) -> np.ndarray:
    """The longest straight runs of edge points, however faint or interrupted, in a photo of that longer side."""
    own_steps = np.rint(edges[:, 2] * ANGLES / np.pi).astype(np.int16) % ANGLES
    order = np.argsort(own_steps, kind="stable")  # so that the points of like direction are a range
    points, weights, own_steps = edges[order, :2], edges[order, 3], own_steps[order]
    reach, least, steps = int(longest * np.sqrt(2)) + 2, SHORTEST_LINE * longest, np.arange(ANGLES)
    cos, sin = np.array([np.cos(steps * np.pi / ANGLES), np.sin(steps * np.pi / ANGLES)], np.float32)

    # A Hough transform in which a point votes only near its own direction, so that texture adds little.
    near = (steps[:, None] + np.arange(-VOTE_SPREAD, VOTE_SPREAD + 1)) % ANGLES
    distances = cos[near][own_steps] * points[:, :1] + sin[near][own_steps] * points[:, 1:]
    bins = (near * 2 * reach)[own_steps] + np.rint(distances + reach).astype(int)
    votes = np.bincount(bins.ravel(), np.repeat(weights, bins.shape[1]), ANGLES * 2 * reach)
    votes = cv2.filter2D(votes.reshape(ANGLES, -1).astype(np.float32), -1, VOTE_BLUR)
    peaks = np.flatnonzero((votes >= least) & (votes == cv2.dilate(votes, np.ones(PEAK_WINDOW, np.uint8))))

    # From the highest peak down, each line takes its points out of use.
    lines: list[np.ndarray] = []
    free, taken = np.ones(len(points), bool), np.zeros(ANGLES)  # lines so far that run roughly in each direction
    wrapped = np.concatenate([own_steps - ANGLES, own_steps, own_steps + ANGLES])
    ranges = np.searchsorted(wrapped, steps[:, None] + [-2 * VOTE_SPREAD, 2 * VOTE_SPREAD + 1])
    for peak in peaks[np.argsort(-votes.flat[peaks], kind="stable")].tolist():
        step, distance = divmod(peak, 2 * reach)
        if taken[step] >= MOST_ALIKE * most:
            continue
        aligned = np.arange(*ranges[step]) % len(points)
        aligned = aligned[free[aligned]]
        line, nearby = np.array([cos[step], sin[step], reach - distance], float), points.take(aligned, axis=0)
        for _ in range(REFITS):
            on = np.abs(nearby @ line[:2] + line[2]) < LINE_WIDTH
            # A peak that has lost half its votes was the echo of a line already found.
            if weights[aligned[on]].sum() < max(least, votes[step, distance] / 2):
                break
            line = _fit(nearby[on])
        else:
            free[aligned[on]] = False
            lines.append(line)
            taken += np.abs((steps - step + ANGLES / 2) % ANGLES - ANGLES / 2) < ANGLES / 8
        if len(lines) == most:
            break
    return np.array(lines).reshape(-1, 3)


def _fit(points: np.ndarray) -> np.ndarray:
    dx, dy, x, y = cv2.fitLine(points.astype(np.float32), cv2.DIST_L2, 0, 0, 0).ravel().astype(np.float64)
    return np.array([-dy, dx, dy * x - dx * y])


def edge_along(lab: np.ndarray, lines: np.ndarray, reach: int) -> tuple[np.ndarray, np.ndarray]:
    """How surely each line is an edge (0 to 1), and whether it is in the photo, at each pixel from -reach to reach."""
    points = -lines[:, None, :2] * lines[:, None, 2:] + heading(lines)[:, None] * np.arange(-reach, reach)[:, None]
    seen = within(points, lab)
    edge = np.zeros(seen.shape, np.float32)
    for i in np.flatnonzero(seen.any(axis=1)):
        strip = sample(lab, points[i, seen[i]] + np.arange(-3, 4)[:, None, None] * lines[i, :2])
        smooth = cv2.blur(strip, (STEP_LENGTH, 1))
        steps = norm(smooth[2:] - smooth[:-2]) / 2  # at five offsets, the middle three of which count as on the line
        step = steps[1:-1].max(axis=0)
        texture = cv2.blur(norm(cv2.Sobel(strip[2:-2], -1, 1, 0, ksize=1)) / 2, (TEXTURE_LENGTH, 1)).mean(axis=0)
        clear = np.clip(step / (STEP_RATIO * texture + STEP_FLOOR) - 1, 0, 1)
        edge[i, seen[i]] = clear * (step > NEAR_PEAK * steps.max(axis=0))
    return edge, seen


def snap(photo: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """The line from start to end, moved onto the edge beside it to a fraction of a pixel."""
    line = through(start, end)
    path = np.linspace(start, end, SNAP_STRETCHES * SNAP_SAMPLES)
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
    if len(points) < FEWEST_STRETCHES:
        return line
    # Of the lines through two points well apart, take the one that most of the others agree with.
    trials = np.array([through(a, b) for a, b in zip(points, np.roll(points, len(points) // 2, axis=0), strict=True)])
    misses = np.minimum(np.abs(trials[:, :2] @ points.T + trials[:, 2:]), LINE_WIDTH)
    agreed = points[misses[misses.sum(axis=1).argmin()] < LINE_WIDTH]
    if len(agreed) < FEWEST_STRETCHES:
        return line
    fitted = _fit(agreed)
    return fitted if fitted[:2] @ line[:2] > 0 else -fitted
