"""The jobs that fill in the findings. They run off the app's thread, and call `progress` after each result."""

import math
from collections.abc import Iterator, Sequence

from jeeves_tui.counting import estimates, exact, islands
from jeeves_tui.counting.board import Board, Cell
from jeeves_tui.counting.wording import Count, log10
from jeeves_tui.progress import Progress, stretch
from jeeves_tui.ui.counting.findings import Findings, Placing, Seeds

Moves = Sequence[Sequence[Cell]]  # the cells that each move filled

SECONDS = 60  # of sharpening at a time: then the app falls idle, and the user can ask for more
INSTANT = 30  # pieces: up to here the exact distribution comes too soon for a sampled one to be worth showing
ANCHORS = 12  # cells estimated for a heat map, mirror images aside: more would leave each too little time


def survey_board(found: Findings, moves: Moves, progress: Progress) -> None:
    board = found.board
    countable = exact.can_count(board)
    found.moments = islands.moments(board)
    if moves and not found.placing:
        found.placing = _placing(board, moves, progress)
    if not found.shares and (len(board.cells) > INSTANT or not countable):
        found.shares = islands.sampled(board, progress)
    left = _count_exactly(found, [board.four_corners, board.centre, board.corner], progress)
    if countable and not found.by_islands:
        counts = exact.by_extra_islands(board, _named("Counting every order", progress))
        total = sum(counts)
        found.by_islands, found.shares, found.counts[None] = counts, [count / total for count in counts], counts[0]
    _estimate(found, [*left, *([] if countable else [None])], progress)


def survey_seeds(found: Findings, seeds: Seeds, progress: Progress) -> None:
    _estimate(found, _count_exactly(found, [seeds], progress), progress)


def survey_heat(found: Findings, progress: Progress) -> None:
    """Every cell if they can be counted, or else estimates for a few and a smooth surface between them."""
    board = found.board
    if all(exact.can_count_from(board, seeds) for seeds in (board.corner, board.centre)):
        for cell in board.cells:
            if cell not in found.heat and exact.can_count_from(board, [cell]):
                done, images = len(found.heat) / len(board.cells), _images(board, cell)
                part = stretch(_named("Heat map", progress), done, done + len(images) / len(board.cells))
                found.heat = {**found.heat, **dict.fromkeys(images, exact.from_seeds(board, [cell], part))}
                part("", 1)
        if len(found.heat) == len(board.cells):
            return
    anchors = {cell: _images(board, cell) for cell in _anchors(board)}
    watch = _named("Estimating the heat map", progress)
    for figures in estimates.sharpen_all(board, [[cell] for cell in anchors], watch, seconds=SECONDS):
        heat: dict[Cell, Count] = {
            cell: figure for images, figure in zip(anchors.values(), figures, strict=True) for cell in images
        }
        found.filled_in = _between(board, heat)
        found.heat = heat | {cell: count for cell, count in found.heat.items() if isinstance(count, int)}


def _named(doing: str, progress: Progress) -> Progress:
    return lambda _, done: progress(doing, done)


def _count_exactly(found: Findings, starts: Sequence[Seeds], progress: Progress) -> list[Seeds]:
    """Returns the starts that are past counting."""
    countable = [seeds for seeds in starts if exact.can_count_from(found.board, seeds)]
    for at, seeds in enumerate(countable):
        part = stretch(_named("Counting from the seeds", progress), at / len(countable), (at + 1) / len(countable))
        if seeds not in found.counts:
            found.counts[seeds] = exact.from_seeds(found.board, seeds, part)
            part("", 1)
    return [seeds for seeds in starts if seeds not in countable]


def _estimate(found: Findings, starts: Sequence[Seeds | None], progress: Progress) -> None:
    if starts:
        watch = _named("Sharpening the estimates", progress)
        for figures in estimates.sharpen_all(found.board, starts, watch, seconds=SECONDS):
            found.counts.update(zip(starts, figures, strict=True))


def _placing(board: Board, moves: Moves, progress: Progress) -> Placing:
    order = list(_in_order(board, moves))
    shares = islands.sampled(board, progress, placed_count=len(order))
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


def _images(board: Board, cell: Cell) -> set[Cell]:
    """The cell and its mirror images, which all leave the same count."""

    def mirrored(one: Cell) -> list[Cell]:
        flips = [(row, col) for row in (one[0], board.rows - 1 - one[0]) for col in (one[1], board.cols - 1 - one[1])]
        return flips + [(col, row) for row, col in flips if board.rows == board.cols]

    holes = [mirrored(hole) for hole in board.holes]
    return {image for way, image in enumerate(mirrored(cell)) if all(hole[way] in board.holes for hole in holes)}


def _anchors(board: Board) -> Iterator[Cell]:
    """The centre, and then each time the cell farthest from those chosen."""
    away = dict.fromkeys(board.cells, math.inf)
    (cell,) = board.centre
    for _ in range(ANCHORS):
        yield cell
        images = _images(board, cell)
        away = {one: min(gap, *(math.dist(one, image) for image in images)) for one, gap in away.items()}
        cell = max(away, key=away.__getitem__)
        if not away[cell]:
            return


def _between(board: Board, heat: dict[Cell, Count]) -> dict[Cell, float]:
    from scipy.interpolate import RBFInterpolator

    if not (rest := [cell for cell in board.cells if cell not in heat]):
        return {}
    surface = RBFInterpolator(list(heat), [log10(count) for count in heat.values()], kernel="linear")
    return dict(zip(rest, surface(rest).tolist(), strict=True))
