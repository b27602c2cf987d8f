"""Cut a disc at random, into pieces with any number of sides."""

import numpy as np

from jeeves_tui import science
from jeeves_tui.demo.cutting import Cell, cut_line

EVENING = 3  # rounds that move each seed to the middle of its piece
SHORTEST_TAB = 0.42  # widths of a piece: a shorter side has no room for one
LONGEST_TAB = 0.7  # widths: a longer side runs straight to a tab of this size
ARC = 12  # points along a piece's stretch of the rim


def cut_disc(diameter: int, count: int, seed: int = 0) -> dict[Cell, np.ndarray]:
    """Clockwise outlines as (n, 2) x and y in the picture, each by the row and column of a pixel within it."""
    rng, radius = np.random.default_rng(seed), diameter / 2
    seeds = np.sqrt((np.arange(count) + 0.5) / count) * np.exp(2.4j * np.arange(count))
    seeds += rng.normal(0, 0.5 / np.sqrt(count), (count, 2)) @ (1, 1j)
    for _ in range(EVENING):
        seeds = seeds / np.maximum(np.abs(seeds) / 0.98, 1)
        # Each seed's image beyond the rim closes the outer pieces.
        both = np.r_[seeds, seeds / np.abs(seeds) * (2 - np.abs(seeds))]
        cells = science.spatial.Voronoi(np.c_[both.real, both.imag])
        corners, regions = cells.vertices @ (1, 1j), [cells.regions[one] for one in cells.point_region[:count]]
        seeds = np.array([corners[region].mean() for region in regions])
    outer = {one for region in cells.point_region[count:] for one in cells.regions[region]}
    corners[list(outer - {-1})] /= np.abs(corners[list(outer - {-1})])
    lines: dict[tuple[int, int], np.ndarray] = {}

    def line(start: int, end: int) -> np.ndarray:
        if (end, start) in lines:
            return lines[end, start][::-1]
        one, other = corners[start], corners[end]
        if start in outer and end in outer:
            return one * np.exp(1j * np.angle(other / one) * np.linspace(0, 1, ARC))
        length = abs(other - one) / np.sqrt(np.pi / count)
        ends = (one + other) / 2 + (other - one) / 2 * min(LONGEST_TAB / length, 1) * np.array([-1, 1])
        first, last = np.c_[ends.real, ends.imag]
        lines[start, end] = np.r_[one, cut_line(first, last, length < SHORTEST_TAB, rng) @ (1, 1j), other]
        return lines[start, end]

    outlines = {}
    for middle, region in zip(seeds, regions, strict=True):
        around = sorted(region, key=lambda one: np.angle(corners[one] - middle))
        ring = (
            np.concatenate([line(*ends) for ends in zip(around, np.roll(around, -1).tolist(), strict=True)]) + 1 + 1j
        ) * radius
        outlines[round((middle.imag + 1) * radius), round((middle.real + 1) * radius)] = np.c_[ring.real, ring.imag]
    return outlines
