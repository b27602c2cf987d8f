"""Links to the Eternity II viewer, which hold a whole board. They are only read and written, never opened."""

import html
import re
from string import ascii_lowercase
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

from jeeves_tui.edge_puzzle.files import headings
from jeeves_tui.edge_puzzle.files.headings import QUOTED, Rules
from jeeves_tui.edge_puzzle.puzzle import FRAME, LONGEST_SIDE, Board, Puzzle
from jeeves_tui.errors import InputError

VIEWER = "https://e2.bucas.name/#"
EMPTY = "aaaa"  # a cell with no piece


class Link(NamedTuple):
    codes: list[str]  # four letters for each piece
    rules: Rules


def is_link(typed: str) -> bool:
    """Whether what was typed in place of a file's name is a link."""
    return bool(re.match(r"""\s*["'<]?https?://""", typed) or find(typed))


def find(line: str) -> str | None:
    """The link on a line, unless it is in a comment."""
    words = re.split(r"""[\s"<>]+""", re.split(r"(?:^|\s)(?:#\s|#http|//)", line, maxsplit=1)[0])
    return next((word for word in words if re.search(r"\bboard_(?:edges|w|h)=", word)), None)


def read(link: str) -> Link:
    fields = dict(parse_qsl(re.split(r"[#?]", html.unescape(link))[-1].rstrip(",;.)]'`")))
    letters = fields.get("board_edges", "").lower()
    if not letters:
        raise InputError("the link has no board_edges, which holds the pieces. Copy the whole link, on one line.")
    if stray := re.search(r"[^a-z]", letters):
        raise InputError(f"the link's board_edges has '{stray[0]}', and takes only letters.")
    rules: Rules = {"sides": headings.CLOCKWISE}
    for name, rule in ("board_h", "rows"), ("board_w", "columns"):
        if name in fields:
            if not re.fullmatch(r"[0-9]{1,9}", fields[name]):
                raise InputError(f"the link's {name} is '{fields[name][:QUOTED]}', and not a number of {rule}.")
            rules[rule] = str(int(fields[name]))
    rules |= {rule: "no" for rule in ("turns", "frame") if fields.get(rule) == "no"}
    if len(letters) % 4:
        raise InputError(f"the link has {len(letters)} letters, not four for each cell. Copy it whole, on one line.")
    if len(letters) > 4 * LONGEST_SIDE**2:
        raise InputError(f"the link has {len(letters) // 4:,} cells, and a board is at most {LONGEST_SIDE} a side.")
    codes = re.findall("....", letters)
    if EMPTY in codes and len(codes) > 1 and "frame" not in rules:
        gaps = f"{codes.count(EMPTY)} of its {len(codes)} cells empty"
        raise InputError(f"the link leaves {gaps}, so it does not hold every piece. Give a full board.")
    return Link(codes, rules)


def obstacle(puzzle: Puzzle) -> str | None:
    """Why no link can hold this puzzle's boards."""
    if puzzle.halves:
        return "A link cannot hold heads and tails, since the viewer matches equal letters."
    if len(puzzle.colours) > len(ascii_lowercase):
        return f"A link has letters for {len(ascii_lowercase)} colours, and this puzzle has {len(puzzle.colours)}."
    return None


def write(puzzle: Puzzle, board: Board) -> str:
    """For a puzzle with no `obstacle`. Rules that the viewer takes for granted are named only where they are off."""
    colours = range(FRAME, len(ascii_lowercase))
    letters = dict(
        zip(colours if max(puzzle.colours) in colours else sorted(puzzle.colours), ascii_lowercase, strict=False)
    )
    edges = "".join("".join(letters[colour] for colour in puzzle.sides(laid)) if laid else EMPTY for laid in board)
    off = {rule: "no" for rule, on in (("turns", puzzle.turns), ("frame", puzzle.frame)) if not on}
    fields = {"puzzle": "Jeeves", "board_w": puzzle.cols, "board_h": puzzle.rows, **off, "board_edges": edges}
    return VIEWER + urlencode(fields)
