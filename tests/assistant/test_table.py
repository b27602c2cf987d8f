"""The table as it is now, and putting its photos right."""

import shutil
import zipfile
from itertools import permutations

import numpy as np
import pytest

from jeeves_tui.assistant import Assistant, Grid, analysis, create_for_play, export_session, import_session
from jeeves_tui.assistant import add_photos as adding
from jeeves_tui.assistant.advice import Advice
from jeeves_tui.assistant.photo_files import Outlined
from jeeves_tui.assistant.table import board_update
from jeeves_tui.demo import bare_table, middle_of, save_photo, scatter_pieces
from jeeves_tui.errors import MoveError, PhotoError
from jeeves_tui.vision.built import guesses, lining_up
from jeeves_tui.vision.photo import read_photo
from tests.built import photograph_built
from tests.puzzles import lay_block, painted, patterned
from tests.retakes import retake

PUZZLE = patterned(1)
GAPS = {(row, col) for row in range(1, 5) for col in range(2, 7)}
LYING = [((1, 2), 3.2, 2.1, 30), ((4, 6), 5.7, 2.2, 200), ((2, 3), 3.4, 3.9, 100), ((3, 5), 5.6, 3.9, 290)]
LOOSE = [cell for cell, *_ in LYING]
BUILT_SINCE, ELSEWHERE = [(0, 3), (2, 1), (5, 5)], (2, 5)


@pytest.fixture
def table(tmp_path):
    return save_photo(tmp_path / "[b]table.jpg", photograph_built(PUZZLE, GAPS, LYING)[0])


@pytest.fixture
def earlier(tmp_path):
    """A session from before the building began, and the id of each cell's piece."""
    photo, _ = scatter_pieces(PUZZLE.picture, PUZZLE.outlines, [*LOOSE, *BUILT_SINCE, ELSEWHERE], 0)
    box, pieces = save_photo(tmp_path / "box.jpg", PUZZLE.picture), save_photo(tmp_path / "pieces.jpg", photo)
    assistant = Assistant.create("Table", box, [pieces], Grid(6, 8), PUZZLE.corners.tolist())
    return assistant, {hints[0][:2]: name for name, hints in assistant.hints().hints.items()}


