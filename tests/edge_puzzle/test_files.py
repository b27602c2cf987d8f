import pytest

from jeeves_tui.edge_puzzle import files
from jeeves_tui.edge_puzzle.generator import generate
from jeeves_tui.errors import InputError
from tests.edge_puzzle.shorthand import parse, read

SQUARE = generate(4, 4, turns=True, frame=True)
WIDE = generate(2, 8, turns=True, frame=True)


def body(puzzle, order=(0, 1, 2, 3)):
    return "".join(" ".join(str(piece[side]) for side in order) + "\n" for piece in puzzle.pieces)


@pytest.mark.parametrize("turns", [False, True])
@pytest.mark.parametrize("frame", [False, True])
@pytest.mark.parametrize("halves", [False, True])
def test_a_written_file_keeps_its_rules(tmp_path, turns, frame, halves):
    puzzle = generate(3, 5, turns=turns, frame=frame, halves=halves)
    (tmp_path / "p.txt").write_text(files.as_text(puzzle))
    assert read(tmp_path / "p.txt") == puzzle
    assert read(tmp_path / "p.txt", turns=not turns).turns != turns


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
    assert read(tmp_path / "p.txt") == SQUARE


def test_the_header_gives_the_width_first_and_the_frame_can_stand_in_for_it():
    assert parse("8 2\n" + body(WIDE)) == parse(body(WIDE)) == WIDE
    tall = generate(5, 3, frame=True)
    assert parse(body(tall), turns=False) == tall


def test_the_order_of_sides_is_given_or_else_noted():
    puzzle = generate(4, 4, frame=True)
    text, notes = "4\n" + body(puzzle, (0, 2, 3, 1)), []
    assert parse(text, "nswe", note=notes.append).pieces == puzzle.pieces and not notes
    assert parse(text, note=notes.append).pieces == puzzle.pieces and "read as nswe" in notes.pop()
    assert parse(text, "nesw", frame=True, note=notes.append).pieces != puzzle.pieces and "frame" in notes.pop()


def test_the_frames_colours_tell_the_order_when_its_corners_do_not():
    assert parse("4\n" + body(SQUARE, (0, 2, 3, 1))) == SQUARE


def test_a_file_that_makes_a_frame_in_either_order_gets_a_note():
    notes = []
    assert parse("2\n" + "0 1 1 0\n" * 4, note=notes.append).pieces[0] == (0, 1, 1, 0)
    assert "often use nswe" in notes.pop()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "Line 1: .*no pieces"),
        ("1\n\n# note\n0 0 0\n", "Line 4: .*not 3"),
        ("1\r\n0 0 x 0\r\n", "Line 2: 'x'"),
        ("# jeeves: halves=no\n0 0 -1 0", "Line 2: '-1'"),
        ("1\n0 0 64 0", "Line 2: .*63"),
        ("1\n0 0 0 0\n0 0 0 0", "Line 3: one piece too many"),
        ("\n2 2\n0 0 0 0", "Line 2: .*4 pieces.* has 1"),
        ("99999 99999\n0 0 0 0", "Line 1: .*16"),
        ("1 1 1 1\n" * 3, "Line 3: 3 pieces"),
        ("1 1 1 1\n" * 289, "Line 289: .*16"),
        ("# jeeves: turns=maybe\n0 0 0 0", "Line 1: 'turns=maybe'"),
        ("top,rigth,bottom,left\n0,0,0,0", "Line 1: .*headings"),
        ("#N/A,1,1,1\n1,1,1,1", "Line 1: '#N/A'"),
        ("1\n0 0 1.5 0", "Line 2: '1.5'"),
        ("1 1 1 1\n" * 100_000, "Line 2561: .*16"),
    ],
    ids=range(15),
)
def test_a_malformed_file_gets_its_line_number(text, message):
    with pytest.raises(InputError, match=message):
        parse(text)


def table(heading, row, order=(0, 1, 2, 3)):
    return heading + "".join(row.format(*(p[s] for s in order), id=n) + "\n" for n, p in enumerate(SQUARE.pieces, 1))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "mac_roman"])
@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_encodings(tmp_path, encoding, end):
    (tmp_path / "p.txt").write_bytes(table("Casse-tête\n4x4\n", "{}\t{}\t{}\t{}").replace("\n", end).encode(encoding))
    assert read(tmp_path / "p.txt") == SQUARE


def test_a_row_of_totals_is_no_piece():
    assert parse(table("id,n,e,s,w\n", "{id},{},{},{},{}") + "Total,40,41,42,43\n") == SQUARE


