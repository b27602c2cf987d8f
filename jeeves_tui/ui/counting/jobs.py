"""The jobs that fill in the findings, and their bar. They run off the app's thread, and end when `progress` raises."""

import math
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress

from textual.message import Message

from jeeves_tui import science
from jeeves_tui.counting import border_first, estimates, exact, islands
from jeeves_tui.counting.board import Board, Cell, Seeds, Start
from jeeves_tui.counting.wording import Count, log10
from jeeves_tui.errors import InputError
from jeeves_tui.progress import Progress, stretch
from jeeves_tui.ui.counting.findings import Findings, Placing
from jeeves_tui.ui.widgets.work_bar import SearchBar

Moves = Sequence[Sequence[Cell]]  # the cells that each move filled

INSTANT = 30  # pieces: up to here the exact distribution comes too soon for a sampled one to be worth showing
ANCHORS = 12  # cells estimated for a heat map, mirror images aside: more would leave each too little time


BETWEEN_REPORTS = 0.2  # seconds: more would flood the app, and fewer would make stopping slow


def survey_board(found: Findings, moves: Moves, progress: Progress) -> None:
    board = found.board
    if found.countable is None:
        found.countable = exact.can_count(board)
    found.moments = islands.moments(board)
    if moves and not found.placing:
        found.placing = _placing(board, moves, progress)
    if not found.shares and len(board.cells) > INSTANT:
        found.shares = islands.sampled(board, progress)
    starts = [board.four_corners, board.centre, *filter(None, border_first.starts(board)), board.corner]
    _count_exactly(found, starts, progress)
    if found.countable and not found.by_islands:
        found.count_exactly(None, _named("Counting every order", progress))
        found.countable = bool(found.by_islands)  # holes can make a small board too intricate to count
    found.shares = found.shares or islands.sampled(board, progress)
    _estimate(found, [*starts, None], progress)


def survey_seeds(found: Findings, seeds: Seeds, progress: Progress) -> None:
    _count_exactly(found, [seeds], progress)
    _estimate(found, [seeds], progress)


def survey_heat(found: Findings, lent: Collection[Cell], progress: Progress) -> None:
    """Every cell if they can be counted, or else estimates for a few and a smooth surface between them.

    The figures of the `lent` cells are another job's, so that no cell is estimated twice over.
    """
    board = found.board
    with suppress(InputError):  # past counting
        for cell in (*board.centre, *board.corner, *board.cells):
            if not isinstance(found.heat.get(cell), int):
                done, images = len(found.heat) / len(board.cells), board.images(cell)
                part = stretch(_named("Counting the heat map", progress), done, done + len(images) / len(board.cells))
                found.heat = {**found.heat, **dict.fromkeys(images, exact.from_seeds(board, [cell], part))}
        return
    taken = {image for cell in lent for image in board.images(cell)}
    anchors = [cell for cell in _anchors(board) if cell not in taken]
    watch = _named("Estimating the heat map", progress)
    for figures in estimates.sharpen(board, [(cell,) for cell in anchors], watch, seconds=found.seconds):
        known: dict[Cell, Count] = dict(zip(anchors, figures, strict=True))
        known |= {cell: found.counts[(cell,)] for cell in lent if (cell,) in found.counts}
        heat = {image: count for cell, count in known.items() for image in board.images(cell)}
        heat |= {cell: count for cell, count in found.heat.items() if isinstance(count, int)}
        found.filled_in, found.heat = _between(board, heat), heat


def _named(doing: str, progress: Progress) -> Progress:
    return lambda _, done: progress(doing, done)


def _count_exactly(found: Findings, starts: Sequence[Start], progress: Progress) -> None:
    watch = _named("Counting from the seeds", progress)
    for at, start in enumerate(starts):
        if start not in found.counts:
            found.count_exactly(start, stretch(watch, at / len(starts), (at + 1) / len(starts)))


def _estimate(found: Findings, starts: Sequence[Start], progress: Progress) -> None:
    if starts := found.uncounted(starts):
        watch = _named("Sharpening the estimates", progress)
        for figures in estimates.sharpen(found.board, starts, watch, seconds=found.seconds):
            found.counts.update(zip(starts, figures, strict=True))


def _placing(board: Board, moves: Moves, progress: Progress) -> Placing:
    order = list(_in_order(board, moves))
    shares = islands.sampled(board, progress, len(order))
    return Placing(len(order), islands.extra_islands(board, order), islands.expected_after(board, len(order)), shares)


def _in_order(board: Board, moves: Moves) -> Iterator[Cell]:
    """The order within one move is not known, so its cells grow from what is there for as long as they can."""
    laid: set[Cell] = set()
    for move in moves:
        left = set(move)
        touching = [cell for cell in move if not laid.isdisjoint(board.neighbours(cell))]
        waiting = [*move, *touching]
        while waiting:
            if (cell := waiting.pop()) in left:
                left.remove(cell)
                laid.add(cell)
                waiting += board.neighbours(cell)
                yield cell


def _anchors(board: Board) -> Iterator[Cell]:
    """The centre, and then each time the cell farthest from those chosen."""
    away = dict.fromkeys(board.cells, math.inf)
    (cell,) = board.centre
    for _ in range(ANCHORS):
        yield cell
        images = board.images(cell)
        away = {one: min(gap, *(math.dist(one, image) for image in images)) for one, gap in away.items()}
        cell = max(away, key=away.__getitem__)
        if not away[cell]:
            return


def _between(board: Board, heat: dict[Cell, Count]) -> dict[Cell, float]:
    if not (rest := [cell for cell in board.cells if cell not in heat]):
        return {}
    surface = science.interpolate.RBFInterpolator(
        list(heat), [log10(count) for count in heat.values()], kernel="linear"
    )
    return dict(zip(rest, surface(rest).tolist(), strict=True))


class JobBar(SearchBar):
    """Runs a job that fills in findings as it goes, and says when it has finished."""

    class Finished(Message):
        pass

    finished = False

    def begin(self, job: Callable[[Progress], None], failed: Callable[[str], None]) -> None:
        def paced(progress: Progress) -> None:
            due = 0.0

            def report(doing: str, done: float) -> None:
                nonlocal due
                if time.monotonic() >= due:
                    due = time.monotonic() + BETWEEN_REPORTS
                    progress(doing, done)

            job(report)

        def end(_: None) -> None:
            self.finished = True
            self.post_message(self.Finished())

        self.finished = False
        self.start("Counting", paced, end, failed)
