"""The app: its look, the keys that work everywhere, and the command palette."""

import sys
from collections.abc import Iterator, Sequence
from functools import partial
from typing import ClassVar

from rich.console import RenderableType
from textual import events
from textual.actions import SkipAction
from textual.app import App
from textual.binding import Binding, BindingType
from textual.command import DiscoveryHit, Hit, Hits, Provider
from textual.content import Content
from textual.driver import Driver
from textual.events import Key
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Input

from jeeves_tui.assistant import Cut
from jeeves_tui.edge_puzzle.puzzle import Puzzle
from jeeves_tui.errors import JeevesError
from jeeves_tui.ui.home.screen import HomeScreen
from jeeves_tui.ui.puzzle.commands import available
from jeeves_tui.ui.puzzle.screen import PuzzleScreen
from jeeves_tui.ui.terminal import CRASHED
from jeeves_tui.ui.themes import EVENING, MORNING, keep_theme, recall_theme, themes_for
from jeeves_tui.ui.widgets.dialogs import PageScreen
from jeeves_tui.ui.widgets.phone import Phone, PhoneScreen

# The keypad's keys have names of their own in terminals with Kitty's keyboard protocol.
KEYPAD = {
    "add": ("+", "plus"),
    "subtract": ("-", "minus"),
    "multiply": ("*", "asterisk"),
    "divide": ("/", "slash"),
    "decimal": (".", "full_stop"),
    "separator": (",", "comma"),
    "equal": ("=", "equals_sign"),
}
TITLE_WIDTH = 52  # characters: the keys line up, and still fit 80 columns


NOTE_SECONDS = 15  # long enough to read a note while the screen is still new


def as_main_key(event: Key) -> None:
    """Make a keypad's key the one with the same sign on the main keyboard, for bindings and text fields alike."""
    if event.key in KEYPAD:
        event.character = event.character or KEYPAD[event.key][0]  # the decimal key is a comma in many layouts
        event.key = dict(KEYPAD.values()).get(event.character, event.key)


class Palette(Provider):
    """Whatever can be done on the screen in view, with its key."""

    async def discover(self) -> Hits:
        for title, key, action in self._entries():
            yield DiscoveryHit(_line(Content(title), key), partial(self._run, action), text=title)

    async def search(self, query: str) -> Hits:
        matcher = self.matcher(query)
        for title, key, action in self._entries():
            if score := matcher.match(title):
                yield Hit(score, _line(matcher.highlight(title), key), partial(self._run, action), text=title)

    async def _run(self, action: str) -> None:
        await self.app.run_action(action, self.screen)

    def _entries(self) -> Iterator[tuple[str, str, str]]:
        screen = self.screen
        if isinstance(screen, PuzzleScreen):
            yield from ((command.title, command.key, command.action) for command in available(screen))
        else:
            own = {one.binding.action: one.binding for one in screen.active_bindings.values() if one.node is screen}
            for action, binding in own.items():
                if binding.description and not action.startswith(("app.", "screen.")):
                    yield binding.tooltip or binding.description, self.app.get_key_display(binding), action
        yield f"Switch to the {'light' if self.app.current_theme.dark else 'dark'} theme", "Ctrl+T", "app.switch_theme"
        yield "Help", "? or F2", "app.help"
        yield "Quit", "Ctrl+C", "app.quit"


def _line(title: Content, key: str) -> Content:
    return Content.assemble(title, " " * max(1, TITLE_WIDTH - len(title)), (key, "$text-accent"))


class JeevesApp(App[None]):
    TITLE = "Jeeves"
    CSS_PATH = "jeeves.tcss"
    COMMANDS = {Palette}  # noqa: RUF012
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-tall")]  # noqa: RUF012
    COMMAND_PALETTE_BINDING = "colon"
    # Priority takes them into dialogs. A text field keeps ? and :, and VS Code keeps F1, Ctrl+P and Ctrl+Q.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark,f1,f2", "help", "Help", priority=True),
        Binding(
            "colon,ctrl+p,f4",
            "command_palette",
            "Commands",
            show=False,
            priority=True,
            tooltip="All that you can do here",
        ),
        Binding("ctrl+t", "switch_theme", "Theme", show=False, priority=True),
        Binding("f8", "phone", "Phone", show=False, priority=True),
        Binding("ctrl+q", "quit", "Quit", show=False, priority=True),
        Binding("ctrl+c", "quit_or_copy", "Quit", show=False, priority=True),
    ]

    def __init__(
        self,
        session: str | None = None,
        demo: Cut | None = None,
        graphics: type[Widget] | None = None,
        edges: Puzzle | bool = False,
        notes: Sequence[str] = (),
    ) -> None:
        super().__init__()
        self._session, self._demo, self._edges, self._notes = session, demo, edges, notes
        self.graphics = graphics  # the widget for true images, if the terminal has them
        self.phone = Phone(self)
        for theme in themes_for(self.console.color_system):
            self.register_theme(theme)
        self.theme = recall_theme()

    def get_default_screen(self) -> Screen:
        return HomeScreen(self._session, self._demo, self._edges)

    def get_driver_class(self) -> type[Driver]:
        usual = super().get_driver_class()
        if sys.platform == "win32":
            return usual
        from jeeves_tui.ui.driver import TerminalDriver

        return TerminalDriver if issubclass(TerminalDriver, usual) else usual

    def panic(self, *renderables: RenderableType) -> None:
        """Textual sets no exit status when its input thread crashes."""
        super().panic(*renderables)
        self.exit(return_code=CRASHED)

    def exit(self, result: None = None, return_code: int = 0, message: RenderableType | None = None) -> None:
        """A key that quits may still be on its way after a crash, and must not hide it."""
        super().exit(result, self.return_code or return_code, message)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key):
            as_main_key(event)
        await super().on_event(event)

    def on_mount(self) -> None:
        for note in self._notes:
            self.notify(note, severity="warning", timeout=NOTE_SECONDS, markup=False)

    async def on_unmount(self) -> None:
        await self.phone.turn_off()

    def action_phone(self) -> None:
        if not any(isinstance(screen, PhoneScreen) for screen in self.screen_stack):
            self.push_screen(PhoneScreen())

    def action_help(self) -> None:
        if isinstance(self.screen, PageScreen):
            self.screen.dismiss()
        else:
            text = self.screen.HELP or "Enter accepts, and Esc goes back."
            self.push_screen(PageScreen("Help", Content.from_markup(text)))

    def action_quit_or_copy(self) -> None:
        if self.screen.get_selected_text() or (isinstance(self.focused, Input) and self.focused.selected_text):
            raise SkipAction
        self.exit()

    def action_switch_theme(self) -> None:
        self.theme = (MORNING if self.current_theme.dark else EVENING).name
        try:
            keep_theme(self.theme)
        except JeevesError as error:
            self.notify(str(error), severity="warning", markup=False)
