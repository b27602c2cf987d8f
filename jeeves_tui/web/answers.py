"""The page's answers to questions about the whole puzzle. They are slow, and so are made in a thread."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from jeeves_tui.assistant import Advice, Assistant
from jeeves_tui.assistant.questions import complete, so_far, sorting
from jeeves_tui.assistant.questions.showing import animated, encoded
from jeeves_tui.progress import Progress

Question = Literal["trays", "complete", "so far"]


@dataclass(frozen=True, eq=False)
class Answer:
    lines: Sequence[str]
    trays: Mapping[str, Sequence[str]] = field(default_factory=dict)  # to work on
    picture: tuple[str, bytes] | None = None  # with the name to save it under


def answer(question: Question, assistant: Assistant, advice: Advice, progress: Progress) -> Answer:
    if question == "trays":
        trays = sorting.to_work_on(assistant, advice, progress)
        return Answer(["Next piece keeps to the tray until it is done." if trays else "No piece is loose."], trays)
    if question == "complete":
        count = complete.count_pieces(advice)
        card = encoded(complete.draw_card(assistant, advice, count), "JPEG")
        return Answer(count.sentences, {sorting.STRAYS: count.strays} if count.strays else {}, ("count.jpeg", card))
    lapse = ("time-lapse.gif", animated(so_far.time_lapse(assistant, advice, progress))) if advice.state.built else None
    return Answer(so_far.so_far(assistant), picture=lapse)
