import json
import math
import subprocess
import sys
from contextlib import contextmanager

import pytest

from jeeves_tui.cli import count, run
from jeeves_tui.counting import estimates, exact, survey
from jeeves_tui.counting.board import Board
from jeeves_tui.errors import InputError


@pytest.fixture(autouse=True)
def _no_lingering(monkeypatch):
    monkeypatch.setattr(survey, "GLANCE", 0)


@pytest.mark.parametrize("grid", [["3x2"], ["3 X 2"], ["3", "X", "2"], ["3\N{MULTIPLICATION SIGN}2"]])
def test_the_published_small_grid(jeeves, grid):
    answer = jeeves.json("count", *grid)
    assert (answer["rows"], answer["cols"], answer["exact"], answer["total"]) == (3, 2, True, "720")
    assert answer["by_extra_islands"] == ["208", "424", "88"]
    assert answer["seeds"] == {"corner": "24", "four_corners": "48", "centre": "56", "border_first": "208"}
    assert (answer["seeds_unordered"]["four_corners"], answer["seeds_touch"]["four_corners"]) == ("2", True)
    assert (answer["extra_islands"]["mean"], answer["polynomial"]) == ("5/6", ["1", "5/6", "11/90"])


def test_the_published_square_in_words(jeeves):
    text = jeeves("count", "5x5")
    for words in "8.84 x 10^19", "7.06 x 10^21", "6.95 x 10^16", "9.03 x 10^18", "1.76 x 10^19", "an easier puzzle":
        assert words in text
    assert text.startswith("Starting from the centre leaves 1.95 times as many ways to finish")
    assert "Border first leaves 231 million times fewer ways than the centre." in text
    assert f"{math.factorial(25):,}" in jeeves("count", "5x5", "--digits")


def test_a_piece_count_in_place_of_the_grid(capsys):
    assert run(["count", "12", "pieces", "--json"]) == 0
    printed = capsys.readouterr()
    answer = json.loads(printed.out)
    assert (answer["rows"], answer["cols"], "taken as 3x4" in printed.err) == (3, 4, True)
    assert (answer["seeds"]["border_first"], answer["seeds_unordered"]["border_first"]) == ("5120", "2")
    assert len(answer["seed_cells"]["border_first"]) == 10


def test_touching_corners_are_pointed_out(jeeves):
    assert "corners touch" in jeeves("count", "2x4")
    assert "touch" not in jeeves("count", "3x4")


def test_own_seeds_and_holes(jeeves):
    answer = jeeves.json("count", "3x2", "--seeds", "1,1; 2, 2", "--seeds", "3,1")
    assert answer["seeds"]["own"] == "36"
    assert answer["seed_cells"]["own"] == [{"row": 1, "col": 1}, {"row": 2, "col": 2}, {"row": 3, "col": 1}]
    assert jeeves.json("count", "3x3", "--holes", "2,2")["connected"] == str(8 * 2**6)  # a ring grows at either end


def test_a_board_past_counting_is_estimated_once(jeeves):
    answer = jeeves.json("count", "10x10")
    assert answer["exact"] is False
    assert answer["total"]["log10"] == pytest.approx(math.log10(math.factorial(100)))
    assert answer["by_extra_islands"] == [answer["connected"]]
    assert answer["seeds"]["border_first"]["log10"] < answer["seeds"]["corner"]["log10"]
    assert all(0 < found["plus_minus"] <= 0.3 for found in (answer["connected"], *answer["seeds"].values()))
    assert sum(answer["extra_islands"]["shares"]) == pytest.approx(1)
    assert jeeves.json("count", "10x10") == answer
    assert "are estimates" in jeeves("count", "10x10")


def test_too_little_time_for_a_bar_is_said(jeeves):
    text = jeeves("count", "27x38", "--time-limit", "0.01")
    assert all(words in text for words in ("roughly 10^", "no error bar", "cannot yet tell", "210.83 on average"))
    assert jeeves.json("count", "27x38", "--time-limit", "0.01")["seeds"]["centre"]["plus_minus"] is None


def test_what_is_not_counted_in_time_is_estimated(jeeves, monkeypatch):
    def endless(board, progress, cached):
        while True:
            progress("Counting", 0)

    from_seeds = exact.from_seeds
    monkeypatch.setattr(exact, "from_seeds", lambda board, seeds, progress, cached: from_seeds(board, seeds))
    monkeypatch.setattr(exact, "by_extra_islands", endless)
    answer = jeeves.json("count", "3x2", "--time-limit", "0.5")
    assert answer["exact"] is False
    assert answer["seeds"]["centre"] == {"log10": math.log10(56), "plus_minus": 0, "digits": "56"}
    assert answer["connected"]["log10"] == pytest.approx(math.log10(208), abs=0.3)


def test_what_proves_too_large_to_count_is_estimated(jeeves, monkeypatch):
    def refuse(board, progress, cached):
        raise InputError("This board breaks into too many parts.")

    monkeypatch.setattr(exact, "by_extra_islands", refuse)
    answer = jeeves.json("count", "3x2")
    assert answer["seeds"]["centre"]["digits"] == "56"
    assert answer["connected"]["log10"] == pytest.approx(math.log10(208), abs=0.3)


def test_a_long_list_of_exact_counts_is_charted(jeeves):
    text = jeeves("count", "1x70")
    assert "Every count is exact" in text
    assert "Of all orders" in text
    assert f"{2**69:,}" in jeeves("count", "1x70", "--digits").partition("Extra islands")[2]


def test_ctrl_c_gives_the_estimates_so_far(capsys, monkeypatch):
    @contextmanager
    def watching():
        def interrupt(doing, done):
            if doing.startswith("Estimating:"):
                raise KeyboardInterrupt

        yield interrupt

    monkeypatch.setattr(count, "watching", watching)
    assert run(["count", "20x25", "--json"]) == 130
    assert json.loads(capsys.readouterr().out)["exact"] is False
    assert estimates.seconds_spent(Board(20, 25), [None])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["big"], "not a grid"),
        (["0"], "at least one piece"),
        (["6001"], "6,000"),
        (["0x5"], "at least one row"),
        (["78x77"], "6,000"),
        (["99999999999x99999999999"], "6,000"),
        (["3x3", "--seeds", "4,1"], "no cell 4,1"),
        (["3x3", "--seeds", "middle"], "not a cell"),
        (["3x3", "--seeds", " "], "at least one seed"),
        (["3x3", "--seeds", "2,2", "--holes", "2,2"], "in a hole"),
        (["1x3", "--holes", "1,2"], "separate parts"),
        (["3x3", "--time-limit", "nan"], "above 0"),
    ],
)
def test_mistakes(jeeves, arguments, cause):
    assert cause in jeeves.refuses("count", *arguments)


@pytest.mark.parametrize(("argument", "heavy"), [("100x100", "numpy"), ("5x5", "numba")])
def test_quick_answers_load_nothing_heavy(argument, heavy):
    script = f"import sys; from jeeves_tui.cli import run; run(['count', '{argument}']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert heavy not in loaded
