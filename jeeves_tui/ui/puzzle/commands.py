"""One table of what the puzzle screen can do. The keys, the palette and the help all come from it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.markup import escape

from jeeves_tui.assistant import Live
from jeeves_tui.assistant.questions.selection import Selection
from jeeves_tui.ui.puzzle.board import Board
from jeeves_tui.ui.questions import QUESTIONS
from jeeves_tui.ui.widgets.dialogs import PickScreen
from jeeves_tui.ui.widgets.keys import key_table

PUZZLE_HELP = """\
[b]A move[/]
Find the ringed piece on your table, put it where the top line says, and press Enter. The next piece is a sure one \
beside it. Click any other piece in the photo to choose that instead. Every move is saved at once.

[b $text-accent]↑ ↓[/]      The previous or next piece in the photo
[b $text-accent]← →[/]      Another of its cells or neighbours
[b $text-accent]Tab[/]      Any cell, by the arrows; Shift strides, Esc returns
[b $text-accent]Esc[/]      Stop a slow solve
[b $text-accent]:[/]        Find by name all that you can do here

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
Where a cell is unsure, or has nothing to try it against, the hint is a piece that fits. The block in your hands is \
drawn the same way round from one join to the next. Joined pieces are placed as one.

The wheel zooms. On the board, dragging pans, and with Ctrl or the right button marks a rectangle."""


KEY_NAMES = {"plus": "+", "minus": "-", "enter": "Enter", "space": "Space"}
MENUS = {"p": "Photos", "c": "Check", "m": "Mark the board"}


class Play(Protocol):
    """What the table needs to know of the screen."""

    live: Live
    selection: Selection
    board: Board


@dataclass(frozen=True)
class Command:
    keys: str  # empty for one that is only in a menu or the palette
    action: str
    title: str
    # Whether the palette lists it. The key works regardless, so that it can say why not.
    when: Callable[[Play], object] = lambda _: True
    footer: str = ""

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


def _done(play: Play) -> bool:
    return _loose(play) and play.selection.can_say_done


def _answerable(play: Play) -> bool:
    return play.selection.fresh and not play.selection.interim


def is_stalled(play: Play) -> bool:
    return not (_answerable(play) or play.live.solver.busy or play.live.backlog.busy)


def _taking_in(play: Play) -> bool:
    return play.live.backlog.busy or play.live.arrival.busy


def _at_piece(play: Play) -> bool:
    cursor = play.selection.cursor
    return cursor is not None and play.selection.layout.lying_at(cursor) in play.selection.state.board


def _at_gap(play: Play) -> bool:
    cursor = play.selection.cursor
    return cursor is not None and not play.selection.layout.clashes(cursor)


def _has_sides(play: Play) -> bool:
    return _at_gap(play) and play.selection.layout.has_rows


def _chosen(play: Play) -> bool:
    return play.selection.piece is not None


COMMANDS = {
    "Hints": [
        Command(
            "enter",
            "place",
            "Place the piece in the framed cell",
            lambda play: _by_cell(play) and not _done(play),
            "It fits",
        ),
        Command("enter", "place", "Done: you have placed the piece", _done, "Done"),
        Command("x", "reject", "It doesn't fit there", _by_cell, "No fit"),
        Command("enter", "join", "The two pieces fit", lambda play: play.selection.offer, "It fits"),
        Command("x", "rule_out", "The two pieces don't fit", lambda play: play.selection.offer, "No fit"),
        Command("space", "reveal", "Tell more of this hint", lambda play: play.selection.has_more, "Tell more"),
        Command("n", "skip", "Skip it for the next most useful piece", _loose, "Next piece"),
        Command("u", "undo", "Undo", lambda play: play.live.assistant.can_undo, "Undo"),
        Command("r", "redo", "Redo", lambda play: play.live.assistant.can_redo, "Redo"),
        Command("", "starting_step", "Set how much a hint tells at first"),
        Command("", "switch", "Switch between its cell and its neighbour", _chosen),
        Command("", "join_by_id", "Join it to a piece that you found yourself", _chosen),
        Command("", "changes", "See which hints the last move changed", lambda play: play.selection.changed),
    ],
    "Ask": [
        Command("p", "menu('p')", "Photos: add some, by phone too, or see them", footer="Photos"),
        Command("f", "question('gap')", QUESTIONS["gap"].ASKS, _answerable, "Fill a gap"),
        Command("o", "question('sort')", QUESTIONS["sort"].ASKS, _answerable, "Sort"),
        Command("c", "menu('c')", "Check for mistakes, missing pieces and warnings", footer="Check"),
        Command("m", "menu('m')", "Mark the board, or take a piece back", footer="Mark the board"),
        Command("", "question('next')", QUESTIONS["next"].ASKS, _answerable),
        Command("", "drop_tray", "Stop working on one tray", lambda play: play.selection.tray),
        Command("", "count", "Assembly counter: corners or centre?"),
    ],
    MENUS["p"]: [
        Command("", "stop_backlog", "Stop reading or matching new photos", _taking_in),
        Command("", "add_photos", "Add photos of the table as it is now"),
        Command("", "app.phone", "Use your phone as the camera"),
        Command("", "watch", "Watch a folder for new photos"),
        Command("", "album", "See the photos, and add what was left out", has_photos),
        Command("", "album('replace')", "Replace this piece's photo", _chosen),
        Command("", "album('remove')", "Remove this piece's photo", _chosen),
        Command("", "built_photo", "Preview what a photo shows built"),
    ],
    MENUS["c"]: [
        Command("", "question('mistakes')", QUESTIONS["mistakes"].ASKS, _answerable),
        Command("", "question('complete')", QUESTIONS["complete"].ASKS, _answerable),
        Command("", "so_far", "How far have I come?"),
        Command("", "warnings", "Read the warnings about the photos"),
        Command("", "correct", "Correct the grid, the cut or the box's corners"),
    ],
    MENUS["m"]: [
        Command("", "take_back", "Take back the framed cell's piece", _at_piece),
        Command("", "lost", "The framed cell's piece is lost, or found", _at_gap),
        Command("", "sides", "Enter the framed gap's tabs and blanks", _has_sides),
        Command("", "mark", "Mark a rectangle as built, lost or open"),
        Command("", "border", "Mark the whole border as built"),
    ],
    "Look": [
        Command("z", "enlarge", "Enlarge the table, the board or block, or neither", footer="Enlarge"),
        Command("plus,equals_sign", "zoom(1)", "Zoom in on the table, or after Tab the board"),
        Command("minus", "zoom(-1)", "Zoom out"),
        Command("", "zoom(0)", "Zoom as at first"),
        Command("", "heat", "Show or hide the piece's heat map"),
        Command("", "step_photo(1)", "Go to the next photo", lambda play: play.live.state.photos[1:]),
        Command("", "step_photo(-1)", "Go to the previous photo", lambda play: play.live.state.photos[1:]),
        Command("", "find", "Find a piece by its id", _chosen),
        Command("", "full_size", "Open its photo full size, with every id", _chosen),
    ],
    "Put right": [
        Command("", "remove_piece", "Remove it: it is not a piece", _chosen),
        Command("", "merge", "Merge it with itself in another photo", lambda play: len(play.live.state.photos) > 1),
        Command("", "part", "Part a wrong merge", lambda play: (one := play.selection.piece) and one.sightings[1:]),
        Command("", "dismiss", "Go to the home screen"),
    ],
}


def footer(play: Play) -> list[tuple[str, str]]:
    """The keys that would do something now, the most used first."""
    return [(one.key, one.footer) for group in COMMANDS.values() for one in group if one.footer and one.when(play)]


def menu(play: Play, key: str) -> PickScreen[str]:
    return PickScreen(
        MENUS[key], "", {one.action: Content(one.title) for one in COMMANDS[MENUS[key]] if one.when(play)}
    )


def available(play: Play) -> list[Command]:
    return [command for group in COMMANDS.values() for command in group if command.when(play)]


def bindings() -> list[BindingType]:
    return [
        *(Binding(one.keys, one.action, one.title) for group in COMMANDS.values() for one in group if one.keys),
        Binding("q", "app.quit", "Quit", show=False),
        Binding("up", "step_loose(-1)", show=False),
        Binding("down", "step_loose(1)", show=False),
        Binding("left", "step_hint(-1)", show=False),
        Binding("right", "step_hint(1)", show=False),
        Binding("tab,shift+tab", "to_board", show=False),
        Binding("escape", "back_out", show=False),
    ]


def key_help() -> str:
    """Every command under its heading, in Textual markup."""
    menus, tables = {heading: key for key, heading in MENUS.items()}, []
    for heading, group in COMMANDS.items():
        rows = [(one.key or menus.get(heading, ":"), escape(one.title)) for one in group]
        tables.append(f"[b]{heading}[/]\n{key_table(*rows, width=9)}")
    return "\n\n".join(tables)
