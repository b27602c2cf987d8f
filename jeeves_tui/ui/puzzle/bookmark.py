"""Where the user was, for the next time that the puzzle opens. It lives in the cache, and no harm comes of its loss."""

from contextlib import suppress
from pathlib import Path
from typing import Literal, Self, get_args

from pydantic import BaseModel, Field

from jeeves_tui import storage
from jeeves_tui.assistant import Assistant, Cell, HintStep
from jeeves_tui.ui.puzzle import board_view, table

Large = Literal["neither", "table", "board"]
LARGE: tuple[Large, ...] = get_args(Large)


class Bookmark(BaseModel):
    piece: str | None = None
    outlines: str = ""  # the file that the piece is numbered in
    neighbour: bool | None = None  # whether the user asked for its neighbour or its cell
    revealed: HintStep | None = None
    large: Large = "neither"
    table_zoom: int = Field(default=0, ge=table.ZOOMS[0], le=table.ZOOMS[-1])
    board_zoom: int | None = Field(default=None, ge=board_view.ZOOMS[0], le=board_view.ZOOMS[-1])
    board_corner: Cell | None = None
    heat: bool = False

    @classmethod
    def recall(cls, assistant: Assistant) -> Self:
        with suppress(OSError, ValueError):
            return cls.model_validate_json(_file(assistant).read_bytes())
        return cls()

    def keep(self, assistant: Assistant) -> None:
        """Not atomically: to wait for the disk would hold up a key, and half a file only reads as none."""
        with suppress(OSError):
            path = _file(assistant)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(self.model_dump_json(), "utf-8")


def _file(assistant: Assistant) -> Path:
    """By inode, which outlasts a rename."""
    name = storage.digest(f"{assistant.folder.stat().st_ino} {assistant.box_name}".encode())
    return storage.cache_folder() / "bookmarks" / name
