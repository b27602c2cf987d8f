"""What a puzzle is: a frame, its pieces and three rules."""

from dataclasses import dataclass, field
from typing import NamedTuple

from jeeves_tui.errors import InputError
from jeeves_tui.sizes import read_size

Sides = tuple[int, int, int, int]  # the colours on top, right, bottom and left
Laid = tuple[int, int]  # an index into the pieces, and clockwise quarter turns
Board = tuple[Laid | None, ...]  # the cells in reading order

TOP, RIGHT, BOTTOM, LEFT = range(4)
FRAME = 0  # the colour of the border under the frame rule
LONGEST_SIDE = 16  # cells: Eternity II, the largest that anybody works on
MOST_COLOURS = 64  # numbered from 0: Eternity II has 23, and each needs a symbol of its own


def turned(sides: Sides, turns: int) -> Sides:
    """The colours after clockwise quarter turns."""
    return sides[(TOP - turns) % 4], sides[(RIGHT - turns) % 4], sides[(BOTTOM - turns) % 4], sides[(LEFT - turns) % 4]


def mate(colour: int, halves: bool) -> int:
    """The colour that may touch this one."""
    return -colour if halves else colour


def check_size(rows: int, cols: int) -> None:
    if not (1 <= rows <= LONGEST_SIDE and 1 <= cols <= LONGEST_SIDE):
        raise InputError(f"A board has 1 to {LONGEST_SIDE} rows and columns, not {rows}x{cols}.")


def parse_size(text: str) -> tuple[int, int]:
    """Rows and columns as people type them: `4x6`, or `5` for a square."""
    size = read_size(text) or read_size(f"{text}x{text}")
    if not size:
        raise InputError(f"'{text}' is not a size: give rows x columns, such as 4x6.")
    rows, cols = size
    check_size(rows, cols)
    return rows, cols


class Name(NamedTuple):
    """What the puzzle's owner calls a colour."""

    colour: int
    text: str  # as it was written: owl/head
    picture: str  # owl
    half: str = ""  # head


@dataclass(frozen=True)
class Puzzle:
    rows: int
    cols: int
    pieces: tuple[Sides, ...]  # in tray order
    turns: bool  # pieces may be turned
    frame: bool  # colour 0 is on the whole border and nowhere inside
    labels: tuple[int | str, ...] = field(default=(), compare=False)  # the pieces' ids, if not 1, 2, 3...
    halves: bool = False  # heads and tails: a colour is half of a picture, and matches its negative
    names: tuple[Name, ...] = ()  # of every colour, or of none

    def __post_init__(self) -> None:
        check_size(self.rows, self.cols)
        if len(self.pieces) != self.cells:
            raise InputError(f"A {self.rows}x{self.cols} board takes {self.cells} pieces, not {len(self.pieces)}.")
        least = 1 - MOST_COLOURS if self.halves else 0
        if any(len(piece) != 4 or min(piece) < least or max(piece) >= MOST_COLOURS for piece in self.pieces):
            raise InputError(f"A piece has four colours, each from {least} to {MOST_COLOURS - 1}.")
        if self.names and {name.colour for name in self.names} != self.colours:
            raise InputError("Either every colour has a name, or none has.")

    @property
    def colours(self) -> set[int]:
        return {colour for piece in self.pieces for colour in piece}

    @property
    def cells(self) -> int:
        return self.rows * self.cols

    @property
    def empty(self) -> Board:
        return (None,) * self.cells

    @property
    def board_turns(self) -> int:
        """How many layouts are one solution, with the whole board turned."""
        return 1 if not self.turns else 4 if self.rows == self.cols else 2

    def sides(self, laid: Laid) -> Sides:
        """The colours of a piece as it lies."""
        piece, turns = laid
        return turned(self.pieces[piece], turns)

    def label(self, piece: int) -> int | str:
        """What people know a piece by."""
        return self.labels[piece] if self.labels else piece + 1

    def name(self, colour: int) -> Name:
        """A colour with no name goes by its number."""
        return next((name for name in self.names if name.colour == colour), Name(colour, str(colour), str(colour)))

    def __str__(self) -> str:
        turning, frame = "turning" if self.turns else "no turning", "frame" if self.frame else "no frame"
        return f"{self.rows}x{self.cols}, {turning}, {frame}{', heads and tails' if self.halves else ''}"


FIRST = Puzzle(
    rows=3,
    cols=3,
    pieces=(
        (2, 2, 3, 0),
        (0, 0, 3, 2),
        (3, 0, 1, 1),
        (3, 3, 0, 0),
        (1, 0, 0, 2),
        (2, 2, 0, 3),
        (0, 2, 1, 1),
        (0, 1, 2, 0),
        (1, 1, 2, 2),
    ),
    turns=False,
    frame=False,
    labels=(4, 3, 6, 7, 9, 8, 2, 1, 5),
)
