"""The home screen: resume a puzzle, start a new one, or try the demo."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Footer, Label, OptionList
from textual.widgets.option_list import Option

from jeeves_tui.assistant import Assistant, Summary, list_sessions
from jeeves_tui.demo import paint_countryside
from jeeves_tui.ui.help_pages import HOME_HELP
from jeeves_tui.ui.opening import Opener, with_pictures
from jeeves_tui.ui.screens.dialog import Problem
from jeeves_tui.ui.screens.puzzle import PuzzleScreen
from jeeves_tui.ui.setup.new_puzzle import NewPuzzleScreen
from jeeves_tui.ui.widgets.lines import meter
from jeeves_tui.ui.widgets.picture import Picture
from jeeves_tui.ui.widgets.work_bar import WorkBar

COVER_SIZE = (420, 300)  # pixels: enough for the largest terminals, and painted in a blink
METER_WIDTH = 10  # characters


class HomeScreen(Screen[None]):
    HELP = HOME_HELP
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "new", "New puzzle"),
        Binding("d", "demo", "Demo"),
        Binding("q", "app.quit", "Quit", show=False),
        Binding("escape", "stop", show=False),
    ]

    def __init__(self, session: str | None = None, demo: bool = False) -> None:
        super().__init__()
        self._session, self._demo = session, demo

    def compose(self) -> ComposeResult:
        with Horizontal(id="home"):
            yield Picture(id="cover")
            with Vertical(id="menu"):
                yield Label("J E E V E S", id="wordmark")
                yield Label("A companion for your jigsaw puzzle", classes="aside")
                yield OptionList()
                yield Problem()
        yield WorkBar()
        yield Footer(show_command_palette=False)

    def on_mount(self) -> None:
        self.query_one(Picture).show(paint_countryside(*COVER_SIZE))
        self._list()
        if self._demo:
            self.action_demo()
        elif self._session is not None:
            self._resume(self._session)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        match event.option_id:
            case "new":
                self.action_new()
            case "demo":
                self.action_demo()
            case str(folder):
                self._resume(folder)

    def action_new(self) -> None:
        self.action_stop()
        self.app.push_screen(NewPuzzleScreen(), self._play)

    def action_demo(self) -> None:
        self._open(Assistant.demo)

    def action_stop(self) -> None:
        self.query_one(WorkBar).stop()
        self.query_one(Problem).show("")

    def _resume(self, session: str) -> None:
        self._open(lambda _: Assistant.open(session))

    def _open(self, opener: Opener) -> None:
        work, problem = self.query_one(WorkBar), self.query_one(Problem)
        if not work.busy:
            problem.show("")
            work.start("Opening", partial(with_pictures, opener), self._play, problem.show)

    def _play(self, assistant: Assistant | None) -> None:
        if assistant:
            self.app.push_screen(PuzzleScreen(assistant), lambda _: self._list())
        else:
            self._list()

    def _list(self) -> None:
        saved = [Option(_describe(summary), id=str(summary.folder)) for summary in list_sessions()]
        new = Option(_entry("New puzzle", "From photos of the box and pieces"), id="new")
        demo = Option(_entry("Try the demo", "150 pieces, no camera needed"), id="demo")
        menu = self.query_one(OptionList)
        menu.set_options([*saved, None, new, demo] if saved else [demo, new])
        menu.highlighted = 0


def _entry(title: str, *details: str | Content) -> Content:
    return Content("\n").join([Content.styled(title, "bold"), *details])


def _describe(summary: Summary) -> Content:
    if summary.grid is None or summary.saved is None:
        return _entry(summary.name, f"✗ {summary.problem}")
    cells, saved = summary.grid.cells, summary.saved.astimezone()
    progress = meter(summary.placed / cells, METER_WIDTH) + f" {summary.placed:,} of {cells:,} placed"
    return _entry(summary.name, progress, Content.styled(f"{saved.day} {saved:%b %Y, %H:%M}", "dim"))
