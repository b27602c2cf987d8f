"""Arguments and options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from jeeves_tui.cli.terminal import alarm

if TYPE_CHECKING:
    from jeeves_tui.assistant import Assistant

Name = Annotated[str, Argument(metavar="NAME", help="The session's name, or its folder's path.")]
PieceId = Annotated[str, Argument(metavar="PIECE", help="A piece's id, such as A7.")]
Row = Annotated[int, Argument(metavar="ROW", help="From 1 at the top.")]
Col = Annotated[int, Argument(metavar="COL", help="From 1 at the left.")]
Box = Annotated[Path, Argument(metavar="BOX", help="A photo of the box.")]
Photos = Annotated[list[Path], Argument(metavar="PHOTO", help="Photos of loose pieces.")]
GridText = Annotated[str, Option("--grid", metavar="RxC", help="The puzzle's rows and columns, such as 27x38.")]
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


def open_named(name: str) -> "Assistant":
    from jeeves_tui.assistant import Assistant

    assistant = Assistant.open(name)
    alarm(assistant.news())
    return assistant
