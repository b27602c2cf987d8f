"""What is known of one board so far, and of the jigsaw in play. Workers fill it in, and the panels read it."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from jeeves_tui.assistant import Assistant, cell_at, layout_of
from jeeves_tui.counting import verdict
from jeeves_tui.counting.board import Board, Cell, Seeds
from jeeves_tui.counting.error_bars import Estimate
from jeeves_tui.counting.islands import SAMPLES
from jeeves_tui.counting.survey import Survey
from jeeves_tui.counting.wording import Count
from jeeves_tui.errors import InputError
from jeeves_tui.progress import Progress

FIRST_SECONDS = 60  # enough for error bars on a 1,000-piece puzzle
ENOUGH_SAMPLES = 100  # orders seen with some k, from which their share is good to a third
BAR_ERRORS = 3  # standard errors in a sampled count's bar


PuzzleSource = Callable[[Progress], Assistant]


class Start(NamedTuple):
    key: str  # as in an export
    name: str
    phrase: str  # as in a sentence
    seeds: Seeds


class Placing(NamedTuple):
    """Where the user's order falls among random ones of the same length."""

    placed: int
    extra_islands: int
    random_mean: float
    random_shares: Sequence[float]


@dataclass
class Findings(Survey):
    countable: bool | None = None  # whether every A_k can be counted; None until a worker has looked
    seconds: float = FIRST_SECONDS  # of sharpening at a time: then the app falls idle, and the user can ask for more
    moments: tuple[Fraction, Fraction] | None = None  # the mean and variance of k
    heat: Mapping[Cell, Count] = field(default_factory=dict)
    filled_in: Mapping[Cell, float] = field(default_factory=dict)  # log10 for the cells between estimated ones
    placing: Placing | None = None

    def starts(self, own: Iterable[Cell] = ()) -> list[Start]:
        board, seeds = self.board, tuple(sorted(own))
        corners = verdict.corners(board).removeprefix("the ")
        mine = "your seed" if len(seeds) == 1 else f"your {len(seeds)} seeds"
        return [
            Start("corner", "One corner", "one corner", board.corner),
            Start("four_corners", corners.capitalize(), corners, board.four_corners),
            Start("centre", "Centre", "the centre", board.centre),
            *([Start("own", mine.capitalize(), mine, seeds)] if seeds else []),
        ]

    @property
    def estimated(self) -> bool:
        """Whether anything shown is an estimate, or will be."""
        counts = [*self.counts.values(), *self.heat.values()]
        return self.countable is False or any(isinstance(count, Estimate) for count in counts)

    def with_islands(self, extra: int) -> Count | None:
        """A_k, or None if it is too rare for sampling to tell."""
        if self.by_islands:
            return self.by_islands[extra] if extra < len(self.by_islands) else 0
        if extra == 0:
            return self.counts.get(None)
        seen = self.shares[extra] * SAMPLES if extra < len(self.shares) else 0
        if seen < ENOUGH_SAMPLES:
            return None
        return Estimate(self.log_total + math.log10(self.shares[extra]), -math.log10(1 - BAR_ERRORS / math.sqrt(seen)))


class OpenPuzzle(NamedTuple):
    name: str
    board: Board
    moves: list[list[Cell]]  # the cells that each move filled

    @classmethod
    def of(cls, assistant: Assistant) -> "OpenPuzzle":
        if not layout_of(assistant.state).has_places:
            raise InputError(f"The grid of '{assistant.name}' is not known yet, so there is no board to count.")
        if not assistant.layout.has_rows:
            raise InputError(f"'{assistant.name}' is not cut in rows and columns, so there is no board to count.")
        moves = [list(map(cell_at, move)) for move in assistant.placing_order()]
        return cls(assistant.name, Board(*assistant.state.grid), moves)
