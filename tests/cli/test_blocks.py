from itertools import pairwise

import numpy as np
import pytest

from jeeves_tui.assistant import Assistant, Grid
from jeeves_tui.demo import bare_table, middle_of, save_photo
from tests.puzzles import lay_block, painted

# The top two rows have no print, so only its block says where the first piece goes.
BLOCKS = [[(1, 3), (2, 3), (3, 3), (3, 4)], [(4, 5), (4, 6)], [(5, 1)], [(3, 0)], [(5, 4)]]


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    """The box, a photo of the blocks, the corners, and each piece's outline by its cell."""
    puzzle, photo, laid, folder = painted(plain_rows=2), bare_table(900, 380), {}, tmp_path_factory.mktemp("blocks")
    for cells, x in zip(BLOCKS, (170, 400, 570, 700, 830), strict=True):
        laid |= lay_block(photo, puzzle, cells, x, 190, x)
    corners = tuple(map(tuple, puzzle.corners.tolist()))
    return save_photo(folder / "box.jpg", puzzle.picture), save_photo(folder / "blocks.jpg", photo), corners, laid


def check(answer, laid):
    cells = {}
    for piece in answer["pieces"]:
        cells[piece["id"]] = cell = piece["hints"][0]["row"] - 1, piece["hints"][0]["col"] - 1
        assert middle_of(np.array(piece["outline"])) == pytest.approx(middle_of(laid[cell]), abs=12)
    assert sorted(cells.values()) == sorted(laid)
    certain = {tuple(sorted(map(cells.get, join["pieces"]))) for join in answer["joins"] if join["chance"] == 1}
    assert certain == {pair for block in BLOCKS for pair in pairwise(block)}


def test_hint_gives_each_piece_of_a_block_its_cell_and_joins(jeeves, table):
    box, photo, corners, laid = table
    given = ",".join(str(number) for corner in corners for number in corner)
    check(jeeves.json("hint", box, photo, "--grid", "6x8", f"--corners={given}"), laid)


def test_a_session_does_too(jeeves, table):
    box, photo, corners, laid = table
    Assistant.create("Blocks", box, [photo], Grid(6, 8), corners)
    check(jeeves.json("show", "Blocks"), laid)
