"""The command palette: whatever can be done on the screen in view, with its key."""

from collections.abc import Iterator
from functools import partial

from textual.command import DiscoveryHit, Hit, Hits, Provider
from textual.content import Content

from jeeves_tui.ui.play.commands import offered
from jeeves_tui.ui.play.view import PuzzleView

TITLE_WIDTH = 52  # characters: the keys line up, and still fit 80 columns


class Palette(Provider):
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
        if isinstance(screen, PuzzleView):
            yield from ((command.title, command.key, command.action) for command in offered(screen))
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
