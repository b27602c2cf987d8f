"""Random die cuts, from plain rectangles to the leaning, irregular cuts of real puzzles."""

import numpy as np
from numpy.random import Generator
from scipy.interpolate import splev, splprep


class Die:
    """One maker's style of cut. Lengths are shares of a piece's side."""

    def __init__(self, rng: Generator) -> None:
        self.rng = rng
        self.oblong = np.exp(rng.uniform(0, 0.18 if rng.random() < 0.65 else 0.42))
        self.wander = rng.choice([0.01, 0.03, 0.08], p=[0.4, 0.35, 0.25])
        self.neck = rng.uniform(0.055, 0.13)
        self.head = self.neck + rng.uniform(0.015, 0.085)
        self.height = rng.uniform(0.19, 0.39)
        self.dip = rng.uniform(-0.02, 0.11)
        self.bow = rng.choice([0, 0.04], p=[0.75, 0.25])
        self.plain = rng.choice([0, 0.4, 1], p=[0.95, 0.04, 0.01])

    def line(self, start: np.ndarray, end: np.ndarray, flat: bool) -> np.ndarray:
        rng = self.rng
        if flat or rng.random() < self.plain:
            return np.array([start, end])
        height, shoulder = self.height * rng.uniform(0.88, 1.12), self.head + 0.03
        half = np.array(
            [
                (0.35, -0.5 * self.dip),
                (shoulder, -self.dip),
                (self.neck, 0.22 * height - 0.7 * self.dip),
                (self.head, 0.66 * height - 0.4 * self.dip),
                (0.6 * self.head, 0.95 * height - 0.3 * self.dip),
            ]
        )
        knots = np.vstack([half * (-1, 1), half[::-1]]) + rng.normal(0, 0.005 + self.wander / 12, (10, 2))
        knots[:, 0] += 0.5 + rng.normal(0, 0.035) + rng.normal(0, 0.1) * knots[:, 1]
        knots[[0, -1], 1] += rng.normal(0, self.wander / 2, 2)
        knots[[0, -1], 1] += rng.normal(0, self.bow)
        spline = splprep(np.vstack([(0, 0), knots, (1, 0)]).T, s=0)[0]
        along, out = splev(np.linspace(0, 1, 48), spline)
        run = end - start
        across = rng.choice([-1, 1]) * np.array([-run[1], run[0]]) / np.linalg.norm(run)
        return start + along[:, None] * run + out[:, None] * across

    def cut(self, rows: int, cols: int) -> list[np.ndarray]:
        """The outlines of a joined block of pieces, centred on the origin."""
        rng = self.rng
        grid = np.stack(np.meshgrid(np.arange(cols + 1) - cols / 2, np.arange(rows + 1) - rows / 2), -1)
        grid = grid * (self.oblong**0.5, self.oblong**-0.5) + rng.normal(0, self.wander, grid.shape)
        top, left = rng.random(2) < (0.17 if rows * cols == 1 else 0.4)
        level = {
            (r, c): self.line(grid[r, c], grid[r, c + 1], top and r == 0) for r in range(rows + 1) for c in range(cols)
        }
        steep = {
            (r, c): self.line(grid[r, c], grid[r + 1, c], left and c == 0) for r in range(rows) for c in range(cols + 1)
        }
        return [
            np.vstack([level[r, c], steep[r, c + 1], level[r + 1, c][::-1], steep[r, c][::-1]])
            for r in range(rows)
            for c in range(cols)
        ]
