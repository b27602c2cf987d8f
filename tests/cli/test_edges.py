import json
import subprocess
import sys

import pytest

from jeeves_tui.cli import run
from jeeves_tui.edge_puzzle import files, search
from jeeves_tui.edge_puzzle.generator import generate
from jeeves_tui.edge_puzzle.puzzle import FIRST
from tests.edge_puzzle.shorthand import parse, read


@pytest.fixture
def first(tmp_path):
    """The first puzzle, with no header and no rules."""
    (tmp_path / "first.txt").write_text(files.as_text(FIRST).split("\n", 2)[2])
    return tmp_path / "first.txt"


@pytest.fixture
def hopeless(tmp_path):
    (tmp_path / "hopeless.txt").write_text(files.as_text(generate(16, 16, 17, turns=True, frame=True)))
    return tmp_path / "hopeless.txt"


@pytest.mark.parametrize(
    ("rules", "counts"),
    [(["--no-turns", "--no-frame"], (35, 35)), (["--no-turns"], (1, 1)), (["--no-frame"], (5320, 1330))],
)
def test_counting(jeeves, first, rules, counts):
    answer = jeeves.json("edges", "solve", first, "--count", *rules)
    assert (answer["solutions"], answer["distinct"]) == counts


def test_a_generated_file_is_solved_by_its_own_rules(jeeves, tmp_path):
    path = tmp_path / "p.txt"
    jeeves("edges", "generate", path, "--size", "3x4", "--no-turns", "--no-frame", "--unique")
    answer = jeeves.json("edges", "solve", path, "--count")
    assert (answer["rows"], answer["cols"], answer["solutions"]) == (3, 4, 1)
    assert sorted(tuple(piece) for row in answer["board"] for piece in row) == sorted(read(path).pieces)
    assert "Solved" in jeeves("edges", "solve", path)


def test_generate_replaces_a_file_only_with_force(jeeves, tmp_path):
    path = tmp_path / "p.txt"
    path.write_text("precious")
    assert "already exists" in jeeves.refuses("edges", "generate", path)
    assert path.read_text() == "precious"
    jeeves("edges", "generate", path, "--force")
    assert read(path).rows == 4


def test_no_solution_is_said_only_when_every_reading_has_none(jeeves, tmp_path, monkeypatch):
    """As on a board too large for the short search that is made while reading."""
    real = search.search

    def slow(puzzle, **options):
        return real(puzzle, **options) if "watch" in options else search.Report("timed_out", puzzle.empty)

    monkeypatch.setattr(search, "search", slow)
    pieces = files.as_text(generate(3, 4, 20)).split("\n", 2)[2]
    (tmp_path / "p.txt").write_text(f"3 4\n{pieces}")
    answer = jeeves.json("edges", "solve", tmp_path / "p.txt", "--no-turns", "--no-frame")
    assert (answer["outcome"], answer["rows"]) == ("solved", 3)


def test_heads_and_tails_are_made_like_a_shops_and_solved(jeeves, tmp_path):
    jeeves("edges", "generate", tmp_path / "p.txt", "--halves")
    answer = jeeves.json("edges", "solve", tmp_path / "p.txt")
    assert (answer["rows"], answer["halves"], answer["frame"], answer["link"]) == (3, True, False, None)
    assert all(row[0][1] == -row[1][3] != 0 for row in answer["board"])
    assert "heads and tails" in jeeves.refuses("edges", "solve", tmp_path / "p.txt", "--link")


def test_a_solution_is_given_in_the_files_own_names_and_ids(jeeves, tmp_path):
    path = tmp_path / "p.csv"
    path.write_text("2 1\nCard,Top,Right,Bottom,Left\nQ,Cat/T,Cat/T,Cat/T,Dog/B\nZ,Cat/T,Dog/T,Cat/T,Dog/T\n")
    answer = jeeves.json("edges", "solve", path, "--no-turns")
    assert answer["pieces"] == [["Z", "Q"]]
    assert [answer["names"][str(colour)] for colour in answer["board"][0][1]] == ["Cat/T"] * 3 + ["Dog/B"]
    printed = jeeves("edges", "solve", path, "--no-turns")
    assert "Dog/T|Dog/B" in printed and printed.index("[Z]") < printed.index("[Q]")
    assert jeeves.json("edges", "solve", path, "--no-turns", "--no-halves")["halves"] is False


def test_a_solution_is_printed_as_a_link_that_is_read_in_place_of_a_file(jeeves, first):
    (link,) = jeeves("edges", "solve", first, "--no-turns", "--link").splitlines()
    answer = jeeves.json("edges", "solve", link, "--count")
    assert (answer["solutions"], answer["link"]) == (1, link)
    assert "fetches nothing" in jeeves.refuses("edges", "solve", "https://example.invalid/p.txt")


def test_generate_prints_without_a_file(jeeves):
    assert parse(jeeves("edges", "generate", "--seed", 3)) == generate(4, 4, seed=3, turns=True, frame=True)


def test_no_solution_is_an_answer(jeeves, tmp_path):
    (tmp_path / "p.txt").write_text("2 1\n1 1 1 1\n2 2 2 2\n")
    answer = jeeves.json("edges", "solve", tmp_path / "p.txt", "--no-frame")
    assert (answer["outcome"], answer["board"]) == ("impossible", None)


def test_the_time_limit_gives_the_best_board(jeeves, hopeless):
    answer = jeeves.json("edges", "solve", hopeless, "--time-limit", 0.05)
    assert answer["outcome"] == "timed_out"
    assert {piece is None for row in answer["board"] for piece in row} == {True, False}


def test_ctrl_c_gives_the_best_board(hopeless, monkeypatch, capsys):
    real = search.search

    def interrupted(puzzle, watch, **options):
        def press(report):
            watch(report)
            if report.attempts:
                raise KeyboardInterrupt

        return real(puzzle, watch=press, **options)

    monkeypatch.setattr(search, "search", interrupted)
    assert run(["edges", "solve", str(hopeless), "--json"]) == 130
    answer = json.loads(capsys.readouterr().out)
    assert answer["outcome"] == "stopped" and any(map(any, answer["board"]))


def test_mistakes_get_one_line(jeeves, first, tmp_path):
    assert "order of sides" in jeeves.refuses("edges", "solve", first, "--sides", "nnss")
    assert "time limit" in jeeves.refuses("edges", "solve", first, "--time-limit", "nan")
    assert "Cannot read" in jeeves.refuses("edges", "play", tmp_path / "missing.txt")
    assert "17x2" in jeeves.refuses("edges", "generate", "--size", "17x2")
    assert "colours" in jeeves.refuses("edges", "generate", "--colours", 0)
    assert "command" in jeeves.refuses("edges")
    first.write_text("3\n1 2 3\n")
    assert "Line 2" in jeeves.refuses("edges", "solve", first)


def test_help_loads_nothing_heavy():
    script = "import sys; from jeeves_tui.cli import run; run(['edges', 'solve', '-h']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "--sides" in loaded and not {"numba", "numpy", "textual"} & set(loaded)
