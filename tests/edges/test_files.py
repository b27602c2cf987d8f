import pytest

from jeeves_tui.edges import files
from jeeves_tui.edges.generator import generate
from jeeves_tui.errors import InputError

SQUARE = generate(4, 4, turns=True, frame=True)
WIDE = generate(2, 8, turns=True, frame=True)


def body(puzzle, order=(0, 1, 2, 3)):
    return "".join(" ".join(str(piece[side]) for side in order) + "\n" for piece in puzzle.pieces)


@pytest.mark.parametrize("turns", [False, True])
@pytest.mark.parametrize("frame", [False, True])
def test_a_written_file_keeps_its_rules(tmp_path, turns, frame):
    puzzle = generate(3, 5, turns=turns, frame=frame)
    files.write(puzzle, tmp_path / "p.txt")
    assert files.read(tmp_path / "p.txt") == puzzle
    assert files.read(tmp_path / "p.txt", turns=not turns).turns != turns


@pytest.mark.parametrize(
    "text",
    [
        "4 4\n" + body(SQUARE),
        "4\n" + body(SQUARE),
        body(SQUARE).rstrip(),
        "\ufeff4\r\n" + body(SQUARE).replace("\n", "\r\n"),
        "# Café\n\n 4 4 # size\n" + body(SQUARE).replace("\n", " // a piece\n\n"),
        "4,4,,\n" + body(SQUARE).replace(" ", ",") + ",,,\n",
        body(SQUARE).replace(" ", "\t"),
        '"# jeeves: turns=yes"\n"' + body(SQUARE).replace(" ", '","').replace("\n", '"\n"')[:-1],
        "sep=;\r\n" + body(SQUARE).replace(" ", ".0;"),
    ],
    ids=["width height", "n", "no header", "Windows", "comments", "spreadsheet", "tabs", "quoted", "decimals"],
)
def test_the_forms_of_a_file(tmp_path, text):
    (tmp_path / "p.txt").write_bytes(text.encode())
    assert files.read(tmp_path / "p.txt") == SQUARE


def test_the_header_gives_the_width_first_and_the_frame_can_stand_in_for_it():
    assert files.parse("8 2\n" + body(WIDE)) == files.parse(body(WIDE)) == WIDE
    tall = generate(5, 3, frame=True)
    assert files.parse(body(tall), turns=False) == tall


def test_the_order_of_sides_is_given_or_else_noted():
    puzzle = generate(4, 4, frame=True)
    text, notes = "4\n" + body(puzzle, (0, 2, 3, 1)), []
    assert files.parse(text, "NSWE", note=notes.append).pieces == puzzle.pieces and not notes
    assert files.parse(text, note=notes.append).pieces == puzzle.pieces and "read as nswe" in notes.pop()
    assert files.parse(text, "nesw", note=notes.append).pieces != puzzle.pieces and "frame" in notes.pop()


def test_the_frames_colours_tell_the_order_when_its_corners_do_not():
    assert files.parse("4\n" + body(SQUARE, (0, 2, 3, 1))) == SQUARE


def test_a_file_that_makes_a_frame_in_either_order_gets_a_note():
    notes = []
    assert files.parse("2\n" + "0 1 1 0\n" * 4, note=notes.append).pieces[0] == (0, 1, 1, 0)
    assert "often use nswe" in notes.pop()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "Line 1: .*no pieces"),
        ("1\n\n# note\n0 0 0\n", "Line 4: .*not 3"),
        ("1\r\n0 0 x 0\r\n", "Line 2: 'x'"),
        ("1\n0 0 -1 0", "Line 2: '-1'"),
        ("1\n0 0 64 0", "Line 2: .*63"),
        ("1\n0 0 0 0\n0 0 0 0", "Line 3: one piece too many"),
        ("\n2 2\n0 0 0 0", "Line 2: .*4 pieces.* has 1"),
        ("99999 99999", "Line 1: .*16"),
        ("1 1 1 1\n" * 3, "Line 3: 3 pieces"),
        ("1 1 1 1\n" * 289, "Line 289: .*16"),
        ("# jeeves: turns=maybe\n0 0 0 0", "Line 1: 'turns=maybe'"),
        ("1\0\n\0", "Line 1: .*UTF-8"),
        ("#N/A,1,1,1\n1,1,1,1", "Line 1: '#N/A'"),
        ("1\n0 0 1.5 0", "Line 2: '1.5'"),
    ],
    ids=range(14),
)
def test_a_malformed_file_gets_its_line_number(text, message):
    with pytest.raises(InputError, match=message):
        files.parse(text)
