"""One table of what the puzzle screen can do. The keys, the palette and the help all come from it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from textual.binding import Binding, BindingType
from textual.markup import escape

from jeeves_tui.assistant import Live
from jeeves_tui.assistant.questions.selection import Selection
from jeeves_tui.ui.puzzle.board import Board
from jeeves_tui.ui.questions import QUESTIONS
from jeeves_tui.ui.widgets.keys import key_table

PUZZLE_HELP = """\
[b]A move[/]
Find the ringed piece on your table, put it where the top line says, and press Enter. The next piece is a sure one \
beside it. Click any other piece in the photo to choose that instead. Every move is saved at once.

[b $text-accent]↑ ↓[/]      The previous or next piece in the photo
[b $text-accent]\\[ ][/]      The previous or next photo, as with PgUp and PgDn
[b $text-accent]← → 1-5[/]  Another of its numbered cells or neighbours
[b $text-accent]Tab[/]      Any cell, by the arrows; Shift strides, Esc returns
[b $text-accent]Esc[/]      Stop a slow solve
[b $text-accent]:[/]        Search all that you can do here

{keys}

[b]Everywhere[/]
[b $text-accent]? F2[/]     Help; in a text field, only F2
[b $text-accent]: F4[/]     The commands; in a text field, only F4
[b $text-accent]F8[/]       The code for your phone
[b $text-accent]Ctrl+T[/]   Switch between the light and dark themes
[b $text-accent]Ctrl+C[/]   Quit, as does q here; or copy any selected text

[b]Reading the board[/]
Open cells are veiled and dotted, filled ones are clear, and lost ones have an x. Numbers mark the hints. In the \
close-up, a white spot marks the piece just placed. A turn is from how the piece lies in its photo: right is clockwise.

[b]Plain pieces[/]
Where a piece's cell is unsure, its hint is a piece that fits it, shown in the board's place. Sides are named as the \
piece lies in its photo. Joined pieces are placed as one.

