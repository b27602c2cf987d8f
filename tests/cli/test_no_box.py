import numpy as np
import pytest

from jeeves_tui.assistant import Grid, Hint, Join, PieceReport, Report, State, layout_of
from jeeves_tui.cli import tables


def test_hint_finds_the_grid_from_the_count(jeeves, halves):
    answer = jeeves.json("hint", "--no-box", *halves, "--pieces", "20")
    assert (answer["rows"], answer["cols"], answer["corners"], answer["grid_known"]) == (4, 5, None, True)
    assert len({(one["hints"][0]["row"], one["hints"][0]["col"]) for one in answer["pieces"]}) == 20
    assert len({frozenset(join["pieces"]) for join in answer["joins"]}) == len(answer["joins"]) > 24


def test_the_grid_stays_open_until_a_photo_shows_it(jeeves, halves, tmp_path):
    assert "grid not known yet" in jeeves("new", "Sky", "--no-box", halves[0], "--pieces", "20")
    shown = jeeves.json("show", "Sky")
    assert not any(one["hints"] for one in shown["pieces"])
    assert "more edge pieces" in shown["notes"][0]
    assert "no idea yet" in jeeves("show", "Sky")
    assert "unknown" in jeeves("list")
    for move in ("place", "Sky", "A1", 1, 1), ("mark", "Sky", 99, 1, "built"), ("side", "Sky", 1, 1, "top", "tab"):
        assert "grid is not known" in jeeves.refuses(*move)
    assert "no box" in jeeves.refuses("built", "Sky", halves[1])
    jeeves("join", "Sky", *shown["joins"][0]["pieces"])
    assert "the grid is 4x5" in jeeves("add", "Sky", halves[1])
    assert "found the grid" in jeeves("undo", "Sky")
    assert not jeeves.json("show", "Sky")["grid_known"]
    jeeves("redo", "Sky")
    jeeves("export", "Sky", tmp_path)
    jeeves("import", tmp_path / "sky.jeeves")
    copy = jeeves.json("show", "Sky 2")
    assert (copy["rows"], copy["joins"][0]) == (4, shown["joins"][0] | {"chance": 1})


def test_show_gives_built_cells_and_even_a_join_that_cannot_be_laid(jeeves, small_session):
    at = {(own[0].row, own[0].col): piece for piece, own in small_session.hints().hints.items()}
    jeeves("join", "Small", at[0, 0], at[2, 3].lower())
    assert "Ruled out" in jeeves("join", "Small", at[1, 1], at[1, 2], "--no")
    jeeves("place", "Small", at[1, 0], 2, 1)
    jeeves("mark", "Small", 1, 4, "built")
    jeeves("mark", "Small", 1, 3, "lost")
    shown = jeeves.json("show", "Small")
    chances = {frozenset(join["pieces"]): join["chance"] for join in shown["joins"]}
    assert (chances[frozenset((at[0, 0], at[2, 3]))], chances.get(frozenset((at[1, 1], at[1, 2])))) == (1, None)
    assert shown["built"] == [{"row": 1, "col": 4}, {"row": 2, "col": 1}]


@pytest.mark.parametrize(
    ("command", "why"),
    [
        ("new Sky --no-box", "--pieces N"),
        ("new Sky --no-box --pieces lots", "not a piece count"),
        ("new Sky --no-box --pieces 20,000", "10,000"),
        ("new Sky --no-box --pieces 12 --grid 3x4", "not both"),
        ("new Sky --no-box --grid 3x4 --corners 0,0,90,0,90,90,0,90", "no box"),
        ("new Sky --grid 3x4", "BOX"),
        ("new Sky box.jpg", "--pieces N"),
        ("hint --no-box --grid 3x4", "PHOTO"),
        ("hint box.jpg --grid 3x4", "PHOTO"),
        ("hint --no-box a.jpg --grid 3x4 --tiles", "need a box"),
    ],
)
def test_mistakes(jeeves, command, why):
    assert why in jeeves.refuses(*command.split())


def test_the_table_names_a_neighbour_and_owns_up_to_no_idea():
    seen, beside = [(0, np.zeros((4, 2)))], [("C12", Join(265, 10, True, 0.97))]
    entries = [
        PieceReport("A7", seen, hints=[Hint(3, 4, 90, 0.01)], neighbours=beside),
        PieceReport("A8", seen, hints=[Hint(3, 5, 90, 0.99)], neighbours=beside),
    ]
    lines = [
        " ".join(line.split()) for line in tables.hints(Report(layout_of(State(None, Grid(9, 9), None)), entries, []))
    ]
    assert lines[3:] == ["A7 no idea yet", "the tab on A7's left fits C12, 97%", "A8 4 6 90 99%", "", tables.WHAT_HELPS]
