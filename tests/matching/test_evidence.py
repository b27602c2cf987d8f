import cv2
import numpy as np
import pytest

from jeeves_tui.matching.grid.evidence import Box
from jeeves_tui.matching.grid.features import describe_pieces
from jeeves_tui.matching.grid.picture.refit import refit
from jeeves_tui.matching.grid.picture.sweep import sweep
from jeeves_tui.solver.grid.hints import likely_regions
from jeeves_tui.solver.grid.problem import Facts
from jeeves_tui.solver.grid.study import compute_evidence
from jeeves_tui.vision.built import Built, read_built
from jeeves_tui.vision.tiles import shuffle, tile_outlines
from tests.built import photograph_built
from tests.puzzles import CELL, cell_of, first_hints, loose, painted, patterned, share_right, solve, solved


@pytest.fixture(scope="module")
def shot():
    return painted().photograph()


def test_every_piece_gets_its_cell_and_turn(shot):
    hints = first_hints(painted().evidence(shot))
    assert len(hints) == 48
    assert share_right(hints, shot[2]) == 1
    assert max(abs((hint.turn - true.turn + 180) % 360 - 180) for hint, true in zip(hints, shot[2], strict=True)) < 12


def test_one_piece_alone_is_placed():
    shot = painted().photograph([(4, 2)])
    assert [cell_of(hint) for hint in first_hints(painted().evidence(shot))] == [(4, 2)]


@pytest.mark.parametrize("cell", [(4, 2), (5, 5), (3, 6)])
def test_one_piece_is_placed_though_the_coarse_look_slid_it_far_from_its_cell(monkeypatch, cell):
    def sliding(*arguments):
        swept = sweep(*arguments)
        swept.shifts[:] = np.abs(swept.offsets).argmax()
        return swept

    monkeypatch.setattr("jeeves_tui.matching.grid.picture.matcher.sweep", sliding)
    (hint,) = first_hints(painted().evidence(painted().photograph([cell])))
    assert cell_of(hint) == cell
    assert hint.chance > 0.9


def test_a_trimmed_lid_in_other_colours_with_a_logo_still_serves(shot):
    puzzle = painted()
    box = np.uint8(255 * (puzzle.picture[14:-6, 22:] / 255) ** np.array([0.75, 1, 1.3]))
    cv2.rectangle(box, (5 * CELL, 4 * CELL), (7 * CELL, 5 * CELL), (200, 0, 0), -1)
    evidence = puzzle.evidence(shot, box=box, corners=np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * box.shape[1::-1])
    assert share_right(first_hints(evidence), shot[2]) == 1
    assert evidence.corners == pytest.approx(puzzle.corners - (22, 14), abs=0.15 * CELL)


def test_featureless_sky_is_solved_by_its_seams():
    puzzle = painted(plain_rows=4)
    shot = puzzle.photograph()
    evidence = puzzle.evidence(shot)
    by_picture = [divmod(int(odds.max(1).argmax()), puzzle.cols) for odds in evidence.odds]
    assert np.mean([cell == cell_of(true) for cell, true in zip(by_picture, shot[2], strict=True)]) < 0.8
    assert share_right(first_hints(evidence), shot[2]) > 0.95


def test_one_featureless_piece_is_not_called_sure():
    puzzle = painted(plain_rows=3)
    (hint,) = first_hints(puzzle.evidence(puzzle.photograph([(1, 3)])))
    assert hint.row in (1, 2)
    assert hint.chance < 0.3


def test_darkened_tiles_are_matched_unturned():
    puzzle = painted()
    tiles, homes = shuffle(puzzle.picture, 6, 8, 3)
    features = describe_pieces(np.uint8(tiles * 0.9), tile_outlines(tiles, 6, 8), tiles=True)
    hints = first_hints(compute_evidence(Box(puzzle.picture, puzzle.corners), (6, 8), [features]))
    assert [cell_of(hint) for hint in hints] == homes
    assert {hint.turn for hint in hints} == {0}


@pytest.mark.parametrize("seed", range(5))
def test_the_refit_recovers_a_lid_that_is_more_than_half_a_cell_off(seed):
    rng = np.random.default_rng(seed)
    row, col = np.divmod(rng.choice(1000, 120, replace=False), 40)
    middles = col + 1j * row + 0.5 + 0.5j
    stretch, shift = 1 + rng.uniform(0, 0.03), complex(*rng.uniform(-0.9, -0.5, 2))
    places = middles * stretch + shift + rng.normal(0, 0.05, 120) + 1j * rng.normal(0, 0.05, 120)
    places[:6] = rng.uniform(2, 20, 6) * (1 + 1j)
    flats = np.column_stack([row == 0, col == 39, row == 24, col == 0]).astype(float)
    assert np.abs(refit(places, flats, 25, 40)(middles) - middles * stretch - shift).max() < 0.15


