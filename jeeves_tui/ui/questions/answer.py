"""What an answer is made of: lines to choose among, and a view of each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from textual.content import Content

from jeeves_tui.assistant import Cell, Hint
from jeeves_tui.assistant.hint_steps import HintStep
from jeeves_tui.progress import Progress


class Jump(NamedTuple):
    """Where the puzzle screen should go next, and what it should say of a move that was made."""

    piece: str | None = None
    cell: Cell | None = None
    said: str | None = None


class Panel(NamedTuple):
    title: str
    picture: np.ndarray
    chosen: bool = False


@dataclass(frozen=True)
class View:
    note: str
    panels: Sequence[Panel] = ()
    inset: Panel | None = None  # under the list


@dataclass(frozen=True)
class Line:
    """One thing in an answer. Its words and its view show no more than the step that they are given."""

    words: Callable[[HintStep], tuple[Content | str, str]]  # for the left of the line, and for the right
    draw: Callable[[HintStep, Progress], View]  # runs in a worker
    pieces: Sequence[str] = ()  # to pick out on the table
    jump: Jump | None = None
    moves: dict[str, Hint] | None = None  # the pieces that Enter would place
    reveals: bool = False  # whether a later step shows more
    name: str = ""  # of an exported picture
