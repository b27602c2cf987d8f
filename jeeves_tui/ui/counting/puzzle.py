"""What the counter takes from a jigsaw in play."""

from collections.abc import Callable
from typing import NamedTuple

from jeeves_tui.assistant import Assistant
from jeeves_tui.counting.board import Board, Cell
from jeeves_tui.progress import Progress

PuzzleSource = Callable[[Progress], Assistant]


class OpenPuzzle(NamedTuple):
    name: str
    board: Board
    moves: list[list[Cell]]  # the cells that each move filled

    @classmethod
    def of(cls, assistant: Assistant) -> "OpenPuzzle":
        return cls(assistant.name, Board(*assistant.state.grid), assistant.placing_order())
