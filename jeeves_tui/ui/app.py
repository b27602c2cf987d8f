"""The app: its look, and the keys that work everywhere."""

from typing import ClassVar

from textual.app import App
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.screen import Screen
from textual.widget import Widget

from jeeves_tui.edges.puzzle import Puzzle
from jeeves_tui.errors import JeevesError
from jeeves_tui.ui.lookout import Lookout
from jeeves_tui.ui.palette import Palette
from jeeves_tui.ui.screens.home import HomeScreen
from jeeves_tui.ui.screens.page import PageScreen
from jeeves_tui.ui.themes import EVENING, MORNING, keep_theme, recall_theme


class JeevesApp(App[None]):
    TITLE = "Jeeves"
    CSS_PATH = "jeeves.tcss"
    COMMANDS = {Palette}  # noqa: RUF012
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f1,question_mark", "help", "Help", key_display="f1"),
        Binding("ctrl+p", "command_palette", "Commands", show=False, priority=True, tooltip="All that you can do here"),
        Binding("ctrl+t", "switch_theme", "Theme", show=False, priority=True),
        Binding("ctrl+q", "quit", "Quit", show=False, priority=True),
    ]

    def __init__(
        self,
        session: str | None = None,
        demo: bool = False,
        graphics: type[Widget] | None = None,
        edges: Puzzle | bool = False,
    ) -> None:
        super().__init__()
        self._session, self._demo, self._edges = session, demo, edges
        self.graphics = graphics  # the widget for true images, if the terminal has them
        self.register_theme(EVENING)
        self.register_theme(MORNING)
        self.theme = recall_theme()

    def get_default_screen(self) -> Screen:
        return HomeScreen(self._session, self._demo, self._edges)

    def on_mount(self) -> None:
        Lookout(self).start()

    def action_help(self) -> None:
        if not isinstance(self.screen, PageScreen):
            text = self.screen.HELP or "Enter accepts, and Esc goes back."
            self.push_screen(PageScreen("Help", Content.from_markup(text)))

    def action_switch_theme(self) -> None:
        self.theme = (MORNING if self.current_theme.dark else EVENING).name
        try:
            keep_theme(self.theme)
        except JeevesError as error:
            self.notify(str(error), severity="warning", markup=False)
