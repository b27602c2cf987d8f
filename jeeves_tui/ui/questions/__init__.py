"""The questions a puzzler asks, each a screen of its own."""

from jeeves_tui.ui.questions.complete import CompleteScreen
from jeeves_tui.ui.questions.gap import GapScreen
from jeeves_tui.ui.questions.mistakes import MistakesScreen
from jeeves_tui.ui.questions.question import QuestionScreen
from jeeves_tui.ui.questions.sorting import NextScreen, SortScreen

QUESTIONS: dict[str, type[QuestionScreen]] = {
    "gap": GapScreen,
    "next": NextScreen,
    "sort": SortScreen,
    "mistakes": MistakesScreen,
    "complete": CompleteScreen,
}
