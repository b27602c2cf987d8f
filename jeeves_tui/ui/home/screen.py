"""The home screen: resume a puzzle, start a new one, or look after the saved ones."""

from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Label, OptionList

from jeeves_tui.assistant import Assistant, Cut, Help, delete_session, list_sessions
from jeeves_tui.demo import paint_countryside
from jeeves_tui.edge_puzzle.puzzle import Puzzle
from jeeves_tui.errors import JeevesError, one_line
from jeeves_tui.progress import Progress, unwatched
from jeeves_tui.ui.home.dialogs import ExportScreen, ImportScreen, RenameScreen
from jeeves_tui.ui.home.menu import HOME_HELP, Entry, HomeMenu
from jeeves_tui.ui.opening import Opener, with_pictures
from jeeves_tui.ui.puzzle.dialogs import pick_step
from jeeves_tui.ui.puzzle.screen import PuzzleScreen
from jeeves_tui.ui.setup.new_puzzle import NewPuzzleScreen
from jeeves_tui.ui.widgets.dialogs import PickScreen, Problem, damage_page
from jeeves_tui.ui.widgets.forms import AskScreen
from jeeves_tui.ui.widgets.keys import KeyFooter
from jeeves_tui.ui.widgets.phone import PhoneSign
from jeeves_tui.ui.widgets.picture import Picture
from jeeves_tui.ui.widgets.work_bar import WorkBar

COVER_SIZE = (420, 300)  # pixels: enough for the largest terminals, and painted in a blink
DAMAGE_EVERY = 0.5  # seconds: as soon as the puzzle screen would tell of it
PASSING_THROUGH = 1  # seconds within which a saved puzzle usually opens

# Each needs only an `action_` method here and a line in the help.
ENTRIES = [
    Entry("n", "new", "New puzzle", "from your photos", in_footer=True),
    Entry("k", "complete", "Is it complete?", "count by photo"),
    Entry("d", "demo", "Try the demo", "no camera needed"),
    Entry("i", "import", "Import", "an exported puzzle", in_footer=True),
    Entry("m", "edges", "Edge matching", "a game of colours"),
    Entry("c", "count", "Assembly counter", "ways to build"),
]


