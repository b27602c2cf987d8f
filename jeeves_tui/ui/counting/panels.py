"""What each panel says: the starts compared, the count from each cell, and orders by their extra islands."""

from typing import Literal

from textual.content import Content
from textual.geometry import Size

from jeeves_tui.assistant import name_cell
from jeeves_tui.counting import verdict
from jeeves_tui.counting.board import Cell, Seeds
from jeeves_tui.counting.error_bars import Estimate
from jeeves_tui.counting.islands import SAMPLES
from jeeves_tui.counting.wording import Count, doubt, error_bar, log10, number, usual_islands
from jeeves_tui.ui.counting import charts, wording
from jeeves_tui.ui.counting.board_map import WARMTH
from jeeves_tui.ui.counting.charts import (
    MUTED,
    NAME_WIDTH,
    NUMBER_WIDTH,
    Lines,
    Outlook,
    ends,
    headline,
    height_of,
    muted,
)
from jeeves_tui.ui.counting.findings import Findings
from jeeves_tui.ui.widgets.lines import key_link
from jeeves_tui.wording import counted

ONE_LINE = 84  # characters from which a name, a bar and a number share a line
ERROR_WIDTH = 13  # characters, for "no error bar"


AIRY = 12  # lines from which there is room for blank ones


LOWEST_CHART = 3  # lines


def starts(outlook: Outlook, room: Size) -> Lines:
    """The answer and the bars, and then as much beside them as there is room for, the most needed first."""
    found, width = outlook.found, room.width
    board, centre = found.board, outlook.count(found.board.centre)
    head = [headline(wording.answer(board, centre, outlook.count(board.four_corners), outlook.busy), width)]
    if centre and (own := outlook.seeds and outlook.count(tuple(sorted(outlook.seeds)))):
        head.append(headline(wording.unbroken(verdict.beside_centre("Your start", own, centre)), width))
    if note := wording.touching(board, found.starts(outlook.seeds)):
        head.append(Content.styled(note, "$text-warning"))
    full, plain, bare = (list(_bars(outlook, width, detail)) for detail in ("full", "plain", "bare"))

    def fits(*lines: Content | str) -> bool:
        return height_of([*head, *lines], width) <= room.height

    if fits(meaning := muted(verdict.MEANING), *bare):
        head.append(meaning)
    bars = next((lines for lines in (full, plain) if fits(*lines)), bare)
    yield from (*head, *[""] * fits("", *bars), *bars)


def _bars(outlook: Outlook, width: int, detail: Literal["full", "plain", "bare"]) -> Lines:
    """Plain rows leave the counts without the seeds' orders to the s key. Bare ones give no line to a bar."""
    wide, border = width >= ONE_LINE, outlook.found.border_first
    rows: list[tuple[str, Seeds, Count | None, str]] = [
        (start.name, start.seeds, outlook.count(start.seeds), "$accent" if start.key == "own" else "$primary")
        for start in outlook.found.starts(outlook.seeds)
    ]
    rows.append(("Border first", (), border.orders if border else None, "$primary"))
    rows.append(("Any first piece", (), outlook.count(None), "$secondary"))
    counts = [count for _, _, count, _ in rows]
    low, high = charts.decades([log10(count) for count in counts if count] or [1])
    estimated = any(isinstance(count, Estimate) for count in counts)
    beside = ERROR_WIDTH * (estimated and not (wide and detail == "full"))
    length = width - beside - (NAME_WIDTH + NUMBER_WIDTH) * wide
    for name, seeds, count, colour in rows:
        figure = Content.styled(outlook.figure(count), "bold" if count else MUTED)
        bar, how, other = Content(), "", ""
        if count:
            bar = charts.bar((log10(count) - low) / (high - low), length, colour, doubt(count) / (high - low))
        if count and len(seeds) > 1 and detail == "full":
            how = f"  {'without' if outlook.seed_orders else 'with'} the {len(seeds)}! orders"
            other = outlook.figure(outlook.found.count(seeds, not outlook.seed_orders))
        short = muted(wording.short_bar(count) if isinstance(count, Estimate) else "")
        if wide and detail == "full":
            yield ends(Content.assemble(name.ljust(NAME_WIDTH), bar), figure, width)
            error = f"estimate, {error_bar(count)}" if isinstance(count, Estimate) else ""
            yield ends(muted(how and f"{how}: {other}"), muted(error), width)
        elif wide:
            row = ends(Content.assemble(name.ljust(NAME_WIDTH), bar), figure, width - beside)
            yield ends(row, short, width) if short else row
        else:
            yield ends(Content(name), figure, width)
            if how:
                yield ends(muted(how), muted(other), width)
            if detail != "bare":
                yield ends(bar, short, width) if short else bar
            elif short:
                yield ends(Content(), short, width)
    if any(counts) and (wide or detail != "bare"):
        yield Content(" " * NAME_WIDTH * wide) + charts.spread(f"10^{low}", "log scale", f"10^{high}", length)


