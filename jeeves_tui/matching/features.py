"""What is kept of a photo for matching: each piece squared up to a cell, and its four sides."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from jeeves_tui.matching.patch import body_colours, squared, thumbnails, to_lab
from jeeves_tui.vision.outline import as_complex, as_points
from jeeves_tui.vision.pieces.shape import (
    NEXT,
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

PLAIN = 3.0  # in Lab: how little the body of a piece without print varies
DETAILED = 1.0  # as from `details`
RIM = 0.035  # of a side: the die rounds and darkens this much of the print


@dataclass(frozen=True)
class PieceFeatures:
    """One row for each sighting. Side 0 is at the top of the patch, and the others follow clockwise."""

    patches: np.ndarray  # (n, PATCH, PATCH, 4) bytes: RGB, and how much of the pixel is clean print
    tones: np.ndarray  # (n, 3) mean Lab of the body
    spreads: np.ndarray  # (n, 3) how much it varies there
    thumbnails: np.ndarray  # (n, 8, 8, 3) as patch.thumbnails
    tilts: np.ndarray  # (n,) clockwise degrees from the photo to the patch
    bulges: np.ndarray  # (n, 4) as Shape.bulges
    inner: np.ndarray  # (n, 4) as from inner_sides: which sides meet within a joined block of the same photo
    tiles: np.ndarray  # (n,) whether it is a digital tile, which is seldom turned and whose sides say nothing
    sides: np.ndarray  # (n, 4, SIDE_POINTS) complex, in sides of the usual piece, level and centred
    rough_sides: np.ndarray  # the same from the finder's outline, which errs alike in a close-up and a far view
    headings: np.ndarray  # (n, 4) complex: the way that each side runs in the photo
    bends: np.ndarray  # (n, 4) radians by which the corner before each side is blunter than a right angle
    seams: np.ndarray  # (n, 4, SEAM_POINTS, 3) Lab just inside each side
    oblongs: np.ndarray  # (n,) log of the patch's true width over its height
    spots: np.ndarray  # (n, 2) place in the photo, from -1 to 1
    shades: np.ndarray  # (n,) log of the table's brightness here over its usual brightness
    clipped: np.ndarray  # (n,) whether the piece runs off the photo
    misfits: np.ndarray  # (n,) as Shape.misfit
    face_down: np.ndarray  # (n,) whether its colours are known to be those of its back

    def __len__(self) -> int:
        return len(self.tilts)

    def __getitem__(self, which: np.ndarray | slice) -> "PieceFeatures":
        return PieceFeatures(*(getattr(self, field.name)[which] for field in fields(PieceFeatures)))

    @property
    def plain(self) -> np.ndarray:
        """Whether each has no print to speak of."""
        return np.linalg.norm(self.spreads, axis=1) < PLAIN

    @property
    def are_tiles(self) -> bool:
        return bool(self.tiles.all())


def details(features: PieceFeatures) -> np.ndarray:
    """How much print each piece has that varies both ways, and so fixes a place."""
    body = features.patches[:, 14:-14:2, 14:-14:2].astype(np.float32)
    clean = (body[:, 1:, 1:, 3] > 200) & (body[:, :-1, 1:, 3] > 200) & (body[:, 1:, :-1, 3] > 200)
    green = body[..., 1]
    slopes = np.minimum(np.abs(np.diff(green, axis=1))[:, :, 1:], np.abs(np.diff(green, axis=2))[:, 1:])
    return np.sqrt(slopes * clean).mean((1, 2)) * (features.misfits < 15)


def detailed(features: PieceFeatures) -> np.ndarray:
    """Whether each has so much print that it is nearly always recognised on its own puzzle's lid."""
    return (details(features) > DETAILED) & ~features.plain  # the grain of cardboard is detail too


def concatenated(features: Sequence[PieceFeatures]) -> PieceFeatures:
    return PieceFeatures(
        *(np.concatenate([getattr(one, field.name) for one in features]) for field in fields(PieceFeatures))
    )


