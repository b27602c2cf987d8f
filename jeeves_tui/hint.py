"""What Jeeves says of a piece. Rows and columns count from 0."""

from dataclasses import dataclass
from typing import NamedTuple

HOPELESS = 0.05  # chance below which even the best region would only mislead, as for a piece of another puzzle
PROBABLE = 0.5  # chance from which a hint or a join is worth reporting, or getting up for
SURE = 0.9  # chance from which a hint is called sure


class Hint(NamedTuple):
    """One place where a piece may go."""

    row: int
    col: int
    turn: float  # clockwise degrees that set the piece upright from how it lies in its newest photo
    chance: float
    score: float | None = None  # the classic method's cosine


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
    tab: bool  # whether its side is the one with the tab
    chance: float
