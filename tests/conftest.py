import gc
import shutil

import numpy as np
import pytest

from jeeves_tui.assistant import Assistant, Grid
from jeeves_tui.demo import bare_table, make_demo, make_round_demo, save_photo, scatter_pieces
from jeeves_tui.session.state import parse_id
from tests.puzzles import painted, patterned


@pytest.fixture(scope="session", autouse=True)
def _never_the_real_home(tmp_path_factory):
    """Covers the fixtures that outlive a test, which run before `home` does."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JEEVES_HOME", str(tmp_path_factory.mktemp("shared-home")))
        yield


@pytest.fixture(scope="session", autouse=True)
def _few_collections():
    """Each full collection would walk all that the tests have imported."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty JEEVES_HOME for each test."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("JEEVES_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def small_demo(tmp_path_factory):
    """The photos of a 3x4 puzzle, with its answers."""
    return make_demo(tmp_path_factory.mktemp("small-demo"), rows=3, cols=4)


@pytest.fixture(scope="session")
def _first_home(small_demo, tmp_path_factory):
    folder = tmp_path_factory.mktemp("first-home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JEEVES_HOME", str(folder))
        Assistant.create("Small", small_demo.box, small_demo.photos, Grid(3, 4), small_demo.corners).hints()
    return folder


@pytest.fixture
def small_session(_first_home, home):
    """The small demo as a session named Small with a warm cache. The pipeline runs once, and each test gets a copy."""
    shutil.copytree(_first_home, home, dirs_exist_ok=True)
    return Assistant.open("Small")


@pytest.fixture(scope="session")
def round_demo(tmp_path_factory):
    """The photos of a round puzzle, cut at random into 30 pieces."""
    return make_round_demo(tmp_path_factory.mktemp("round-demo"), count=30)


@pytest.fixture(scope="session")
def _round_home(round_demo, tmp_path_factory):
    folder = tmp_path_factory.mktemp("round-home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JEEVES_HOME", str(folder))
        Assistant.create("Round", round_demo.box, round_demo.photos, 30).hints()
    return folder


@pytest.fixture
def round_session(_round_home, home):
    """That puzzle as a session named Round, made from its count alone."""
    shutil.copytree(_round_home, home, dirs_exist_ok=True)
    return Assistant.open("Round")


@pytest.fixture(scope="session")
def _bare_round_home(round_demo, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bare-round-home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JEEVES_HOME", str(folder))
        Assistant.create("Bare", None, round_demo.photos, 30).hints()
    return folder


@pytest.fixture
def bare_round_session(_bare_round_home, home):
    """The same with no box, named Bare."""
    shutil.copytree(_bare_round_home, home, dirs_exist_ok=True)
    return Assistant.open("Bare")


@pytest.fixture(scope="session")
def empty_photo(tmp_path_factory):
    """A table with no pieces on it."""
    return save_photo(tmp_path_factory.mktemp("empty") / "empty.jpg", bare_table(400, 300))


@pytest.fixture(scope="session")
def halves(tmp_path_factory):
    """Photos of the top two rows and the bottom two of a 4x5 puzzle. Neither alone shows the grid."""
    puzzle, folder = painted(4, 5, seed=2), tmp_path_factory.mktemp("halves")
    cells = sorted(puzzle.outlines)
    return [
        save_photo(folder / f"{seed}.jpg", scatter_pieces(puzzle.picture, puzzle.outlines, some, seed)[0])
        for seed, some in enumerate((cells[:10], cells[10:]))
    ]


@pytest.fixture(scope="session")
def patterned_files(tmp_path_factory):
    """The box, a photo of all the pieces, the corners and the answers of a 6x8 puzzle."""
    puzzle, folder = patterned(1), tmp_path_factory.mktemp("patterned")
    photo, answers = scatter_pieces(puzzle.picture, puzzle.outlines, list(puzzle.outlines), 0)
    corners = tuple(map(tuple, puzzle.corners.tolist()))
    return save_photo(folder / "box.jpg", puzzle.picture), save_photo(folder / "pieces.jpg", photo), corners, answers


def _close_up_of(piece, home, folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JEEVES_HOME", str(home))
        assistant = Assistant.open("Small")
        outline, photo = assistant.outline(parse_id(piece)), assistant.photo(0)
    (left, top), (right, bottom) = np.int32(outline.min(0) - 25).clip(0), np.int32(outline.max(0) + 25)
    return save_photo(folder / "close.jpg", photo[top:bottom, left:right])


@pytest.fixture(scope="session")
def close_up(_first_home, tmp_path_factory):
    """A photo of the small demo's A7 alone."""
    return _close_up_of("A7", _first_home, tmp_path_factory.mktemp("close-up"))


@pytest.fixture(scope="session")
def other_close_up(_first_home, tmp_path_factory):
    """The same of A2."""
    return _close_up_of("A2", _first_home, tmp_path_factory.mktemp("close-up"))
