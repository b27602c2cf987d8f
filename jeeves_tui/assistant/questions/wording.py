"""How a hint is put, on the laptop and on the phone. People count rows and columns from 1."""

from collections.abc import Sequence

from jeeves_tui.assistant.hint_steps import STEPS, Help, HintStep
from jeeves_tui.assistant.questions.neighbours import MOST_OFFERED, Lead, Offer
from jeeves_tui.hint import SURE, Spot, cell_at, name_side
from jeeves_tui.session.state import State

STRAIGHT_ENOUGH = 15  # degrees: a smaller turn the hand makes by itself
TURNS = "a slight turn", "a quarter turn", "nearly a half turn", "a half turn"  # by eighths
STEP_NAMES: dict[HintStep, str] = {
    "part": "Part of the picture",
    "neighbourhood": "Neighbourhood",
    "candidates": "A few cells",
    "exact": "Exact cell",
}
NEIGHBOUR_STEP_NAMES: dict[HintStep, str] = {
    "part": "A handful to try",
    "neighbourhood": "A few to try",
    "candidates": "One of two",
    "exact": "Exact neighbour",
}
FACINGS = ["top", "top right", "right", "bottom right", "bottom", "bottom left", "left", "top left"]


def say_facing(facing: float) -> str:
    """Which side of a piece, as it lies in its photo."""
    return FACINGS[round(facing / 45) % len(FACINGS)]


def say_offer(offer: Offer) -> str:
    if offer.leads:
        lead = offer.leads[0]
        return f"{_say_side(lead.piece, lead.join.facing, lead.join.tab)} {say_fits(lead)} {lead.other}."
    return f"{_say_side(offer.piece, offer.facing, offer.tab)}: try {say_any(offer.others)}."


def say_any(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} or {names[-1]}" if names[1:] else names[0]


def say_neighbour(lead: Lead, step: HintStep) -> str:
    """A few words, for a line of a list."""
    return f"{say_fits(lead)} {lead.other}" if step == "exact" else f"{MOST_OFFERED[step]} pieces to try"


def _say_side(piece: str, facing: float, tab: bool | None) -> str:
    return f"The {name_side(tab)} on {piece}'s {say_facing(facing)}"


def say_fits(lead: Lead) -> str:
    return "fits" if lead.join.chance >= SURE else "may fit"


def say_content(state: State, spot: Spot) -> str:
    """A cell's piece or mark, or else the sides noted for its gap."""
    cell = cell_at(spot)
    sides = [f"{arrow}{state.sides[cell, side]}" for side, arrow in enumerate("↑→↓←") if (cell, side) in state.sides]
    return state.board.get(spot) or state.marks.get(spot) or " ".join(sides) or "open"


def say_chance(chance: float) -> str:
    """Never 100% or 0%, since a hint is never certain."""
    return "<1%" if chance < 0.005 else f"{min(chance, 0.99):.0%}"


def say_turn(clockwise: float) -> str:
    """Such as `a quarter turn clockwise`, the shorter way round. Empty if it needs none."""
    turn = (clockwise + 180) % 360 - 180
    if abs(turn) < STRAIGHT_ENOUGH:
        return ""
    eighths = max(round(abs(turn) / 45), 1)
    return TURNS[eighths - 1] + ("" if eighths == len(TURNS) else " clockwise" if turn > 0 else " anticlockwise")


def say_turning(clockwise: float) -> str:
    return f"Give it {turn}." if (turn := say_turn(clockwise)) else "It lies the right way up."


HELP_NAMES: dict[Help, str] = {"quiet": "Nothing until I ask", **{step: STEP_NAMES[step] for step in STEPS}}
