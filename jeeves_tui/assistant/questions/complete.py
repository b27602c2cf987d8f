"""Is it complete? A count of the puzzle's own pieces, and a verdict where Jeeves can vouch for one."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

import cv2
import numpy as np

from jeeves_tui.assistant.advice import Advice
from jeeves_tui.assistant.assistant import Assistant
from jeeves_tui.assistant.questions import drawing
from jeeves_tui.hint import PROBABLE, SURE, Spot
from jeeves_tui.vision.pieces.sifting import may_hide_pieces
from jeeves_tui.wording import counted

MANY = 0.05  # share of the pieces, and one more, beyond which they are likelier unphotographed than lost
HELD = 2  # sure joins that vouch for a piece: as many as a corner has
LINE = 30  # pixels high, of each line of words on the card


@dataclass(frozen=True)
class Count:
    verdict: Literal["complete", "missing", "unsure"]
    expected: int
    found: int  # of its own, photographed or built
    missing: list[Spot]  # where they are known
    strays: list[str]
    twins: list[tuple[str, str]]
    headline: str

    @property
    def sentences(self) -> list[str]:
        strays = [f"Not from this puzzle: {', '.join(self.strays)}."] * bool(self.strays)
        return [
            self.headline,
            *strays,
            *(f"{one} and {other} are one piece, packed twice." for one, other in self.twins),
        ]


def _is_vouched_for(advice: Advice, piece: str) -> bool:
    """Whether it is known to fill a place, as a stray that only makes up the count is not."""
    sure = any(hint.chance >= SURE for hint in advice.hints[piece][:1])
    held = sure or sum(join.chance >= SURE for _, join in advice.neighbours(piece)) >= HELD
    return held and advice.strays[piece] < 1 - SURE


def count_pieces(advice: Advice) -> Count:
    state, layout, order = advice.state, advice.layout, list(advice.state.pieces)
    strays = list(filter(advice.is_stray, order))
    twins = [(one, other) for one, other in advice.twins.items() if order.index(one) < order.index(other)]
    spare = {one if state.pieces[other].placed else other for one, other in twins}
    loose = [name for name in order if not (state.pieces[name].placed or name in spare or advice.is_stray(name))]
    if "built" in state.marks.values():  # a piece with no open place has gone in there, and is counted already
        loose = [name for name in loose if _is_vouched_for(advice, name) or advice.heat(name).sum() >= PROBABLE]
    lost = [cell for cell, mark in state.marks.items() if mark == "lost"]
    doubtful = sum(name not in advice.twins and not _is_vouched_for(advice, name) for name in loose)
    may_belong = sum(advice.strays[name] < SURE for name in strays)  # and so may fill a place that seems empty
    holes = sorted(advice.unfilled()) if layout.has_places else []
    expected, found = layout.size, len(state.built) + len(loose)
    short, counts = expected - found - len(lost), f"Jeeves counts {found:,} of {expected:,} pieces"

    def count(verdict: Literal["complete", "missing", "unsure"], missing: list[Spot], headline: str) -> Count:
        return Count(verdict, expected, found, missing, strays, twins, headline)

    if short > MANY * expected + 1:
        return count("unsure", lost, f"{counts}. The other {short:,} are not photographed yet, or were not recognised.")
    if not layout.has_places or advice.numbering < SURE or advice.better_grid or advice.better_cut:
        return count("unsure", lost, f"{counts}, but does not know the exact number: a lid may round it.")
    if short > 0 and any(map(may_hide_pieces, state.notes)):
        return count("unsure", lost, f"{counts}, but left some things out of the photos. Photograph those again.")
    if (
        short < 0
        or (may_belong and short)
        or (doubtful and not (0 < short > doubtful and len(holes) == short))
        or (holes and short <= 0)
    ):
        which = counted(doubtful + may_belong or len(holes) or -short, "piece")
        return count("unsure", lost, f"{counts}, but cannot vouch for {which}. Closer photos would help.")
    if not (short or lost):
        return count("complete", [], f"Complete: all {expected:,} pieces are there.")
    if not layout.has_rows and not (holes or lost):
        return count("unsure", [], f"{counts}, and finds no gap. The lid may round its number.")
    gone, places = expected - found, sorted([*lost, *holes])
    where = f": {'; '.join(map(layout.name_of, places))}" * bool(places)
    return count(
        "missing", places, f"{counted(gone, 'piece')} of {expected:,} {'are' if gone > 1 else 'is'} missing{where}."
    )


def draw_places(assistant: Assistant, advice: Advice, count: Count) -> np.ndarray:
    if count.missing:
        return drawing.draw_map(assistant, advice, count.missing)
    return drawing.shrunk(assistant.box_picture(corners=advice.corners), drawing.MAP_SIDE)


def draw_card(assistant: Assistant, advice: Advice, count: Count) -> np.ndarray:
    """The verdict under the picture, to put in the box."""
    art, lines = draw_places(assistant, advice, count), [""]
    art = cv2.resize(art, (drawing.MAP_SIDE, round(drawing.MAP_SIDE * len(art) / art.shape[1])))
    scale, today = cv2.getFontScaleFromHeight(drawing.FONT, int(0.6 * LINE), 1), date.today()
    for word in f"{count.headline} Counted on {today.day} {today:%B %Y}.".split():
        if cv2.getTextSize(f"{lines[-1]} {word}", drawing.FONT, scale, 1)[0][0] > drawing.MAP_SIDE - 2 * LINE:
            lines.append("")
        lines[-1] += f"{word} "
    card = cv2.copyMakeBorder(art, 0, (len(lines) + 1) * LINE, 0, 0, cv2.BORDER_CONSTANT, value=drawing.WHITE)
    for number, line in enumerate(lines):
        at = LINE, len(art) + int((number + 1.2) * LINE)
        cv2.putText(card, line, at, drawing.FONT, scale, drawing.BLACK, 1, cv2.LINE_AA)
    return card
