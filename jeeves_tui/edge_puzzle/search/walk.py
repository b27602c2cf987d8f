"""A depth-first search of one part of the tree, which can be paused and shared."""

import copy

import numpy as np

from jeeves_tui.edge_puzzle.search.route import ONWARD, STEP, Route

PUT_OFF = 3  # a walk puts off one face in 2 to this power: fresh starts differ, yet mostly follow the route's order


class Walk:
    def __init__(self, route: Route, random: np.random.Generator) -> None:
        self.route = route
        self.steps = route.steps.view(np.uint64).copy().view(STEP)  # numpy would copy records field by field
        favoured = np.bitwise_or.reduce(random.bit_generator.random_raw((PUT_OFF, len(self.steps))))
        self.steps["favoured"] = favoured & ~ONWARD
        words = len(route.free)
        self.free = np.zeros(len(self.steps) * words, np.uint64)  # the faces not yet used, as each step found them
        self.free[words : 2 * words] = route.free  # the first step's: each step writes the next one's
        self.floor = 1  # the steps before the floor are another walk's to change
        self.step = 1 if self.steps["untried"][1] else 0
        self.deepest = 0
        self.best = np.zeros(len(route.cells), np.uint32)  # the longest path so far

    @property
    def ended(self) -> bool:
        return self.step < self.floor

    def advance(self, placements: int, most: int) -> tuple[int, int, int]:
        """Go on for so many placements, or until `most` solutions. Gives placements, solutions and distinct ones."""
        from jeeves_tui.edge_puzzle.search.compiled import advance

        self.step, self.deepest, made, solutions, distinct = advance(
            *self.route.tables, self.steps, self.free, self.best, self.floor, self.step, self.deepest, placements, most
        )
        return made, solutions, distinct

    def split(self) -> "Walk | None":
        """Give away the untried branches nearest the root, which are the largest."""
        while self.floor < self.step:
            at = self.floor
            self.floor += 1
            if self.steps["untried"][at]:
                other = copy.deepcopy(self, {id(self.route): self.route})
                other.floor = other.step = at
                return other
        return None
