"""A depth-first search of one part of the tree, which can be paused and shared."""

import copy
from typing import NamedTuple

import numpy as np

from jeeves_tui.edges.search.route import Route

PUT_OFF = 3  # a walk puts off one face in 2 to this power: fresh starts differ, yet mostly follow the route's order


class Stretch(NamedTuple):
    """What a walk met between two pauses."""

    placements: int
    solutions: int
    distinct: int


class Walk:
    def __init__(self, route: Route, random: np.random.Generator) -> None:
        tables, steps = route.tables, len(route.cells)
        self.route = route
        self.floor = self.step = 0  # the steps before the floor are another walk's to change
        self.deepest = 0
        self.best = np.zeros(steps, np.uint32)  # the longest path so far
        self.path = np.full(steps + 1, len(tables.shows) - 1, np.uint32)  # the slot laid at each step, then the border
        self.word_at = np.zeros(steps, np.uint32)
        self.untried = np.zeros(steps, np.uint64)  # the faces of that word that fit and are still to try
        self.favoured = np.bitwise_or.reduce(random.bit_generator.random_raw((PUT_OFF, steps)))  # faces to try first
        self.free = np.tile(route.free, (steps, 1))  # the faces not yet used, as each step found them
        word = self.word_at[0] = tables.words[tables.shows[-1, 0], 0]
        self.untried[0] = tables.allowed[0, word] & route.free[word]

    @property
    def ended(self) -> bool:
        return self.step < self.floor

    def advance(self, placements: int, most: int) -> Stretch:
        """Go on for so many placements, or until `most` solutions are met."""
        from jeeves_tui.edges.search.compiled import advance

        state = self.path, self.word_at, self.untried, self.favoured, self.free, self.best, np.empty_like(self.path)
        self.step, self.deepest, *met = advance(
            *self.route.tables, *state, self.floor, self.step, self.deepest, placements, most
        )
        return Stretch(*met)

    def split(self) -> "Walk | None":
        """Give away the untried branches nearest the root, which are the largest."""
        tables = self.route.tables
        while self.floor < self.step:
            at = self.floor
            self.floor += 1
            if self.untried[at] or self.word_at[at] < tables.words[tables.shows[self.path[tables.above[at]], 0], 1]:
                other = copy.deepcopy(self, {id(self.route): self.route})
                other.floor = other.step = at
                return other
        return None
