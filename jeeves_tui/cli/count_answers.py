"""What `jeeves count` prints for people to read."""

import math
import shutil
import textwrap
from collections.abc import Iterator, Sequence

from jeeves_tui.counting import islands, verdict, wording
from jeeves_tui.counting.board import Seeds
from jeeves_tui.counting.error_bars import Estimate
from jeeves_tui.counting.survey import Survey, named_seeds
from jeeves_tui.counting.wording import Count
from jeeves_tui.wording import counted

NAMES = {"corner": "one corner", "four_corners": "four corners", "centre": "the centre", "own": "your seeds"}
UNWRAPPED = 1000, 24  # characters and lines of a pipe, in which the answer stays on one line
LABEL = 33  # characters: the longest label and a gap
CHART = 30  # characters in the longest bar
LISTED = 30  # exact counts by islands: more than this, as a long strip has, are charted unless --digits is given
BANDS = 12  # rows in the chart, at most
TAIL = 0.001  # the share of orders below which the ends are left out of the chart


def lines(survey: Survey, own: Seeds, every_digit: bool) -> Iterator[str]:
    board, counts, starts = survey.board, survey.counts, named_seeds(survey.board, own)
    pieces = len(board.cells)

    def row(label: str, count: Count) -> str:
        bar = "" if isinstance(count, int) else f", {wording.error_bar(count)}"
        return f"{label:{LABEL}}{wording.number(count, every_digit)}{bar}"

    centre = counts[board.centre]
    answer = verdict.answer(board, centre, counts[board.four_corners])
    yield from textwrap.wrap(answer, shutil.get_terminal_size(UNWRAPPED).columns)
    yield verdict.MEANING
    yield verdict.CAVEAT
    yield ""
    holes = f" with {counted(len(board.holes), 'hole')}" if board.holes else ""
    kind = "Figures with 'about' or 'roughly' are estimates." if _widest(survey) else "Every count is exact."
    yield f"{board.rows}x{board.cols}{holes}, {counted(pieces, 'piece')}. {kind}"
    yield ""
    yield row("All orders", math.factorial(pieces))
    yield row("Connected, from any first piece", counts[None])
    for name, seeds in starts.items():
        yield row(f"From {NAMES[name]}", counts[seeds])
        if len(seeds) > 1:
            yield row("  without the seeds' own orders", wording.unordered(counts[seeds], len(seeds)))
    if survey.border_first:
        yield row("Border first", survey.border_first.orders)
    yield ""
    if survey.border_first:
        yield verdict.beside_centre("Border first", survey.border_first.orders, centre)
    if own:
        yield verdict.beside_centre("Your start", counts[own], centre)
    yield f"{survey.connected_share()}."
    if len(board.four_corners) < 4:
        yield f"This board has only {counted(len(board.four_corners), 'corner piece')}."
    for name, cells in starts.items():
        if board.touching(cells):
            yield f"Some of {'your seeds' if name == 'own' else 'the corners'} touch. They are counted all the same."
    yield from doubts(survey)
    yield ""
    mean, variance = islands.moments(board)
    yield f"Extra islands in a random order: {wording.usual_islands(float(mean), float(variance))}."
    if survey.by_islands and (every_digit or len(survey.by_islands) <= LISTED):
        for extra, (orders, share) in enumerate(zip(survey.by_islands, survey.shares, strict=True)):
            yield f"{extra:9} {share:6.1%}  {wording.number(orders, every_digit)}"
    else:
        sample = f"Of {islands.SAMPLES:,} sampled orders:"
        yield "Of all orders (--digits lists every count):" if survey.by_islands else sample
        yield from _chart(survey.shares)


def doubts(survey: Survey) -> Iterator[str]:
    if math.isinf(_widest(survey)):
        yield "There was too little time for every error bar. A figure without one is probably"
        yield "low, perhaps by many powers of ten. A longer --time-limit sharpens it."


def so_far(survey: Survey) -> str:
    """The line of progress while estimates sharpen."""
    centre, corners = survey.counts[survey.board.centre], survey.counts[survey.board.four_corners]
    if verdict.apart(centre, corners):
        ahead = "the centre leaves" if wording.log10(centre) > wording.log10(corners) else "the corners leave"
        return f"Estimating: {ahead} {verdict.ratio(centre, corners)} times as many"
    widest = _widest(survey)
    return f"Estimating: {wording.error_bar(Estimate(0, None if math.isinf(widest) else widest))}"


def _widest(survey: Survey) -> float:
    return max(map(wording.doubt, [*survey.counts.values(), *(survey.border_first or ())]))


def _chart(shares: Sequence[float]) -> Iterator[str]:
    common = [extra for extra, share in enumerate(shares) if share >= TAIL]
    step = math.ceil((common[-1] - common[0] + 1) / BANDS)
    bands = {low: sum(shares[low : low + step]) for low in range(common[0], common[-1] + 1, step)}
    for low, share in bands.items():
        label = f"{low}-{low + step - 1}" if step > 1 else str(low)
        yield f"{label:>9} {share:6.1%}  {'#' * round(CHART * share / max(bands.values()))}".rstrip()
