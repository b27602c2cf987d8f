"""Heads and tails in files: as signed numbers, and under whatever names their owner gives them."""

import random

import pytest

from jeeves_tui.edge_puzzle import files
from jeeves_tui.edge_puzzle.generator import generate
from jeeves_tui.errors import InputError
from tests.edge_puzzle.shorthand import parse, read

CARDS = generate(3, 3, turns=True, halves=True)
FRAMED = generate(3, 4, 4, turns=True, frame=True, halves=True)
ANIMALS = ("bat", "cat", "gnat", "rat")
HEADING = "ID,Top,Right,Bottom,Left\n"
ROW = "{id},{},{},{},{}"


def sheet(head="{}/head", tail="{}/tail", pictures=ANIMALS, heading=HEADING, row=ROW, puzzle=CARDS):
    def name(colour):
        return (head if colour > 0 else tail).format(pictures[abs(colour) - 1]) if colour else "border"

    return heading + "".join(row.format(*map(name, piece), id=n) + "\n" for n, piece in enumerate(puzzle.pieces, 1))


def matches(puzzle):
    """Which sides may touch, whatever their numbers."""
    sides = [colour for piece in puzzle.pieces for colour in piece]
    return [[one == (-other if puzzle.halves else other) for one in sides] for other in sides]


@pytest.mark.parametrize(
    ("head", "tail", "row"),
    [
        ("{}", "-{}", "{} {} {} {}"),
        ("+{}", "\N{MINUS SIGN}{}", "{id}\t{}\t{}\t{}\t{}"),
        ("{},0", "-{},0", "{};{};{};{}"),
        ("{}", "'-{}", "{},{},{},{}"),
        ("{}", "({})", "{},{},{},{}"),
    ],
)
def test_signed_numbers(head, tail, row):
    notes = []
    assert parse(sheet(head, tail, "1234", "", row), note=notes.append) == CARDS and not notes


def test_a_stray_minus_sign_is_pointed_out():
    notes = []
    parse("1 1 1 1\n" * 3 + "1 -1 1 1", note=notes.append)
    assert "Line 4" in notes.pop()


@pytest.mark.parametrize("heading", [HEADING, ""])
@pytest.mark.parametrize(
    ("head", "tail"),
    [
        ("{}/head", "{}/tail"),
        ("{} top", "{} bottom"),
        ("{}-T", "{}-B"),
        ("{}T", "{}B"),
        ("T{}", "B{}"),
        ("top_{}", "bottom_{}"),
        ("left:{}", "right:{}"),
        ("{} (front end)", "{} (back)"),
        ("head of {}", "tail of {}"),
        ("{}head", "{}tail"),
        ("{} male", "{} female"),
        ("{} 1", "{} 2"),
        ("{}+", "{}-"),
        ("{}", "-{}"),
        ("{}", "{}'"),
        ("{}/tête", "{}/queue"),
        ("{}頭", "{}尾"),
    ],
)
@pytest.mark.parametrize("pictures", [ANIMALS, "RGBY", "5678", ("red fox", "fox", "sea-lion", "Blue Tit")])
def test_the_halves_may_be_called_anything(head, tail, pictures, heading):
    if pictures == "5678" and head == "{} 1":
        heading = HEADING  # without it a line is eight numbers
    puzzle = parse(sheet(head, tail, pictures, heading))
    assert matches(puzzle) == matches(CARDS) and (puzzle.turns, puzzle.frame) == (True, False)


@pytest.mark.parametrize(
    ("heading", "row"),
    [
        ("", "{} {} {} {}"),
        ("", "{id}. {}, {}, {}, {}"),
        ("", "{};{};{};{};{id}"),
        ("", '"{},{},{},{}"'),
        ("", '["{}", "{}", "{}", "{}"],'),
        ("My own nine cards\n3x3\n", "{}\t{}\t{}\t{}"),
        ("Card,Side 1,Side 2,Side 3,Side 4\n", ROW),
        ("The bat and cat game,,,,\nExported,2026-03-01 10:15\n\nCard,Sides,,,\n" + HEADING, ROW + ","),
        ("Notes;Left;Bottom;Right;Top;Piece #\n", "bent, a bit;{3};{2};{1};{0};{id}"),
        ("0,1,2,3\n", "{},{},{},{}"),
        ("T,R,B,L\n", '"{}", "{}", "{}", "{}"'),
        ("Card ID top right bottom left\n", "{id} {} {} {} {}"),
        ("| N | E | S | W |\n|---|---|---|---|\n", "| {} | {} | {} | {} |"),
    ],
)
def test_the_forms_of_a_table(heading, row):
    assert parse(sheet(heading=heading, row=row)) == parse(sheet())


