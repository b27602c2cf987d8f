import numpy as np
import pytest

from tests import free


def test_hint_tells_the_cut_and_puts_each_piece_on_the_box(jeeves, round_demo):
    answer = jeeves.json("hint", round_demo.box, *round_demo.photos, "--pieces", "30")
    assert answer["cut"] == "free"
    for piece in answer["pieces"]:
        key, best = free.key_of(round_demo, np.array(piece["outline"])), piece["hints"][0]
        assert free.miss(round_demo, key, best["at"]) < 0.2
        assert 1 <= best["row"] <= answer["rows"]
    assert len(answer["joins"]) > 55


def test_a_grid_has_places_on_the_box_too_and_can_be_played_as_a_free_cut(jeeves, small_session):
    def places():
        answer = jeeves.json("show", "Small")
        return answer["cut"], np.array([piece["hints"][0]["at"] for piece in answer["pieces"]])

    cut, on_grid = places()
    assert cut == "grid"
    jeeves("grid", "Small", "free")
    cut, freely = places()
    assert cut == "free"
    assert np.abs(freely - on_grid).max() < 20
    jeeves("grid", "Small", "3x4")
    assert places()[0] == "grid"


def test_place_and_reject_mean_the_first_hint(jeeves, small_session):
    first = {piece["id"]: piece["hints"][0] for piece in jeeves.json("show", "Small")["pieces"]}
    jeeves("place", "Small", "A1")
    jeeves("reject", "Small", "A2")
    placed, rejected, *_ = jeeves.json("show", "Small")["pieces"]
    assert placed["placed"] == {key: first["A1"][key] for key in ("at", "row", "col")}
    assert first["A2"]["at"] not in [hint["at"] for hint in rejected["hints"]]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["place", "Round", "A1", "3"], "a row and a column"),
        (["side", "Round", "2", "2", "top", "tab"], "no four sides"),
        (["grid", "Round", "round"], "round"),
    ],
)
def test_mistakes_name_their_cause(jeeves, round_session, words, cause):
    assert cause in jeeves.refuses(*words)