@pytest.mark.parametrize("content", [b"PK\3\4\0\0" + bytes(range(256)) * 4, b"1 1 1 1\n" * 64 + b"\0"], ids=range(2))
def test_a_file_that_is_not_text_is_named_so(tmp_path, content):
    (tmp_path / "p.xlsx").write_bytes(content)
    with pytest.raises(InputError, match="not a text file"):
        read(tmp_path / "p.xlsx")


@pytest.mark.parametrize(
    ("heading", "row"),
    [
        ("4x4\n", "{} {} {} {}"),
        ("4 by 4\n", "{}|{}|{}|{}"),
        ("16\n", "[{}, {}, {}, {}],"),
        ("Rows,4,,\nColumns,4,,\n", "{},{},{},{}"),
        ("My puzzle no. 2\nExported 2026-03-01 10:15:30\n\n", "{id}: {} {} {} {}"),
        ("# from top-left, bottom-right\n", "{id}. {} {} {} {}"),
        ("", "P{id};{},0;{},0;{},0;{},0"),
        ("", "{} {} {} {} {id}"),
        (",0,1,2,3\n", "{id},{},{},{},{}"),
        ("0,1,2,3\n", "{},{},{},{}"),
        ("Side 1,Side 2,Side 3,Side 4\n", "{},{},{},{}"),
    ],
)
def test_titles_sizes_and_ids(heading, row):
    assert parse(table(heading, row)) == SQUARE


@pytest.mark.parametrize(
    ("heading", "row"),
    [
        ("Left,Top,Bottom,Right\n", "{},{},{},{}"),
        ("4 4\nW N S E\n", "{} {} {} {}"),
        ("L\tU\tD\tR\n", "{}\t{}\t{}\t{}"),
        ("# left top bottom right\n", "{} {} {} {}"),
        ("Order: west, north, south and east\n", "{} {} {} {}"),
        ("#,left,top,bottom,right\n", "{id},{},{},{},{}"),
        ("Piece #,Left edge,Top edge,Bottom edge,Right edge\n", "{id},{},{},{},{}"),
        ("Piece ID left top bottom right\n", "{id} {} {} {} {}"),
        ('"left","top","bottom","right"\n', '"{id}",{},{},{},{}'),
        ("left,top,notes,bottom,right,weight\n", '{},{},"bent; a bit, at 2",{},{},5'),
        ("Nr;Links;Oben;Unten;Rechts\n", "{id}0;{};{};{};{}"),
        ("| left | top | bottom | right |\n|---|---|---|---|\n", "| {} | {} | {} | {} |"),
    ],
)
def test_headings_give_the_order_of_the_sides(heading, row):
    assert parse(table(heading, row, (3, 0, 2, 1))) == SQUARE


@pytest.mark.parametrize(
    "comment",
    [
        "# jeeves: turns: no",
        "# Jeeves turns = off",
        "// jeeves: no turning",
        "# jeeves: turns: no frame: yes",
        "# jeeves: sides: top, right, bottom, left; rotation false",
        "# turns: no",
        "Turns,no,,",
    ],
)
def test_rules_are_read_as_people_write_them(comment):
    puzzle = parse(f"{comment}\n{body(SQUARE)}")
    assert (puzzle.turns, puzzle.frame) == (False, True)


@pytest.mark.parametrize("rules", ["tunrs: no", "turns", "keep them upright", "turns=no turns=yes", "turns=no flip=no"])
def test_a_rule_that_is_not_understood_is_refused(rules):
    with pytest.raises(InputError, match="Line 1: "):
        parse(f"# jeeves: {rules}\n{body(SQUARE)}")


@pytest.mark.parametrize("header", ["3 4", "4 3", "3x4", "4x3", "Puzzle 4x3", "# size: 4x3", "3 rows, 4 columns"])
@pytest.mark.parametrize("frame", [False, True])
def test_the_pieces_settle_the_shape(header, frame):
    puzzle = generate(3, 4, 20, frame=frame)
    assert parse(f"{header}\n{body(puzzle)}", turns=False) == puzzle


def test_a_shape_that_the_pieces_leave_open_is_said():
    notes = []
    assert parse("3 2\n" + "1 1 1 1\n" * 6, turns=False, frame=False, note=notes.append).rows == 2
    assert "2 rows by 3 columns" in notes.pop()
    assert parse("3 rows by 2 columns\n" + "1 1 1 1\n" * 6, None, False, False, notes.append).rows == 3
    assert not notes


def test_pieces_with_no_size_and_no_frame_are_not_forced_into_a_framed_square():
    puzzle = generate(2, 8, 40)
    assert parse(body(puzzle), turns=False) == puzzle
