"""A piece's pattern of tabs, blanks and flat sides, however it is turned, as puzzlers sort sky."""

from typing import NamedTuple

from jeeves_tui.assistant.advice import Advice
from jeeves_tui.vision.pieces.shape import BLANK, FLAT, TAB

Sides = tuple[int, ...]  # clockwise

SIGNS = {TAB: "●", BLANK: "○", FLAT: "─"}
COUNTS = ["no tabs", "one tab", "two tabs", "three tabs", "four tabs"]


class Pattern(NamedTuple):
    """The sides start from the same one for every piece of the pattern."""

    flats: int
    tabs: int
    sides: Sides

    @classmethod
    def of(cls, sides: Sides) -> "Pattern":
        """Turned so that flat sides come first, and then tabs."""
        turns = [sides[start:] + sides[:start] for start in range(4)]
        first = min(turns, key=lambda turned: [(FLAT, TAB, BLANK).index(side) for side in turned])
        return cls(sides.count(FLAT), sides.count(TAB), first)

    @property
    def sign(self) -> str:
        return "".join(SIGNS[side] for side in self.sides)

    @property
    def name(self) -> str:
        if self.flats > 2:
            return "No clear shape"
        if self.flats:
            return f"{'Edge' if self.flats == 1 else 'Corner'}, {COUNTS[self.tabs]}"
        if self.tabs == 2:
            return "Two tabs opposite" if self.sides[0] == self.sides[2] else "Two tabs adjacent"
        return COUNTS[self.tabs].capitalize() if self.tabs else "Four blanks"


def patterns(advice: Advice) -> dict[str, Pattern]:
    """Of every piece, or of none before they are matched."""
    sides = advice.sides()
    known = {own: Pattern.of(own) for own in set(sides.values())}
    return {piece: known[own] for piece, own in sides.items()}
