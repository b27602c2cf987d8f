"""Keeps the puzzle on screen in step with its folder: the moves of another Jeeves, and news of damage."""

import asyncio

from textual.app import App
from textual.content import Content

from jeeves_tui.errors import JeevesError
from jeeves_tui.ui.screens.home import HomeScreen
from jeeves_tui.ui.screens.page import PageScreen
from jeeves_tui.ui.screens.puzzle import PuzzleScreen

LOOK_EVERY = 0.5  # seconds: sooner than the eye gets from one window to another, and a look only reads one small file
ELSEWHERE = "The puzzle was changed in another window."


class Lookout:
    def __init__(self, app: App[None]) -> None:
        self._app = app
        self._trouble = ""  # said once, and not at every look
        self._looking: asyncio.Task[None] | None = None

    def start(self) -> None:
        self._app.set_interval(LOOK_EVERY, self._tick)

    def _tick(self) -> None:
        screen = self._app.screen_stack[-1] if self._app.screen_stack else None
        if isinstance(screen, HomeScreen):
            self._tell(screen.news())
        elif isinstance(screen, PuzzleScreen):
            self._tell(screen.assistant.news())
            if self._looking is None or self._looking.done():
                self._looking = asyncio.create_task(self._look(screen))  # the app must not wait for it

    def _tell(self, news: list[str]) -> None:
        if news:
            self._app.push_screen(PageScreen("Damaged files", Content("\n\n".join(news))))

    async def _look(self, screen: PuzzleScreen) -> None:
        trouble = ""
        try:
            moved = await asyncio.to_thread(screen.assistant.catch_up)
        except JeevesError as error:
            moved, trouble = False, str(error)
        if moved or trouble != self._trouble:
            screen.call_later(self._show, screen, moved, trouble)

    def _show(self, screen: PuzzleScreen, moved: bool, trouble: str) -> None:
        if trouble and trouble != self._trouble:
            screen.refuse(trouble)
        self._trouble = trouble
        if moved:
            screen.say(ELSEWHERE)
            screen.catch_up()
