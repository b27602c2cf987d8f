from dataclasses import replace

import numpy as np
import pytest

from jeeves_tui.assistant import Assistant, Region
from jeeves_tui.assistant.analysis import EvidenceCache
from jeeves_tui.assistant.grids import solving
from jeeves_tui.cli import run
from tests.disk import contents
from tests.retakes import nearly_built, retake


def test_pieces_are_parted_merged_and_removed(jeeves, small_session, small_demo, puzzle, tmp_path):
    again = retake(small_demo.photos[0], tmp_path)
    assert "seen before" in jeeves("add", "Small", again)
    shown = jeeves.json("show", "Small")
    assert shown == jeeves.json("hint", small_demo.box, *small_demo.photos, again, *puzzle)
    piece = next(piece for piece in shown["pieces"] if piece["aliases"])
    first, (second,) = piece["id"], piece["aliases"]
    assert (piece["photo"], len(piece["sightings"])) == (2, 2)
    assert f"seen again as {second}" in jeeves("show", "Small")
    assert jeeves("part", "Small", second.lower()) == f"Made {second} a piece of its own.\n"
    assert jeeves("merge", "Small", second, first) == f"Merged {second} and {first}.\n"
    assert jeeves("remove", "Small", second) == f"Removed {first}.\n"
    assert len(jeeves.json("show", "Small")["pieces"]) == len(shown["pieces"]) - 1


def test_cells_are_marked_and_sides_noted(jeeves, small_session):
    assert jeeves("mark", "Small", "1-2", "2", "built") == "Marked 2 cells as built.\n"
    assert jeeves("mark", "Small", 1, "1-4", "open") == "Marked 1 cell as open.\n"
    assert jeeves("side", "Small", 2, 3, "left", "tab") == "Noted the left side of row 2, column 3 as tab.\n"
    state = Assistant.open("Small").state
    assert (state.marks, state.sides) == ({(1, 1): "built"}, {((1, 2), 3): "tab"})
    jeeves("side", "Small", 2, 3, "left", "unknown")
    assert Assistant.open("Small").state.sides == {}


def test_a_built_photo_needs_no_pieces_and_can_be_previewed(jeeves, tmp_path):
    _, photo = nearly_built(tmp_path)
    assert jeeves("built", "Built", photo, "--preview").splitlines()[1] == "#..#####"
    assert Assistant.open("Built").state.marks == {}
    assert jeeves("built", "Built", photo).endswith("45 cells marked as built.\n")
    assert jeeves.json("show", "Built")["pieces"] == []


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("merge Small A1 A2", "both in photo A"),
        ("merge Small A1 a1", "same piece"),
        ("part Small A1", "only once"),
        ("remove Small Z9", "no photo Z"),
        ("mark Small 1-9 1 built", "no row 9"),
        ("mark Small 1 0 built", "no column 0"),
        ("mark Small top 1 built", "not a row"),
        ("mark Small 1 1 open", "nothing to mark"),
        ("mark Small 1 1 gone", "gone"),
        ("side Small 1 2 top tab", "flat"),
        ("side Small 9 2 top tab", "no row 9"),
        ("built Small missing.jpg", "missing.jpg"),
        ("built Small EMPTY", "Cannot line"),
    ],
)
def test_a_mistake_changes_nothing(jeeves, small_session, empty_photo, command, message):
    before = contents(small_session.folder)
    assert message in jeeves.refuses(*(empty_photo if word == "EMPTY" else word for word in command.split()))
    assert contents(small_session.folder) == before


def test_regions_count_from_one_and_warnings_are_loud(jeeves, small_session, monkeypatch, capsys):
    evidence = EvidenceCache.evidence
    region, notes = Region(0, 1, 0, 3, 0.85), np.array(["Try 4x3."])
    monkeypatch.setattr(solving, "likely_regions", lambda *_: {0: region})
    monkeypatch.setattr(EvidenceCache, "evidence", lambda *args: replace(evidence(*args), notes=notes))
    shown = jeeves.json("show", "Small")
    assert shown["pieces"][0]["region"] == {"top": 1, "left": 2, "bottom": 1, "right": 4, "chance": 0.85}
    assert shown["notes"] == ["Try 4x3."]
    run(["show", "Small"])
    out, err = capsys.readouterr()
    assert "probably in row 1, columns 2-4, 85%" in out
    assert err == "WARNING: Try 4x3.\n"


def test_the_table_is_taken_in_and_a_photo_replaced_and_removed(jeeves, tmp_path, small_session, small_demo):
    _, photo = nearly_built(tmp_path)
    assert jeeves("table", "Built", photo) == "[b]built.jpg shows 45 pieces built.\n"
    assert len(jeeves.json("show", "Built")["built"]) == 45
    assert "no photo 'A'" in jeeves.refuses("remove-photo", "Built", "A")
    assert jeeves("remove-photo", "Built", photo.name) == "Removed [b]built.jpg. Reopened 45 cells.\n"
    assert "12 of them seen before" in jeeves("replace-photo", "Small", "a", retake(small_demo.photos[0], tmp_path))
    first = jeeves.json("show", "Small")["pieces"][0]
    assert (first["id"], first["photo"], len(first["sightings"])) == ("A1", 2, 1)
    assert "A1" in jeeves("show", "Small")


def test_check_says_what_is_missing(jeeves, small_session):
    assert jeeves("check", "Small") == "Complete: all 12 pieces are there.\n"
    small_session.remove("A5")
    count = jeeves.json("check", "Small")
    assert (count["verdict"], count["expected"], count["found"], count["strays"]) == ("missing", 12, 11, [])
    assert [(one["row"], one["col"], len(one["at"])) for one in count["missing"]] == [(2, 2, 2)]
