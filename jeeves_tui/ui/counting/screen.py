"""The assembly counter: how many orders a board can be assembled in, from corners, centre or seeds."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, HorizontalGroup, Vertical
from textual.content import Content
from textual.screen import Screen
from textual.style import Style
from textual.widgets import Label

from jeeves_tui.assistant import name_cell
from jeeves_tui.counting.board import Board, Cell
from jeeves_tui.counting.verdict import CAVEAT
from jeeves_tui.counting.wording import number
from jeeves_tui.errors import InputError, JeevesError, one_line
from jeeves_tui.ui.counting import jobs, keys, panels, wording
from jeeves_tui.ui.counting.board_map import HOLE, SEED, BoardMap, Scene
from jeeves_tui.ui.counting.charts import MUTED, Outlook, Panel, rewrite
from jeeves_tui.ui.counting.dialogs import CountsExportScreen, GridScreen
from jeeves_tui.ui.counting.export import every_digit, export
from jeeves_tui.ui.counting.findings import Findings, OpenPuzzle, PuzzleSource
from jeeves_tui.ui.counting.jobs import JobBar
from jeeves_tui.ui.widgets.dialogs import PageScreen
from jeeves_tui.ui.widgets.keys import ARROWS, STRIDE, KeyFooter, bindings
from jeeves_tui.ui.widgets.lines import StatusLine, key_link

BETWEEN_LOOKS = 0.5  # seconds between redrawings while the counting goes on
ROOMY = 150, 44  # characters across and down from which every panel is in view at once


FIRST = Board(5, 5)  # the paper's own example
QUICK_HEAT = 36  # pieces: up to here the heat map takes a moment, and is counted even out of view


class CounterScreen(Screen[None]):
    """Opens on `puzzle` if there is one. `source` gives the puzzle that the user may take later."""

    CSS_PATH = Path(__file__).with_name("counting.tcss")
    HELP = keys.HELP
    BINDINGS: ClassVar[list[BindingType]] = [
        *bindings(keys.KEYS),
        *(Binding(key, f"move({down}, {across})", show=False) for key, down, across in ARROWS),
        *(Binding(f"shift+{key}", f"move({STRIDE * y}, {STRIDE * x})", show=False) for key, y, x in ARROWS),
        Binding("tab", "turn_page(1)", show=False),
        Binding("shift+tab", "turn_page(-1)", show=False),
        Binding("full_stop,pagedown", "read_on(1)", show=False),
        Binding("comma,pageup", "read_on(-1)", show=False),
    ]
    PAGES: ClassVar = {
        "starts": ("Starts", panels.starts),
        "heat": ("Heat map", panels.heat),
        "islands": ("Islands", panels.islands),
        "yours": ("Your order", panels.yours),
    }

    def __init__(self, source: PuzzleSource | None = None, puzzle: OpenPuzzle | None = None) -> None:
        super().__init__()
        self.found = Findings(puzzle.board if puzzle else FIRST)
        self._heat_due = False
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
        yield Label(CAVEAT, id="caveat")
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
        self.panels["starts"].border_subtitle = key_link("s", f"[{tick}] count which seed goes first (s!)")
        self.query_one("#plan").display = roomy or self.page in ("starts", "heat")
        self.draw_board()

    def draw_board(self) -> None:
        found, cursor, hot = self.found, self.cursor, self.roomy or self.page == "heat"
        heat, labels = panels.warmth(found) if hot else ({}, {})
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
        self._label("#cell", Content.assemble(name_cell(cursor), what, "\n", (count, MUTED)))

    def _tab(self, key: int, page: str) -> Content:
        chosen = page == self.page
        tab = Content.assemble("▸" if chosen else " ", (str(key), "bold $text-accent"), f" {self.PAGES[page][0]} ")
        tab = tab.stylize("bold on $block-cursor-background") if chosen else tab
        return tab.stylize(Style.from_meta({"@click": f"screen.page({page!r})"}))

    def _label(self, selector: str, text: Content) -> None:
        rewrite(self.query_one(selector, Label), text)

    def on_mount(self) -> None:
        self._take(self.board)
        self.keep_up()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "puzzle" or self.source is not None

    def on_job_bar_finished(self) -> None:
        if self._heat_due and self.board_job.finished:
            self._count_heat()
        if not self.busy and self.board_job.finished and self.found.estimated:
            self.status.add("Press r to sharpen the estimates further.")
        self.redraw()

    def on_board_map_pressed(self, event: BoardMap.Pressed) -> None:
        self.cursor = event.cell
        if event.right:
            self.action_hole()
        else:
            self.action_seed()

    def action_move(self, down: int, across: int) -> None:
        if self.query_one("#plan").display:
            row, col = self.cursor[0] + down, self.cursor[1] + across
            self.cursor = max(0, min(row, self.board.rows - 1)), max(0, min(col, self.board.cols - 1))
            self.status.forgive()
            self.draw_board()
        elif across:
            self.action_turn_page(1 if across > 0 else -1)
        else:
            self.panels[self.page].scroll_relative(y=down, animate=False)

    def action_seed(self) -> None:
        with self._editing() as in_view:
            if not in_view:
                return
            if self.cursor in self.board.holes:
                raise InputError("A hole cannot be a seed. Press x to fill it.")
            if self.cursor not in self.seeds and not self.seeds.isdisjoint(self.board.neighbours(self.cursor)):
                raise InputError("Seeds must not touch each other.")
            self.seeds ^= {self.cursor}
            self._count_seeds()

    def action_hole(self) -> None:
        with self._editing() as in_view:
            if in_view:
                self._take(Board(self.board.rows, self.board.cols, self.board.holes ^ {self.cursor}))

    def action_clear_seeds(self) -> None:
        with self._editing():
            self.seeds = frozenset()
            self._count_seeds()

    def action_fill_holes(self) -> None:
        with self._editing():
            if self.board.holes:
                self._take(Board(self.board.rows, self.board.cols))

    def action_grid(self) -> None:
        self.app.push_screen(GridScreen(self.board), lambda board: self._take_grid(board) if board else None)

    def action_puzzle(self) -> None:
        def take(puzzle: OpenPuzzle) -> None:
            self.puzzle = puzzle
            self._take_grid(puzzle.board)

        if source := self.source:
            self.opening_job.start("Opening", lambda progress: OpenPuzzle.of(source(progress)), take, self._refuse)
            self.redraw()

    def action_page(self, page: str) -> None:
        self.page = page
        self.status.forgive()
        if page == "heat" and not (self.heat_job.busy or self.heat_job.finished):
            self._count_heat()
        self.redraw()

    def action_turn_page(self, step: int) -> None:
        pages = list(self.PAGES)
        self.action_page(pages[(pages.index(self.page) + step) % len(pages)])

    def action_read_on(self, step: int) -> None:
        panel = self.panels[self.page]
        panel.scroll_relative(y=step * panel.size.height, animate=False)

    def action_seed_orders(self) -> None:
        self.seed_orders = not self.seed_orders
        self.action_page("starts")

    def action_digits(self) -> None:
        self.app.push_screen(
            PageScreen(f"Every digit: {wording.describe(self.board)}", every_digit(self.found, self.seeds))
        )

    def action_export(self) -> None:
        finished = self.board_job.finished and not self.busy
        so_far = replace(self.found, counts=dict(self.found.counts), heat=dict(self.found.heat))  # counting goes on
        dialog = CountsExportScreen(self.board, partial(export, so_far, self.seeds), finished)
        self.app.push_screen(dialog, lambda said: self.status.say(one_line(said or "")))

    def action_resume(self) -> None:
        if self.board_job.finished:  # longer runs are what narrows the bars, and they need longer spells
            self.found.seconds *= 2
        self.status.say("")
        self._count_all()
        self.redraw()

    def action_back_out(self) -> None:
        if not self.busy:
            self.dismiss()
            return
        self._heat_due = False
        for job in self.jobs:
            job.stop()
        self.status.say("Stopped. Press r to go on, or Esc to leave.")
        self.redraw()

    @contextmanager
    def _editing(self) -> Iterator[bool]:
        """Gives whether the board was in view. If not, it is brought back, so that nothing changes unseen."""
        in_view = self.query_one("#plan").display
        self.page = self.page if in_view else "starts"
        self.status.say("")
        try:
            yield in_view
        except JeevesError as error:
            self._refuse(str(error))
        finally:
            self.redraw()

    def _take_grid(self, board: Board) -> None:
        self.seeds, self.cursor = frozenset(), (0, 0)
        self.status.say(wording.HINT)
        self._take(board)

    def _take(self, board: Board) -> None:
        self.found, self.seeds = Findings(board), self.seeds - board.holes
        self.heat_job.stop()
        self.heat_job.finished = False
        self._count_all()
        self.redraw()

    def _count_all(self) -> None:
        moves = puzzle.moves if (puzzle := self.own_puzzle) else []
        self.board_job.begin(partial(jobs.survey_board, self.found, moves), self._refuse)
        self._count_seeds()
        self._heat_due = len(self.board.cells) <= QUICK_HEAT or self.roomy
        if self.page == "heat":
            self._count_heat()

    def _count_seeds(self) -> None:
        self.seeds_job.stop()
        seeds = tuple(sorted(self.seeds))
        if seeds and not (self.board_job.busy and any(start.seeds == seeds for start in self.found.starts())):
            self.seeds_job.begin(partial(jobs.survey_seeds, self.found, seeds), self._refuse)

    def _count_heat(self) -> None:
        self._heat_due = False
        usual = (*self.board.centre, *self.board.corner)
        lent = [cell for cell in usual if self.board_job.busy or (cell,) in self.found.counts]
        self.heat_job.begin(partial(jobs.survey_heat, self.found, lent), self._refuse)

    def _refuse(self, reason: str) -> None:
        self.status.refuse(one_line(reason))
        self.redraw()
