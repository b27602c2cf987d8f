"""Up to a stated limit a command works, and past it the refusal saves nothing. Both within a cap on memory."""

import json
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from jeeves_tui.assistant import Assistant, Grid
from jeeves_tui.errors import JeevesError
from jeeves_tui.session import events
from jeeves_tui.session.session import Session
from tests.disk import contents

CAP = 2_000_000_000  # bytes


def capped(*arguments):
    resource = pytest.importorskip("resource")
    cap = f"import resource; resource.setrlimit({resource.RLIMIT_DATA}, ({CAP}, {CAP}))"
    command = [sys.executable, "-c", f"{cap}; import jeeves_tui.__main__", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize("grid", ["1x201", "101x100"])
def test_a_grid_past_the_limit_is_refused(small_demo, home, grid):
    done = capped("new", "Long", small_demo.box, *small_demo.photos, "--grid", grid)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "limit" in done.stderr
    assert not contents(home)


def test_the_longest_grid_works(small_demo):
    done = capped("hint", small_demo.box, *small_demo.photos, "--grid", "1x200", "--top", "100", "--json")
    assert done.returncode == 0, done.stderr
    assert {len(piece["hints"]) for piece in json.loads(done.stdout)["pieces"]} == {100}


def test_a_saved_grid_past_the_limit_opens_and_can_be_corrected(small_session):
    Session(small_session.folder).move((events.SetGrid(grid=Grid(1, 1000)),))
    done = capped("show", "Small")
    assert (done.returncode, "over 200 pieces a side" in done.stderr) == (0, True)
    puzzle = Assistant.open("Small")
    puzzle.correct(Grid(3, 4), puzzle.state.corners)
    assert all(puzzle.hints().hints.values())


def test_the_number_of_hints_has_a_limit(jeeves, small_session):
    assert "100" in jeeves.refuses("show", "Small", "--top", 101)
    with pytest.raises(JeevesError, match="100"):
        small_session.hints(top=10**9)


@pytest.mark.parametrize(("size", "grid"), [((24, 4000), "2x3"), ((40000, 16), "2x2")])
def test_very_thin_tiles_are_put_right(jeeves, small_demo, tmp_path, size, grid):
    picture, tiles = tmp_path / "picture.png", tmp_path / "tiles.png"
    Image.open(small_demo.box).resize(size).save(picture)
    key = jeeves.json("scramble", picture, tiles, "--grid", grid)["pieces"]
    pieces = jeeves.json("hint", picture, tiles, "--grid", grid, "--tiles")["pieces"]
    assert [(one["hints"][0]["row"], one["hints"][0]["col"]) for one in pieces] == [(k["row"], k["col"]) for k in key]


def test_tiles_one_pixel_high_get_an_answer(jeeves, tmp_path):
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (2, 4000, 3), np.uint8)).save(path := tmp_path / "a.png")
    assert len(jeeves.json("hint", path, path, "--grid", "2x2", "--tiles")["pieces"]) == 4
