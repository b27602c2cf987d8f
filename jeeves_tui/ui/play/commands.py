"""One table of what the puzzle screen can do. The keys, the footer, the palette and the help all come from it."""

from collections.abc import Callable
from dataclasses import dataclass

from textual.binding import Binding, BindingType
from textual.markup import escape

from jeeves_tui.ui.play.view import PuzzleView
from jeeves_tui.ui.questions import QUESTIONS

KEY_NAMES = {"slash": "/", "plus": "+", "minus": "-", "enter": "Enter", "space": "Space", "delete": "Delete"}
KEY_NAMES |= {"less_than_sign": "<", "greater_than_sign": ">", "comma": ",", "full_stop": "."}


@dataclass(frozen=True)
class Command:
    keys: str
    action: str
    title: str
    # Whether the palette offers it. The key works regardless, so that it can say why not.
    when: Callable[[PuzzleView], object] = lambda _: True
    footer: str = ""

    @property
    def key(self) -> str:
        first = self.keys.split(",")[0]
        return KEY_NAMES.get(first, first)


def _loose(view: PuzzleView) -> bool:
    return view.choice.piece is not None and not view.choice.piece.placed


def _answerable(view: PuzzleView) -> bool:
    return view.choice.fresh and not view.choice.interim


def _stalled(view: PuzzleView) -> bool:
    return not (_answerable(view) or view.solver.busy or view.backlog.busy)


def _at_gap(view: PuzzleView) -> bool:
    cursor, state = view.choice.cursor, view.choice.state
    return cursor is not None and cursor not in state.board and state.marks.get(cursor) != "built"


COMMANDS = {
    "Hints": [
        Command("enter", "place", "Place the piece in the framed cell", _loose, "Place"),
        Command("x", "reject", "It doesn't fit there", _loose, "Doesn't fit"),
        Command(
            "space",
            "reveal",
            "Show more of this hint",
            lambda view: view.choice.nudge and not view.choice.hints,
            "More",
        ),
        Command("v", "starting_step", "Set how much a hint tells at first"),
        Command("k", "changes", "See which hints the last move changed", lambda view: view.choice.changed),
        Command("n", "step_loose(1)", "Next loose piece", _loose),
        Command("p", "step_loose(-1)", "Previous loose piece", _loose),
        Command("slash", "find", "Find a piece by its id", lambda view: view.choice.piece),
    ],
    "Ask": [
        *(
            Command(question.key, f"question({number})", question.title, _answerable)
            for number, question in enumerate(QUESTIONS)
        ),
        Command("C", "count", "Assembly counter: corners or centre?"),
    ],
    "Keep up with the table": [
        Command("u,ctrl+z", "undo", "Undo", lambda view: view.assistant.can_undo, "Undo"),
        Command("r,ctrl+y", "redo", "Redo", lambda view: view.assistant.can_redo),
        Command(
            "t",
            "take_back",
            "Take back the framed cell's piece",
            lambda view: view.choice.cursor in view.choice.state.board,
        ),
        Command("c", "mark", "Mark a rectangle as built, lost or open"),
        Command("B", "border", "Mark the whole border as built"),
        Command("L", "lost", "The framed cell's piece is lost, or found", _at_gap),
        Command("g", "sides", "Enter the framed gap's tabs and blanks", _at_gap),
        Command("a", "add_photos", "Add photos of pieces"),
        Command("S", "call_off", "Stop reading or matching new photos", lambda view: view.backlog.busy),
        Command("F", "found", "See the pieces found in each photo", lambda view: view.choice.state.photos),
        Command("W", "watch", "Watch a folder for new photos"),
        Command("b", "built_photo", "Update the board from a photo of it"),
    ],
    "The board": [
        Command("plus,equals_sign", "zoom(1)", "Zoom in"),
        Command("minus", "zoom(-1)", "Zoom out", lambda view: view.board.zoom),
        Command("0", "zoom(0)", "Show the whole board", lambda view: view.board.zoom),
        Command("less_than_sign,ctrl+left", "pan(0, -1)", "Pan left", lambda view: view.board.zoom),
        Command("greater_than_sign,ctrl+right", "pan(0, 1)", "Pan right", lambda view: view.board.zoom),
        Command("comma,ctrl+up", "pan(-1, 0)", "Pan up", lambda view: view.board.zoom),
        Command("full_stop,ctrl+down", "pan(1, 0)", "Pan down", lambda view: view.board.zoom),
        Command("H", "heat", "Show or hide the piece's heat map"),
    ],
    "Put right": [
        Command("G", "correct", "Correct the grid or the box's corners"),
        Command("delete,backspace", "remove_piece", "Remove it: it is not a piece", lambda view: view.choice.piece),
        Command("m", "merge", "Merge it with itself in another photo", lambda view: len(view.choice.state.photos) > 1),
        Command("M", "part", "Part a wrong merge", lambda view: view.choice.piece and view.choice.piece.sightings[1:]),
        Command("s", "solve", "Solve again", _stalled),
        Command("w", "warnings", "Read the warnings about the photos"),
        Command("h", "dismiss", "Go to the home screen"),
    ],
}


def offered(view: PuzzleView) -> list[Command]:
    return [command for group in COMMANDS.values() for command in group if command.when(view)]


def bindings() -> list[BindingType]:
    return [
        *(
            Binding(one.keys, one.action, one.footer or one.title, show=bool(one.footer), tooltip=one.title)
            for group in COMMANDS.values()
            for one in group
        ),
        Binding("q", "app.quit", "Quit", show=False),
        Binding("escape", "back_out", show=False),
        *(Binding(str(rank), f"pick_hint({rank})", show=False) for rank in range(1, 10)),
    ]


def key_help() -> str:
    """Every command under its heading, in Textual markup."""
    return "\n\n".join(
        "\n".join([f"[b]{heading}[/]", *(f"[b $text-accent]{one.key:<9}[/]{escape(one.title)}" for one in group)])
        for heading, group in COMMANDS.items()
    )
