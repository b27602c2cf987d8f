"""The count from each starting cell: its colours on the board, and the key to them."""

from textual.content import Content
from textual.geometry import Size

from jeeves_tui.counting.board import Cell
from jeeves_tui.counting.estimates import Estimate
from jeeves_tui.counting.wording import log10, number
from jeeves_tui.ui.counting import charts, wording
from jeeves_tui.ui.counting.board_map import WARMTH
from jeeves_tui.ui.counting.findings import Findings
from jeeves_tui.ui.counting.panel import Lines, Outlook, ends, headline, muted
from jeeves_tui.ui.widgets.lines import key_link
from jeeves_tui.ui.wording import say_cell

AIRY = 12  # lines from which there is room for blank ones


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
        yield ends(Content(f"{name:<6}{say_cell(cell)}"), figure, room.width)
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