@pytest.fixture(scope="module")
def _stages(patterned_files, tmp_path_factory):
    box, pieces, corners, _ = patterned_files
    folder, gaps = tmp_path_factory.mktemp("stages"), [GAPS, {(2, 3), (2, 4), (3, 3), (3, 4)}, {(2, 3), (3, 4)}]
    photos = [save_photo(folder / f"{n}.jpg", photograph_built(PUZZLE, gaps[n], seed=n)[0]) for n in range(3)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JEEVES_HOME", str(folder / "home"))
        assistant = Assistant.create("Stages", box, [pieces], Grid(6, 8), corners)
        for photo in photos:
            assistant.table([photo])
    return folder / "home", photos, [set(PUZZLE.outlines) - one for one in gaps]


@pytest.fixture
def stages(_stages, home):
    """A session that has taken in the table at three stages, their photos, and the cells built in each."""
    shutil.copytree(_stages[0], home, dirs_exist_ok=True)
    return Assistant.open("Stages"), *_stages[1:]


def test_one_photo_says_what_is_built_and_where_the_loose_pieces_lie_and_one_undo_takes_it_back(earlier, table):
    assistant, ids = earlier
    assistant.place(ids[LOOSE[0]], LOOSE[0])
    before = assistant.state
    said, *notes = assistant.table([table])
    state = assistant.state
    assert set(state.built) == set(PUZZLE.outlines) - GAPS
    assert state.board == {cell: ids[cell] for cell in BUILT_SINCE}
    assert [state.pieces[ids[cell]].newest.photo for cell in LOOSE] == [1] * 4
    assert state.pieces[ids[ELSEWHERE]] == before.pieces[ids[ELSEWHERE]]
    assert "Took back 1 placed piece" in said
    assert not any("jeeves table" in note for note in [*notes, *state.notes])
    assert [assistant.hints().hints[ids[cell]][0][:2] for cell in LOOSE] == LOOSE
    with pytest.raises(PhotoError, match="already in this session"):
        assistant.table([table])
    assistant.undo()
    assert assistant.state == before


def test_a_piece_placed_while_the_photo_is_read_stays_placed(earlier, table):
    assistant, ids = earlier

    def place(doing, done):
        if doing.startswith("Reading") and not assistant.state.board:
            assistant.place(ids[LOOSE[1]], LOOSE[1])

    assistant.add_in_background([table], place)
    assert set(assistant.state.board) == {LOOSE[1], *BUILT_SINCE}


def test_a_photo_of_part_of_the_table_says_nothing_of_the_rest(earlier, tmp_path):
    assistant, ids = earlier
    assistant.mark([(2, 6), (0, 7)], "built")
    photo = photograph_built(PUZZLE, GAPS)[0]
    added = assistant.add_in_background([save_photo(tmp_path / "left.jpg", photo[:, : photo.shape[1] * 11 // 20])])
    state = assistant.state
    assert not added.photos
    assert {(2, 6), (0, 7), (2, 1), (5, 0)} <= set(state.built)
    assert (state.pieces[ids[2, 1]].placed, state.pieces[ids[5, 5]].placed) == ((2, 1), None)


def test_a_part_built_aside_reopens_nothing(earlier, tmp_path):
    assistant, _ = earlier
    right = {(row, col) for row in range(6) for col in range(4, 8)}
    assistant.mark(sorted(right), "built")
    assistant.table([save_photo(tmp_path / "aside.jpg", photograph_built(PUZZLE, right)[0])])
    assert len(assistant.state.built) == 48


def test_a_photo_of_nothing_is_refused(earlier, empty_photo):
    with pytest.raises(PhotoError, match=r"Found no pieces.*line this photo up"):
        earlier[0].table([empty_photo])
    assert not earlier[0].can_undo


def test_removing_a_table_photo_reopens_what_it_showed_and_keeps_later_moves(earlier, table):
    assistant, ids = earlier
    assistant.table([table])
    assistant.place(ids[LOOSE[1]], LOOSE[1])
    assert assistant.remove_photo("b") == "Removed [b]table.jpg. Reopened 28 cells."
    state = assistant.state
    assert (state.built, state.built_photos) == ([LOOSE[1]], ())
    assert all(assistant.hints().hints[ids[cell]][0][:2] == cell for cell in BUILT_SINCE)
    assistant.table([table])
    assert len(assistant.state.built) == 28


def test_a_built_part_that_reads_as_a_block_is_not_listed_again(patterned_files, tmp_path):
    box, pieces, corners, _ = patterned_files
    assistant = Assistant.create("Corner", box, [pieces], Grid(6, 8), corners)
    ids = {hints[0][:2]: name for name, hints in assistant.hints().hints.items()}
    built = set(np.ndindex(4, 6))
    lying = [((5, 7), 7.2, 1.2, 30), ((5, 0), 1.5, 5.3, 200)]
    photo = save_photo(tmp_path / "corner.jpg", photograph_built(PUZZLE, set(ids) - built, lying)[0])
    assert assistant.table([photo])[0].startswith("Added 1 photo with 2 pieces, 2 of them seen before.")
    state = assistant.state
    assert (len(state.pieces), state.board, state.joins) == (48, {cell: ids[cell] for cell in built}, {})

    assistant.undo()
    assistant.add_photos([photo])
    assistant.table([photo])
    assert assistant.state.board == state.board


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_photos_removed_in_any_order_leave_only_what_the_others_show(stages, order):
    assistant, photos, built = stages
    for done, number in enumerate(order, 1):
        assistant.remove_photo(photos[number].name)
        assert set(assistant.state.built) == set().union(*(built[other] for other in order[done:]))
    assert (len(assistant.state.pieces), assistant.state.board) == (48, {})


def test_pieces_that_went_somewhere_into_the_built_part_come_back_with_its_cells(tmp_path):
    puzzle, sky = painted(plain_rows=3), [(1, 2), (1, 5)]
    box = save_photo(tmp_path / "box.jpg", puzzle.picture)
    pieces = scatter_pieces(puzzle.picture, puzzle.outlines, [*sky, (4, 2), (4, 5), (5, 3)], 0)[0]
    assistant = Assistant.create(
        "Sky", box, [save_photo(tmp_path / "pieces.jpg", pieces)], Grid(6, 8), puzzle.corners.tolist()
    )
    before = assistant.state.pieces
    built = photograph_built(puzzle, {(4, 2), (4, 3), (4, 4), (4, 5), (3, 3)})[0]
    assert "Dropped 2 loose pieces" in assistant.table([save_photo(tmp_path / "built.jpg", built)])[0]
    assistant.remove_photo("built.jpg")
    assert Assistant.open("Sky").state.pieces == before


def test_a_removed_photo_can_be_taken_in_again_after_an_export(earlier, table, tmp_path):
    assistant, _ = earlier
    assistant.table([table])
    built = assistant.state.built
    assistant.remove_photo("B")
    export_session("Table", tmp_path / "out.jeeves")
    import_session(tmp_path / "out.jeeves")
    copy = Assistant.open("Table 2")
    assert copy.table([table])[0].startswith("Added 1 photo with 4 pieces")
    assert copy.state.built == built


def test_a_replaced_photos_pieces_keep_their_ids_and_moves(small_session, small_demo, tmp_path):
    hints = small_session.hints().hints
    small_session.place("A1", hints["A1"][0][:2])
    small_session.reject("A2", (0, 0))
    small_session.replace_photo(small_demo.photos[0].name, retake(small_demo.photos[0], tmp_path))
    state = Assistant.open("Small").state
    assert list(state.pieces) == list(hints)
    assert all([seen.photo for seen in piece.sightings] == [1] for piece in state.pieces.values())
    assert (state.pieces["A1"].placed, state.pieces["A2"].rejected) == (hints["A1"][0][:2], {(0, 0)})
    assert small_session.report().entries[2].hints[0][:2] == hints["A3"][0][:2]
    assert small_session.lift(state.pieces["A1"].newest.id) == "Lifted A1."


def test_with_its_only_photo_gone_a_placed_piece_leaves_its_cell_built(small_session, small_demo):
    small_session.place("A1", (1, 1))
    assert "11 loose pieces" in small_session.remove_photo("A")
    assert (small_session.state.built, small_session.hints().hints) == ([(1, 1)], {})
    assert small_session.placing_order() == [[(1, 1)]]
    with pytest.raises(MoveError, match="no photo 'A'"):
        small_session.remove_photo("A")
    with pytest.raises(MoveError, match="was removed"):
        small_session.lift("A1")
    small_session.add_photos(small_demo.photos)
    assert len(small_session.hints().hints["B12"]) == 5


def test_an_export_does_not_give_a_removed_photo_away(small_session, small_demo, tmp_path):
    small_session.replace_photo("A", retake(small_demo.photos[0], tmp_path))
    export_session("Small", tmp_path / "out.jeeves")
    zipfile.ZipFile(tmp_path / "out.jeeves").extractall(tmp_path / "out")
    assert sum(read_photo(path).std() > 0 for path in (tmp_path / "out/photos").glob("*.png")) == 2
    import_session(tmp_path / "out.jeeves")
    copy = Assistant.open("Small 2")
    assert (copy.news(), copy.hints().hints) == ([], small_session.hints().hints)


def test_a_piece_that_was_left_out_can_be_seen_and_added(small_demo, monkeypatch, tmp_path):
    def missing_one(photo, progress):
        found = find(photo, progress)
        return Outlined(found.saved[1:], left_out=found.outlines[:1])

    find = adding.find_outlines
    monkeypatch.setattr(adding, "find_outlines", missing_one)
    assistant = Assistant.create("Short", small_demo.box, small_demo.photos, Grid(3, 4), small_demo.corners)
    (missed,) = assistant.left_out_of(0)
    with pytest.raises(PhotoError, match="No single piece"):
        assistant.add_piece(0, (2, 2))
    assert assistant.add_piece(0, tuple(middle_of(missed))).piece == "A12"
    with pytest.raises(MoveError, match="A12 already"):
        assistant.add_piece(0, tuple(middle_of(missed)))
    assert assistant.left_out_of(0) == []
    export_session("Short", tmp_path / "out.jeeves")
    import_session(tmp_path / "out.jeeves")
    assert {hints[0][:2] for hints in Assistant.open("Short 2").hints().hints.values()} == set(np.ndindex(3, 4))
    assistant.undo()
    assert len(assistant.hints().hints) == 11


@pytest.mark.parametrize("cut", [None, "free"])
def test_a_puzzle_that_has_only_its_count_takes_in_a_first_photo_with_a_built_part(table, tmp_path, cut):
    box = save_photo(tmp_path / "box.jpg", PUZZLE.picture)
    assistant = Assistant.create("Counted", box, [], 48, PUZZLE.corners.tolist(), cut=cut)
    assistant.table([table])
    assert len(assistant.state.pieces) == len(LOOSE)
    assert len(assistant.state.built) > 20


def test_a_new_puzzle_in_the_app_reads_the_built_part_of_its_first_photo(table, tmp_path):
    box = save_photo(tmp_path / "box.jpg", PUZZLE.picture)
    assistant = create_for_play("Begun", box, [table], Grid(6, 8), PUZZLE.corners.tolist())
    assistant.add_in_background(assistant.later)
    assert (set(assistant.state.built), len(assistant.state.pieces)) == (set(PUZZLE.outlines) - GAPS, len(LOOSE))


def test_a_section_beside_the_frame_gets_hints_and_the_frame_is_what_is_built(tmp_path):
    puzzle, table = patterned(2, 9, 11), bare_table(1750, 950)
    frame = [(row, col) for row, col in puzzle.outlines if row in (0, 8) or col in (0, 10)]
    section = [(row, col) for row in range(1, 8) for col in range(2, 9)]
    lay_block(table, puzzle, frame, 500, 470, 0)
    lay_block(table, puzzle, section, 1350, 470, 25)
    box, corners = save_photo(tmp_path / "box.jpg", puzzle.picture), puzzle.corners.tolist()
    assistant = Assistant.create("Aside", box, [], Grid(9, 11), corners)
    assistant.table([save_photo(tmp_path / "table.jpg", table)])
    assert set(assistant.state.built) == set(frame)
    assert sorted(hints[0][:2] for hints in assistant.hints().hints.values()) == section


def calls_of(monkeypatch, module, name):
    """The arguments of each call from now on."""
    calls, function = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *given: calls.append(given) or function(*given))
    return calls


@pytest.mark.parametrize("scouts_see_it", [True, False])
def test_the_built_part_is_read_on_the_grid_that_the_pieces_show(tmp_path, monkeypatch, scouts_see_it):
    puzzle, table = patterned(2, 9, 12), bare_table(2200, 950)
    frame = {(row, col) for row, col in puzzle.outlines if row in (0, 8) or col in (0, 11)}
    inside = sorted(set(puzzle.outlines) - frame)[::2]
    lay_block(table, puzzle, sorted(frame), 520, 470, 0)
    for number, cell in enumerate(inside):
        lay_block(table, puzzle, [cell], 1150 + number % 7 * 150, 150 + number // 7 * 160, 47 * number)
    assistant = Assistant.create(
        "Guessed", save_photo(tmp_path / "box.jpg", puzzle.picture), [], 100, puzzle.corners.tolist()
    )
    assert assistant.state.grid != (9, 12)
    if not scouts_see_it:
        monkeypatch.setattr(analysis.Analyst, "scout", lambda _, state, progress: Advice(state, {}))
    linings, readings = (
        calls_of(monkeypatch, board_update, "lay_on_lid"),
        calls_of(monkeypatch, board_update, "read_built"),
    )
    matchings = calls_of(monkeypatch, analysis, "compute_evidence")
    assistant.table([save_photo(tmp_path / "table.jpg", table)])
    assert (assistant.state.grid, set(assistant.state.built)) == ((9, 12), frame)
    assert sorted(hints[0][:2] for hints in assistant.hints().hints.values()) == inside
    assert (len(linings), len(readings), len(matchings)) == ((1, 1, 1) if scouts_see_it else (1, 2, 2))


def test_only_a_table_that_shows_more_than_loose_pieces_gets_the_fine_search(earlier, table, tmp_path, monkeypatch):
    assistant, sizes = earlier[0], []
    monkeypatch.setattr(lining_up, "by_outline", lambda *_: [])

    def only_fine(*given):
        sizes.append(given[-1])
        return guesses.by_print(*given) if given[-1] == guesses.FINE else []

    monkeypatch.setattr(lining_up, "by_print", only_fine)
    assistant.table([save_photo(tmp_path / "loose.jpg", scatter_pieces(PUZZLE.picture, PUZZLE.outlines, GAPS, 1)[0])])
    assert sizes == [guesses.COARSE]
    assistant.table([table])
    assert set(assistant.state.built) == set(PUZZLE.outlines) - GAPS


def test_a_retake_is_settled_piece_by_piece_and_corrections_match_nothing_again(earlier, tmp_path, monkeypatch):
    assistant, ids = earlier
    for name in "one", "two":
        (tmp_path / name).mkdir()
        photo = retake(tmp_path / ("pieces.jpg" if name == "one" else "one/[b]again.jpg"), tmp_path / name)
        assistant.table([photo])
    assistant.remove_photo("A")
    evidences, compute = [], analysis.compute_evidence
    monkeypatch.setattr(analysis, "compute_evidence", lambda *given: evidences.append(compute(*given)) or evidences[-1])
    assert {hints[0][:2]: name for name, hints in assistant.hints().hints.items()} == ids
    assert (len(evidences[0].odds), (evidences[0].settled.placements >= 0).sum()) == (2 * len(ids), len(ids))
    name = ids[ELSEWHERE]
    again = assistant.state.pieces[name].newest.id
    assistant.part(again)
    assert len(assistant.hints().hints) == len(ids) + 1
    assistant.merge(name, again)
    assert assistant.hints().hints[name][0][:2] == ELSEWHERE
    assert len(evidences) == 1