The wheel zooms. On the board, dragging pans, and with Ctrl or the right button marks a rectangle."""


KEY_NAMES = {"slash": "/", "plus": "+", "minus": "-", "enter": "Enter", "space": "Space", "delete": "Delete"}
KEY_NAMES |= {"less_than_sign": "<", "greater_than_sign": ">", "comma": ",", "full_stop": "."}


class Play(Protocol):
    """What the table needs to know of the screen."""

    live: Live
    selection: Selection
    board: Board


@dataclass(frozen=True)
class Command:
    keys: str  # empty for one that is only in the palette
    action: str
    title: str
    # Whether the palette lists it. The key works regardless, so that it can say why not.
    when: Callable[[Play], object] = lambda _: True

    @property
    def key(self) -> str:
        first = self.keys.split(",")[0]
        return KEY_NAMES.get(first, first)


def has_photos(play: Play) -> bool:
    return bool(play.live.state.built_photos) or any(photo.pieces for photo in play.live.state.photos)


def _loose(play: Play) -> bool:
    return play.selection.piece is not None and not play.selection.piece.placed


def _by_cell(play: Play) -> bool:
    return _loose(play) and not play.selection.by_neighbour


def _answerable(play: Play) -> bool:
    return play.selection.fresh and not play.selection.interim


def _stalled(play: Play) -> bool:
    return not (_answerable(play) or play.live.solver.busy or play.live.backlog.busy)


def _taking_in(play: Play) -> bool:
    return play.live.backlog.busy or play.live.arrival.busy


def _at_piece(play: Play) -> bool:
    cursor = play.selection.cursor
    return cursor is not None and play.selection.layout.lying_at(cursor) in play.selection.state.board


def _at_gap(play: Play) -> bool:
    cursor = play.selection.cursor
    return cursor is not None and not play.selection.layout.clashes(cursor)


COMMANDS = {
    "Hints": [
        Command("enter", "place", "Place the piece in the framed cell", _by_cell),
        Command("x", "reject", "It doesn't fit there", _by_cell),
        Command("enter", "join", "The two pieces fit", lambda play: play.selection.offer),
        Command("x", "rule_out", "The two pieces don't fit", lambda play: play.selection.offer),
        Command("j", "switch", "Switch between its cell and its neighbour", lambda play: play.selection.piece),
        Command("J", "join_by_id", "Join it to a piece that you found yourself", lambda play: play.selection.piece),
        Command("space", "reveal", "Show more of this hint", lambda play: play.selection.has_more),
        Command("v", "starting_step", "Set how much a hint tells at first"),
        Command("k", "changes", "See which hints the last move changed", lambda play: play.selection.changed),
        Command("n", "skip", "Skip it for the next most useful piece", _loose),
        Command("slash", "find", "Find a piece by its id", lambda play: play.selection.piece),
        Command("l", "full_size", "Open its photo full size, with every id", lambda play: play.selection.piece),
    ],
    "Ask": [
        *(Command(key, f"question({key!r})", screen.ASKS, _answerable) for key, screen in QUESTIONS.items()),
        Command("C", "count", "Assembly counter: corners or centre?"),
    ],
    "Keep up with the table": [
        Command("u,ctrl+z", "undo", "Undo", lambda play: play.live.assistant.can_undo),
        Command("r,ctrl+y", "redo", "Redo", lambda play: play.live.assistant.can_redo),
        Command("t", "take_back", "Take back the framed cell's piece", _at_piece),
        Command("c", "mark", "Mark a rectangle as built, lost or open"),
        Command("B", "border", "Mark the whole border as built"),
        Command("L", "lost", "The framed cell's piece is lost, or found", _at_gap),
        Command(
            "g",
            "sides",
            "Enter the framed gap's tabs and blanks",
            lambda play: _at_gap(play) and play.selection.layout.has_rows,
        ),
        Command("a", "add_photos", "Add photos of the table as it is now"),
        Command("p", "app.phone", "Use your phone as the camera"),
        Command("S", "stop_backlog", "Stop reading or matching new photos", _taking_in),
        Command("F", "album", "See the photos, and add what was left out", has_photos),
        Command("", "album('remove')", "Remove this piece's photo", lambda play: play.selection.piece),
        Command("", "album('replace')", "Replace this piece's photo", lambda play: play.selection.piece),
        Command("W", "watch", "Watch a folder for new photos"),
        Command("", "built_photo", "Preview what a photo shows built"),
    ],
    "Look": [
        Command("z", "enlarge", "Enlarge the table, the board or neither"),
        Command("plus,equals_sign", "zoom(1)", "Zoom in on the table, or after Tab the board"),
        Command("minus", "zoom(-1)", "Zoom out"),
        Command("0", "zoom(0)", "Zoom as at first"),
        Command("less_than_sign,ctrl+left", "pan(0, -1)", "Pan the board left", lambda play: play.board.zoom),
        Command("greater_than_sign,ctrl+right", "pan(0, 1)", "Pan the board right", lambda play: play.board.zoom),
        Command("comma,ctrl+up", "pan(-1, 0)", "Pan the board up", lambda play: play.board.zoom),
        Command("full_stop,ctrl+down", "pan(1, 0)", "Pan the board down", lambda play: play.board.zoom),
        Command("H", "heat", "Show or hide the piece's heat map"),
    ],
    "Put right": [
        Command("G", "correct", "Correct the grid, the cut or the box's corners"),
        Command("delete,backspace", "remove_piece", "Remove it: it is not a piece", lambda play: play.selection.piece),
        Command("m", "merge", "Merge it with itself in another photo", lambda play: len(play.live.state.photos) > 1),
        Command("M", "part", "Part a wrong merge", lambda play: (one := play.selection.piece) and one.sightings[1:]),
        Command("s", "solve", "Solve again", _stalled),
        Command("w", "warnings", "Read the warnings about the photos"),
        Command("h", "dismiss", "Go to the home screen"),
    ],
}


def available(play: Play) -> list[Command]:
    return [command for group in COMMANDS.values() for command in group if command.when(play)]


def bindings() -> list[BindingType]:
    return [
        *(Binding(one.keys, one.action, one.title) for group in COMMANDS.values() for one in group if one.keys),
        Binding("q", "app.quit", "Quit", show=False),
        Binding("up", "step_loose(-1)", show=False),
        Binding("down", "step_loose(1)", show=False),
        Binding("left_square_bracket,pageup", "step_photo(-1)", show=False),
        Binding("right_square_bracket,pagedown", "step_photo(1)", show=False),
        Binding("left", "step_hint(-1)", show=False),
        Binding("right", "step_hint(1)", show=False),
        Binding("tab,shift+tab", "to_board", show=False),
        Binding("escape", "back_out", show=False),
        *(Binding(str(rank), f"pick_hint({rank})", show=False) for rank in range(1, 10)),
    ]


def key_help() -> str:
    """Every command under its heading, in Textual markup."""
    tables = {heading: [(one.key or ":", escape(one.title)) for one in group] for heading, group in COMMANDS.items()}
    return "\n\n".join(f"[b]{heading}[/]\n{key_table(*rows, width=9)}" for heading, rows in tables.items())