@pytest.mark.parametrize("shift", [0.7, 0.7j, -0.7 - 0.7j])
def test_the_gaps_tell_the_refit_a_whole_cell_that_no_flat_side_does(shift):
    gaps = np.zeros((25, 40), bool)
    gaps[8:14, 10:17] = True
    row, col = gaps.nonzero()
    middles, flats = col + 1j * row + 0.5 + 0.5j, np.zeros((len(row), 4))

    def miss(gaps):
        return np.abs(refit(middles + shift, flats, 25, 40, gaps)(middles) - middles - shift).max()

    assert miss(None) > 0.8
    assert miss(gaps) < 0.15


def test_pieces_that_were_built_in_since_their_photo_do_not_sway_the_refit():
    gaps = np.zeros((25, 40), bool)
    gaps[:, :12] = True
    row, col = np.mgrid[8:14, 10:17].reshape(2, -1)
    middles = col + 1j * row + 0.5 + 0.5j
    assert np.abs(refit(middles, np.zeros((len(row), 4)), 25, 40, gaps)(middles) - middles).max() < 0.15


def test_the_gaps_in_what_is_built_place_featureless_pieces():
    puzzle = painted(plain_rows=4)
    gaps = [(1, 1), (1, 3), (1, 5), (1, 6), (2, 2), (2, 4), (2, 6), (3, 1), (3, 5)]
    photo, to_grid = photograph_built(puzzle, gaps)
    built = read_built(photo, puzzle.picture, puzzle.corners, 6, 8, to_grid)
    shot = puzzle.photograph(gaps)
    table = Facts(loose(len(gaps)), frozenset(np.ndindex(6, 8)) - set(gaps))

    def hints(evidence):
        return [hints[0] for hints in solve(evidence, table, 1)]

    assert np.median([hint.chance for hint in hints(puzzle.evidence(shot))]) < 0.3
    with_gaps = hints(puzzle.evidence(shot, built=[built]))
    assert share_right(with_gaps, shot[2]) == 1
    assert np.median([hint.chance for hint in with_gaps]) > 0.6  # nine pieces teach little of their die


def test_a_sure_piece_has_no_region_and_a_featureless_one_has_the_sky():
    puzzle = painted(plain_rows=3)
    evidence, facts = puzzle.evidence(puzzle.photograph([(1, 3), (4, 2)])), Facts(loose(2))
    ((piece, sky),) = likely_regions(solved(evidence, facts), solve(evidence, facts, 1)).items()
    assert (piece, sky.top, sky.left, sky.bottom, sky.right) == (0, 1, 1, 2, 6)
    assert sky.chance > 0.8


def test_turned_tiles_get_their_cells_and_turns():
    puzzle = patterned(1)
    tiles, homes = shuffle(puzzle.picture, 6, 8, 3)
    for row, col in np.ndindex(6, 8):
        tile = tiles[row * CELL : (row + 1) * CELL, col * CELL : (col + 1) * CELL]
        tile[:] = np.rot90(tile.copy(), col)
    features = describe_pieces(tiles, tile_outlines(tiles, 6, 8), tiles=True)
    hints = first_hints(compute_evidence(Box(puzzle.picture, puzzle.corners), (6, 8), [features]))
    assert [cell_of(hint) for hint in hints] == homes
    assert [hint.turn for hint in hints] == [0, 90, 180, 270] * 12


def test_another_puzzles_piece_is_not_sent_to_the_last_open_cell():
    def chance(seed, cell):
        evidence = patterned(1).evidence(patterned(seed).photograph([cell]))
        return solve(evidence, Facts(loose(1), frozenset(np.ndindex(6, 8)) - {cell}), 1)[0][0].chance

    strays = [chance(seed, cell) for seed in (2, 3) for cell in ((3, 4), (2, 2), (1, 5))]
    assert chance(1, (3, 4)) > 0.9
    assert np.median(strays) < 0.2
    assert max(strays) < 0.9


def test_chances_fall_down_each_list_of_hints_and_no_region_is_as_vague_as_a_guess():
    puzzle = painted(plain_rows=4)
    evidence = puzzle.evidence(puzzle.photograph(list(puzzle.outlines)[::3]))
    every = solve(evidence, Facts(loose(16)), 5)
    for hints in every:
        assert [hint.chance for hint in hints] == sorted((hint.chance for hint in hints), reverse=True)
    for region in likely_regions(solved(evidence, Facts(loose(16))), every).values():
        assert region.chance > (region.bottom - region.top + 1) * (region.right - region.left + 1) / 48


def test_gaps_that_a_large_cluster_does_not_fit_are_set_aside():
    puzzle = painted(plain_rows=5)
    shot, cells = puzzle.photograph([cell for cell in puzzle.outlines if cell[0] < 4]), np.zeros((6, 8), np.int8)
    cells[4:] = 1
    none = np.zeros(0, int)
    built = Built(cells, none, none, none, none, none)
    assert not puzzle.evidence(shot, built=[built]).built_sides.open.all()
    cells[1:3, 1:7] = 1
    evidence = puzzle.evidence(shot, built=[built])
    assert evidence.built_sides.open.all()
    assert share_right(first_hints(evidence), shot[2]) == 1
