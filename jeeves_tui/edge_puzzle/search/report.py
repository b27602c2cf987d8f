"""What a search has found, so far or in the end."""

from dataclasses import dataclass
from typing import Literal

from jeeves_tui.edge_puzzle.puzzle import Board

Outcome = Literal["running", "solved", "impossible", "counted", "timed_out"]


@dataclass(frozen=True)
class Report:
    outcome: Outcome
    board: Board  # a solution, or the fullest board without a clash so far
    attempts: int = 0  # pieces laid; one that does not fit is never tried
    seconds: float = 0.0  # compilation aside
    solutions: int = 0  # layouts that look different
    distinct: int = 0  # the same, with turns of the whole board as one
    compiling: bool = False

    @property
    def rate(self) -> float:
        """Placements a second, on all cores together."""
        return self.attempts / self.seconds if self.seconds else 0.0
