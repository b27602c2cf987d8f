"""Corners, centre and the user's own seeds, as bars on a log scale."""

from textual.content import Content
from textual.geometry import Size

from jeeves_tui.counting.estimates import Estimate
from jeeves_tui.counting.survey import Seeds
from jeeves_tui.counting.wording import error_bar, log10
from jeeves_tui.ui.counting import charts, wording
from jeeves_tui.ui.counting.charts import MUTED
from jeeves_tui.ui.counting.panel import NAME_WIDTH, NUMBER_WIDTH, Lines, Outlook, ends, headline, height_of, muted

ONE_LINE = 84  # characters from which a name, a bar and a number share a line
ERROR_WIDTH = 13  # characters, for "no error bar"


def starts(outlook: Outlook, room: Size) -> Lines:
    named = outlook.found.starts(outlook.seeds)
    known = [(start, count) for start in named if (count := outlook.count(start.seeds))]
    if len(known) > 1:
        head = [headline(wording.verdict(known, len(named), outlook.busy), room.width)]
    else:
        head = [Content("Which start leaves more ways? " + ("Counting…" if outlook.busy else "Press r to go on."))]
    if note := wording.touching(outlook.found.board, named):
        head.append(Content.styled(note, "$text-warning"))
    spare = room.height - height_of(head, room.width)
    bars = list(_bars(outlook, room.width, both_ways=True))
    if len(bars) > spare and room.width < ONE_LINE:  # the s key still shows the counts the other way
        bars = list(_bars(outlook, room.width, both_ways=False))
    yield from (*head, *[""] * (len(bars) < spare), *bars)


def _bars(outlook: Outlook, width: int, both_ways: bool) -> Lines:
    wide = width >= ONE_LINE
    rows: list[tuple[str, Seeds | None, str]] = [
        (start.name, start.seeds, "$accent" if start.key == "own" else "$primary")
        for start in outlook.found.starts(outlook.seeds)
    ]
    rows.append(("Any first piece", None, "$secondary"))
    counts = [outlook.count(seeds) for _, seeds, _ in rows]
    low, high = charts.decades([log10(count) for count in counts if count] or [1])
    estimated = any(isinstance(count, Estimate) for count in counts)
    length = width - (NAME_WIDTH + NUMBER_WIDTH if wide else ERROR_WIDTH * estimated)
    for (name, seeds, colour), count in zip(rows, counts, strict=True):
        figure = Content.styled(outlook.figure(count), "bold" if count else MUTED)
        bar, how, other = Content(), "", ""
        if count:
            bar = charts.bar((log10(count) - low) / (high - low), length, colour, wording.doubt(count) / (high - low))
        if count and seeds and len(seeds) > 1 and both_ways:
            how = f"  {'without' if outlook.seed_orders else 'with'} the {len(seeds)}! orders"
            other = outlook.figure(outlook.found.count(seeds, not outlook.seed_orders))
        if wide:
            yield ends(Content.assemble(name.ljust(NAME_WIDTH), bar), figure, width)
            error = f"estimate, {error_bar(count)}" if isinstance(count, Estimate) else ""
            yield ends(muted(how and f"{how}: {other}"), muted(error), width)
        else:
            yield ends(Content(name), figure, width)
            if how:
                yield ends(muted(how), muted(other), width)
            yield ends(bar, muted(wording.short_bar(count)), width) if isinstance(count, Estimate) else bar
    if any(counts):
        yield Content(" " * NAME_WIDTH * wide) + charts.spread(f"10^{low}", "log scale", f"10^{high}", length)
