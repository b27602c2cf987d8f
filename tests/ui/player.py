"""Drive the app as a person does: press a key, wait until it has settled, and read the screen."""

from contextlib import asynccontextmanager

from textual import events
from textual.geometry import Region

from jeeves_tui.ui.app import JeevesApp
from jeeves_tui.ui.screens.puzzle import PuzzleScreen
from jeeves_tui.ui.widgets.work_bar import WorkBar

FRAME = 0.02  # seconds between looks at the app


class Player:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def choice(self):
        return self.app.screen.choice

    @property
    def state(self):
        return self.app.screen.assistant.state

    @property
    def toasts(self):
        return " ".join(toast.message for toast in self.app._notifications)

    async def settle(self):
        await self.pilot.pause(FRAME)
        while self._unsettled():
            await self.pilot.pause(FRAME)
        await self.pilot.pause(0)

    def _unsettled(self):
        screen = self.app.screen
        undrawn = isinstance(screen, PuzzleScreen) and screen._seen != screen.choice.offer
        return self.app.is_running and (undrawn or any(work.busy for work in screen.query(WorkBar)))

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    async def paste(self, text):
        self.app.post_message(events.Paste(str(text)))
        await self.pilot.pause(FRAME)

    async def fill(self, *answers):
        """Answer the fields of a form in turn."""
        for answer in answers:
            if answer:
                await self.paste(answer)
            await self.press("enter")

    def read(self, selector):
        widget = self.app.screen.query_one(selector)
        return "\n".join(line.text for line in widget.render_lines(Region(0, 0, *widget.outer_size)))


@asynccontextmanager
async def playing(session=None, demo=False, size=(80, 24), settled=True):
    async with JeevesApp(session, demo).run_test(size=size, notifications=True) as pilot:
        player = Player(pilot)
        if settled:
            await player.settle()
        yield player
