"""Everything that can happen to a session, as it is saved. Each event prints as what it did."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from jeeves_tui.errors import one_line
from jeeves_tui.session.grid import Cell, Corners, Cut, Grid, Point, name_cell
from jeeves_tui.wording import counted

# A content hash and a suffix, so that a session file can never name a path outside its folder.
KEPT_FILE = r"^[0-9a-f]{32}(\.[a-z0-9]{1,8}){0,2}$"
MOST_POINTS = 1_000  # round a puzzle's outline
SIDES = ("top", "right", "bottom", "left")

KeptFile = Annotated[str, Field(pattern=KEPT_FILE)]
PieceId = Annotated[str, Field(pattern=r"^[A-Z]{1,3}[1-9][0-9]{0,8}$")]
Text = Annotated[str, AfterValidator(one_line)]
Homography = tuple[tuple[float, float, float], tuple[float, float, float], tuple[float, float, float]]
SavedSpot = tuple[int | float, int | float]  # a Spot whose whole numbers stay so
Mark = Literal["built", "lost"]
Shape = Literal["tab", "blank"]


class Fact(BaseModel):
    """Something saved. An unknown key is refused, since saving again would lose it."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class PhotoOfPieces(Fact):
    """A photo and the outlines in it."""

    do: str
    file: KeptFile
    name: Text  # what the user's file was called
    outlines: KeptFile
    pieces: int = Field(ge=1)  # in a state it is 0 once the photo is removed
    notes: tuple[Text, ...] = ()


class AddPhoto(PhotoOfPieces):
    """A photo of loose pieces. It takes the next letter."""

    do: Literal["add_photo"] = "add_photo"

    def __str__(self) -> str:
        return f"added {self.name} with {counted(self.pieces, 'piece')}"


class AddPiece(PhotoOfPieces):
    """A photo that the session has, with one more outline at the end."""

    do: Literal["add_piece"] = "add_piece"

    def __str__(self) -> str:
        return f"added a piece to {self.name}"


class AddBuiltPhoto(Fact):
    """A photo of the puzzle as it stands. It takes no letter."""

    do: Literal["add_built_photo"] = "add_built_photo"
    file: KeptFile
    name: Text
    to_grid: Homography  # from the photo's x, y to column, row, in cells from the puzzle's top left corner

    def __str__(self) -> str:
        return f"added {self.name} of the puzzle so far"


class RemovePhoto(Fact):
    """A photo counts no more, for its pieces or for what is built. Its letter stays taken."""

    do: Literal["remove_photo"] = "remove_photo"
    file: KeptFile
    name: Text

    def __str__(self) -> str:
        return f"removed {self.name}"


class Merge(Fact):
    """Two pieces are the same piece."""

    do: Literal["merge"] = "merge"
    piece: PieceId
    other: PieceId
    found: Literal[True] | None = None  # by Jeeves, as a photo was added

    def __str__(self) -> str:
        return f"merged {self.piece} and {self.other}"


class Part(Fact):
    """A sighting is a piece of its own after all."""

    do: Literal["part"] = "part"
    sighting: PieceId

    def __str__(self) -> str:
        return f"made {self.sighting} a piece of its own"


class Remove(Fact):
    """What was found is no piece of this puzzle."""

    do: Literal["remove"] = "remove"
    piece: PieceId

    def __str__(self) -> str:
        return f"removed {self.piece}"


class Place(Fact):
    """A piece is in its cell."""

    do: Literal["place"] = "place"
    piece: PieceId
    cell: SavedSpot
    turn: float | None = None  # clockwise degrees from how it lies in its newest photo
    hinted: bool | None = None  # whether the user had been shown a hint for it, if that is known

    def __str__(self) -> str:
        return f"placed {self.piece} at {name_cell(self.cell)}"


class Lift(Fact):
    """A placed piece is loose again."""

    do: Literal["lift"] = "lift"
    piece: PieceId

    def __str__(self) -> str:
        return f"lifted {self.piece}"