def heat(outlook: Outlook, room: Size) -> Lines:
    found = outlook.found
    counts = found.heat
    if not counts:
        yield "The number of ways from each starting cell."
        yield ""
        yield muted("Counting…") if outlook.heat_busy else key_link("2", "draws it on the board now")
        return
    best, worst = (pick(sorted(counts), key=lambda cell: log10(counts[cell])) for pick in (max, min))
    whole = len(counts) + len(found.filled_in) >= len(found.board.cells)
    gap = [""] * (room.height >= AIRY)
    yield headline(wording.best_and_worst(counts[best], counts[worst], whole), room.width)
    yield from gap
    for name, cell in (("Best", best), ("Worst", worst)):
        count = counts[cell]
        error = wording.short_bar(count) if isinstance(count, Estimate) else ""
        figure = Content(number(count)) + muted(f", {error}" if error and not gap else "")
        yield ends(Content(f"{name:<6}{name_cell(cell)}"), figure, room.width)
        if error and gap:
            yield muted(error.rjust(room.width))
    yield from gap
    yield Content.assemble(*(("█", WARMTH.get_color(x / (room.width - 1)).hex) for x in range(room.width)))
    yield charts.spread("fewest", "log scale", "most", room.width)
    yield from gap
    if found.filled_in:
        yield muted(f"Lighter is more. {len(counts)} cells are estimated, and the rest are filled in between them.")
    elif any(isinstance(count, Estimate) for count in counts.values()):
        yield muted("Lighter is more. These are estimates.")
    else:
        yield muted("Lighter is more. Where there is room, a piece shows its count as a percentage of the best.")


def warmth(found: Findings) -> tuple[dict[Cell, float], dict[Cell, str]]:
    """Each cell's place on the heat map's scale, and its count as a percentage of the best where all are exact."""
    counts = found.heat
    logs = {**found.filled_in, **{cell: log10(count) for cell, count in counts.items()}}
    low, high = min(logs.values(), default=0), max(logs.values(), default=0)
    sure = all(isinstance(count, int) for count in counts.values())
    return (
        {cell: (log - low) / (high - low) if high > low else 1 for cell, log in logs.items()},
        {cell: charts.percent(10 ** (logs[cell] - high)) for cell in counts if sure},
    )


def islands(outlook: Outlook, room: Size) -> Lines:
    found = outlook.found
    if not found.moments:
        yield muted(outlook.figure(None))
        return
    mean, variance = map(float, found.moments)
    summary = f"A random order's extra islands: {usual_islands(mean, variance)}."
    head = [headline(f"{summary} {wording.connected_share(found)}", room.width)]
    table = list(_seeds_beside_islands(outlook))
    if found.shares:
        head.append(muted(_caption(found, room.width)))
        height = max(LOWEST_CHART, room.height - height_of([*head, *table], room.width) - 3)
        head.append(charts.histogram(dict(enumerate(found.shares)), {f"mean {mean:,.2f}": mean}, room.width, height))
    yield from (*head, "", *table)


def yours(outlook: Outlook, room: Size) -> Lines:
    placing = outlook.found.placing
    if not outlook.puzzle or not placing:
        yield "How many islands you started in your own puzzle, against a random order."
        yield ""
        if not outlook.has_puzzle:
            yield muted("Start a puzzle, or try the demo, and place some pieces first.")
        elif not outlook.puzzle:
            yield key_link("p", "takes your puzzle's grid")
        elif outlook.puzzle.moves:
            yield muted(outlook.figure(None))
        else:
            yield muted(f"Nothing is placed in {outlook.puzzle.name} yet.")
        return
    started = counted(placing.extra_islands, "extra island")
    summary = f"In {counted(placing.placed, 'piece')} you started {started}. {wording.standing(placing)}"
    head = [
        headline(summary, room.width),
        muted(f"{SAMPLES:,} random orders of the same length, by extra islands"),
    ]
    if len(outlook.puzzle.moves) < placing.placed:
        head.insert(1, muted("Pieces entered in one move count as joined wherever they can be."))
    marks = {
        f"you {placing.extra_islands}": placing.extra_islands,
        f"random mean {placing.random_mean:.1f}": placing.random_mean,
    }
    height = max(LOWEST_CHART, room.height - height_of(head, room.width) - len(marks) - 1)
    yield from (*head, charts.histogram(dict(enumerate(placing.random_shares)), marks, room.width, height))


def _caption(found: Findings, width: int) -> str:
    if not found.by_islands:
        return f"Orders by extra islands, estimated from {SAMPLES:,} samples to ± 1 point"
    listed = f"Orders with 0, 1, 2… extra islands (A_k): {', '.join(map(number, found.by_islands))}"
    return listed if len(listed) <= width else "Orders by extra islands, exact; d lists each count"


def _seeds_beside_islands(outlook: Outlook) -> Lines:
    found = outlook.found
    yield muted(f"{'Pieces':{NAME_WIDTH}}{'those, laid first':{NUMBER_WIDTH + 1}}so many islands, begun any time")
    for start in sorted(found.starts(outlook.seeds)[1:], key=lambda start: len(start.seeds)):
        extra = len(start.seeds) - 1
        free = found.with_islands(extra)
        if isinstance(free, Estimate):
            said = f"≈ {number(free).partition(' ')[2]}, {wording.short_bar(free)}"
        elif free is None and extra and found.shares and not found.countable:
            said = "is too rare to sample"
        else:
            said = outlook.figure(free)
        name = f"{len(start.seeds):<2} {start.name}"
        yield f"{name:<{NAME_WIDTH}}{outlook.figure(found.count(start.seeds)):<{NUMBER_WIDTH}} {said} (A_{extra})"