def flipped(features: PieceFeatures, which: np.ndarray) -> PieceFeatures:
    """With the sightings in this mask as they look in a mirror, left for right."""
    if not which.any():
        return features
    some, order = features[which], [0, 3, 2, 1]
    mirrored = {
        "patches": some.patches[:, :, ::-1],
        "thumbnails": some.thumbnails[:, :, ::-1],
        "tilts": -some.tilts % 360,
        "bulges": some.bulges[:, order],
        "inner": some.inner[:, order],
        "sides": -some.sides[:, order, ::-1].conj(),
        "rough_sides": -some.rough_sides[:, order, ::-1].conj(),
        "headings": some.headings[:, order].conj(),
        "bends": some.bends[:, [1, 0, 3, 2]],
        "seams": some.seams[:, order, ::-1],
    }
    copies = {name: getattr(features, name).copy() for name in mirrored}
    for name, values in mirrored.items():
        copies[name][which] = values
    return replace(features, **copies)


def photo_numbers(features: Sequence[PieceFeatures]) -> np.ndarray:
    """For each sighting of these photos, which of them it is in."""
    return np.repeat(np.arange(len(features)), [len(one) for one in features])


def levelled(sides: np.ndarray) -> np.ndarray:
    """Complex curves, each centred and turned so that its ends are level."""
    chords = sides[:, -1:] - sides[:, :1]
    return (sides - sides.mean(1, keepdims=True)) * np.exp(-1j * np.angle(chords))


def _touches_edge(shape: Shape, photo: np.ndarray) -> bool:
    return bool(np.minimum(shape.outline, photo.shape[1::-1] - shape.outline).min() < RIM * shape.size)


def _true_sides(rings: np.ndarray, shapes: Sequence[Shape], photo: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """As from `cut_into_sides`, without the camera's slant."""
    corners = as_complex(np.array([shape.corners for shape in shapes]))
    level = unslanted(np.hstack([rings, corners]), corners, (photo.shape[1], photo.shape[0]))
    return cut_into_sides(level[:, :-4], level[:, -4:])


def _shades(tables: np.ndarray, alone: np.ndarray) -> np.ndarray:
    """Only the pieces that lie `alone` have table all round them."""
    return (tables - np.median(tables[alone])) * alone if alone.any() else np.zeros(len(tables))


def describe_pieces(photo: np.ndarray, outlines: Sequence[np.ndarray], tiles: bool = False) -> PieceFeatures:
    """Describe one photo's pieces. Tiles are given by their corners, from the top left."""
    if tiles:
        photo, outlines = unstretched(photo, outlines)
    shapes = plain_shapes(np.array(outlines, float) - 0.5) if tiles else read_shapes(outlines)
    if tiles:
        sides, bends = sides_of(shapes, SIDE_POINTS), np.zeros((len(shapes), 4))
        inner = np.zeros((len(shapes), 4), np.int32)
    else:
        rings = trace_finely(photo, shapes, inner_sides(shapes) > 0)
        shapes = with_better_corners(shapes, rings)
        inner = inner_sides(shapes)
        sides, bends = _true_sides(rings, shapes, photo)
    patches, seams, tables = squared(photo, shapes, 0 if tiles else RIM)
    corners = as_complex(np.array([shape.corners for shape in shapes]))
    across = corners[:, 1] - corners[:, 0] + corners[:, 2] - corners[:, 3]
    down = corners[:, 3] - corners[:, 0] + corners[:, 2] - corners[:, 1]
    spots = 2 * as_points(corners.mean(1)) / photo.shape[1::-1] - 1
    rough = sides_of(shapes, SIDE_POINTS)
    rough[..., 0], rough[..., -1] = corners, corners[:, NEXT]
    tones, spreads = body_colours(patches)
    return PieceFeatures(
        patches=patches,
        tones=tones,
        spreads=spreads,
        thumbnails=thumbnails(patches),
        tilts=-np.degrees(np.angle(across / abs(across) - 1j * down / abs(down))) % 360,
        bulges=np.array([np.zeros(4) if tiles else shape.bulges for shape in shapes]),
        inner=inner,
        tiles=np.full(len(shapes), tiles),
        sides=levelled(np.concatenate(sides)).reshape(sides.shape).astype(np.complex64),
        rough_sides=levelled(np.concatenate(rough)).reshape(rough.shape).astype(np.complex64),
        headings=np.exp(1j * np.angle(sides[..., -1] - sides[..., 0])).astype(np.complex64),
        bends=bends.astype(np.float32),
        seams=to_lab(seams),
        oblongs=np.log(abs(across) / abs(down)),
        spots=spots,
        shades=_shades(tables, (inner.max(1) == 0) & (not tiles)),
        clipped=np.array([_touches_edge(shape, photo) for shape in shapes]),
        misfits=np.array([shape.misfit for shape in shapes]),
        face_down=np.zeros(len(shapes), bool),
    )
