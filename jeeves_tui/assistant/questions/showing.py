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
REFUSAL_WAIT = 2  # seconds: an opener that finds no viewer says so sooner, and one that does may never return


def check_export(path: Path, force: bool = False) -> None:
    if path.suffix.lower() not in FORMATS:
        raise InputError("The file's name must end in .jpg or .png.")
    outputs.check(path, force)


def export(picture: np.ndarray, path: Path, force: bool = False) -> None:
    check_export(path, force)
    outputs.write(path, encoded(picture, FORMATS[path.suffix.lower()]), force)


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
