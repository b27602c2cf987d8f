"""Which piece next? A sure one that touches what was just built, so that the hands stay where they are."""

from collections.abc import Collection, Sequence

from jeeves_tui.assistant.advice import Advice
from jeeves_tui.assistant.hint_steps import HintStep
from jeeves_tui.assistant.layouts import layout_of
from jeeves_tui.assistant.questions.board import Nearness
from jeeves_tui.assistant.questions.doubt import WORTH_TRYING
from jeeves_tui.assistant.questions.neighbours import Neighbours
from jeeves_tui.hint import SURE, Spot
from jeeves_tui.session.state import State


def next_piece(
    advice: Advice,
    state: State,
    step: HintStep = "exact",
    last: Sequence[Spot] = (),
    skipped: Collection[str] = (),
    shown: str | None = None,
) -> str | None:
    """The most useful loose piece that was not skipped, or None if there is none.

    `last` are the cells that the latest move filled. The advice may be older than the state, so that the choice need
    not wait for a solve. The piece already `shown` stays unless another is of a better kind.
    """
    loose = [name for name, piece in state.pieces.items() if not piece.placed and name not in skipped]
    layout, sure, chances = layout_of(state, last, advice.outlines), {}, {}
    for name in loose:
        for hint in advice.hints.get(name, ())[:1]:
            cell = hint.spot
            if layout.is_open(cell) and cell not in state.pieces[name].rejected:
                chances[name] = hint.chance
                if hint.chance >= SURE:
                    sure[name] = cell
    if sure:
        near = Nearness(layout, step)
        touching = {name: cell for name, cell in sure.items() if near.touches(cell)} or sure
        return shown if shown in touching else min(touching, key=lambda name: near.rank(touching[name]))
    neighbours = Neighbours(advice, state)

    def promise(name: str) -> tuple[float, bool, bool]:
        """Sure joins are all as good, and then one that adds to a cluster is best."""
        best = max([chances.get(name, 0), *(lead.join.chance for lead in neighbours.leads(name)[:1])])
        return min(best, SURE) if best >= WORTH_TRYING else 0, name == shown, neighbours.is_joined(name)

    return max(loose, key=promise, default=None)
