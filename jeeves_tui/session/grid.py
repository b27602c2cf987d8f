"""The puzzle's rows and columns, and where its art lies on the box photo."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import ceil, sqrt
from typing import Literal, NamedTuple

from jeeves_tui.errors import InputError
from jeeves_tui.hint import Spot, cell_at, is_cell
from jeeves_tui.sizes import parse_size, read_count

MOST_CELLS = 10_000  # twice the largest puzzle that fits a dining table
LONGEST_SIDE = 200  # pieces: four metres of puzzle, and the box's picture is laid out at 32 pixels to each
FARTHEST_CORNER = 100_000  # pixels: several times the side of the largest photo
LEAST_ART = 8  # pixels across: anything thinner is a line, not a picture
USUAL_SHAPE = 1.4  # a puzzle's width over its height: it gives 19x27 for 500 pieces, and 27x38 for 1,000

Cell = tuple[int, int]  # row and column, from 0
Point = tuple[float, float]
Corners = tuple[Point, Point, Point, Point]  # top left, top right, bottom right, bottom left
Outline = tuple[Point, ...]  # of a round or shaped puzzle on the box photo; empty if it fills its corners
Cut = Literal["grid", "free"]


class Grid(NamedTuple):
    """How many rows and columns of pieces the puzzle has. For a free cut they are those of its map."""

    rows: int
    cols: int

    def __str__(self) -> str:
        return f"{self.rows}x{self.cols}"

    @property
    def cells(self) -> int:
        return self.rows * self.cols

    def holds(self, spot: Spot) -> bool:
        return -0.5 <= spot[0] < self.rows - 0.5 and -0.5 <= spot[1] < self.cols - 0.5


def neighbours(cell: Cell) -> list[Cell]:
    """Clockwise from the one above, on the grid or not."""
    return [(cell[0] + down, cell[1] + across) for down, across in ((-1, 0), (0, 1), (1, 0), (0, -1))]


def name_cell(spot: Spot) -> str:
    """The cell as people count it. A free cut's spots are floats, and it has no rows to name."""
    row, col = cell_at(spot)
    return f"row {row + 1}, column {col + 1}" if is_cell(spot) else f"square {row + 1},{col + 1}"


def parse_grid(text: str) -> Grid:
    """A grid as people type it, such as `27x38` or `27 by 38`."""
    return check_new_grid(Grid(*parse_size(text)))


def check_new_grid(grid: Grid) -> Grid:
    """Stricter than `check_grid`, which every saved session must pass."""
    if max(check_grid(grid)) > LONGEST_SIDE:
        raise InputError(f"A {grid} grid is {max(grid):,} pieces long, and the limit is {LONGEST_SIDE}.")
    return grid


def check_grid(grid: Grid) -> Grid:
    if min(grid) < 1:
        raise InputError(f"{grid} is not a grid: it needs at least one row and one column.")
    if grid.cells > MOST_CELLS:
        raise InputError(f"A {grid} grid has {grid.cells:,} pieces, and the limit is {MOST_CELLS:,}.")
    return grid


def parse_count(text: str) -> int:
    if count := read_count(text):
        return count
    raise InputError(f"'{text}' is not a piece count: give a number from 1 up, such as 1000.")


def check_count(count: int) -> int:
    if not 0 < count <= MOST_CELLS:
        raise InputError(f"A puzzle may have from 1 to {MOST_CELLS:,} pieces.")
    return count


def provisional_grid(count: int) -> Grid:
    """It gives the board a size until the true grid is known. No move names its cells, so it is never saved."""
    rows = max(1, round(sqrt(check_count(count) / USUAL_SHAPE)))
    return Grid(rows, min(ceil(count / rows), MOST_CELLS // rows))


def parse_cells(rows: str, cols: str, grid: Grid) -> list[Cell]:
    """A rectangle as people type it: for rows and for columns, a number from 1 or a range such as `3-7`."""
    down, across = _parse_range(rows, "row", grid.rows), _parse_range(cols, "column", grid.cols)
    return [(row, col) for row in down for col in across]


def _parse_range(text: str, line: str, most: int) -> range:
    match = re.fullmatch(r"\s*(\d{1,9})\s*(?:[-\N{EN DASH}]\s*(\d{1,9})\s*)?", text)
    if not match:
        raise InputError(f"'{text}' is not a {line}: give a number, or a range such as 3-7.")
    first, last = sorted((int(match[1]), int(match[2] or match[1])))
    if first < 1 or last > most:
        raise InputError(f"There is no {line} {first if first < 1 else last}: they run from 1 to {most}.")
    return range(first - 1, last)


def parse_corners(text: str) -> Corners:
    """Eight numbers with commas or spaces between them."""
    try:
        numbers = [float(word) for word in text.replace(",", " ").split()]
    except ValueError:
        numbers = []
    if len(numbers) != 8:
        raise InputError("The corners are eight numbers: X,Y of the top left, top right, bottom right and bottom left.")
    return check_corners(zip(numbers[::2], numbers[1::2], strict=True))


def check_corners(points: Iterable[Sequence[float]]) -> Corners:
    """The corners to a tenth of a pixel, provided that they go clockwise round a picture."""
    a, b, c, d = [(round(float(x), 1), round(float(y), 1)) for x, y in points]
    if not all(abs(number) <= FARTHEST_CORNER for number in (*a, *b, *c, *d)):  # NaN fails this too
        raise InputError(f"The corners must be numbers from -{FARTHEST_CORNER} to {FARTHEST_CORNER}.")
    bends = [_bend(a, b, c), _bend(b, c, d), _bend(c, d, a), _bend(d, a, b)]
    if min(map(abs, bends)) < LEAST_ART / 2:
        raise InputError("The corners enclose no picture: some of them are too close together, or in a line.")
    if min(bends) < 0:
        raise InputError("The corners must go clockwise round the art: top left, top right, bottom right, bottom left.")
    return a, b, c, d


def check_outline(points: Iterable[Sequence[float]]) -> Outline:
    """To a tenth of a pixel, provided that it is empty or goes clockwise round a picture."""
    outline = tuple((round(float(x), 1), round(float(y), 1)) for x, y in points)
    area = sum(x * next_y - y * next_x for (x, y), (next_x, next_y) in pairwise(outline + outline[:1])) / 2
    if outline and not (area >= LEAST_ART**2 and all(abs(at) <= FARTHEST_CORNER for point in outline for at in point)):
        raise InputError("The outline must go clockwise round the puzzle's picture.")
    return outline


def _bend(before: Point, corner: Point, after: Point) -> float:
    """How far a corner stands out from the line between its neighbours: negative if it turns anticlockwise."""
    along = complex(*after) - complex(*before)
    out = complex(*corner) - complex(*before)
    return (out.conjugate() * along).imag / abs(along) if along else 0.0
