"""Which piece next? A sure one that touches what was just built, or adds to the block in hand."""

from collections.abc import Collection, Sequence

from jeeves_tui.assistant.advice import Advice
from jeeves_tui.assistant.hint_steps import HintStep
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
    loose = [name for name in loose if not advice.is_stray(name)] or loose
    layout, sure, chances = advice.layout_for(state, last), {}, {}
    for name in loose:
        for hint in advice.spots.get(name, ())[:1]:
            cell = hint.spot
            if layout.is_open(cell) and cell not in state.pieces[name].rejected:
                chances[name] = hint.chance
                if hint.chance >= SURE:
                    sure[name] = cell
    near, neighbours = Nearness(layout, step), Neighbours(advice, state)

    def handiest(names: Collection[str]) -> str:
        return shown if shown and shown in names else min(names, key=lambda name: near.rank(sure[name]))

    def by_join(name: str) -> float:
        return max((lead.join.chance for lead in neighbours.leads(name)[:1]), default=0)

    def promise(name: str) -> tuple[float, bool, int]:
        """Sure joins are all as good, and then one that adds to the largest block is best."""
        chance = chances.get(name, 0)
        best = max(chance if neighbours.can_be_tried(name) else min(chance, WORTH_TRYING), by_join(name))
        return min(best, SURE) if best >= WORTH_TRYING else 0, name == shown, neighbours.size_of(name)

    if touching := [name for name, cell in sure.items() if near.touches(cell)]:
        return handiest(touching)
    held = [
        name for name in loose if neighbours.is_joined(name) and neighbours.is_plain(name, advice.spots.get(name, []))
    ]
    if growing := [name for name in held if by_join(name) >= SURE]:
        return max(growing, key=promise)
    if to_try := list(filter(neighbours.can_be_tried, sure)):
        return handiest(to_try)
    return max(loose, key=promise, default=None)
