"""A piece as one word: letter codes, links to the viewer, and Tetravex."""

from dataclasses import replace
from string import ascii_lowercase

import pytest

from jeeves_tui.edge_puzzle import files
from jeeves_tui.edge_puzzle.checker import is_solved
from jeeves_tui.edge_puzzle.files import links
from jeeves_tui.edge_puzzle.generator import generate
from jeeves_tui.edge_puzzle.search import search
from jeeves_tui.errors import InputError
from tests.edge_puzzle.shorthand import parse

WIDE = generate(3, 4, turns=True, frame=True)
CODES = ["".join(ascii_lowercase[colour] for colour in piece) for piece in WIDE.pieces]
LINK = f"https://e2.bucas.name/#puzzle=Mine&board_w=4&board_h=3&board_edges={''.join(CODES)}"


def lines(words, width, between=" "):
    return "".join(between.join(words[at : at + width]) + "\n" for at in range(0, len(words), width))


def digits(puzzle):
    return ["".join(map(str, piece)) for piece in puzzle.pieces]


@pytest.mark.parametrize(
    "text",
    [
        lines(CODES, 1),
        lines(CODES, 1).upper(),
        lines(CODES, 1).title(),
        lines(CODES, 4),
        "".join(CODES),
        "My own puzzle\n4 3\n" + lines(CODES, 1),
        "code\n" + lines(CODES, 1),
        "ID,Code\n" + "".join(f'{n},"{code}",\n' for n, code in enumerate(CODES, 1)),
        lines("".join(CODES), 4),
        "Top,Right,Bottom,Left\n" + lines("".join(CODES), 4, ","),
        LINK,
        f'"{LINK}",,\r\n',
        f"[InternetShortcut]\r\nURL={LINK}\r\n",
        f"See [my board]({LINK}&motifs_order=jef&board_pieces=001002).",
        LINK.replace("&", "&amp;").replace("#", "?"),
        LINK.replace("&board_w=4&board_h=3", ""),
    ],
    ids=range(16),
)
def test_letters_count_from_a_which_is_the_frame(text):
    puzzle = parse(text)
    assert replace(puzzle, names=()) == WIDE and puzzle.name(2).text.lower() == "c"


def test_a_link_in_a_comment_is_not_the_puzzle():
    other, notes = generate(4, 4), []
    assert parse(f"after {LINK}\n{files.as_text(other)}", note=notes.append).rows == 3 and "link" in notes.pop()
    assert parse(f"# after {LINK}\n{files.as_text(other)}") == other


@pytest.mark.parametrize("turns", [False, True])
@pytest.mark.parametrize("frame", [False, True])
@pytest.mark.parametrize("colours", [1, 5])
def test_a_link_holds_the_solved_board_and_its_rules(turns, frame, colours):
    puzzle = generate(4, 3, colours, turns=turns, frame=frame)
    board = search(puzzle).board
    again = parse(links.write(puzzle, board))
    assert (str(again), again.pieces) == (str(puzzle), tuple(map(puzzle.sides, board)))
    assert is_solved(again, tuple((piece, 0) for piece in range(again.cells)))


def test_a_link_has_the_viewers_form_and_letters_for_26_colours():
    pair = parse("2 1\n0 40 0 0\n0 0 0 40")
    link = links.write(pair, ((0, 0), (1, 0)))
    assert link == "https://e2.bucas.name/#puzzle=Jeeves&board_w=2&board_h=1&board_edges=abaaaaab"
    assert "has 27" in links.obstacle(generate(5, 5, 27))


@pytest.mark.parametrize(("rows", "cols"), [(2, 2), (3, 3), (4, 4), (5, 5), (3, 4), (4, 2)])
@pytest.mark.parametrize(
    "saved", [str, lambda word: str(int(word)), lambda word: f"{int(word)}.0", lambda word: f'"{int(word):,}"']
)
def test_tetravex_has_a_row_on_a_line_even_if_a_spreadsheet_drops_its_zeros(rows, cols, saved):
    for seed in range(10):
        puzzle = generate(rows, cols, 3 if seed % 2 else 10, seed)
        if max(digits(puzzle)) >= "1":
            assert parse(lines(list(map(saved, digits(puzzle))), cols, ",")) == puzzle, seed


@pytest.mark.parametrize("above", ["", "3\n", "3 3\n", "Tetravex 2026\n", "# mine\n\n"])
@pytest.mark.parametrize("width", [1, 3, 9])
def test_tetravex_may_have_a_size_or_a_title(above, width):
    puzzle = generate(3, 3, 10)
    assert parse(above + lines(digits(puzzle), width)) == puzzle


def test_tetravex_has_no_frame_and_no_turning_unless_told():
    puzzle = generate(3, 3, frame=True)
    assert parse(lines(digits(puzzle), 3)) == replace(puzzle, frame=False)
    assert parse(lines(digits(puzzle), 3), turns=True, frame=True) == replace(puzzle, turns=True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("12x4 1234\n1234 1234", "Line 1: '12x4'"),
        ("0123 1234\n1234 123", "Line 2: '123'"),
        ("1234 1234\n1234 12345", "Line 2: '12345'"),
        ("1234 1234\n" + "1234 1234 1234\n" * 2, "Line 1: .*3 pieces.* has 2"),
        ("101 102 103 104\n" * 4, "Line 1: .*63"),
        (lines([*CODES[:5], "abc", *CODES[6:]], 1), "Line 6: 'abc'"),
        (lines(CODES, 4)[5:], "Line 1: .*4 pieces.* has 3"),
        (LINK[:-1], "47 letters"),
        (LINK[:-4], "12 pieces.* has 11"),
        (LINK[:-4] + "aaaa", "1 of its 12 cells empty"),
        (LINK[:-1] + "7", "'7'"),
        (LINK.replace("w=4", "w=four"), "board_w"),
        (LINK.replace("w=4", "w=400"), "16"),
        (LINK.split("&board_edges")[0], "no board_edges"),
        (f"{LINK}\n{LINK[:-1]}", "Line 2: a second link"),
    ],
    ids=range(15),
)
def test_a_slip_is_named(text, message):
    with pytest.raises(InputError, match=message):
        parse(text)
