"""When Jeeves knows nothing: which hints are not worth giving, and what would help."""

from collections.abc import Sequence
from itertools import dropwhile
from math import dist

from jeeves_tui.assistant.advice import Advice
from jeeves_tui.assistant.hint_steps import Area, HintStep, area_of
from jeeves_tui.hint import SURE, Hint, Region, Spot
from jeeves_tui.session.state import State

WORTH_TRYING = 0.1  # chance: under it, ten tries would not be expected to bring one fit
LONG_SHOT = 0.005  # chance under which a hint is not listed below a sure one
WORTH_SEARCHING = 0.75  # chance for an area with no cell worth trying: well over what a half has by luck
WIDEST_REGION = 0.5  # share of the board: a larger region says next to nothing
MOST_PIECES = 0.9  # share of the cells: with fewer pieces in the photos, a piece's neighbours may well be missing


def worth_trying(hints: Sequence[Hint]) -> list[Hint]:
    """From the first hint that has some hope. Long shots may follow it, but never lead."""
    return list(dropwhile(lambda hint: hint.chance < WORTH_TRYING, hints))


def chance_within(advice: Advice, piece: str, area: Area) -> float:
    return float(advice.heat(piece)[area.rows.start : area.rows.stop, area.cols.start : area.cols.stop].sum())


def worth_showing(advice: Advice, piece: str, hints: Sequence[Hint], step: HintStep) -> list[Hint]:
    """The hints that a step may go by. A piece's area can be known when its cell is not."""
    if advice.is_stray(piece):
        return []
    if (hopeful := worth_trying(hints)) or not hints or step in ("candidates", "exact"):
        return [hint for hint in hopeful if hint.chance >= LONG_SHOT or hopeful[0].chance < SURE]
    area = area_of(advice.state.grid, (hints[0].row, hints[0].col), step)
    return list(hints) if chance_within(advice, piece, area) >= WORTH_SEARCHING else []


def telling_region(advice: Advice, piece: str) -> Region | None:
    """The piece's likely region, unless that is most of the board."""
    region = advice.regions.get(piece)
    cells = (region.bottom - region.top + 1) * (region.right - region.left + 1) if region else 0
    return region if cells <= WIDEST_REGION * advice.state.grid.cells else None


def second_tries(advice: Advice) -> dict[str, Spot]:
    """Pieces with nowhere to go, each with a place that it was ruled out of and that no other piece fits."""
    pieces = advice.state.pieces
    lost = [name for name, hints in advice.hints.items() if pieces[name].rejected and not worth_trying(hints)]
    lost = [name for name in lost if not pieces[name].placed]
    gaps = advice.unfilled() if lost else ()
    return {
        name: spot for name in lost for spot in sorted(pieces[name].rejected) for gap in gaps if dist(spot, gap) < 1
    }


def say_second_try(piece: str) -> str:
    return f"You ruled {piece} out there, but nothing else fits. Try it again, each way round."


def what_would_help(state: State) -> str:
    if len(state.pieces) + len(state.marks) < MOST_PIECES * state.grid.cells:
        return "Photos of more pieces would help."
    if not (state.board or state.marks):
        return "Placing or joining other pieces would help."
    return "A closer, sharper photo may help."
