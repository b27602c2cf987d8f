"""Arguments and options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from jeeves_tui.cli.terminal import alarm
from jeeves_tui.errors import InputError

if TYPE_CHECKING:
    from jeeves_tui.assistant import Assistant, Grid

Name = Annotated[str, Argument(metavar="NAME", help="The session's name, or its folder's path.")]
PieceId = Annotated[str, Argument(metavar="PIECE", help="A piece's id, such as A7.")]
Row = Annotated[int, Argument(metavar="ROW", help="From 1 at the top.")]
Col = Annotated[int, Argument(metavar="COL", help="From 1 at the left.")]
AnyRow = Annotated[int | None, Argument(metavar="ROW", help="From 1 at the top. Without it, the first hint is meant.")]
AnyCol = Annotated[int | None, Argument(metavar="COL", help="From 1 at the left.")]
CutOption = Annotated[
    Literal["grid", "free"] | None,
    Option("--cut", help="In rows and columns, or not. The pieces tell it if not given."),
]
Box = Annotated[Path | None, Argument(metavar="BOX", help="A photo of the box. Leave it out with --no-box.")]
NoBox = Annotated[bool, Option("--no-box", help="There is no box: every file is a photo of pieces.")]
AnyPhotos = Annotated[list[Path] | None, Argument(metavar="PHOTO", help="Photos of loose pieces.")]
TablePhotos = Annotated[list[Path], Argument(metavar="PHOTO", help="Photos of the table, or of any part of it.")]
Photos = Annotated[list[Path], Argument(metavar="PHOTO", help="Photos of loose pieces.")]
_GRID = Option("--grid", metavar="RxC", help="The puzzle's rows and columns, such as 27x38.")
GridText = Annotated[str, _GRID]
AnyGridText = Annotated[str | None, _GRID]
CornersText = Annotated[
    str | None,
    Option(
        "--corners",
        metavar="X,Y,...",
        help="The art's top left, top right, bottom right and bottom left on the box photo. Found if not given.",
    ),
]
Top = Annotated[int, Option("--top", metavar="K", min=1, max=100, help="Hints for each piece.")]
Json = Annotated[bool, Option("--json", help="Print one JSON document.")]
Force = Annotated[bool, Option("--force", help="Replace the file if it exists.")]


def needed_box(box: Path | None) -> Path:
    if box is None:
        raise InputError("Missing argument 'BOX': give a photo of the box, or --no-box.")
    return box


def grid_or_count(grid: str | None, pieces: str | None) -> "Grid | int":
    """What is known of the puzzle's size."""
    from jeeves_tui.assistant import parse_count, parse_grid, read_count

    if grid is not None and pieces is not None:
        raise InputError("Give --grid or --pieces, and not both.")
    if grid is not None:
        return read_count(grid) or parse_grid(grid)
    if pieces is not None:
        return parse_count(pieces)
    raise InputError("Missing option: give the count on the lid, with --pieces N, or the grid, with --grid RxC.")


def open_named(name: str) -> "Assistant":
    from jeeves_tui.assistant import Assistant

    assistant = Assistant.open(name)
    alarm(assistant.news())
    return assistant