def test_a_picture_and_its_half_may_have_a_column_each():
    heading = ",".join(f"{side} animal,{side} part" for side in ("Top", "Right", "Bottom", "Left"))
    assert parse(sheet("{},head", "{},tail", heading=f"ID,{heading}\n")) == parse(sheet())
    assert parse(sheet("{} head", "{} tail", heading="", row="{} {} {} {}")).pieces == CARDS.pieces


def test_capitals_and_spacing_do_not_part_a_name():
    text = sheet().replace("cat/head", "Cat / Head", 1).replace("rat/tail", "RAT-tail", 1)
    puzzle = parse(text)
    assert puzzle.pieces == CARDS.pieces and puzzle.name(2) == (2, "cat/head", "cat", "head")


def test_each_picture_may_have_halves_of_its_own():
    text = sheet().replace("cat/head", "car/front").replace("cat/tail", "car/back")
    assert matches(parse(text)) == matches(CARDS)


def test_a_capital_letter_matches_its_small_one():
    for row in "{} {} {} {}", "{}{}{}{}":
        text = "".join(row.format(*("ABCD"[c - 1] if c > 0 else "dcba"[c] for c in p)) + "\n" for p in CARDS.pieces)
        assert parse(text).pieces == CARDS.pieces


@pytest.mark.parametrize(
    "halves",
    [
        ("{}/head", "{}/tail"),
        ("T {}", "B {}"),
        ("{}/Kopf", "{}/Schwanz"),
        ("{} nose", "{} feet"),
        ("top of {}", "bottom of {}"),
        ("The front end of the {}", "The back end of the {}"),
        ("upper half {}", "lower half {}"),
        ("{} top half", "{} bottom half"),
        ("tête de {}", "queue de {}"),
    ],
)
@pytest.mark.parametrize("pictures", [["owl"], ["red fox"], ["owl", "fox"], ["barn owl", "snowy owl"]], ids=str)
def test_one_or_two_pictures_are_not_taken_for_the_halves(halves, pictures):
    for seed in range(10):
        cards = generate(3, 3, len(pictures), seed, turns=True, halves=True)
        assert matches(parse(sheet(*halves, pictures, puzzle=cards))) == matches(cards)


def test_words_round_the_usual_halves_change_nothing():
    notes = []
    puzzle = parse(sheet("top of {}", "bottom of {}"), note=notes.append)
    assert (puzzle.pieces, notes) == (CARDS.pieces, [])


def test_heads_and_tails_may_have_a_frame():
    puzzle = parse(sheet(puzzle=FRAMED))
    assert (puzzle.pieces, puzzle.rows, puzzle.frame) == (FRAMED.pieces, 3, True)


@pytest.mark.parametrize("colours", [("blue", "cyan", "pink", "teal"), ("red", "red star", "blue", "black"), "RGBY"])
def test_names_that_do_not_pair_up_match_themselves(colours):
    plain = generate(3, 3, 4, turns=True)
    text = "".join(",".join(colours[colour] for colour in piece) + "\n" for piece in plain.pieces)
    assert matches(parse(text)) == matches(plain)
    with pytest.raises(InputError, match="do not pair up"):
        parse(text, halves=True)


def test_unusual_halves_get_a_note_and_can_be_overruled():
    text, notes = sheet("light {}", "dark {}"), []
    assert parse(text, note=notes.append).halves and "'light'" in notes.pop()
    assert not parse(text, halves=False).halves and not parse(f"# jeeves: halves=no\n{text}").halves
    assert parse(sheet(), note=notes.append).halves and not notes


