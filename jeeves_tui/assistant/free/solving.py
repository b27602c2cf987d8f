"""Put a state to the free-cut solver, and its solution into an Advice."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from math import dist

import numpy as np

from jeeves_tui.assistant.advice import Advice
from jeeves_tui.assistant.free.advice import FreeAdvice, OnMap
from jeeves_tui.assistant.free.joins import said_in
from jeeves_tui.assistant.free.map import pieces_on
from jeeves_tui.assistant.free.sightings import Recall, Sightings
from jeeves_tui.assistant.free.without_box import JoiningSolver
from jeeves_tui.assistant.layouts import layout_of
from jeeves_tui.hint import HOPELESS, Hint, Spot
from jeeves_tui.matching.free.cutouts import Cutouts
from jeeves_tui.matching.free.picture import UNIT_SQUARE, Art
from jeeves_tui.matching.free.pictured import Matches, match_photos
from jeeves_tui.matching.free.poses import Poses
from jeeves_tui.matching.reidentify.outlines import spin_between
from jeeves_tui.progress import Progress, stretch
from jeeves_tui.session.state import State
from jeeves_tui.solver.free.growth import ON_THE_SPOT
from jeeves_tui.solver.free.solution import Facts, Solver
from jeeves_tui.solver.free.study import Study, study, with_close_ups

IN_BUILT = 0.85  # share of a piece's outline in squares marked built, from which it is not sought there


def free_solver(
    state: State, box: Callable[[], np.ndarray], cutouts: Sequence[Cutouts], recall: Recall, progress: Progress
) -> "FreeSolver":
    """For states that have the same photos, with the same sightings of each piece. Making it is slow."""
    sightings = Sightings(state, cutouts)
    if state.box is None:
        return JoiningSolver(state, sightings, recall, progress)

    def make() -> Study:
        art = Art(box(), np.array(state.corners), np.array(state.outline) if state.outline else None, pieces_on(state))
        return study(art, *sightings.cutouts(sightings.early), stretch(progress, 0, 0.9))

    found = recall(Study, sightings.inputs, make)
    if found.evidence.is_of_another_puzzle:
        return JoiningSolver(state, sightings, recall, stretch(progress, 0.55, 1))
    return PlacingSolver(state, sightings, _with_later(found, sightings, recall, stretch(progress, 0.9, 1)))


def _with_later(found: Study, sightings: Sightings, recall: Recall, progress: Progress) -> Study:
    """A later close-up adds a piece, or poses to those of a piece that is not settled."""
    later, settled = sightings.later, set(found.settled.poses.pieces.tolist())
    close = [seen for seen in sightings.all if seen.photo >= sightings.together]
    if not (close := [seen for seen in close if sightings.rows[later.get(seen, seen)] not in settled]):
        return found
    matches, again = list[Matches](), Poses.none()
    for photo in sorted({seen.photo for seen in close}):
        cutouts = sightings.by_photo[photo]
        match = partial(match_photos, found.evidence.picture, cutouts, np.zeros(len(cutouts), int), progress)
        own = recall(Matches, (photo + 1, sightings.inputs), match)
        for seen in (one for one in close if one.photo == photo):
            one, poses = np.s_[seen.outline : seen.outline + 1], own.poses[own.poses.pieces == seen.outline]
            poses = replace(poses, pieces=np.full(len(poses), sightings.rows[later.get(seen, seen)]))
            if seen not in later:
                matches.append(Matches(own.cutouts[one], own.scaled[one], poses))
            else:
                spins = poses.spins * spin_between(sightings.cutouts([later[seen]])[0], cutouts[one])
                again += replace(poses, spins=spins / np.abs(spins))
    photos = np.array([seen.photo for seen in sightings.firsts[len(sightings.early) :]], int)
    return with_close_ups(found, matches, photos, again, progress)


class PlacingSolver:
    def __init__(self, state: State, sightings: Sightings, found: Study) -> None:
        self._sightings, self._solver, self._turns = sightings, Solver(found), sightings.turns
        self._unmoved = self._map = OnMap(self._solver.unmoved, state.grid, self._turns)

    def advise(self, state: State, top: int, progress: Progress) -> Advice:
        numbers = self._sightings.numbers(state)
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
        solution = self._solver.solve(Facts(placed, ruled_out, said_in(state, numbers)), partial(progress, "Solving"))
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
        regions, whole = on_map.regions, solution.is_whole and len(numbers) == len(self._turns) and not state.marks
        return FreeAdvice(
            state,
            hints=hints,
            regions={
                name: regions[number] for name, number in numbers.items() if number in regions and number not in placed
            },
            outlines=outlines,
            better_count=len(numbers) if whole and len(numbers) != state.count else None,
            fills_corners=bool(state.outline) and len(picture.border) == len(UNIT_SQUARE),
            _map=on_map,
            _sightings=self._sightings,
            _numbers=numbers,
            _unmoved=self._unmoved,
        )


FreeSolver = PlacingSolver | JoiningSolver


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
