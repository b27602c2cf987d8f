import numpy as np

from jeeves_tui.demo import bare_table, lay_piece
from jeeves_tui.matching.grid.features import describe_pieces
from jeeves_tui.matching.grid.picture import sweep
from jeeves_tui.matching.grid.picture.flat_box import FlatBox
from jeeves_tui.matching.grid.picture.refit import as_given
from jeeves_tui.parallel import unticked
from jeeves_tui.vision.box.quads import frame
from jeeves_tui.vision.pieces.finder import find_pieces
from tests.puzzles import painted


def test_a_few_usual_covers_rank_the_cells_as_each_pieces_own_does(monkeypatch):
    puzzle, table = painted(), bare_table(1040, 800)
    grid = np.max(list(puzzle.outlines), 0) + 1
    for number, outline in enumerate(list(puzzle.outlines.values())[:48]):
        lay_piece(table, puzzle.picture, outline, 80 + 125 * (number % 8), 80 + 125 * (number // 8), 50 * number)
    patches = describe_pieces(table, find_pieces(table).outlines).faces.patches
    lid = FlatBox(puzzle.picture, frame(puzzle.picture), *grid.tolist()).lid(as_given(*grid.tolist()))
    few = sweep.sweep(lid, patches, 2, unticked, coarse=True).rough
    monkeypatch.setattr(sweep, "COVERS", 100)
    own = sweep.sweep(lid, patches, 2, unticked, coarse=True).rough
    assert (few.argmax(1) == own.argmax(1)).mean() > 0.9
    assert 0 < np.abs(few - own).mean() * sweep.UNIT < 0.1
