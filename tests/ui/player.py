"""Drive the app as a person does: press a key, wait until it has settled, and read the screen."""

import asyncio
from contextlib import asynccontextmanager

from textual import events
from textual.geometry import Region

from jeeves_tui.ui.app import JeevesApp
from jeeves_tui.ui.puzzle.commands import available
from jeeves_tui.ui.puzzle.screen import PuzzleScreen
from jeeves_tui.ui.widgets.work_bar import WorkBar

FRAME = 0.02  # seconds between looks at the app


class Player:
    """One who is not `patient` plays on while new photos are read and matched."""

    def __init__(self, pilot, patient=True):
        self.pilot, self.app, self.patient = pilot, pilot.app, patient

    @property
    def selection(self):
        return self.app.screen.selection

    @property
    def state(self):
        return self.app.screen.assistant.state

    @property
    def status(self):
        return " ".join(self.read("StatusLine").split())

    @property
    def headline(self):
        return " ".join(self.read("#headline").split())

    async def settle(self):
        """Wait for three calm looks in a row, since one job's end may start the next, on another screen."""
        calm = 0
        while calm < 3 and self.app.is_running:
            await self.pilot.pause(0)
            calm = 0 if self._unsettled() else calm + 1
            if not calm:
                await asyncio.sleep(FRAME)

    def _unsettled(self):
        screen = self.app.screen
        if isinstance(screen, PuzzleScreen):
            selection, live = screen.selection, screen.live
            reading = any(pane._reader.busy for pane in screen.query("TablePane, CloseUp"))
            working = reading or live.solver.busy or (self.patient and live.backlog.busy)
            if working or selection.seen != selection.shown or selection.state is not self.state:
                return True
        return not screen.is_mounted or any(work.busy for work in screen.query(WorkBar))

    async def press(self, *keys):
        """A key such as `:Take back` stands for the puzzle's command that begins so, however it is reached."""
        for key in keys:
            if key[1:] and key[0] == ":":
                (command,) = (one for one in available(self.app.screen) if one.title.startswith(key[1:]))
                self.app.screen.call_later(self.app.screen.run_action, command.action)
            else:
                await self.pilot.press(key)
            await self.settle()

    def can(self, words):
        return any(one.title.startswith(words) for one in available(self.app.screen))

    async def paste(self, text):
        self.app.post_message(events.Paste(str(text)))
        await self.pilot.pause(FRAME)

    async def command(self, words):
        """Run the palette's best match."""
        await self.press("ctrl+p")
        await self.paste(words)
        await self.pilot.pause(0.3)  # the palette waits for the typing to end
        await self.app.workers.wait_for_complete()
        await self.press("enter")

    async def fill(self, *answers):
        """Answer the fields of a form in turn."""
        for answer in answers:
            if answer:
                await self.paste(answer)
            await self.press("enter")

    def screenful(self):
        return self.app.screen._compositor.render_strips()

    def on_board(self, cell):
        """Where to click for a cell."""
        board = self.app.screen.board
        (left, top), (x, line) = board.origin(board.view), board.view.middle(cell)
        return left + x, top + line

    def read(self, selector):
        widget = self.app.screen.query_one(selector)
        return "\n".join(line.text for line in widget.render_lines(Region(0, 0, *widget.outer_size)))


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(FRAME)


@asynccontextmanager
async def playing(session=None, demo=None, size=(80, 24), settled=True, patient=True):
    async with JeevesApp(session, demo).run_test(size=size, notifications=True) as pilot:
        player = Player(pilot, patient)
        if settled:
            await player.settle()
        yield player
