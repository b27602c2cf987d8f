"""The app: its look, and the keys that work everywhere."""

from typing import ClassVar

from textual.app import App
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.screen import Screen
from textual.theme import Theme

from jeeves_tui.ui.screens.home import HomeScreen
from jeeves_tui.ui.screens.page import PageScreen

EVENING = Theme(
    name="evening",
    primary="#7fb4e6",
    secondary="#b79ce8",
    accent="#ffcd46",
    success="#8fcf72",
    warning="#f2a65a",
    error="#f2788a",
    foreground="#e8e4da",
    background="#14171f",
    surface="#1c212c",
    panel="#272e3d",
    variables={"footer-key-foreground": "#ffcd46", "block-cursor-background": "#34507a"},
)


class JeevesApp(App[None]):
    TITLE = "Jeeves"
    CSS_PATH = "jeeves.tcss"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f1,question_mark", "help", "Help", key_display="f1"),
        Binding("ctrl+q", "quit", "Quit", priority=True),
    ]

    def __init__(self, session: str | None = None, demo: bool = False) -> None:
        super().__init__()
        self._session, self._demo = session, demo
        self.register_theme(EVENING)
        self.theme = EVENING.name

    def get_default_screen(self) -> Screen:
        return HomeScreen(self._session, self._demo)

    def action_help(self) -> None:
        if not isinstance(self.screen, PageScreen):
            text = self.screen.HELP or "Enter accepts, and Esc goes back."
            self.push_screen(PageScreen("Help", Content.from_markup(text)))
