"""Pictures that leave the terminal: into the system's viewer, or into a file that the user names."""

import io
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image

from jeeves_tui import outputs, storage
from jeeves_tui.errors import InputError, JeevesError

FORMATS = {".jpg": "JPEG", ".jpeg": "JPEG", ".png": "PNG"}
QUALITY = 90  # JPEG: the ids stay crisp
FRAME, LAST_FRAME = 100, 3000  # milliseconds
REFUSAL_WAIT = 2  # seconds: an opener that finds no viewer says so sooner, and one that does may never return


def check_export(path: Path, force: bool = False, moving: bool = False) -> None:
    if path.suffix.lower() not in ([".gif"] if moving else FORMATS):
        raise InputError(f"The file's name must end in {'.gif' if moving else '.jpg or .png'}.")
    outputs.check(path, force)


def export(picture: np.ndarray | list[np.ndarray], path: Path, force: bool = False) -> None:
    """A picture, or the frames of one that moves."""
    check_export(path, force, isinstance(picture, list))
    content = animated(picture) if isinstance(picture, list) else encoded(picture, FORMATS[path.suffix.lower()])
    outputs.write(path, content, force)


def view(picture: np.ndarray, name: str) -> None:
    """Open a picture in the system's viewer. Where there is none, the error says where the picture was left."""
    path = storage.cache_folder() / "shown" / f"{name}.jpg"
    with storage.trying_to("write", path):
        path.parent.mkdir(parents=True, exist_ok=True)
    storage.write(path, encoded(picture, "JPEG"))
    if not launch(path):
        raise JeevesError(f"No picture viewer could be opened here. The picture is saved as {path}")


def launch(path: Path) -> bool:
    """Whether the system took the file."""
    try:
        if sys.platform == "win32":
            os.startfile(path)
            return True
        return any(_opened(program, path) for program in _openers())
    except OSError:
        return False


def _openers() -> list[str]:
    # Without a desktop, xdg-open would start a text browser on top of the app.
    desktop = ["xdg-open"] if os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY") else []
    names = ["open"] if sys.platform == "darwin" else ["wslview", *desktop]
    return [program for name in names if (program := shutil.which(name))]


def _opened(program: str, path: Path) -> bool:
    quiet = subprocess.DEVNULL
    opener = subprocess.Popen([program, str(path)], stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
    try:
        return opener.wait(REFUSAL_WAIT) == 0
    except subprocess.TimeoutExpired:
        return True


def encoded(picture: np.ndarray, kind: str) -> bytes:
    file = io.BytesIO()
    Image.fromarray(picture).save(file, kind, quality=QUALITY)
    return file.getvalue()


def animated(frames: list[np.ndarray]) -> bytes:
    """A GIF that rests on its last frame. One palette serves them all, or the built part would flicker."""
    file, palette = io.BytesIO(), Image.fromarray(np.vstack([frames[0][::3], frames[-1]])).quantize()
    first, *rest = (Image.fromarray(one).quantize(palette=palette, dither=Image.Dither.NONE) for one in frames)
    first.save(file, "GIF", save_all=True, append_images=rest, duration=[FRAME] * len(rest) + [LAST_FRAME], loop=0)
    return file.getvalue()
