"""Everything that the photos say about where each sighting belongs. Slow to find, and the same after every move."""

from dataclasses import dataclass, field

import numpy as np

from jeeves_tui.matching.board import Anchors, Settled
from jeeves_tui.matching.grid.picture.refit import Grids
from jeeves_tui.matching.grid.sides.built_sides import BuiltSides
from jeeves_tui.matching.grid.sides.seams import Seams
from jeeves_tui.matching.in_place import MISLED
from jeeves_tui.matching.lid import Lid


@dataclass(frozen=True)
class Box:
    """The photo of the box, and where its art lies."""

    photo: np.ndarray
    corners: np.ndarray
    grids: Grids | None = None  # those that the count on the lid may stand for, where the grid is only a guess


@dataclass(frozen=True)
class Calibration:
    """What it takes to match more sightings in the same way. The numbers are arrays too, for the cache."""

    cell_oblong: np.ndarray
    trust: np.ndarray  # as in Refit: every chance is conditional on the grid, and so is multiplied by this
    lid: Lid = field(default_factory=lambda: Lid(np.zeros(0), np.zeros(0)))  # empty where there is no picture
    anchors: Anchors = field(default_factory=Anchors.none)
    # (sightings,) as in Sides. Close-ups are not among them.
    unplaced: np.ndarray = field(default_factory=lambda: np.zeros(0, bool))
    slip: np.ndarray = field(default_factory=lambda: np.array(0))  # these two as in Matcher
    reach: np.ndarray = field(default_factory=lambda: np.array(0))
    # The share of many anchors that lie in the middles of cells. With few it is not known.
    lined_up: np.ndarray = field(default_factory=lambda: np.array(np.nan))
    # The chance that a piece's print shows a wrong place, before its own seams are known.
    misled: np.ndarray = field(default_factory=lambda: np.array(MISLED))
    # The rows and columns, and the corners of the picture on a lid with several, if the pieces favour others.
    better_grid: np.ndarray = field(default_factory=lambda: np.zeros(0))
    better_corners: np.ndarray = field(default_factory=lambda: np.zeros(0))


@dataclass(frozen=True)
class Evidence:
    photos: np.ndarray  # (sightings,) the number of each one's photo
    odds: np.ndarray  # (sightings, cells, turns) packed log odds against a cell and turn taken at random
    frames: np.ndarray  # the part of them that is not the picture's, as FrameOdds.table
    likeliest: np.ndarray  # (sightings, some) cells
    colours: np.ndarray  # as from Matcher.seam_colours
    vague: np.ndarray  # as from Matcher.vague
    tilts: np.ndarray  # these three as in Faces and FourSides
    misfits: np.ndarray
    inner: np.ndarray
    joined: np.ndarray  # as in Sides
    seams: Seams
    built_sides: BuiltSides
    settled: Settled  # before any move
    corners: np.ndarray  # of the whole puzzle on the box photo, after the refit; empty with no box
    notes: np.ndarray
    mirrored: np.ndarray  # (sightings,) whether the photo of each is a mirror image
    face_down: np.ndarray
    misled: np.ndarray  # (sightings,) as in Calibration
    calibration: Calibration
    grid_known: np.ndarray  # if not, pieces join each other and have no cells

    @property
    def grid(self) -> tuple[int, int]:
        rows, cols = self.built_sides.open.shape
        return rows, cols

    @property
    def has_picture(self) -> bool:
        return bool(self.calibration.lid.art.size)
