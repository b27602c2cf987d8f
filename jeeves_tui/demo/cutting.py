"""Cut a rectangle into interlocking pieces."""

import numpy as np

Cell = tuple[int, int]

WOBBLE = 0.035  # cells that a corner may stray from the grid, as on a real die
CURVE_POINTS = 14  # for each of a side's three curves: smooth up to about 200 pixels a cell


def cut_pieces(width: int, height: int, rows: int, cols: int, seed: int = 0) -> dict[Cell, np.ndarray]:
    """Each cell's outline, as (n, 2) x and y in the picture, clockwise from its top left corner."""
    rng = np.random.default_rng(seed)
    stray = rng.uniform(-WOBBLE, WOBBLE, (rows + 1, cols + 1, 2))
    stray[:, [0, -1], 0] = stray[[0, -1], :, 1] = 0
    corners = np.stack(np.meshgrid(np.arange(cols + 1), np.arange(rows + 1)), -1) + stray
    across = {
        (row, col): cut_line(corners[row, col], corners[row, col + 1], row in (0, rows), rng)
        for row, col in np.ndindex(rows + 1, cols)
    }
    down = {
        (row, col): cut_line(corners[row, col], corners[row + 1, col], col in (0, cols), rng)
        for row, col in np.ndindex(rows, cols + 1)
    }
    cell_size = (width / cols, height / rows)
    return {
        (row, col): np.vstack([across[row, col], down[row, col + 1], across[row + 1, col][::-1], down[row, col][::-1]])
        * cell_size
        for row, col in np.ndindex(rows, cols)
    }


def cut_line(start: np.ndarray, end: np.ndarray, flat: bool, rng: np.random.Generator) -> np.ndarray:
    if flat:
        return np.array([start, end])
    along = end - start
    outwards = np.array([-along[1], along[0]]) * rng.choice([-1, 1])
    return start + _tab(rng) @ np.array([along, outwards])


def _tab(rng: np.random.Generator) -> np.ndarray:
    """A side from (0, 0) to (1, 0) as three Bézier curves: a shoulder, the head and the other shoulder."""
    neck, head, rise = rng.uniform((0.085, 0.26, 0.28), (0.11, 0.31, 0.33))
    middle, lean, lift, before, after = rng.uniform((0.44, -0.04, -0.03, -0.04, -0.04), (0.56, 0.04, 0.01, 0.04, 0.04))
    left, right = np.array([middle - neck, 0.09 + lift]), np.array([middle + neck, 0.09 + lift])
    top_left, top_right = np.array([middle - head + lean, rise + lift]), np.array([middle + head + lean, rise + lift])
    controls = [
        [(0, 0), (0.2, before), left - 0.62 * (top_left - left), left],
        [left, top_left, top_right, right],
        [right, right - 0.62 * (top_right - right), (0.8, after), (1, 0)],
    ]
    t = np.linspace(0, 1, CURVE_POINTS)[:, None]
    weights = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    return np.vstack([weights @ np.array(curve) for curve in controls])
