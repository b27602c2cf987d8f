"""What is kept of a photo for matching: each piece's face, squared up to a cell by its corners, and its four sides."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from jeeves_tui.matching.across import SAMPLES, read_strips
from jeeves_tui.matching.faces import RIM, Faces, read_faces
from jeeves_tui.matching.patch import colours_at
from jeeves_tui.matching.rows import Rows
from jeeves_tui.vision.outline import as_complex, as_points
from jeeves_tui.vision.pieces.shape import (
    NEXT,
    SEAM_POINTS,
    SIDE_POINTS,
    Shape,
    inner_sides,
    plain_shapes,
    read_shapes,
    sides_of,
)
from jeeves_tui.vision.pieces.slant import unslanted
from jeeves_tui.vision.pieces.tracing import cut_into_sides, trace_finely, with_better_corners
from jeeves_tui.vision.tiles import unstretched

DETAILED = 1.0  # as from Faces.details
MISTRACED = 15  # misfit from which a piece's detail may be the table's
STRIP_POINTS = 16  # along a side, where its print is compared with another's: more tell no more, as tracings slip


@dataclass(frozen=True)
class FourSides(Rows):
    """One row for each sighting. Side 0 is at the top of the patch, and the others follow clockwise."""

    curves: np.ndarray  # (n, 4, SIDE_POINTS) complex, in sides of the usual piece, level and centred
    rough_curves: np.ndarray  # the same from the finder's outline, which errs alike in a close-up and a far view
    bulges: np.ndarray  # (n, 4) as Shape.bulges
    headings: np.ndarray  # (n, 4) complex: the way that each side runs in the photo
    bends: np.ndarray  # (n, 4) radians by which the corner before each side is blunter than a right angle
    colours: np.ndarray  # (n, 4, SEAM_POINTS, 3) Lab just inside each side
    strips: np.ndarray  # (n, 4, depths, STRIP_POINTS, 3) as from read_strips
    inner: np.ndarray  # (n, 4) as from inner_sides: which sides meet within a joined block of the same photo
    misfits: np.ndarray  # (n,) as Shape.misfit
    tiles: np.ndarray  # (n,) whether it is a digital tile, which is seldom turned and whose sides say nothing

    def mirrored(self) -> "FourSides":
        order = [0, 3, 2, 1]
        return replace(
            self,
            curves=-self.curves[:, order, ::-1].conj(),
            rough_curves=-self.rough_curves[:, order, ::-1].conj(),
            bulges=self.bulges[:, order],
            headings=self.headings[:, order].conj(),
            bends=self.bends[:, [1, 0, 3, 2]],
            colours=self.colours[:, order, ::-1],
            strips=self.strips[:, order, :, ::-1],
            inner=self.inner[:, order],
        )


@dataclass(frozen=True)
class PieceFeatures(Rows):
    faces: Faces
    sides: FourSides

    @property
    def are_tiles(self) -> bool:
        return bool(self.sides.tiles.all())

    def details(self) -> np.ndarray:
        return self.faces.details() * (self.sides.misfits < MISTRACED)

    def detailed(self) -> np.ndarray:
        """Whether each has so much print that it is nearly always recognised on its own puzzle's lid."""
        return (self.details() > DETAILED) & ~self.faces.plain  # the grain of cardboard is detail too

    def mirrored(self) -> "PieceFeatures":
        return PieceFeatures(self.faces.mirrored(), self.sides.mirrored())

    def turned_over(self, mirrored: np.ndarray, face_down: np.ndarray | None = None) -> "PieceFeatures":
        """As they are when they lie face up and are seen in no mirror, given masks of those that are not."""
        face_down = self.faces.face_down if face_down is None else face_down
        marked = PieceFeatures(replace(self.faces, face_down=face_down), self.sides)
        flipped = mirrored ^ face_down ^ self.faces.face_down
        return (marked + marked.mirrored())[np.arange(len(self)) + len(self) * flipped] if flipped.any() else marked


def levelled(sides: np.ndarray) -> np.ndarray:
    """Complex curves, each centred and turned so that its ends are level."""
    chords = sides[..., -1:] - sides[..., :1]
    return ((sides - sides.mean(-1, keepdims=True)) * np.exp(-1j * np.angle(chords))).astype(np.complex64)


def _true_sides(rings: np.ndarray, shapes: Sequence[Shape], photo: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """As from `cut_into_sides`, without the camera's slant."""
    corners = as_complex(np.array([shape.corners for shape in shapes]))
    level = unslanted(np.hstack([rings, corners]), corners, (photo.shape[1], photo.shape[0]))
    return cut_into_sides(level[:, :-4], level[:, -4:])


def describe_pieces(photo: np.ndarray, outlines: Sequence[np.ndarray], tiles: bool = False) -> PieceFeatures:
    """Describe one photo's pieces. Tiles are given by their corners, from the top left."""
    if tiles:
        photo, outlines = unstretched(photo, outlines)
        shapes = plain_shapes(np.array(outlines, float) - 0.5)
        curves, bends = sides_of(shapes, SIDE_POINTS), np.zeros((len(shapes), 4))
        inner = np.zeros((len(shapes), 4), np.int32)
    else:
        shapes = read_shapes(outlines)
        rings = trace_finely(photo, shapes, inner_sides(shapes) > 0)
        shapes = with_better_corners(shapes, rings)
        (curves, bends), inner = _true_sides(rings, shapes, photo), inner_sides(shapes)
    corners, alone = np.array([shape.corners for shape in shapes]), (inner.max(1) == 0) & (not tiles)
    faces = read_faces(photo, np.array([shape.outline for shape in shapes]), corners, alone, 0 if tiles else RIM)
    rough = sides_of(shapes, SIDE_POINTS)
    rough[..., 0], rough[..., -1] = as_complex(corners), as_complex(corners[:, NEXT])
    # The finder's outline follows the print more steadily than the fine one, which shadows draw aside.
    cuts, width = np.concatenate(sides_of(shapes, SAMPLES * STRIP_POINTS)), np.median([shape.size for shape in shapes])
    strips = read_strips(photo, cuts, float(width))
    sides = FourSides(
        curves=levelled(curves),
        rough_curves=levelled(rough),
        bulges=np.array([shape.bulges for shape in shapes]) * (not tiles),
        headings=np.exp(1j * np.angle(curves[..., -1] - curves[..., 0])).astype(np.complex64),
        bends=bends.astype(np.float32),
        colours=colours_at(faces.patches, corners, as_points(sides_of(shapes, SEAM_POINTS))),
        strips=strips.reshape(len(shapes), 4, *strips.shape[1:]),
        inner=inner,
        misfits=np.array([shape.misfit for shape in shapes]),
        tiles=np.full(len(shapes), tiles),
    )
    return PieceFeatures(faces, sides)
