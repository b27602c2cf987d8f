import shutil

import pytest

from jeeves_tui import storage
from jeeves_tui.assistant import Assistant, Grid
from jeeves_tui.ui.puzzle.bookmark import Bookmark


@pytest.fixture(scope="session")
def _solved_home(tmp_path_factory, small_demo):
    folder = tmp_path_factory.mktemp("solved-home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JEEVES_HOME", str(folder))
        Assistant.create("Meadow", small_demo.box, small_demo.photos, Grid(3, 4), small_demo.corners).hints()
    return folder


@pytest.fixture
def meadow(_solved_home, home):
    """The name of a saved 3x4 puzzle, whose photos have been read already. It opens on A1."""
    shutil.copytree(_solved_home, home, dirs_exist_ok=True)
    Bookmark(piece="A1").keep(Assistant.open("Meadow"))
    return "Meadow"


@pytest.fixture
def warm_cache(_solved_home, home):
    """No sessions, but the small demo's evidence is in the cache, which spares its slowest step."""
    shutil.copytree(_solved_home / storage.cache_folder().relative_to(home), storage.cache_folder())
