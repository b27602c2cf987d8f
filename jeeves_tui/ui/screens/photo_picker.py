"""Browse for a photo."""

from pathlib import Path

from textual.app import ComposeResult
from textual_fspicker import FileOpen, Filters
from textual_fspicker.parts import CurrentDirectory

PHOTO_SUFFIXES = {".jpg", ".jpeg", ".png", ".heic", ".heif", ".webp", ".tif", ".tiff"}


class PhotoPicker(FileOpen):
    def __init__(self, folder: Path) -> None:
        filters = Filters(("Photos", lambda path: path.suffix.lower() in PHOTO_SUFFIXES), ("All files", lambda _: True))
        super().__init__(folder, "Choose a photo", filters=filters)

    def _header_area(self) -> ComposeResult:
        yield CurrentDirectory(markup=False)  # the library would read brackets in a folder's name as markup
