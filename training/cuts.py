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


class FreeDie(Die):
    """Pieces with any number of sides, of very different sizes, and figures. Its blocks are still a grid's."""

    def __init__(self, rng: Generator) -> None:
        super().__init__(rng)
        self.plain, self.waves = rng.choice([0.1, 0.4, 1], p=[0.55, 0.25, 0.2]), rng.choice([0, 0.03, 0.08])

    def cut(self, rows: int, cols: int) -> list[np.ndarray]:
        if rows * cols > 1:
            return super().cut(rows, cols)
        rng = self.rng
        outline = self._figure() if rng.random() < 0.12 else self._polygon()
        phases = outline @ rng.normal(0, 5, (2, 3)) + rng.uniform(0, 7, 3)
        outline = outline + np.sin(phases) @ rng.normal(0, self.waves / 2, (3, 2))
        return [outline * rng.lognormal(0, 0.17)]

    def _figure(self) -> np.ndarray:
        angles = np.linspace(0, 2 * np.pi, 160, endpoint=False)
        orders = self.rng.integers(2, 9, (3, 1))
        reach = 0.5 + self.rng.uniform(0, 0.12, 3) @ np.cos(orders * angles + self.rng.uniform(0, 7, (3, 1)))
        return reach[:, None] * np.c_[np.cos(angles), np.sin(angles)]

    def _polygon(self) -> np.ndarray:
        rng, count = self.rng, self.rng.integers(3, 8)
        angles = (np.arange(count) + rng.uniform(-0.3, 0.3, count)) * 2 * np.pi / count
        oblong = np.exp(abs(rng.normal(0, 0.3)))
        corners = (0.55 + 0.9 / count**1.5) * np.c_[np.cos(angles) * oblong, np.sin(angles) / oblong]
        parts = []
        for start, end in zip(corners, np.roll(corners, -1, 0), strict=True):
            share = min(rng.uniform(0.5, 0.9) / np.linalg.norm(end - start), 1)  # of the side, round its knob
            first = start + (end - start) * rng.uniform(0, 1 - share)
            last = first + (end - start) * share
            parts += [np.linspace(start, first, 8), self.line(first, last, False), np.linspace(last, end, 8)]
        return np.vstack(parts)
