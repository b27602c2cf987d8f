"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Name = Annotated[str, Argument(metavar="NAME", help="The session's name, or its folder's path.")]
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
Top = Annotated[int, Option("--top", metavar="K", min=1, help="Hints for each piece.")]
Json = Annotated[bool, Option("--json", help="Print one JSON document.")]
