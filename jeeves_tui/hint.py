"""What Jeeves says of a piece. Rows and columns count from 0."""

from dataclasses import dataclass
from math import floor
from typing import NamedTuple

HOPELESS = 0.05  # chance below which even the best region would only mislead, as for a piece of another puzzle
PROBABLE = 0.5  # chance from which a hint or a join is worth reporting, or getting up for
SURE = 0.9  # chance from which a hint is called sure

# Where a piece's middle lies, as a row and a column. Whole numbers are a cell. On a free cut they name the middle of a
# square of the map, and a piece lies anywhere between them.
Spot = tuple[float, float]


def cell_at(spot: Spot) -> tuple[int, int]:
    """The cell, or the square of the map, that holds it."""
    return floor(spot[0] + 0.5), floor(spot[1] + 0.5)


def is_cell(spot: Spot) -> bool:
    return isinstance(spot[0], int) and isinstance(spot[1], int)


class Hint(NamedTuple):
    """One place where a piece may go."""

    row: int
    col: int
    turn: float  # clockwise degrees that set the piece upright from how it lies in its newest photo
    chance: float
    score: float | None = None  # the classic method's cosine
    at: Spot | None = None  # on a free cut, within that square

    @property
    def spot(self) -> Spot:
        return self.at or (self.row, self.col)


@dataclass(frozen=True)
class Region:
    """A rectangle of cells, its last row and column included, and the chance that it holds the piece."""

    top: int
    left: int
    bottom: int
    right: int
    chance: float


class Join(NamedTuple):
    """How a piece may fit another."""

    facing: float  # clockwise degrees from up, in its newest photo, that its side faces
    other_facing: float  # the same for the other piece's side
    tab: bool | None  # whether its side is the one with the tab, if the cut has such sides
    chance: float

    @property
    def side(self) -> str:
        return name_side(self.tab)


def name_side(tab: bool | None) -> str:
    return "edge" if tab is None else "tab" if tab else "blank"
