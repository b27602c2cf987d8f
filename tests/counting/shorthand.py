"""Short ways to ask for one estimate, or for the exact counts of border first."""

import math

from jeeves_tui.counting import border_first, estimates
from jeeves_tui.counting.survey import Survey
from jeeves_tui.progress import unwatched


def sharpen(board, seeds, progress=unwatched, *, seconds=math.inf, enough=0, cached=True):
    """Ever better estimates from one start, until the bar is within `enough` decades."""
    for (found,) in estimates.sharpen(board, [seeds], progress, seconds=seconds, cached=cached):
        yield found
        if (found.plus_minus or math.inf) <= enough:
            return


def counted_border_first(board):
    found = Survey(board)
    for start in border_first.starts(board):
        found.count_exactly(start, unwatched, cached=False)
    return found.border_first
