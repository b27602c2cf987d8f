"""The two solvers at work, each with its board and two lines of figures."""

from collections.abc import Iterator
from dataclasses import dataclass
from time import monotonic

from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.content import Content
from textual.message import Message
from textual.widgets import Label

from jeeves_tui.edge_puzzle import plain
from jeeves_tui.edge_puzzle.checker import clashes
from jeeves_tui.edge_puzzle.puzzle import Board, Puzzle
from jeeves_tui.edge_puzzle.search import Report, search
from jeeves_tui.progress import Progress
from jeeves_tui.ui.edges.piece_art import fit_alone
from jeeves_tui.ui.edges.piece_grid import PieceGrid, Scene
from jeeves_tui.ui.edges.wording import rounded
from jeeves_tui.ui.widgets.lines import key_link
from jeeves_tui.ui.widgets.work_bar import SearchBar
from jeeves_tui.wording import counted

SPEEDS = (2, 8, 30, 200, 2_000, 20_000, 200_000)  # steps a second
FRAME_RATE = 15  # redraws a second, at most
STEPPING_TIME = 0.03  # seconds of each frame: the rest keeps the keys quick


class Stage(Container):
    """Shows a board as large as it fits."""

    def __init__(self, puzzle: Puzzle) -> None:
        super().__init__()
        self._puzzle, self.grid = puzzle, PieceGrid()
        self.grid.scene = Scene(puzzle, puzzle.empty)

    def compose(self) -> ComposeResult:
        yield self.grid

    def on_resize(self) -> None:
        scale = fit_alone(self._puzzle, self.size)
        self.grid.trim = int(scale.across(self._puzzle.cols) > self.size.width)
        self.grid.arrange_pieces(self._puzzle.cols, scale, self.size)


class Pane(Vertical):
    HEADING = ""

    def __init__(self, puzzle: Puzzle) -> None:
        super().__init__()
        self.puzzle, self.board = puzzle, puzzle.empty
        self._keep: Board | None = None
        self._stage, self._figures = Stage(puzzle), Label(classes="figures")

    def compose(self) -> ComposeResult:
        yield Label(self.HEADING, classes="heading")
        yield self._stage
        yield self._figures

    def _show(self, board: Board, *lines: Content | str, rings: dict[int, str] | None = None) -> None:
        self._stage.grid.show(Scene(self.puzzle, board, clashes(self.puzzle, board), rings or {}))
        self._figures.update(
            Content("\n").join(Content(one) if isinstance(one, str) else one for one in lines), layout=False
        )

    def _nothing_fits(self) -> Content:
        return Content.styled(f"✗ Proved: no solution{' with your pieces' if self._keep else ''}", "bold $text-error")


class PlainPane(Pane):
    HEADING = "Plain backtracking"

    def __init__(self, puzzle: Puzzle) -> None:
        super().__init__(puzzle)
        self.step: plain.Step | None = None
        self.running = self.ended = False
        self._speed, self._owed = 1, 0.0
        self._steps: Iterator[plain.Step] = iter(())

    def on_mount(self) -> None:
        self._timer = self.set_interval(1 / FRAME_RATE, self._tick, pause=True)
        self.restart(None)

    def restart(self, keep: Board | None) -> None:
        self._keep, self.board, self.step, self.ended = keep, keep or self.puzzle.empty, None, False
        self._steps = plain.steps(self.puzzle, keep, misses=True)
        self.set_running(True)

    def set_running(self, running: bool) -> None:
        self.running = running and not self.ended
        if self.running:
            self._timer.resume()
        else:
            self._timer.pause()
        self._tell()

    def change_speed(self, notches: int) -> None:
        self._speed = max(0, min(self._speed + notches, len(SPEEDS) - 1))
        self._tell()

    def advance(self, count: int) -> None:
        deadline = monotonic() + STEPPING_TIME
        for _ in range(count):
            if self.ended:
                break
            if step := next(self._steps, None):
                self.step, self.board = step, step.board
            self.ended = step is None or step.kind == "solved"
            if monotonic() > deadline:
                break
        self.set_running(self.running)

    def _tick(self) -> None:
        count, self._owed = divmod(self._owed + SPEEDS[self._speed] / FRAME_RATE, 1)
        if count and self.running:
            self.advance(int(count))

    def _tell(self) -> None:
        step, board, rings = self.step, list(self.board), {}
        attempts = Content.styled(counted(step.attempts if step else 0, "attempt"), "bold")
        state: Content | str
        if self.ended:
            solved = None not in board and not clashes(self.puzzle, self.board)
            state = _solved() if solved else self._nothing_fits()
        else:
            if step:
                rings[step.cell] = {"miss": "error", "undo": "warning"}.get(step.kind, "success")
                if step.kind == "miss":
                    board[step.cell] = step.laid
            if self.running:
                state = Content.assemble(
                    f"{SPEEDS[self._speed]:,} steps/s  ", key_link("-", "slower"), " ", key_link("+", "faster")
                )
            else:
                did = {"miss": ": no fit", "undo": ": dead end, taken back", "place": ": it fits"}
                state = "Paused" + (did[step.kind] if step else "")
        self._show(tuple(board), attempts, state, rings=rings)


