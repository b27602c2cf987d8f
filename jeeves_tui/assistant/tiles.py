"""Make a digital tile puzzle from a picture."""

from pathlib import Path

import numpy as np
from PIL import Image

from jeeves_tui import outputs
from jeeves_tui.assistant.photo_files import check_file
from jeeves_tui.errors import InputError
from jeeves_tui.session.grid import Cell, Grid
from jeeves_tui.vision.photo import read_photo
from jeeves_tui.vision.tiles import shuffle

FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP", ".tif": "TIFF", ".tiff": "TIFF"}
# As faithful as each format allows: JPEG's usual coarse colour would bleed from tile to tile.
OPTIONS: dict[str, dict[str, int]] = {"JPEG": {"quality": 95, "subsampling": 0}, "WEBP": {"lossless": True}}


def check_tiles(path: Path, picture: np.ndarray, grid: Grid) -> None:
    height, width = picture.shape[:2]
    if height < grid.rows or width < grid.cols:
        raise InputError(f"{path} is only {width} by {height} pixels, too small for a {grid} grid.")


def scramble(path: Path, out: Path, grid: Grid, seed: int, force: bool = False) -> list[Cell]:
    """Write the picture with its tiles shuffled. Returns where each tile belongs, in reading order."""
    check_file(path)
    outputs.check(out, force, [path])
    kind = FORMATS.get(out.suffix.lower())
    if not kind:
        raise InputError(f"Cannot write {out}: its name must end in one of {', '.join(FORMATS)}.")
    picture = read_photo(path)
    check_tiles(path, picture, grid)
    shuffled, homes = shuffle(picture, *grid, seed)
    with outputs.writing(out, force) as file:
        try:
            Image.fromarray(shuffled).save(file, kind, **OPTIONS.get(kind, {}))
        except ValueError as error:  # each format has a longest side
            raise InputError(f"Cannot write {out}: {error}.") from None
    return homes