class Reject(Fact):
    """A piece does not fit a cell."""

    do: Literal["reject"] = "reject"
    piece: PieceId
    cell: SavedSpot

    def __str__(self) -> str:
        return f"ruled out {name_cell(self.cell)} for {self.piece}"


class JoinPieces(Fact):
    """Two pieces fit each other, or do not."""

    do: Literal["join"] = "join"
    piece: PieceId
    other: PieceId
    fits: bool

    def __str__(self) -> str:
        return f"joined {self.piece} and {self.other}" if self.fits else f"ruled out {self.other} beside {self.piece}"


class MarkCells(Fact):
    """Cells are built with unnamed pieces, have lost their pieces, or are open again."""

    do: Literal["mark"] = "mark"
    cells: tuple[SavedSpot, ...] = Field(min_length=1)
    mark: Mark | Literal["open"]

    def __str__(self) -> str:
        return f"marked {counted(len(self.cells), 'cell')} as {self.mark}"


class NoteSide(Fact):
    """The shape that a gap's piece must have on one side. No shape withdraws the note."""

    do: Literal["note_side"] = "note_side"
    cell: Cell
    side: Literal[0, 1, 2, 3]  # as in SIDES
    shape: Shape | None = None

    def __str__(self) -> str:
        return f"noted the {SIDES[self.side]} side of {name_cell(self.cell)} as {self.shape or 'unknown'}"


class SetGrid(Fact):
    """The puzzle has another number of rows or columns."""

    do: Literal["set_grid"] = "set_grid"
    grid: Grid

    def __str__(self) -> str:
        return f"changed the grid to {self.grid}"


class FindGrid(Fact):
    """The box or the pieces have shown the grid, where only their count was given. It ends the move that let them."""

    do: Literal["find_grid"] = "find_grid"
    grid: Grid

    def __str__(self) -> str:
        return f"found the grid to be {self.grid}"


class SetCut(Fact):
    """How the puzzle is cut, and into about how many pieces."""

    do: Literal["set_cut"] = "set_cut"
    cut: Cut
    given: bool  # by the user; otherwise the pieces may yet show another
    count: int
    grid: Grid | None = None  # a free cut's map, or a guess at the grid; with no box there is neither

    def __str__(self) -> str:
        return f"took it for {counted(self.count, 'piece')}" + (", freely cut" if self.cut == "free" else "")


class SetOutline(Fact):
    """The puzzle's outline on the box photo. With none, it fills its corners. Only a free cut heeds it."""

    do: Literal["set_outline"] = "set_outline"
    outline: tuple[Point, ...] = Field(max_length=MOST_POINTS)

    def __str__(self) -> str:
        return "changed the puzzle's outline"


class SetCorners(Fact):
    """The art lies elsewhere on the box photo."""

    do: Literal["set_corners"] = "set_corners"
    corners: Corners

    def __str__(self) -> str:
        return "moved the art's corners"


class TurnBox(Fact):
    """The picture turns clockwise, and all that is on the board turns with it."""

    do: Literal["turn_box"] = "turn_box"
    quarters: Literal[1, 2, 3]

    def __str__(self) -> str:
        return f"turned the box {90 * self.quarters} degrees clockwise"


PhotoEvent = AddPhoto | AddPiece | AddBuiltPhoto | RemovePhoto
PieceEvent = Merge | Part | Remove | Place | Lift | Reject | JoinPieces
BoardEvent = MarkCells | NoteSide | SetGrid | FindGrid | SetCut | SetOutline | SetCorners | TurnBox
Event = Annotated[PhotoEvent | PieceEvent | BoardEvent, Field(discriminator="do")]
Step = Annotated[tuple[Event, ...], Field(min_length=1)]  # one move, undone as a whole


def describe(step: Step) -> str:
    """What a move did, to go inside a sentence."""
    if isinstance(step[0], PhotoEvent):  # its merges and joins were not the user's doing
        step = tuple(event for event in step if not isinstance(event, Merge | JoinPieces))
    if len(step) <= 2:
        return " and ".join(map(str, step))
    return f"{step[0]}, and {len(step) - 1} more changes"
