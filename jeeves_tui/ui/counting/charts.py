"""Bars and histograms made of text."""

import math
from collections.abc import Mapping, Sequence

from textual.content import Content

MUTED = "$foreground 70%"
EIGHTHS = " ▁▂▃▄▅▆▇█"
WIDEST_COLUMN = 6  # characters: a share such as 32% in the middle, and a gap
VISIBLE = 0.002  # of the tallest column: the tails beyond it are left out when room is short


def bar(share: float, width: int, colour: str, doubt: float = 0) -> Content:
    """A bar, which ends in dashes for as far as its length is in doubt: all of it, without an error bar."""
    ends = (0, share) if math.isinf(doubt) else (share - doubt, share + doubt)
    sure, reach = (max(1, min(width, round(part * width))) for part in ends)
    return Content.assemble(("━" * sure + "╍" * (reach - sure), colour), ("─" * (width - reach), "$foreground 15%"))


def decades(logs: Sequence[float]) -> tuple[int, int]:
    """The powers of ten at the ends of a log scale that shows these apart."""
    low, high = min(logs), max(logs)
    return max(0, math.floor(low - max(0.5, (high - low) / 8))), max(1, math.ceil(high))


def percent(share: float) -> str:
    return "<1%" if share < 0.005 else f"{share:.0%}"


def spread(left: str, middle: str, right: str, width: int) -> Content:
    return Content.styled(left + middle.center(width - len(left) - len(right)) + right, MUTED)


def histogram(shares: Mapping[int, float], marks: Mapping[str, float], width: int, height: int) -> Content:
    """Columns for the shares by k, with a line under them for each named mark."""
    marked = [round(at) for at in marks.values()]
    shown = [k for k, share in shares.items() if share > 0]
    if max(shown) - min(shown) >= width // 3:
        tallest = max(shares.values())
        shown = [k for k in shown if shares[k] >= VISIBLE * tallest]
    first, last = min(*shown, *marked), max(*shown, *marked)
    step = math.ceil((last - first + 1) / width)
    starts = range(first, last + 1, step)
    sums = [sum(shares.get(k, 0) for k in range(start, start + step)) for start in starts]
    pitch = min(WIDEST_COLUMN, width // len(sums))
    thick = pitch - (pitch > 1)
    margin = " " * ((width - pitch * len(sums)) // 2)
    labelled = thick >= len("<1%")
    tops = [max(share > 0, round(8 * (height - labelled) * share / max(sums))) for share in sums]

    def piece(top: int, share: float, level: int) -> Content:
        if labelled and share > 0 and level == math.ceil(top / 8):
            return Content.styled(f"{percent(share):^{thick}}".ljust(pitch), MUTED)
        return Content.styled((EIGHTHS[max(0, min(8, top - 8 * level))] * thick).ljust(pitch), "$primary")

    lines = [
        Content.assemble(margin, *(piece(top, share, level) for top, share in zip(tops, sums, strict=True)))
        for level in reversed(range(height))
    ]
    every = math.ceil((len(str(last)) + (1 if pitch > 2 else 3)) / pitch)
    axis = "".join(f"{start:^{thick}}".ljust(every * pitch) for start in starts[::every]).rstrip()
    lines.append(Content(margin + (axis if len(margin + axis) <= width else axis.rpartition(" ")[0].rstrip())))
    for name, at in marks.items():
        x = min(width - 1, len(margin) + max(0, round((at - first - (step - 1) / 2) / step * pitch + (thick - 1) / 2)))
        text = " " * x + f"▲ {name}" if x + len(name) + 2 <= width else f"{name} ▲".rjust(x + 1)
        lines.append(Content.styled(text, "$text-accent"))
    return Content("\n").join(lines)
