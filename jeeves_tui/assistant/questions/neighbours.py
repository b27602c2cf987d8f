"""Which piece fits this one? The joins that are left to try, and what each step of a hint may show of them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

from jeeves_tui.assistant.advice import Advice
from jeeves_tui.assistant.hint_steps import HintStep
from jeeves_tui.assistant.layout import Layout
from jeeves_tui.assistant.questions.doubt import WORTH_TRYING
from jeeves_tui.assistant.questions.shapes import patterns
from jeeves_tui.blocks import block_of, neighbours_in
from jeeves_tui.hint import PROBABLE, SURE, Hint, Join
from jeeves_tui.session.state import State

# Pieces to try against one side: a handful, then fewer. At the last step they are for any side, and ranked.
MOST_OFFERED: dict[HintStep, int] = {"part": 6, "neighbourhood": 4, "candidates": 2, "exact": 5}


class Lead(NamedTuple):
    """A join that is worth trying."""

    piece: str
    other: str
    join: Join


@dataclass(frozen=True)
class Offer:
    """All that may be shown of one piece's neighbours."""

    piece: str
    others: tuple[str, ...]  # in the photos' order, which says nothing, or at the last step likeliest first
    facing: float  # of the side to try them on, as for a Join
    tab: bool | None
    leads: tuple[Lead, ...] = ()  # one for each of the others, at the last step only


class Neighbours:
    """The advice may be older than the state. What has been tried since is left out."""

    def __init__(self, advice: Advice, state: State) -> None:
        self.advice, self.state = advice, state
        self._tried: dict[str, dict[str, bool]] = defaultdict(dict)
        for (one, other), fits in state.joins.items():
            self._tried[one][other] = self._tried[other][one] = fits
        self._joined = neighbours_in(state.joins)
        self._clusters: dict[str, frozenset[str]] = {}
        self._can_be_tried: dict[frozenset[str], bool] = {}

    def cluster(self, piece: str) -> list[str]:
        """The piece and all that the user has joined to it, nearest first."""
        return list(block_of(piece, self._joined))

    def is_joined(self, piece: str) -> bool:
        return piece in self._joined

    def leads(self, piece: str) -> list[Lead]:
        """Likeliest first."""
        return [
            Lead(piece, other, join)
            for other, join in self.advice.neighbours(piece)
            if join.chance >= WORTH_TRYING and self._apart(piece, other) and other not in self._tried[piece]
        ]

    def size_of(self, piece: str) -> int:
        """Of its block."""
        return len(self._block(piece))

    def are_joined(self, piece: str, other: str) -> bool:
        return self._tried[piece].get(other, False)

    def holds_more(self, piece: str, other: str) -> bool:
        """Whether the first is in a larger block, or is placed while the other is not."""
        one, two = ((bool(self.state.pieces[name].placed), self.size_of(name)) for name in (piece, other))
        return one > two

    def first_joined(self, pieces: Sequence[str]) -> str:
        """The one of these with which their block was begun, or else the first."""
        among, aliases = set(pieces), self.state.aliases
        begun = (aliases.get(pair[0], pair[0]) for pair, fits in self.state.tried.items() if fits)
        return next((name for name in begun if name in among), pieces[0])

    def can_be_tried(self, piece: str) -> bool:
        """Whether its block's place has anything to check it against: print, a corner or what is built."""
        if (block := self._block(piece)) not in self._can_be_tried:
            layout, hints = self._layout, self.advice.hints
            self._can_be_tried[block] = any(map(self.advice.has_print, block)) or any(
                layout.on_border(hint.spot) > 1 or not layout.built.isdisjoint(layout.touching(hint.spot))
                for name in block
                for hint in hints.get(name, ())[:1]
            )
        return self._can_be_tried[block]

    def is_plain(self, piece: str, hints: Sequence[Hint]) -> bool:
        """Whether a loose piece's hint is a neighbour: its cell cannot be tried, or is unsure and less likely."""
        chance = hints[0].chance if hints and self.can_be_tried(piece) else 0
        if chance >= SURE or self.state.pieces[piece].placed:
            return False
        return any(lead.join.chance > chance for lead in self.leads(piece))

    def following(self, piece: str) -> Lead | None:
        """The next join for its cluster. Of the sure ones, the snuggest, and then the nearest to the hand."""
        leads = [lead for name in self.cluster(piece) for lead in self.leads(name)]
        sides = Counter(lead.other for lead in leads if lead.join.chance >= SURE)
        return max(leads, key=lambda lead: (min(lead.join.chance, SURE), sides[lead.other]), default=None)

    def surest(self, most: int) -> list[Lead]:
        """Likely joins with no piece twice: plain pieces' first, and of those the ones that add to a cluster."""

        def rank(lead: Lead) -> tuple[bool, bool, bool, float]:
            plain = self.is_plain(lead.piece, self.advice.spots.get(lead.piece, []))
            return lead.join.chance >= SURE, plain, self.is_joined(lead.piece), lead.join.chance

        firsts = (lead for piece in self.state.pieces for lead in self.leads(piece)[:1] if lead.join.chance >= PROBABLE)
        found, used = list[Lead](), set[str]()
        for lead in sorted(firsts, key=rank, reverse=True):
            if len(found) < most and used.isdisjoint(lead[:2]):
                found.append(lead)
                used.update(lead[:2])
        return found

    def offer(self, piece: str, step: HintStep) -> Offer | None:
        """What a step shows of a piece's neighbours, or None if none is worth trying."""
        leads = self.leads(piece)[: MOST_OFFERED["exact"]]
        if not leads:
            return None
        side = leads[0].join.facing, leads[0].join.tab
        if step == "exact":
            return Offer(piece, tuple(lead.other for lead in leads), *side, tuple(leads))
        few = [leads[0].other, *self._decoys(leads[0])][: MOST_OFFERED[step]]
        # Ruled out last, so that trying one shortens the list.
        left = (other for other in few if other not in self._tried[piece])
        return Offer(piece, tuple(sorted(left, key=lambda other: self.state.pieces[other].sightings)), *side)

    def _decoys(self, lead: Lead) -> list[str]:
        """Pieces that look as likely as the answer: edges if it is one, with a side of like cut and colour."""
        pieces, flats, alike = self.state.pieces, self._flats, self.advice.look_alikes(lead.piece, lead.join.facing)

        def unlikeness(other: str) -> tuple[bool, bool, int, bytes]:
            """The hash shuffles alike on every run."""
            return (
                bool(pieces[other].placed) != bool(pieces[lead.other].placed),
                flats.get(other) != flats.get(lead.other),
                alike.index(other) if other in alike else len(pieces),
                b"" if other in alike else sha256(f"{lead.piece}{other}".encode()).digest(),
            )

        return sorted((one for one in pieces if one != lead.other and self._apart(lead.piece, one)), key=unlikeness)

    @cached_property
    def _flats(self) -> dict[str, int]:
        return {piece: pattern.flats for piece, pattern in patterns(self.advice).items()}

    @cached_property
    def _layout(self) -> Layout:
        return self.advice.layout_for(self.state)

    def _block(self, piece: str) -> frozenset[str]:
        if piece not in self._clusters:
            self._clusters |= dict.fromkeys(cluster := frozenset(self.cluster(piece)), cluster)
        return self._clusters[piece]

    def _apart(self, piece: str, other: str) -> bool:
        """Whether the two are still to be brought together."""
        pieces = self.state.pieces
        if other not in pieces or other in self._block(piece) or any(map(self.advice.is_stray, (piece, other))):
            return False
        return not (pieces[piece].placed and pieces[other].placed)
