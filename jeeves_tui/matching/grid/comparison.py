"""Compare the sightings with the box, with each other and with the gaps in what is built, and learn from a solve."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from jeeves_tui.hint import SURE
from jeeves_tui.matching.board import Anchors, Settled
from jeeves_tui.matching.grid.evidence import Box, Calibration, Evidence
from jeeves_tui.matching.grid.features import PieceFeatures
from jeeves_tui.matching.grid.picture.flat_box import FlatBox
from jeeves_tui.matching.grid.picture.frame import FrameMatcher, by_picture, usual_oblong
from jeeves_tui.matching.grid.picture.grid_check import SET_ASIDE, check_grid_fit
from jeeves_tui.matching.grid.picture.matcher import RECOGNISED, Matcher
from jeeves_tui.matching.grid.picture.misled import share_misled
from jeeves_tui.matching.grid.picture.printed_backs import printed_backs
from jeeves_tui.matching.grid.picture.refit import prior_chance
from jeeves_tui.matching.grid.picture.scouting import match
from jeeves_tui.matching.grid.picture.wrong_side import face_down_pieces, in_mirrored_photos, wrong_side_notes
from jeeves_tui.matching.grid.sides.built_sides import not_built, read_built_sides
from jeeves_tui.matching.grid.sides.seams import Sides, fit_seams, known_meetings, meetings
from jeeves_tui.matching.grid.strays import not_strays
from jeeves_tui.matching.in_place import MISLED
from jeeves_tui.matching.reidentify.repeats import mirror_images
from jeeves_tui.matching.rows import concatenated, photo_numbers
from jeeves_tui.parallel import Tick
from jeeves_tui.progress import Progress, stretch
from jeeves_tui.vision.built import Built

ABOUT_ALL = 0.97  # plain pieces for each cell, from which a blank lid hides no small motif
OFTEN_MISLED = 0.01  # share of clear print that shows a wrong place, from which printed backs are looked for
MANY_ANCHORS = 12  # too many to line up on a grid by luck
MORE_ANCHORS, MORE_PAIRS = (1.05, 3), (1.1, 6)  # a factor and an addition, from which there is more to learn


class Comparison:
    """Of the sightings of all the photos, in order. Making it is slow."""

    matcher: Matcher | FrameMatcher

    def __init__(
        self,
        box: Box | None,
        grid: tuple[int, int],
        features: Sequence[PieceFeatures],
        built: Sequence[Built],
        progress: Progress,
    ) -> None:
        self.grid, self.photos, self.mirrored = grid, photo_numbers(features), mirror_images(features)
        self.corners, self.doubts = np.asarray(box.corners if box else (), float), list[str]()
        everything, flat_box = concatenated(features), box and FlatBox(box.photo, self.corners, *grid)
        all_plain = (everything.faces.plain & ~everything.sides.tiles).sum() >= ABOUT_ALL * grid[0] * grid[1]
        blank, matched = flat_box and all_plain and flat_box.is_blank, False
        if box and flat_box and not blank:
            matched = self._match_picture(box, flat_box, everything, not_built(built, grid), progress)
        if not matched:
            oblong, grids = flat_box.cell_oblong if flat_box and blank else 0.0, box and box.grids
            self.matcher = FrameMatcher(everything.turned_over(self.mirrored), grid, oblong, Anchors.none())
            self.calibration = Calibration(np.array(oblong), np.array(prior_chance(grid, grids) if grids else 1.0))

        oblong = usual_oblong(self.matcher.features, float(self.calibration.cell_oblong), self.matcher.anchors)
        self.built_sides = read_built_sides(built, grid, oblong, 4 * len(self.photos))
        self.misled, tick = (
            np.full(len(self.photos), MISLED),
            partial(stretch(progress, 1, 1), "Comparing the outlines"),
        )
        self._match_sides(tick)
        if isinstance(self.matcher, Matcher) and not everything.are_tiles:
            self._check_print(self.matcher, tick)

    def _match_picture(
        self, box: Box, flat_box: FlatBox, features: PieceFeatures, gaps: np.ndarray, progress: Progress
    ) -> bool:
        """Match the pieces to the lid, and again if some turn out to be seen from the wrong side.

        False if the lid does not show them, as a mystery puzzle's does not.
        """
        mirrored = self.mirrored
        matched = partial(match, flat_box, photos=self.photos, gaps=gaps, grids=box.grids)
        matcher, refit = matched(features.turned_over(mirrored), progress=stretch(progress, 0, 0.8))
        if (
            in_mirror := in_mirrored_photos(matcher, partial(stretch(progress, 0.8, 0.8), "Checking the pieces"))
        ).any():
            mirrored = mirrored ^ in_mirror
            matcher, refit = matched(features.turned_over(mirrored), progress=stretch(progress, 0.8, 0.87))
        if (backs := face_down_pieces(matcher, partial(stretch(progress, 0.87, 0.87), "Checking the pieces"))).any():
            matcher, refit = matched(features.turned_over(mirrored, backs), progress=stretch(progress, 0.87, 0.94))
        refit, self.doubts = check_grid_fit(flat_box, matcher, refit, bool(box.grids), stretch(progress, 0.94, 1))
        if SET_ASIDE in self.doubts:
            return False
        matcher.lid = replace(matcher.lid)  # without its layers, which are large and now only wanted for a close-up
        self.matcher, self.mirrored, self.corners = matcher, mirrored, flat_box.on_photo(refit(flat_box.grid))[0]
        self.calibration = Calibration(
            cell_oblong=np.array(flat_box.cell_oblong),
            trust=np.array(refit.trust),
            lid=matcher.lid,
            anchors=matcher.anchors,
            slip=np.array(refit.slip),
            reach=np.array(matcher.reach),
            lined_up=np.array(refit.agreed if len(matcher.anchors) >= MANY_ANCHORS else np.nan),
            better_grid=np.array(refit.likeliest or ()),
            better_corners=np.array(() if refit.picture is None else refit.picture),
        )
        return True

    def _match_sides(self, tick: Tick) -> None:
        fits = self.matcher.best_fits if isinstance(self.matcher, Matcher) else np.zeros(len(self.photos))
        self.sides = Sides(self.matcher.features, self.photos, self.built_sides, fits < RECOGNISED)
        self.known = known_meetings(self.matcher.anchors, self.built_sides)
        self.seams = fit_seams(self.sides, self.known, tick)

    def _check_print(self, matcher: Matcher, tick: Tick) -> None:
        """Learn from the seams how often clear print misleads, and whether that is since the backs have it too."""
        self.misled[:] = share = share_misled(matcher.clear_prints, self.seams, self.grid)
        self.calibration = replace(self.calibration, misled=np.array(share))
        if share > OFTEN_MISLED and ((backs := printed_backs(matcher, self.seams, tick)) > 0.5).any():
            matcher.turn_over(backs > 0.5)
            self.misled = np.maximum(np.minimum(backs, 1 - backs), MISLED)
            self._match_sides(tick)

    def evidence(self, grid_known: bool) -> Evidence:
        """As it stands, with nothing settled."""
        matcher, faces, sides = self.matcher, self.matcher.features.faces, self.matcher.features.sides
        return Evidence(
            photos=self.photos,
            odds=matcher.odds(),
            frames=matcher.by_frame.table,
            likeliest=np.zeros(0),
            colours=matcher.seam_colours(),
            vague=matcher.vague(),
            tilts=faces.tilts,
            misfits=sides.misfits,
            inner=sides.inner,
            joined=self.sides.joined,
            seams=self.seams,
            built_sides=self.built_sides,
            settled=Settled.none(len(faces)),
            corners=self.corners,
            notes=np.array(wrong_side_notes(self.photos, self.mirrored, faces.face_down) + self.doubts, str),
            mirrored=self.mirrored,
            face_down=faces.face_down,
            misled=self.misled,
            calibration=replace(self.calibration, anchors=matcher.anchors, unplaced=self.sides.unplaced),
            grid_known=np.array(grid_known),
        )

    def learn(self, anchors: Anchors, joined: np.ndarray, leads: np.ndarray, tick: Tick) -> bool:
        """Learn the colours, the die and the cameras again, from these anchors and (n, 2) other sides that meet.

        Those are among the sightings that are `leads`, so the others keep their anchors, for their photos' colours.
        False, and no change, if they are hardly more than taught it before.
        """
        anchors = self.matcher.anchors[~np.isin(self.matcher.anchors.pieces, leads)] + anchors
        known = np.vstack([known_meetings(anchors, self.built_sides), joined])
        more_anchors = len(anchors) >= np.polyval(MORE_ANCHORS, len(self.matcher.anchors))
        if not more_anchors and len(known) < np.polyval(MORE_PAIRS, len(self.known)):
            return False
        self.matcher.learn_from(anchors)
        self.known, self.seams = known, fit_seams(self.sides, known, tick)
        return True


def without_strays(evidence: Evidence, anchors: Anchors) -> Anchors:
    """A stray that fits would teach the colours of its own picture."""
    if not evidence.has_picture or not len(anchors):
        return anchors
    by_lid = by_picture(evidence.odds, evidence.frames, anchors, evidence.grid)
    sides = meetings(replace(anchors, pieces=np.arange(len(anchors))), evidence.grid[1])
    return anchors[not_strays(by_lid, evidence.colours[anchors.pieces], sides, np.zeros(len(anchors), bool)) > SURE]
