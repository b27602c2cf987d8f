import cv2
import numpy as np
import pytest

from jeeves_tui.demo import bare_table, lay_piece, middle_of
from jeeves_tui.progress import unwatched
from jeeves_tui.vision.outline import filled
from jeeves_tui.vision.pieces.blocks import find_blocks
from jeeves_tui.vision.pieces.finder import find_pieces
from jeeves_tui.vision.pieces.look import best_look
from jeeves_tui.vision.pieces.network import Maps
from jeeves_tui.vision.pieces.sifting import BUILT_PART
from jeeves_tui.vision.pieces.unlike_table import with_completed
from tests.built import photograph_built
from tests.puzzles import lay_block, painted, patterned

ELL = [(2, 2), (3, 2), (3, 3)]
SQUARE = [(3, 5), (3, 6), (4, 5), (4, 6)]
PAIR = [(3, 1), (3, 2)]  # its outline alone passes for one long piece
RING = [(row, col) for row in (1, 2, 3) for col in (1, 2, 3) if (row, col) != (2, 2)]


def with_blocks(*blocks, loose=0):
    puzzle, table, laid = painted(), bare_table(380 * len(blocks), 520), {}
    for number, cells in enumerate(blocks):
        laid |= lay_block(table, puzzle, cells, 190 + 380 * number, 190, 25 + 100 * number)
    for number in range(loose):
        laid |= lay_block(table, puzzle, [(5, 2 * number + 1)], 70 + 125 * number, 440, 40 * number)
    return table, laid


def cells_of(finds, laid):
    return [min(laid, key=lambda cell: np.hypot(*(middle_of(laid[cell]) - middle_of(one)))) for one in finds.outlines]


@pytest.mark.parametrize(
    ("blocks", "loose"),
    [([ELL, SQUARE], 3), ([ELL, SQUARE], 0), ([ELL[:2]], 3), ([PAIR], 3), ([RING], 3), ([SQUARE], 0)],
)
def test_each_piece_of_a_block_has_its_outline_and_joins(blocks, loose):
    table, laid = with_blocks(*blocks, loose=loose)
    finds = find_pieces(table)
    cells = cells_of(finds, laid)
    assert sorted(cells) == sorted(laid)
    true, traced = (
        np.array([filled(one, *table.shape[1::-1]) for one in some]) for some in (map(laid.get, cells), finds.outlines)
    )
    assert np.mean((true & traced).sum((1, 2)) / (true | traced).sum((1, 2))) > 0.85
    meeting = {
        frozenset((one, other))
        for block in blocks
        for one in block
        for other in block
        if np.abs(np.subtract(one, other)).sum() == 1
    }
    assert {frozenset((cells[one], cells[other])) for one, other in finds.joins} == meeting
    assert finds.notes == []


@pytest.mark.parametrize(("rows", "cols"), [(2, 4), (4, 4), (4, 6)])
def test_a_corner_built_alone_is_not_read_as_fewer_and_larger_pieces(rows, cols):
    gaps = {(row, col) for row in range(6) for col in range(8) if row >= rows or col >= cols}
    assert len(find_pieces(photograph_built(patterned(1), gaps)[0]).outlines) == rows * cols


@pytest.mark.parametrize("error", [1, 1.15, 1.3, 1.45])
def test_a_block_is_parted_rightly_or_not_at_all_when_the_side_is_misjudged(error):
    table = bare_table(700, 600)
    lay_block(table, painted(), list(np.ndindex(2, 3)), 350, 280, 10)
    look = best_look(table, unwatched)
    counts = [len(block.pieces) for block in find_blocks(table, look.image, [look.maps], [], error * look.side)]
    assert counts == [6] or (error > 1.3 and not counts)


def test_a_piece_within_a_frame_is_not_mended_into_the_frame():
    table = bare_table(600, 500)
    lay_block(table, painted(), [(3, 3)], 300, 250, 30)
    look = best_look(table, unwatched)
    (piece,), frame = look.blobs, np.zeros_like(look.maps.face)
    cv2.rectangle(frame, (30, 30), np.subtract(frame.shape[::-1], 30).tolist(), 1, 30)
    (mended,), _ = with_completed(look.image, Maps(frame, frame, 0 * frame), [piece], look.side)
    assert mended is piece


def test_edge_pieces_back_to_back_are_not_joined():
    puzzle, table = painted(), bare_table(400, 400)
    for number in range(3):
        lay_block(table, puzzle, [(5, 2 * number + 1)], 70 + 125 * number, 320, 40 * number)
    for cell, turn in ((0, 2), 0), ((0, 5), 180):
        outline = puzzle.outlines[cell]
        from_edge = middle_of(outline) - (outline[0] + outline[1]) / 2
        lay_piece(
            table, puzzle.picture, outline, *(200, 130) + (from_edge + np.array([0, 1])) * (-1 if turn else 1), turn
        )
    finds = find_pieces(table)
    assert (len(finds.outlines), finds.joins) == (5, [])


@pytest.mark.parametrize("loose", [0, 5])
def test_a_section_is_parted_though_a_scrap_spoils_its_outline(loose):
    puzzle, table = painted(10, 12), bare_table(1100, 1150)
    cells = [(row, col) for row in range(1, 9) for col in range(1, 10) if row + col > 3]
    laid = lay_block(table, puzzle, cells, 550, 520, 32)
    cv2.circle(table, laid[8, 5][laid[8, 5][:, 1].argmax()].astype(int).tolist(), 22, (200, 60, 60), -1)
    for number in range(loose):
        laid |= lay_block(table, puzzle, [(0, 2 * number + 1)], 150 + 180 * number, 1070, 40 * number)
    finds = find_pieces(table)
    found = cells_of(finds, laid)
    assert sorted(found) == sorted(laid)
    assert {np.abs(np.subtract(found[one], found[other])).sum() for one, other in finds.joins} == {1}


def test_blocks_whose_shapes_pass_for_a_free_cuts_are_still_parted(monkeypatch):
    monkeypatch.setattr("jeeves_tui.vision.pieces.look.are_free", lambda _: True)
    puzzle, table, laid = painted(9, 12), bare_table(1500, 1100), {}
    for row, col in np.ndindex(3, 4):
        shape = [[(1, 1), (1, 2), (0, 1)], [(1, 0), (1, 1), (1, 2), (2, 1)], [(0, 1), (1, 1), (1, 2), (2, 2)]][
            row - col
        ]
        cells = [(3 * row + down, 3 * col + across) for down, across in shape]
        laid |= lay_block(table, puzzle, cells, 200 + 360 * col, 190 + 360 * row, 50 * row + 70 * col)
    assert len(set(cells_of(find_pieces(table), laid))) > 0.9 * len(laid)


def test_a_built_part_that_runs_out_of_the_photo_is_left_out_with_a_note():
    puzzle, table = painted(8, 10), bare_table(860, 760)
    lay_block(table, puzzle, [(row, col) for row in range(7) for col in range(9)], 430, 300, 0)
    for number in range(5):
        lay_block(table, puzzle, [(7, 2 * number)], 100 + 150 * number, 680, 40 * number)
    finds = find_pieces(cv2.resize(table[120:], None, fx=0.7, fy=0.7, interpolation=cv2.INTER_AREA))
    assert len(finds.outlines) == 5
    assert BUILT_PART in finds.notes
