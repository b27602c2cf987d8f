"""A grid of pieces, perhaps with holes."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from jeeves_tui.errors import InputError

Cell = tuple[int, int]  # row and column, from 0

MOST_PIECES = 6000  # as large as boxed puzzles commonly come
TOO_MANY = f"A board can have at most {MOST_PIECES:,} pieces."


@dataclass(frozen=True)
class Board:
    """Pieces that are neighbours where they share a side, all joined in one part."""

    rows: int
    cols: int
    holes: frozenset[Cell] = frozenset()

    def __post_init__(self) -> None:
        if self.rows < 1 or self.cols < 1:
            raise InputError("A board needs at least one row and one column.")
        if self.rows * self.cols - len(self.holes) > MOST_PIECES:
            raise InputError(TOO_MANY)
        if not all(0 <= row < self.rows and 0 <= col < self.cols for row, col in self.holes):
            raise InputError(f"A hole lies outside the {self.rows}x{self.cols} board.")
        if not self.cells:
            raise InputError("The holes leave no pieces on the board.")
        reached = {self.cells[0]}
        waiting = [self.cells[0]]
        while waiting:
            fresh = set(self.neighbours(waiting.pop())) - reached
            reached |= fresh
            waiting += fresh
        if len(reached) < len(self.cells):
            raise InputError("The holes cut the board into separate parts.")

    def __contains__(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.rows and 0 <= cell[1] < self.cols and cell not in self.holes

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        """The cells that hold a piece, in reading order."""
        return tuple((row, col) for row in range(self.rows) for col in range(self.cols) if (row, col) in self)

    def neighbours(self, cell: Cell) -> tuple[Cell, ...]:
        """The pieces that share a side with this cell."""
        row, col = cell
        return tuple(near for near in ((row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col)) if near in self)

    @property
    def corner(self) -> tuple[Cell, ...]:
        """The top left piece."""
        return (self._nearest((0, 0)),)

    @property
    def four_corners(self) -> tuple[Cell, ...]:
        """The corner pieces, of which a single row has two."""
        return tuple(sorted({self._nearest((row, col)) for row in (0, self.rows - 1) for col in (0, self.cols - 1)}))

    @property
    def centre(self) -> tuple[Cell, ...]:
        """The middle piece; on an even side, the first of the middle two."""
        return (self._nearest(((self.rows - 1) // 2, (self.cols - 1) // 2)),)

    @cached_property
    def frame(self) -> "Board":
        """The border alone: the pieces that meet the outside, or a hole open to it, if only at a corner.

        Counting corners keeps it in one part where it turns round such a hole.
        """
        rows, cols = range(-1, self.rows + 1), range(-1, self.cols + 1)
        waiting = [*product(rows, (-1, self.cols)), *product((-1, self.rows), cols)]
        met = set(waiting)
        while waiting:
            row, col = waiting.pop()
            fresh = set(product((row - 1, row, row + 1), (col - 1, col, col + 1))) - met
            met |= fresh
            waiting += fresh & self.holes
        return Board(self.rows, self.cols, self.holes | (set(self.cells) - met))

    def images(self, cell: Cell) -> set[Cell]:
        """The cell and its mirror images, which all leave the same count."""

        def mirrored(one: Cell) -> list[Cell]:
            flips = list(product((one[0], self.rows - 1 - one[0]), (one[1], self.cols - 1 - one[1])))
            return flips + [(col, row) for row, col in flips if self.rows == self.cols]

        holes = [mirrored(hole) for hole in self.holes]
        return {image for way, image in enumerate(mirrored(cell)) if all(hole[way] in self.holes for hole in holes)}

    def touching(self, seeds: Iterable[Cell]) -> bool:
        """Whether any two of the seeds share a side."""
        chosen = set(seeds)
        return any(near in chosen for seed in chosen for near in self.neighbours(seed))

    def checked(self, seeds: Iterable[Cell]) -> tuple[Cell, ...]:
        """The seeds in reading order, each once; refused unless there are some and all are pieces."""
        chosen = tuple(sorted(set(seeds)))
        if not chosen:
            raise InputError("Choose at least one seed.")
        if not all(seed in self for seed in chosen):
            raise InputError("A seed lies in a hole or outside the board.")
        return chosen

    def _nearest(self, place: Cell) -> Cell:
        """The piece at this place, or the closest to it where that is a hole."""
        if place in self:
            return place
        return min(self.cells, key=lambda cell: (cell[0] - place[0]) ** 2 + (cell[1] - place[1]) ** 2)


Seeds = tuple[Cell, ...]
Start = Seeds | Board | None  # tau from these seeds; sigma of this part of the board; or sigma of the whole
