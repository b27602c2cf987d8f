"""Solvable puzzles, made by colouring a finished board and shuffling it."""

import random

from jeeves_tui.edge_puzzle.checker import is_solved
from jeeves_tui.edge_puzzle.puzzle import FRAME, MOST_COLOURS, Puzzle, Sides, check_size, mate, turned
from jeeves_tui.errors import InputError
from jeeves_tui.progress import Progress, unwatched

PATIENCE = 20.0  # seconds of searching for a puzzle with one solution: a player gives up on a longer wait
MOST_DRAWS = 300  # puzzles: if none of these has one solution, the colours are too few for luck to help
MOST_SHUFFLES = 20  # of the tray: with very few colours, every order of it is a solution


def usual_colours(rows: int, cols: int, unique: bool = False, halves: bool = False) -> int:
    """Enough colours for few solutions, and not so many that each piece has only one neighbour."""
    few = max(rows, cols) + (1 if halves else 2)  # the 3x3 cards in shops have four pictures
    return min(3 * few, MOST_COLOURS - 1) if unique else few  # with turning and no frame, one solution needs many


def generate(
    rows: int,
    cols: int,
    colours: int | None = None,
    seed: int = 0,
    *,
    turns: bool = False,
    frame: bool = False,
    halves: bool = False,
    unique: bool = False,
    progress: Progress = unwatched,
) -> Puzzle:
    """The same arguments give the same puzzle. The frame's colour is not one of the `colours`.

    With `halves`, each of the `colours` is a picture with a head and a tail.
    """
    check_size(rows, cols)
    colours = usual_colours(rows, cols, unique, halves) if colours is None else colours
    if not 1 <= colours < MOST_COLOURS:
        raise InputError(f"A puzzle has 1 to {MOST_COLOURS - 1} colours, not {colours}.")
    dice = random.Random(seed)
    if not unique:
        return _draw(rows, cols, colours, turns, frame, halves, dice)

    from jeeves_tui.edge_puzzle.search import Report, search

    spent, share = 0.0, 0.0

    def tell(report: Report | None = None) -> None:
        searched = spent + (report.seconds if report else 0)
        progress("Looking for a puzzle with one solution", min(max(share, searched / PATIENCE), 1))

    for draw in range(MOST_DRAWS):
        share = draw / MOST_DRAWS
        tell()
        puzzle = _draw(rows, cols, colours, turns, frame, halves, dice)
        if _has_twins(puzzle):
            continue
        report = search(puzzle, count=True, most=puzzle.board_turns + 1, seconds=PATIENCE - spent, watch=tell)
        spent += report.seconds
        if report.outcome == "counted" and report.solutions <= puzzle.board_turns:
            return puzzle
        # Going on to the next draw would make the puzzle depend on the computer's speed.
        if report.outcome == "timed_out" or spent >= PATIENCE:
            raise InputError(
                f"No {rows}x{cols} puzzle was proved to have one solution in {PATIENCE:g} seconds. "
                "Try more colours or a smaller board."
            )
    raise InputError(f"All {MOST_DRAWS} puzzles tried have several solutions or identical pieces. Try more colours.")


def _draw(rows: int, cols: int, colours: int, turns: bool, frame: bool, halves: bool, dice: random.Random) -> Puzzle:
    pieces = _finished_board(rows, cols, colours, frame, halves, dice)
    for _ in range(MOST_SHUFFLES):
        dice.shuffle(pieces)
        tray = tuple(turned(piece, dice.randrange(4) if turns else 0) for piece in pieces)
        puzzle = Puzzle(rows, cols, tray, turns, frame, halves=halves)
        if not is_solved(puzzle, tuple((piece, 0) for piece in range(puzzle.cells))):
            break
    return puzzle


def _finished_board(rows: int, cols: int, colours: int, frame: bool, halves: bool, dice: random.Random) -> list[Sides]:
    # Colours are dealt evenly, so that all of them appear and none is a giveaway.
    borders = rows * (cols + 1) + cols * (rows + 1) - (2 * (rows + cols) if frame else 0)
    deck = [int(frame or halves) + border % colours for border in range(borders)]
    if halves:
        deck = [colour * dice.choice((1, -1)) for colour in deck]
    dice.shuffle(deck)

    def deal(outside: bool) -> int:
        return FRAME if frame and outside else deck.pop()

    above = [[deal(row in (0, rows)) for _ in range(cols)] for row in range(rows + 1)]
    before = [[deal(col in (0, cols)) for col in range(cols + 1)] for _ in range(rows)]
    return [
        (above[row][col], mate(before[row][col + 1], halves), mate(above[row + 1][col], halves), before[row][col])
        for row in range(rows)
        for col in range(cols)
    ]


def _has_twins(puzzle: Puzzle) -> bool:
    """Whether two pieces, or two turns of one, look the same: exchanging them gives a second layout."""
    looks = [turned(piece, turns) for piece in puzzle.pieces for turns in range(4 if puzzle.turns else 1)]
    return len(set(looks)) < len(looks)
