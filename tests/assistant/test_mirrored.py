"""A mirrored photo of pieces that were seen before."""

import numpy as np
import pytest

from jeeves_tui.assistant import Assistant, Grid
from jeeves_tui.assistant.sessionless import Question, ask
from jeeves_tui.demo import save_photo, scatter_pieces
from jeeves_tui.progress import unwatched
from tests.puzzles import cell_of, nearest, painted, patterned

GRID = Grid(4, 5)
PRINTED = patterned(1, *GRID)


def photograph(path, seed, mirror, picture=PRINTED.picture, puzzle=PRINTED, cells=None):
    photo, answers = scatter_pieces(picture, puzzle.outlines, cells or list(puzzle.outlines), seed)
    return save_photo(path, photo[:, ::-1] if mirror else photo), answers, photo.shape[1] - 1


def check(report, shots, mirrors, count=GRID.cells, either_way_up=False):
    """Each piece is in both photos, and has its cell, and the turn that suits its newest photo once that is flipped."""
    assert [len(entry.sightings) for entry in report.entries] == [2] * count
    assert not any("twins" in note for note in report.warnings)
    (_, answers, width), ways = shots[-1], set()
    for entry in report.entries:
        outline, hint = entry.sightings[-1][1], entry.hints[0]
        answer = nearest(answers, outline * (-1, 1) + (width, 0) if mirrors[-1] else outline)
        ways.add(way := cell_of(hint) != cell_of(answer))
        rows, cols = report.grid
        assert cell_of(hint) == ((rows - 1 - answer.row, cols - 1 - answer.col) if way else cell_of(answer))
        assert abs((hint.turn - answer.turn - 180 * way + 180) % 360 - 180) < 10
    assert ways == {False} or (either_way_up and ways == {True})


@pytest.mark.parametrize("mirrors", [(False, True), (True, False)])
def test_known_pieces_keep_their_ids_hints_and_pictures(tmp_path, mirrors):
    shots = [photograph(tmp_path / f"{seed}.jpg", seed, mirror) for seed, mirror in enumerate(mirrors)]
    box, corners = save_photo(tmp_path / "box.jpg", PRINTED.picture), PRINTED.corners.tolist()
    assistant = Assistant.create("Mirror", box, [shots[0][0]], GRID, corners)

    def upright():
        return np.array([assistant.cut_out(name, own[0].turn, 24) for name, own in assistant.hints().hints.items()])

    before = upright()
    assert "20 of them seen before" in assistant.add_photos([shots[1][0]])[0]
    check(assistant.report(), shots, mirrors)
    assert np.abs(upright() - before.astype(float)).mean((1, 2, 3)).max() < 25
    advice = assistant.hints()
    assert len(advice.joins()) == 31
    for one, other, join in advice.joins():
        own, theirs = (advice.hints[name][0] for name in (one, other))
        towards = np.degrees(np.arctan2(theirs.col - own.col, own.row - theirs.row))
        assert abs((join.facing + own.turn - towards + 180) % 360 - 180) < 10

    report = ask(Question(box, [shot[0] for shot in shots], GRID, tuple(map(tuple, corners)), 1, False), unwatched)
    check(report, shots, mirrors)


def test_plain_pieces_are_known_by_their_cut_and_with_no_box_the_earlier_photo_is_taken_to_be_true(tmp_path):
    puzzle = painted()
    picture = np.full_like(puzzle.picture, 232)
    shots = [photograph(tmp_path / f"{seed}.jpg", seed, seed, picture, puzzle) for seed in (0, 1)]
    report = Assistant.create("Mirror", None, [shot[0] for shot in shots], Grid(puzzle.rows, puzzle.cols)).report()
    check(report, shots, (False, True), len(puzzle.outlines), either_way_up=True)
    assert "Photo B is a mirror image" in report.warnings[0]


@pytest.mark.parametrize("with_box", [False, True])
def test_a_mirrored_close_up_is_of_the_piece_seen_before(patterned_files, tmp_path, with_box):
    box, photo, corners, _ = patterned_files
    box, corners = (box, corners) if with_box else (None, None)
    # Enough pieces, in two photos, that a close-up is only added to their evidence.
    more = photograph(tmp_path / "more.jpg", 5, False, patterned(1).picture, patterned(1), list(np.ndindex(2, 8)))[0]
    assistant = Assistant.create("Close", box, [photo, more], Grid(6, 8), corners)
    before = assistant.hints().hints["A28"][0]
    close_up, (answer,), _ = photograph(tmp_path / "close.jpg", 1, True, patterned(1).picture, patterned(1), [(3, 3)])
    assert assistant.add_first_photo([close_up]).piece == "A28"
    advice = assistant.hints()
    assert advice.is_flipped(advice.state.pieces["A28"].newest)
    if with_box:
        assert cell_of(advice.hints["A28"][0]) == cell_of(before) == (3, 3)
        assert abs((advice.hints["A28"][0].turn - answer.turn + 180) % 360 - 180) < 10


def test_the_other_half_of_a_symmetric_picture_is_no_mirror_image(tmp_path):
    puzzle = patterned(1)
    half = puzzle.picture[:, : puzzle.picture.shape[1] // 2]
    picture, halves = np.hstack([half, half[:, ::-1]]), [[], []]
    for cell in puzzle.outlines:
        halves[cell[1] >= 4].append(cell)
    photos = [photograph(tmp_path / f"{n}.jpg", n, False, picture, puzzle, halves[n])[0] for n in (0, 1)]
    assistant = Assistant.create("Butterfly", None, photos, Grid(6, 8))
    assert (len(assistant.state.pieces), assistant.hints().notes) == (48, ())
