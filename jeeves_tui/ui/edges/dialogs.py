"""Ask for a new puzzle, a file or game to open, or where to save a puzzle or a link."""

import random
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup
from textual.screen import ModalScreen
from textual.widgets import Button, Checkbox, Input, Label, Select

from jeeves_tui import outputs
from jeeves_tui.edge_puzzle import files
from jeeves_tui.edge_puzzle.files import links
from jeeves_tui.edge_puzzle.files.headings import CLOCKWISE, OPPOSITES
from jeeves_tui.edge_puzzle.files.scanning import Note
from jeeves_tui.edge_puzzle.generator import generate
from jeeves_tui.edge_puzzle.puzzle import LONGEST_SIDE, Puzzle, parse_size
from jeeves_tui.edge_puzzle.saving import Record
from jeeves_tui.errors import InputError, one_line
from jeeves_tui.progress import Progress
from jeeves_tui.ui.widgets.file_fields import FileField, FilePicker
from jeeves_tui.ui.widgets.forms import SAVING_HELP, FieldsDialog, save_file
from jeeves_tui.ui.widgets.work_bar import SearchBar

SEEDS = 100_000  # to draw from: short enough to tell a friend
LONGEST_NUMBER = 18  # digits


class Tick(Checkbox):
    """Textual's own shows a cross whether it is on or off, and tells them apart only by colour."""

    def __init__(self, label: str, value: bool, id: str) -> None:
        super().__init__(label, value, id=id, compact=True)

    @property
    def BUTTON_INNER(self) -> str:  # type: ignore[override]
        return "✓" if self.value else " "


class PuzzleDialog(FieldsDialog[tuple[Puzzle, str]]):
    """Answers with a puzzle, and any doubts about how it was read."""

    def read(self, readings: Callable[[Note], list[Puzzle]]) -> None:
        def job(progress: Progress) -> tuple[Puzzle, str]:
            notes: list[str] = []
            return readings(notes.append)[0], " ".join(notes)

        self.query_one(SearchBar).start("Reading", job, self.finish, lambda why: self.complain(one_line(why)))


class NewScreen(PuzzleDialog):
    HEADING, VERB = "New puzzle", "Play"
    HELP = """\
Every new puzzle has a solution, and the same settings and seed always give the same puzzle. Space ticks a box.

Few colours give many solutions, and many colours leave each piece few neighbours. The hardest puzzles lie between."""
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "enter", priority=True)]

    def __init__(self, last: Puzzle) -> None:
        super().__init__()
        self._last = last

    def fields(self) -> ComposeResult:
        for name, value, blank, aside in (
            ("Size", f"{self._last.rows}x{self._last.cols}", "", f"rows x columns, up to {LONGEST_SIDE}"),
            ("Colours", "", "to suit", "leave empty to suit the size"),
            ("Seed", str(random.randrange(SEEDS)), "0", "the same seed, the same puzzle"),
        ):
            with HorizontalGroup(classes="row"):
                yield Label(name, classes="label")
                yield Input(value, blank, id=name.lower(), classes="short", compact=True, max_length=LONGEST_NUMBER)
                yield Label(aside, classes="aside")
        yield Tick("Pieces may turn", self._last.turns, "turns")
        yield Tick("Frame rule: grey 0 all round the outside", self._last.frame, "frame-rule")
        yield Tick("Heads and tails: a side matches its other half", self._last.halves, "halves")
        yield Tick("One solution only", False, "unique")

    def action_enter(self) -> None:
        """Enter accepts from a tick box too, where Space ticks."""
        if isinstance(self.focused, Button):
            self.focused.press()
        else:
            self.action_accept()

    def accept(self) -> None:
        rows, cols = parse_size(self.query_one("#size", Input).value)
        colours, seed = self._number("colours"), self._number("seed")
        turns, frame, halves, unique = (tick.value for tick in self.query(Tick))
        draw = partial(generate, rows, cols, colours, seed or 0, turns=turns, frame=frame, halves=halves, unique=unique)

        def make(progress: Progress) -> tuple[Puzzle, str]:
            return draw(progress=progress), ""

        self.query_one(SearchBar).start("Making the puzzle", make, self.finish, self.complain)

    def _number(self, name: str) -> int | None:
        typed = self.query_one(f"#{name}", Input).value.strip()
        if typed and not typed.isdecimal():
            raise InputError(f"Give a whole number for the {name}, or leave it empty.")
        return int(typed) if typed else None


