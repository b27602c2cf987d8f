"""The printed side of each piece in a photo, whatever its cut."""

from dataclasses import dataclass, replace

import numpy as np

from jeeves_tui.matching.patch import CLEAN, body_colours, cut_out, thumbnails
from jeeves_tui.matching.rows import Rows
from jeeves_tui.vision.outline import as_complex, as_points

PLAIN = 3.0  # in Lab: how little the body of a piece without print varies
RIM = 0.035  # of a side: the die rounds and darkens this much of the print
BLEED = 2.0  # pixels by which a JPEG smears the table into a piece, however small that is in the photo
WIDEST_RIM = 0.12  # of a side: more would leave no print between two blanks
MIDDLE = np.s_[:, 14:-14:2, 14:-14:2]  # every other pixel of the part of a patch that any piece covers


@dataclass(frozen=True)
class Faces(Rows):
    """One row for each sighting."""

    patches: np.ndarray  # (n, PATCH, PATCH, 4) bytes: RGB, and how much of the pixel is clean print
    tones: np.ndarray  # (n, 3) mean Lab of the body
    spreads: np.ndarray  # (n, 3) how much it varies there
    thumbnails: np.ndarray  # (n, 8, 8, 3) as patch.thumbnails
    tilts: np.ndarray  # (n,) clockwise degrees from the photo to the patch
    oblongs: np.ndarray  # (n,) log of the patch's true width over its height
    spots: np.ndarray  # (n, 2) place in the photo, from -1 to 1
    shades: np.ndarray  # (n,) log of the table's brightness here over its usual brightness
    clipped: np.ndarray  # (n,) whether the piece runs off the photo
    face_down: np.ndarray  # (n,) whether its colours are known to be those of its back

    @property
    def plain(self) -> np.ndarray:
        """Whether each has no print to speak of."""
        return np.linalg.norm(self.spreads, axis=1) < PLAIN

    def details(self) -> np.ndarray:
        """How much print each has that varies both ways, and so fixes a place."""
        green, clean = self.patches[MIDDLE][..., 1].astype(np.float32), self.patches[MIDDLE][..., 3] > CLEAN
        slopes = np.minimum(np.abs(np.diff(green, axis=1))[:, :, 1:], np.abs(np.diff(green, axis=2))[:, 1:])
        return np.sqrt(slopes * (clean[:, 1:, 1:] & clean[:, :-1, 1:] & clean[:, 1:, :-1])).mean((1, 2))

    def mirrored(self) -> "Faces":
        """As they look in a mirror, left for right."""
        patches, thumbnails = self.patches[:, :, ::-1], self.thumbnails[:, :, ::-1]
        return replace(self, patches=patches, thumbnails=thumbnails, tilts=-self.tilts % 360)


def read_faces(photo: np.ndarray, outlines: np.ndarray, frames: np.ndarray, alone: np.ndarray, rim: float) -> Faces:
    """The (n, 4, 2) `frames` are the quadrilaterals, clockwise, that become the middle square of each patch.

    Only the pieces that lie `alone` have table all round them, and so show the light there.
    """
    side = float(np.median(np.linalg.norm(frames - np.roll(frames, 1, 1), axis=2)))
    patches, tables = cut_out(photo, outlines, frames, rim and max(rim, min(BLEED / side, WIDEST_RIM)))
    a, b, c, d = as_complex(frames).T
    across, down, size = (b - a + c - d) / 2, (d - a + c - b) / 2, photo.shape[1::-1]
    tones, spreads = body_colours(patches)
    return Faces(
        patches=patches,
        tones=tones,
        spreads=spreads,
        thumbnails=thumbnails(patches),
        tilts=-np.degrees(np.angle(across / abs(across) - 1j * down / abs(down))) % 360,
        oblongs=np.log(abs(across) / abs(down)),
        spots=2 * as_points((a + b + c + d) / 4) / size - 1,
        shades=(tables - np.median(tables[alone])) * alone if alone.any() else np.zeros(len(tables)),
        clipped=np.minimum(outlines, size - outlines).min((1, 2)) < RIM * (abs(across) + abs(down)) / 2,
        face_down=np.zeros(len(frames), bool),
    )