def test_a_misspelt_picture_gets_a_note():
    notes = []
    parse(sheet().replace("\n2,", "\n2,x"), note=notes.append)
    assert notes.pop().startswith("Line 3: 'x")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (sheet().replace("\n3,", "\n3,cat/haed,cat/head,cat/head,cat/head,"), "Line 4: 'cat/haed' is neither half"),
        (sheet().replace("\n3,", "\n3,cat,cat/head,cat/head,cat/head,"), "Line 4: 'cat' is neither half"),
        (sheet().replace("\n3,", "\n3,#REF!,"), "Line 4: '#REF!'"),
        (sheet().replace("\n3,", "\n3,,"), "Line 4: .*not 3"),
        (sheet(heading="", row="{} {} {}"), "Line 1: .*not 3"),
        (sheet().replace("Right", "Rigth"), "Line 1: the headings"),
        (sheet().rsplit("9,", 1)[0], "Line 9: 8 pieces"),
        (HEADING + "".join(f"{n},a{n},b{n},c{n},d{n}\n" for n in range(100)), "too many names"),
        (HEADING, "no pieces"),
    ],
    ids=range(9),
)
def test_a_slip_is_named_with_its_line(text, message):
    with pytest.raises(InputError, match=message):
        parse(text)


@pytest.mark.parametrize("halves", [None, False])
def test_a_written_file_keeps_the_names_and_ids(halves):
    text = sheet("{} (top)", "{} (bottom)", ("[b]cat", "dog, big", "Öl", "it's"), row='K{id},"{}","{}","{}","{}"')
    puzzle = parse(text, halves=halves)
    again = parse(files.as_text(puzzle))
    assert again == puzzle and again.label(8) == "K9"
    assert "[b]cat (top)" in {name.text for name in again.names}


def test_no_slip_of_the_hand_crashes_the_reader():
    dice = random.Random(0)
    texts = sheet(), sheet("T{}", "B{}", "RGBY", "", "{} {} {} {}"), "0012 3400\n5600 0078\n", "aabb\n" * 4
    for _ in range(400):
        text = list(dice.choice(texts))
        for _ in range(dice.randint(1, 4)):
            at = dice.randrange(len(text) + 1)
            text[at : at + dice.choice([0, 1, 1, 9, 400])] = dice.choice([*"\n,;/-#\"'()[] 0aİ²", ""])
        try:
            puzzle = parse("".join(text))
        except InputError:
            continue
        assert len(puzzle.pieces) == puzzle.cells


FRENCH = ("hérisson", "écureuil", "chèvre", "zèbre"), "{}/tête", "{}/queue"
GERMAN = ("Bär", "Löwe", "Möwe", "Kuh"), "{}/Kopf", "{}/Fuß"
EMOJI = "🦉🦊🐰🐱", "{}/head", "{}/tail"
MINUS = ANIMALS, "{}", "\N{MINUS SIGN}{}"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_names_are_read_as_they_were_saved(tmp_path, encoding):
    for pictures, head, tail in [FRENCH, GERMAN] + [EMOJI, MINUS] * (encoding != "cp1252"):
        for seed in range(6):
            text = sheet(head, tail, pictures, "", "{},{},{},{}", generate(3, 3, 4, seed, turns=True, halves=True))
            (tmp_path / "p.csv").write_bytes(text.encode(encoding))
            assert read(tmp_path / "p.csv") == parse(text)


def test_a_small_file_with_typographic_minus_signs(tmp_path):
    (tmp_path / "p.txt").write_text("\N{MINUS SIGN}2 2 \N{MINUS SIGN}1 1\n" * 4, "utf-8")
    assert read(tmp_path / "p.txt").pieces == ((-2, 2, -1, 1),) * 4


def test_an_accent_after_a_long_comment(tmp_path):
    text = sheet(*FRENCH[1:], FRENCH[0])
    (tmp_path / "p.csv").write_text(f"# {'-' * 300_000}\n{text}", "utf-8")
    assert read(tmp_path / "p.csv") == parse(text)
