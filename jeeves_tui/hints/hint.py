"""What the solver is told and what it answers. Rows and columns count from 0."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

Cell = tuple[int, int]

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


class Answer(NamedTuple):
    """What Jeeves can say of one piece."""

    hints: list[Hint]  # the assigned cell first; none for a placed piece
    region: Region | None = None  # given where the first hint is not sure


class Piece(NamedTuple):
    """A piece and what the user has said of it."""

    sightings: tuple[int, ...]  # oldest first, counted through all the photos in order
    placed: Cell | None = None
    turn: float | None = None  # as in Hint, where it is placed and the turn is known
    rejected: frozenset[Cell] = frozenset()


@dataclass(frozen=True)
class Table:
    """The state of play."""

    pieces: Sequence[Piece]
    closed: frozenset[Cell] = frozenset()  # built or lost, so that no loose piece goes there
    # The shape that an open cell's piece must have on a side (0 top, 1 right, 2 bottom, 3 left): 1 tab, -1 blank.
    sides: Mapping[tuple[Cell, int], int] = field(default_factory=dict)
