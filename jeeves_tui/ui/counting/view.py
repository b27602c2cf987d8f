"""The counter's layout, and how it is drawn from the findings."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.containers import Container, HorizontalGroup, Vertical
from textual.content import Content
from textual.screen import Screen
from textual.style import Style
from textual.widgets import Label

from jeeves_tui.counting.board import Board, Cell
from jeeves_tui.counting.wording import number
from jeeves_tui.ui.counting import heat_panel, island_panels, starts_panel, wording
from jeeves_tui.ui.counting.board_map import HOLE, SEED, BoardMap, Scene
from jeeves_tui.ui.counting.charts import MUTED
from jeeves_tui.ui.counting.findings import Findings
from jeeves_tui.ui.counting.jobs import JobBar
from jeeves_tui.ui.counting.panel import Outlook, Panel, rewrite
from jeeves_tui.ui.counting.puzzle import OpenPuzzle, PuzzleSource
from jeeves_tui.ui.widgets.key_footer import KeyFooter
from jeeves_tui.ui.widgets.lines import key_link
from jeeves_tui.ui.widgets.status_line import StatusLine
from jeeves_tui.ui.wording import say_cell

BETWEEN_LOOKS = 0.5  # seconds between redrawings while the counting goes on
ROOMY = 150, 44  # characters across and down from which every panel is in view at once


class CounterView(Screen[None]):
    PAGES: ClassVar = {
        "starts": ("Starts", starts_panel.starts),
        "heat": ("Heat map", heat_panel.heat),
        "islands": ("Islands", island_panels.islands),
        "yours": ("Your order", island_panels.yours),
    }

    def __init__(self, board: Board, source: PuzzleSource | None, puzzle: OpenPuzzle | None) -> None:
        super().__init__()
        self.found = Findings(board)
        self.source, self.puzzle = source, puzzle
        self.seeds: frozenset[Cell] = frozenset()
        self.cursor: Cell = (0, 0)
        self.page, self.seed_orders = "starts", True
        self.status = StatusLine(wording.HINT)
        self.jobs = self.opening_job, self.seeds_job, self.heat_job, self.board_job = [JobBar() for _ in range(4)]
        self.panels = {page: Panel(page, title, lay_out) for page, (title, lay_out) in self.PAGES.items()}

    @property
    def board(self) -> Board:
        return self.found.board

    @property
    def busy(self) -> bool:
        return any(job.busy for job in self.jobs)

    @property
    def roomy(self) -> bool:
        return self.app.size.width >= ROOMY[0] and self.app.size.height >= ROOMY[1]

    @property
    def own_puzzle(self) -> OpenPuzzle | None:
        """The user's puzzle, if the board is its grid."""
        return self.puzzle if self.puzzle and self.puzzle.board == self.board else None

    def compose(self) -> ComposeResult:
        with HorizontalGroup(classes="top-line"):
            yield Label(id="title")
            yield Label(id="tally")
        yield Label(id="views")
        with Container(id="desk"):
            with Vertical(id="plan"):
                yield BoardMap()
                yield Label(id="cell")
            yield from (self.panels[page] for page in ("starts", "islands", "heat", "yours"))
        yield Label(wording.CAVEAT, id="caveat")
        with HorizontalGroup(id="status"):
            yield self.status
            yield from self.jobs
        yield KeyFooter()

    def on_resize(self) -> None:
        self.set_class(self.roomy, "-roomy")
        self.redraw()

    def keep_up(self) -> None:
        """Show the findings as they come in. Each look sets the next, so a slow machine gets no backlog."""
        if self.busy and self.is_active:
            self.redraw()
        self.set_timer(BETWEEN_LOOKS, self.keep_up)

    def on_screen_resume(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        roomy, puzzle = self.roomy, self.own_puzzle
        name = puzzle.name if puzzle else ""
        title = Content.assemble(("Jeeves  ", "bold $text-accent"), ("Assembly counter", "bold"), f"  {name}")
        self._label("#title", title)
        self._label("#tally", Content.assemble(wording.describe(self.board), (wording.kind(self.found), "bold")))
        self._label("#views", Content(" ").join(map(self._tab, range(1, len(self.PAGES) + 1), self.PAGES)))
        first = next((job for job in self.jobs if job.busy), None)
        for job in self.jobs:
            job.set_class(job is not first, "-behind")
        counting = self.board_job.busy or self.seeds_job.busy
        outlook = Outlook(
            self.found, self.seeds, self.seed_orders, counting, self.heat_job.busy, puzzle, self.source is not None
        )
        for page, panel in self.panels.items():
            panel.display = roomy or page == self.page
            panel.show(outlook)
        tick = "✓" if self.seed_orders else " "
        self.panels["starts"].border_subtitle = key_link("s", f"[{tick}] with the seeds' s! orders")
        self.query_one("#plan").display = roomy or self.page in ("starts", "heat")
        self.draw_board()

    def draw_board(self) -> None:
        found, cursor, hot = self.found, self.cursor, self.roomy or self.page == "heat"
        heat, labels = heat_panel.warmth(found) if hot else ({}, {})
        self.query_one(BoardMap).show(Scene(self.board, cursor, self.seeds, heat, labels))
        plan = self.query_one("#plan")
        plan.border_title = "Ways from each cell" if heat else "Board"
        plan.border_subtitle = Content(" ").join([key_link("Space", f"seed {SEED}"), key_link("x", f"hole {HOLE}")])
        what = ": a seed" if cursor in self.seeds else ": a hole" if cursor in self.board.holes else ""
        count = ""
        if cursor in found.heat:
            count = f"{number(found.heat[cursor])} from here"
        elif cursor in found.filled_in:
            count = f"roughly 10^{found.filled_in[cursor]:.0f} from here"
        self._label("#cell", Content.assemble(say_cell(cursor), what, "\n", (count, MUTED)))

    def _tab(self, key: int, page: str) -> Content:
        chosen = page == self.page
        tab = Content.assemble("▸" if chosen else " ", (str(key), "bold $text-accent"), f" {self.PAGES[page][0]} ")
        tab = tab.stylize("bold on $block-cursor-background") if chosen else tab
        return tab.stylize(Style.from_meta({"@click": f"screen.page({page!r})"}))

    def _label(self, selector: str, text: Content) -> None:
        rewrite(self.query_one(selector, Label), text)
