"""The board's picture where there is no box: the pieces' own cut-outs, assembled."""

import numpy as np

from jeeves_tui.assistant.advice import Advice
from jeeves_tui.assistant.analysis import recall_features
from jeeves_tui.assistant.pictures import ART_SIDE
from jeeves_tui.hint import SURE, cell_at
from jeeves_tui.matching.patch import CELL, PATCH
from jeeves_tui.progress import unwatched
from jeeves_tui.session.album import Album
from jeeves_tui.session.events import AddPhoto
from jeeves_tui.session.grid import Cell, Grid
from jeeves_tui.vision.pixels import resized

GROUND = 96  # grey, of 255: white pieces and dark ones both show against it
TAB_ROOM = (PATCH - CELL) // 2  # pixels by which a piece may reach beyond its cell

# In each cell: a photo, the number of an outline in it, and the piece's turn in whole degrees if that is known.
Tiling = dict[Cell, tuple[AddPhoto, int, int | None]]


class Mosaic:
    """Draws in any thread, and keeps the latest picture, which most moves leave as it is."""

    def __init__(self, album: Album) -> None:
        self._album = album
        self._last: tuple[Grid, Tiling, np.ndarray] | None = None

    def draw(self, advice: Advice) -> np.ndarray:
        if advice.mosaic is not None:
            return advice.mosaic
        grid, tiling, last = advice.state.grid, _tiling(advice), self._last
        if last is None or last[:2] != (grid, tiling):
            self._last = last = grid, tiling, self._assemble(grid, tiling)
        return last[2]

    def _assemble(self, grid: Grid, tiling: Tiling) -> np.ndarray:
        """From the patches that were made for matching, which are already fitted to a cell by their corners."""
        photos = list({photo.file: photo for photo, _, _ in tiling.values()}.values())
        found = recall_features(self._album, photos, unwatched) if photos else []
        features = {photo.file: own for photo, own in zip(photos, found, strict=True)}
        canvas = np.full((grid.rows * CELL + 2 * TAB_ROOM, grid.cols * CELL + 2 * TAB_ROOM, 3), GROUND, np.uint8)
        oblongs = []
        for (row, col), (photo, number, turn) in sorted(tiling.items()):
            own = features[photo.file].faces
            quarters = 0 if turn is None else round((turn - own.tilts[number]) / 90)
            patch = np.rot90(own.patches[number], -quarters)
            under = canvas[row * CELL : row * CELL + PATCH, col * CELL : col * CELL + PATCH]
            cover = patch[..., 3:] / np.float32(255)
            under[:] = patch[..., :3] * cover + under * (1 - cover) + 0.5
            oblongs.append(-own.oblongs[number] if quarters % 2 else own.oblongs[number])
        # Cells are often not square, and the patches are.
        size = CELL * np.array([grid.cols * np.exp(np.median(oblongs or [0])), grid.rows])
        width, height = np.ceil(size * min(1, ART_SIDE / size.max())).astype(int).tolist()
        return resized(canvas[TAB_ROOM:-TAB_ROOM, TAB_ROOM:-TAB_ROOM], width, height)


def _tiling(advice: Advice) -> Tiling:
    state, tiling = advice.state, Tiling()
    for name, piece in state.pieces.items():
        hints = advice.hints.get(name)
        if piece.placed:
            cell, turn = piece.placed, advice.turn_in(name, piece.placed) if piece.turn is None else piece.turn
        elif hints and hints[0].chance >= SURE:
            cell, turn = (hints[0].row, hints[0].col), hints[0].turn
        else:
            continue
        tiling[cell_at(cell)] = (
            state.photos[piece.newest.photo],
            piece.newest.outline,
            None if turn is None else round(turn),
        )
    return tiling
