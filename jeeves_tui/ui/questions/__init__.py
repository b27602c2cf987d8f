"""The questions a puzzler asks, each a screen of its own."""

from collections.abc import Callable
from typing import NamedTuple

from textual.screen import Screen

from jeeves_tui.assistant import Advice, Assistant, Cell, HintStep
from jeeves_tui.ui.questions.answer import Jump
from jeeves_tui.ui.questions.gap import GapScreen
from jeeves_tui.ui.questions.mistakes import MistakesScreen
from jeeves_tui.ui.questions.next_moves import NextScreen
from jeeves_tui.ui.questions.sorting import SortScreen

__all__ = ["QUESTIONS", "Jump", "Question"]


class Question(NamedTuple):
    key: str
    title: str
    help: str
    screen: Callable[[Assistant, Advice | None, str | None, Cell | None, HintStep], Screen[Jump | None]]


QUESTIONS = [
    Question("f", GapScreen.ASKS, "Pick a cell and see the pieces for it", GapScreen),
    Question("d", NextScreen.ASKS, "The surest pieces and joins, and the most promising region", NextScreen),
    Question("o", SortScreen.ASKS, "Trays by edge, region, colour or shape, and pieces that join", SortScreen),
    Question("e", MistakesScreen.ASKS, "Placed pieces in doubt, and cells that no piece fits", MistakesScreen),
]
