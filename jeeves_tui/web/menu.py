"""What the page offers besides its buttons. Each entry has its words, and the action that a tap sends back."""

from jeeves_tui.assistant import Live
from jeeves_tui.assistant.questions.better_board import better_board
from jeeves_tui.assistant.questions.selection import Selection
from jeeves_tui.assistant.questions.wording import HELP_NAMES
from jeeves_tui.documents import Document
from jeeves_tui.wording import letter


def entry(text: str, do: str, pressed: bool | None = None, **more: object) -> Document:
    return {"text": text, "action": {"do": do, **more}, "pressed": pressed}


def menu(live: Live, selection: Selection, shows_piece: bool, view: int) -> list[Document]:
    state, piece = selection.state, selection.piece if shows_piece else None
    numbers = {view, len(state.photos) - 1, *([piece.newest.photo] if piece else [])}
    photos = [
        entry(f"Remove photo {letter(number)}", "remove photo", photo=state.photos[number].file)
        for number in sorted(numbers)
        if number >= 0 and state.photos[number].pieces
    ]
    photos += [
        entry("Remove the last photo of the built part", "remove photo", photo=one.file)
        for one in state.built_photos[-1:]
        if state.photo_number(one.file) not in numbers
    ]
    groups = {
        "This hint": _for_piece(selection) if piece else [],
        "Ask": [
            entry("Work on one tray", "ask", question="trays"),
            entry("Is it complete?", "ask", question="complete"),
            entry("How far have I come?", "ask", question="so far"),
        ],
        "Puzzle": [entry("Redo", "redo")] * live.assistant.can_redo + photos,
        "Hints start at": [entry(name, "step", step == selection.help, step=step) for step, name in HELP_NAMES.items()],
    }
    return [{"title": title, "entries": entries} for title, entries in groups.items() if entries]


def _for_piece(selection: Selection) -> list[Document]:
    if selection.chosen().placed:
        return [entry("Take it back", "lift")]
    name = selection.to_fetch[-1] if selection.lead else selection.chosen().id  # the one that the words are about
    return [
        entry("Show its place" if selection.by_neighbour else "Show a piece that fits it", "switch"),
        entry(f"{name} is already placed", "placed", piece=name),
        entry(f"{name} is not a piece", "drop", piece=name),
        entry(f"{name} is not from this puzzle", "stray", piece=name),
    ]


def correction(live: Live) -> list[Document]:
    if not (live.advice and live.advice.state is live.state and (better := better_board(live.assistant, live.advice))):
        return []
    ask = f"That clears {', '.join(better.clears)}. Undo brings it all back." if better.clears else ""
    return [entry(better.words, "correct") | {"ask": ask}]


def for_tray(selection: Selection) -> list[Document]:
    return [entry("Next to pull out", "pull"), entry("Whole puzzle", "work on")] if selection.tray else []
