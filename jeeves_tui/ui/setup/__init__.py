"""What comes before and around play: the box, the grid, and photos of pieces."""

from jeeves_tui.assistant import Added
from jeeves_tui.ui.setup.add_photos import AddPhotosScreen
from jeeves_tui.ui.setup.correct import CorrectScreen
from jeeves_tui.ui.setup.folder_watch import FolderWatch
from jeeves_tui.ui.setup.watch import WatchScreen

__all__ = ["AddPhotosScreen", "Added", "CorrectScreen", "FolderWatch", "WatchScreen"]
