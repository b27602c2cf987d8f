"""Put a state to the free-cut solver, and its solution into an Advice."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from math import dist
from typing import TypeVar

import numpy as np

from jeeves_tui.assistant.advice import Advice
from jeeves_tui.assistant.free.advice import FreeAdvice, OnMap
from jeeves_tui.assistant.free.map import pieces_on
from jeeves_tui.assistant.layouts import layout_of
from jeeves_tui.hint import HOPELESS, Hint, Spot
from jeeves_tui.matching.free.cutouts import Cutouts
from jeeves_tui.matching.free.evidence import Matches, match_photos
from jeeves_tui.matching.free.picture import UNIT_SQUARE, Art
from jeeves_tui.matching.free.poses import Poses
from jeeves_tui.matching.grid.close_ups import matched_together
from jeeves_tui.matching.reidentify.outlines import spin_between
from jeeves_tui.matching.rows import concatenated
from jeeves_tui.progress import Progress, stretch
from jeeves_tui.session.state import Sighting, State
from jeeves_tui.solver.free.growth import ON_THE_SPOT
from jeeves_tui.solver.free.solution import Facts, Solver
from jeeves_tui.solver.free.study import Study, study, with_close_ups

Guess = TypeVar("Guess")
# Takes a kind of guess, what it is made from (so many photos, and what else), and what makes it.
Recall = Callable[[type[Guess], tuple[int, object], Callable[[], Guess]], Guess]

IN_BUILT = 0.85  # share of a piece's outline in squares marked built, from which it is not sought there
FEW_MATCH = 0.15  # share of the detailed pieces that find their place, under which they are not of this lid
DETAILED, FEWEST_DETAILED = 1.0, 6  # as from Faces.details; pieces: with fewer, a failure says nothing
NO_MATCH = "Few pieces match the box. They may be from another puzzle, or the count or corners may be wrong."


def forgetting(kind: type[Guess], inputs: object, make: Callable[[], Guess]) -> Guess:
    """A Recall that knows nothing."""
    return make()


class FreeSolver:
    """For states that have the same photos, with the same sightings of each piece. Making it is slow."""

    def __init__(
        self,
        state: State,
        box: Callable[[], np.ndarray],
        cutouts: Sequence[Cutouts],
        recall: Recall,
        progress: Progress,
    ) -> None:
        """Each piece is matched in its first sighting. A later close-up adds poses to those."""
        self._cutouts, together = cutouts, matched_together([len(one) for one in cutouts])
        later = {seen: piece.sightings[0] for piece in state.pieces.values() for seen in piece.sightings[1:]}
        sightings = [Sighting(photo, n) for photo, own in enumerate(cutouts) for n in range(len(own))]
        firsts = [seen for seen in sightings if seen not in later]
        self._rows = {seen: row for row, seen in enumerate(firsts)}
        early = [seen for seen in firsts if seen.photo < together]

        def make() -> Study:
            outline, corners = np.array(state.outline) if state.outline else None, np.array(state.corners)
            art, photos = Art(box(), corners, outline, pieces_on(state)), np.array([seen.photo for seen in early])
            return study(art, self._seen(early), photos, stretch(progress, 0, 0.9))

        inputs = together, sorted(seen for seen in later if seen.photo < together)
        found, rest = recall(Study, inputs, make), stretch(progress, 0.9, 1)
        settled = set(found.settled.poses.pieces.tolist())
        close = [
            seen for seen in sightings if seen.photo >= together and self._rows[later.get(seen, seen)] not in settled
        ]
        if close:
            matches, again = list[Matches](), Poses.none()
            for photo in sorted({seen.photo for seen in close}):
                match = partial(
                    match_photos, found.evidence.picture, cutouts[photo], np.zeros(len(cutouts[photo]), int), rest
                )
                own = recall(Matches, (photo + 1, inputs), match)
                for seen in (one for one in close if one.photo == photo):
                    one, poses = np.s_[seen.outline : seen.outline + 1], own.poses[own.poses.pieces == seen.outline]
                    row = self._rows[later.get(seen, seen)]
                    poses = replace(poses, pieces=np.full(len(poses), row))
                    if seen not in later:
                        matches.append(Matches(own.cutouts[one], own.scaled[one], poses))
                    else:
                        spins = poses.spins * spin_between(self._seen([later[seen]]), cutouts[photo][one])
                        again += replace(poses, spins=spins / np.abs(spins))
            photos = np.array([seen.photo for seen in firsts[len(early) :]], int)
            found = with_close_ups(found, matches, photos, again, rest)
        self._solver, self._turns = Solver(found), np.ones(len(firsts), complex)
        for piece in state.pieces.values():
            if len(piece.sightings) > 1:
                ends = (self._seen([seen]) for seen in (piece.newest, piece.sightings[0]))
                self._turns[self._rows[piece.sightings[0]]] = np.exp(1j * np.angle(spin_between(*ends)))
        self._unmoved = self._map = OnMap(self._solver.solve(Facts()), state.grid, self._turns)
        printed = found.evidence.cutouts.faces.details() > DETAILED
        known = np.isin(np.flatnonzero(printed), found.evidence.poses.anchors().pieces)
        self._notes = (
            (NO_MATCH,)
            if len(known) >= FEWEST_DETAILED and known.mean() < FEW_MATCH and len(settled) < FEW_MATCH * len(firsts)
            else ()
        )

    def _seen(self, sightings: Sequence[Sighting]) -> Cutouts:
        return concatenated([self._cutouts[photo][outline : outline + 1] for photo, outline in sightings])

    def advise(self, state: State, top: int, progress: Progress) -> Advice:
        numbers = {name: self._rows[piece.sightings[0]] for name, piece in state.pieces.items()}
        picture = self._solver.study.evidence.picture

        def place(spot: Spot) -> complex:
            across, down = (spot[1] + 0.5) / state.grid.cols, (spot[0] + 0.5) / state.grid.rows
            return complex(across * picture.size.real, down * picture.size.imag)

        placed, ruled_out = {}, {}
        for name, piece in state.pieces.items():
            if piece.placed:
                spin = (
                    None
                    if piece.turn is None
                    else complex(np.exp(1j * np.radians(piece.turn)) / self._turns[numbers[name]])
                )
                placed[numbers[name]] = place(piece.placed), spin
            if piece.rejected:
                ruled_out[numbers[name]] = tuple(map(place, sorted(piece.rejected)))
        solution = self._solver.solve(Facts(placed, ruled_out), partial(progress, "Solving"))
        if solution is not (on_map := self._map).solution:
            self._map = on_map = OnMap(solution, state.grid, self._turns)

        outlines = dict(on_map.outlines)
        for spot, name in state.board.items():
            if spot not in outlines and (row := solution.near(numbers[name], placed[numbers[name]][0])) is not None:
                outlines[spot] = outlines[on_map.hints[row].spot]
        layout, marked = layout_of(state, (), outlines), np.zeros(state.grid, bool)
        for cell in state.marks:
            marked[round(cell[0]), round(cell[1])] = True

        def is_open(hint: Hint) -> bool:
            if state.marks:
                cols, rows = (
                    np.clip(outlines[hint.spot] * state.grid[::-1], 0, np.subtract(state.grid[::-1], 1)).astype(int).T
                )
                if marked[rows, cols].mean() > IN_BUILT:
                    return False
            return not layout.clashes(hint.spot)

        hints = {
            name: [] if piece.placed else list(filter(is_open, _merged(on_map.of(numbers[name]), top)))
            for name, piece in state.pieces.items()
        }
        regions, whole = on_map.regions, solution.is_whole and len(numbers) == len(self._rows) and not state.marks
        return FreeAdvice(
            state,
            hints=hints,
            notes=self._notes,
            regions={
                name: regions[number] for name, number in numbers.items() if number in regions and number not in placed
            },
            outlines=outlines,
            better_count=len(numbers) if whole and len(numbers) != state.count else None,
            fills_corners=bool(state.outline) and len(picture.border) == len(UNIT_SQUARE),
            _map=on_map,
            _numbers=numbers,
            _unmoved=self._unmoved,
        )


def _merged(hints: list[Hint], top: int) -> list[Hint]:
    """The best few. Poses in one spot are one hint, at the turn of the likeliest."""
    merged: list[Hint] = []
    for hint in hints[: 3 * top]:
        same = next((n for n, one in enumerate(merged) if dist(one.spot, hint.spot) < ON_THE_SPOT), None)
        if same is None:
            merged.append(hint)
        elif hint.chance > HOPELESS / 10:
            merged[same] = merged[same]._replace(chance=merged[same].chance + hint.chance)
    return sorted(merged, key=lambda hint: -hint.chance)[:top]