class FastPane(Pane):
    HEADING = "Fast search"

    @dataclass
    class Heard(Message, bubble=False):
        run: object
        report: Report

    def __init__(self, puzzle: Puzzle) -> None:
        super().__init__(puzzle)
        self.work = SearchBar()
        self.report: Report | None = None
        self._run, self._counting = object(), False

    def compose(self) -> ComposeResult:
        yield from super().compose()
        yield self.work

    def on_mount(self) -> None:
        self.clear(None)

    def clear(self, keep: Board | None) -> None:
        self.work.stop()
        self._keep, self.board, self.report, self._run = keep, keep or self.puzzle.empty, None, object()
        self._show(
            self.board, key_link("f", "solves, or proves that nothing fits"), key_link("c", "counts the solutions")
        )

    def begin(self, count: bool) -> None:
        self.clear(self._keep)
        run, keep, self._counting = self._run, self._keep, count

        def job(progress: Progress) -> Report:
            def watch(report: Report) -> None:
                progress("", 0)
                self.post_message(self.Heard(run, report))

            return search(self.puzzle, keep=keep, count=count, watch=watch)

        self._show(self.board, "Getting ready…", "The very first search takes a while")
        self.work.start("", job, self._tell, lambda problem: self._show(self.board, f"✗ {problem}"))

    def stop(self) -> None:
        self.work.stop()
        if self.report:
            self._tell(self.report)
        else:
            self.clear(self._keep)

    def on_fast_pane_heard(self, heard: Heard) -> None:
        if heard.run is self._run and self.work.busy and heard.report.attempts:
            self._tell(heard.report)

    def _tell(self, report: Report) -> None:
        self.report, self.board = report, report.board
        placed = "placement" if report.attempts == 1 else "placements"
        done = Content.assemble((f"{rounded(report.attempts)} {placed}", "bold"), f" in {_time(report.seconds)}")
        best = f"best {report.placed} of {self.puzzle.cells}"
        so_far = f"{rounded(report.solutions)} found" if self._counting and report.solutions else best
        state: Content | str
        if report.outcome == "solved":
            state = _solved()
        elif report.outcome == "counted":
            distinct = f", {report.distinct:,} distinct" if report.distinct != report.solutions else ""
            state = Content.styled(f"★ {counted(report.solutions, 'solution')}{distinct}", "bold $text-success")
        elif report.outcome == "impossible":
            state = self._nothing_fits()
        elif self.work.busy:
            state = f"{rounded(report.rate)} a second · {so_far}"
        else:
            state = f"Stopped · {so_far}"
        self._show(self.board, done, state)


def _solved() -> Content:
    return Content.assemble(("★ Solved  ", "bold $text-success"), key_link("t", "takes it into the game"))


def _time(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:,.1f} s"
