"""Orders by the extra islands that they start: all of them, and the user's own."""

from textual.geometry import Size

from jeeves_tui.counting.estimates import Estimate
from jeeves_tui.counting.islands import SAMPLES
from jeeves_tui.counting.wording import number
from jeeves_tui.ui.counting import charts, wording
from jeeves_tui.ui.counting.findings import Findings
from jeeves_tui.ui.counting.panel import NAME_WIDTH, NUMBER_WIDTH, Lines, Outlook, headline, height_of, muted
from jeeves_tui.ui.edges.wording import counted
from jeeves_tui.ui.widgets.lines import key_link

LOWEST_CHART = 3  # lines


def islands(outlook: Outlook, room: Size) -> Lines:
    found = outlook.found
    if not found.moments:
        yield muted(outlook.figure(None))
        return
    mean, variance = map(float, found.moments)
    summary = f"A random order starts {mean:,.2f} extra islands on average (variance {variance:,.2f})."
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
        return f"Orders by extra islands k, estimated from {SAMPLES:,} samples to ± 1 point"
    listed = f"Orders by extra islands k: A_k = {', '.join(map(number, found.by_islands))}"
    return listed if len(listed) <= width else "Orders by extra islands k, exact; d lists each A_k"


def _seeds_beside_islands(outlook: Outlook) -> Lines:
    found = outlook.found
    yield muted(f"{'s':{NAME_WIDTH}}{'s seeds, fixed first':{NUMBER_WIDTH + 1}}s islands, started at any time")
    for start in sorted(found.starts(outlook.seeds)[1:], key=lambda start: len(start.seeds)):
        extra = len(start.seeds) - 1
        free = found.with_islands(extra)
        if isinstance(free, Estimate):
            said = f"≈ {number(free).partition(' ')[2]}, {wording.short_bar(free)}"
        elif free is None and extra and found.shares and not found.countable:
            said = "is too rare to sample"
        else:
            said = f"{'' if free is None else '= '}{outlook.figure(free)}"
        name = f"{len(start.seeds):<2} {start.name}"
        yield f"{name:<{NAME_WIDTH}}{outlook.figure(found.count(start.seeds)):<{NUMBER_WIDTH}} A_{extra} {said}"