class PuzzleField(FileField):
    def picker(self, folder: Path) -> ModalScreen[Path | None]:
        return FilePicker(folder, "Text files", lambda path: path.suffix.lower() in (".txt", ".csv", ".tsv"))


class OpenScreen(PuzzleDialog):
    HEADING, VERB = "Open a puzzle", "Open"
    HELP = """\
A puzzle file has its size on the first line, if anywhere, and then one piece a line: four numbers, names or letters. \
Tetravex files open too. Ctrl+O browses. In place of a file, you may paste a link to the Eternity II viewer.

Files that Jeeves saved state their rules. For others, pieces may turn, and the frame rule is on if they make a frame, \
and heads and tails if the sides pair up, unless you choose otherwise here.

Games that you left unfinished are listed under Resume, from the one last played."""

    def __init__(self, games: list[Record]) -> None:
        super().__init__()
        self._games = games

    def fields(self) -> ComposeResult:
        with HorizontalGroup(classes="row"):
            yield Label("File/link", classes="label")
            yield PuzzleField()
        orders = [("Top, right, bottom, left", CLOCKWISE), ("Top, bottom, left, right", OPPOSITES)]
        rule = [("On", True), ("Off", False)]
        for name, options in (("Sides", orders), ("Turning", rule), ("Frame", rule), ("Halves", rule)):
            with HorizontalGroup():
                yield Label(name, classes="label")
                yield Select[Any](options, prompt="As the file implies", classes="rule", compact=True)
        if self._games:
            games = [
                (f"{game.puzzle}: {sum(map(bool, game.board))} of {game.puzzle.cells} laid", game.puzzle)
                for game in self._games
            ]
            with HorizontalGroup(id="resume"):
                yield Label("Resume", classes="label")
                yield Select(games, prompt="A game in progress", id="games", compact=True)

    @on(Select.Changed, "#games")
    def resume(self, event: Select.Changed) -> None:
        if isinstance(event.value, Puzzle):
            self.finish((event.value, ""))

    def accept(self) -> None:
        typed = self.query_one(Input).value
        source = typed if links.is_link(typed) else self._path()
        stated = files.Stated(*(one.selection for one in self.query(".rule").results(Select)))
        self.read(partial(files.read, source, stated))


class TextDialog(FieldsDialog[str]):
    """Saves its text under the name that is typed."""

    def __init__(self, text: str, file_name: str) -> None:
        super().__init__()
        self._text, self._file_name = text, file_name

    def accept(self) -> None:
        path = self._path()

        def save(progress: Progress, force: bool) -> str:
            outputs.write(path, self._text.encode(), force)
            return f"Saved {path}"

        save_file(self, "Saving", save)


class SaveScreen(TextDialog):
    HEADING, VERB = "Save the puzzle to a file", "Save"
    HELP = SAVING_HELP

    def __init__(self, puzzle: Puzzle) -> None:
        super().__init__(files.as_text(puzzle), f"edges-{puzzle.rows}x{puzzle.cols}.{'csv' if puzzle.names else 'txt'}")

    def fields(self) -> ComposeResult:
        with HorizontalGroup(classes="row"):
            yield Label("Save as", classes="label")
            yield Input(self._file_name, compact=True)
        yield Label("The file holds the pieces and the rules. Your moves are saved anyway.", classes="aside")


class LinkScreen(TextDialog):
    """Not every terminal lets a program copy text, so the link can go to a file too."""

    HEADING, VERB = "The board as a link", "Save"
    HELP = f"A browser shows the link's board in the Eternity II viewer, and Jeeves opens it with o.\n\n{SAVING_HELP}"

    def __init__(self, link: str) -> None:
        super().__init__(f"{link}\n", "edges-link.txt")
        self._link = link

    def fields(self) -> ComposeResult:
        yield Label(self._link, id="link", classes="row", markup=False)
        yield Label("It is copied, if your terminal allows that.", classes="aside row")
        with HorizontalGroup():
            yield Label("Save as", classes="label")
            yield Input(self._file_name, compact=True)

    def on_mount(self) -> None:
        self.app.copy_to_clipboard(self._link)