class HomeScreen(Screen[None]):
    HELP = HOME_HELP
    # Textual does not read the CSS_PATH of an app's first screen.
    DEFAULT_CSS = Path(__file__).with_name("home.tcss").read_text(encoding="utf-8")
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(entry.key, entry.action, entry.title, show=entry.in_footer) for entry in ENTRIES),
        Binding("r", "rename", "Rename"),
        Binding("e", "export", "Export"),
        Binding("delete,backspace", "delete", "Delete"),
        Binding("q", "app.quit", "Quit", show=False),
        Binding("escape", "stop", show=False),
    ]

    def __init__(self, session: str | None = None, demo: Cut | None = None, edges: Puzzle | bool = False) -> None:
        super().__init__()
        self._session, self._demo, self._edges = session, demo, edges
        self._menu = HomeMenu()
        self._question = ""  # that a new puzzle is being made for
        self._unplayed: Assistant | None = None  # opened, and so mended, with no screen yet to say so

    def compose(self) -> ComposeResult:
        with Horizontal(id="hall"):
            yield Picture()
            with Vertical(id="shelf"):
                yield Label("J E E V E S", id="masthead")
                yield Label("A companion for your jigsaw puzzle", id="motto")
                yield self._menu
                yield PhoneSign()
        yield Label(id="news", markup=False)
        yield Problem()
        yield WorkBar()
        yield KeyFooter(show_command_palette=False)

    def on_mount(self) -> None:
        if self._demo:
            self.action_demo(self._demo)
        elif self._edges:
            self.action_edges(None if self._edges is True else self._edges)
        elif self._session is not None:
            self._resume(self._session)
        self.set_interval(DAMAGE_EVERY, self._tell_damage)
        # On the way to a puzzle, the cover and the list would only keep it waiting.
        self._filling = self.set_timer(PASSING_THROUGH, self._fill)
        if not self.query_one(WorkBar).busy:
            self._fill()

    def _fill(self) -> None:
        self._filling.stop()
        if (cover := self.query_one(Picture)).picture is None:
            cover.show(paint_countryside(*COVER_SIZE))
        self._list()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        puzzle = self._menu.puzzle
        if action in ("rename", "export"):
            return puzzle is not None and puzzle.problem is None
        return action != "delete" or puzzle is not None

    def on_option_list_option_highlighted(self) -> None:
        puzzle = self._menu.puzzle
        damaged = puzzle and puzzle.problem and puzzle.saved
        how = "Damaged: Enter recovers it" if damaged else "Enter or double-click opens"
        self._menu.border_subtitle = how if puzzle else None
        self.refresh_bindings()

    async def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_id:
            await self.run_action(event.option_id)
        elif puzzle := self._menu.puzzle:
            self._resume(str(puzzle.folder))

    def action_new(self) -> None:
        self.action_stop()
        self.app.push_screen(NewPuzzleScreen(), self._ask_for_help)

    def _ask_for_help(self, assistant: Assistant | None) -> None:
        """Before the puzzle opens, since its first hint could spoil it."""

        def picked(puzzle: Assistant, step: Help | None) -> None:
            try:
                puzzle.set_hint_step(step or "quiet")
            except JeevesError as error:
                self._refuse(str(error))
            else:
                self._play(puzzle, question)

        question, self._question = self._question, ""
        if assistant is None:
            self._list()
        elif question:
            picked(assistant, None)
        else:
            self.app.push_screen(pick_step("exact"), partial(picked, assistant))

    def action_complete(self) -> None:
        def picked(folder: str | None) -> None:
            if folder:
                self._open(partial(self._load, folder), "complete")
            elif folder is not None:
                self._question = "complete"
                self.action_new()

        saved = {str(one.folder): Content(one.name) for one in self._menu.puzzles if not one.problem}
        if saved:
            self.app.push_screen(PickScreen("Count which puzzle?", "", {"": Content("A new one"), **saved}), picked)
        else:
            picked("")

    def action_demo(self, cut: Cut = "grid") -> None:
        self._open(partial(Assistant.demo, cut=cut))

    def action_edges(self, puzzle: Puzzle | None = None) -> None:
        # This screen and the counter are imported late, so that a jigsaw opens sooner.
        from jeeves_tui.edge_puzzle.game import Game
        from jeeves_tui.ui.edges.play import PlayScreen

        self.action_stop()
        try:
            self.app.push_screen(PlayScreen(Game.start(puzzle) if puzzle else Game.resume()))
        except JeevesError as error:
            self.query_one(Problem).show(one_line(str(error)))

    def action_count(self) -> None:
        """The counter can take the grid of the chosen puzzle, or else of the latest."""
        from jeeves_tui.ui.counting.screen import CounterScreen

        self.action_stop()
        puzzle = next((one for one in (self._menu.puzzle, *self._menu.puzzles) if one and not one.problem), None)
        self.app.push_screen(CounterScreen(partial(self._load, str(puzzle.folder)) if puzzle else None))

    def action_import(self) -> None:
        self._ask(ImportScreen())

    def action_rename(self) -> None:
        if puzzle := self._menu.puzzle:
            self._ask(RenameScreen(puzzle))

    def action_export(self) -> None:
        if puzzle := self._menu.puzzle:
            self._ask(ExportScreen(puzzle))

    def action_delete(self) -> None:
        def delete(folder: Path, agreed: bool | None) -> None:
            if agreed:
                work, problem = self.query_one(WorkBar), self.query_one(Problem)
                work.start("Deleting", lambda _: delete_session(folder), self._tell, problem.show)

        if puzzle := self._menu.puzzle:
            self.action_stop()
            cost = "Its moves and Jeeves's copies of its photos go for good. Your own photos are not touched."
            self.app.push_screen(AskScreen(f"Delete '{puzzle.name}'?", cost, "Delete"), partial(delete, puzzle.folder))

    def action_stop(self) -> None:
        self.query_one(WorkBar).stop()
        self.query_one(Problem).show("")
        self.query_one("#news", Label).update("")

    def _tell_damage(self) -> None:
        """Of a puzzle that was opened only for the counter, or whose opening was stopped."""
        if self._unplayed and self.is_active and not self.query_one(WorkBar).busy:
            news, self._unplayed = self._unplayed.news(), None
            if news:
                self.app.push_screen(damage_page("\n\n".join(news)))

    def _ask(self, dialog: Screen[str | None]) -> None:
        self.action_stop()
        self.app.push_screen(dialog, self._tell)

    def _tell(self, said: str | None) -> None:
        """List the puzzles again, and choose one that is new to the list."""
        before, chosen = {puzzle.folder for puzzle in self._menu.puzzles}, self._menu.puzzle
        puzzles = list_sessions()
        new = [puzzle.folder for puzzle in puzzles if puzzle.folder not in before]
        self._menu.show(puzzles, ENTRIES, new[0] if new else chosen.folder if chosen else None)
        self.query_one("#news", Label).update(one_line(f"✓ {said}") if said else "")

    def _resume(self, session: str) -> None:
        self._open(partial(self._load, session))

    def _load(self, session: str, progress: Progress = unwatched) -> Assistant:
        self._unplayed = assistant = Assistant.open(session, progress)
        return assistant

    def _open(self, opener: Opener, question: str = "") -> None:
        work = self.query_one(WorkBar)
        if not work.busy:
            self.action_stop()
            work.start("Opening", partial(with_pictures, opener), partial(self._play, question=question), self._refuse)

    def _play(self, assistant: Assistant, question: str = "") -> None:
        self._unplayed = None
        self._filling.stop()
        self.app.push_screen(PuzzleScreen(assistant, question), lambda _: self._fill())

    def _refuse(self, reason: str) -> None:
        if not self._menu.option_count:
            self._fill()
        self.query_one(Problem).show(reason)

    def _list(self) -> None:
        self._menu.show(list_sessions(), ENTRIES)
