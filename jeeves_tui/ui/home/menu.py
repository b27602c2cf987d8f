"""The home screen's list: the saved puzzles, then the other things to do."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from textual import events
from textual.content import Content
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from jeeves_tui.assistant import Summary
from jeeves_tui.ui.widgets.keys import key_table
from jeeves_tui.ui.widgets.lines import meter

METER_WIDTH = 10  # characters
HOME_HELP = """\
Photograph the box and some loose pieces, and Jeeves tells you where each piece goes. Every move is saved as you \
make it.

""" + key_table(
    ("↑ ↓ Enter", "Resume a puzzle; or click it twice"),
    ("n", "Start a new puzzle"),
    ("k", "See whether a puzzle is complete"),
    ("d", "Try the demo"),
    ("m", "Play edge matching, the puzzle without a picture"),
    ("c", "Count the orders in which a puzzle can be assembled"),
    ("r", "Rename the chosen puzzle"),
    ("Delete", "Delete it, after asking"),
    ("e", "Export it as one file, without the photos' GPS tags"),
    ("i", "Import such a file"),
    ("Esc", "Stop opening a puzzle"),
    ("q", "Quit"),
)


class Entry(NamedTuple):
    """Something to do from the home screen, by its key or from the list."""

    key: str
    action: str
    title: str
    detail: str
    in_footer: bool = False


class HomeMenu(OptionList):
    """An entry's option has its action for an id, and a puzzle's has none."""

    puzzles: Sequence[Summary] = ()
    _one_click = False

    @property
    def puzzle(self) -> Summary | None:
        """The chosen one."""
        at = self.highlighted
        return self.puzzles[at] if at is not None and at < len(self.puzzles) else None

    def show(self, puzzles: Sequence[Summary], entries: Sequence[Entry], chosen: Path | None = None) -> None:
        self.puzzles = puzzles
        saved = [line for puzzle in puzzles for line in (Option(_describe(puzzle)), None)]
        self.set_options([*saved, *(Option(_line(entry), id=entry.action) for entry in entries)])
        self.highlighted = next((at for at, puzzle in enumerate(puzzles) if puzzle.folder == chosen), 0)

    def on_click(self, event: events.Click) -> None:
        """One click only chooses a puzzle, so that the mouse can rename or export it too."""
        self._one_click = event.chain == 1
        self.call_next(setattr, self, "_one_click", False)  # once the list has had the click too

    def action_select(self) -> None:
        if not (self._one_click and self.puzzle):
            super().action_select()


def _line(entry: Entry) -> Content:
    return Content.assemble(
        (f"{entry.key}  ", "bold $text-accent"), (entry.title, "bold"), (f"  {entry.detail}", "dim")
    )


def _describe(puzzle: Summary) -> Content:
    name = Content.styled(puzzle.name, "bold")
    if puzzle.grid is None or puzzle.saved is None:
        return name + f"\n✗ {puzzle.problem}"
    done, cells, saved = puzzle.placed + puzzle.built, puzzle.count or puzzle.grid.cells, puzzle.saved.astimezone()
    tally = f" {done:,} of {cells:,} placed{' ✓' if done == cells else ''}\n"
    cells = max(cells, done)  # a free cut's count is rough
    cut = "free cut" if puzzle.cut == "free" else "grid not known yet" if puzzle.count else puzzle.grid
    when = f"{cut} · {saved.day} {saved:%b %Y, %H:%M}"
    return Content.assemble(name, "\n", meter(done / cells, METER_WIDTH), tally, (when, "dim"))
