"""The counter's findings as plain sentences."""

import math
from collections.abc import Iterable

from jeeves_tui.counting import verdict
from jeeves_tui.counting.board import Board
from jeeves_tui.counting.error_bars import Estimate
from jeeves_tui.counting.wording import Count, doubt, error_bar, log10, power
from jeeves_tui.ui.counting.findings import Findings, Placing, Start
from jeeves_tui.wording import counted

LONG_FACTOR = 4  # decades, from which a factor has too many digits for a short error bar
HINT = "Space or a click adds a seed."


def unbroken(text: str) -> str:
    """With numbers that no line break may split."""
    return text.replace(" x ", "\N{NO-BREAK SPACE}x\N{NO-BREAK SPACE}")


def describe(board: Board) -> str:
    holes = f" · {counted(len(board.holes), 'hole')}" if board.holes else ""
    return f"{board.rows}x{board.cols} · {counted(len(board.cells), 'piece')}{holes}"


def kind(found: Findings) -> str:
    return " · ≈ estimates" if found.estimated else " · exact" if found.countable else ""


def short_bar(estimate: Estimate) -> str:
    """The error bar in a dozen characters."""
    if estimate.plus_minus is None:
        return "no error bar"
    if estimate.plus_minus >= LONG_FACTOR:
        return f"within 10^{math.ceil(estimate.plus_minus)}x"
    _, is_factor, factor = (said := error_bar(estimate)).partition("a factor of ")
    return f"within {factor.replace(',', '')}x" if is_factor else said


def answer(board: Board, from_centre: Count | None, from_corners: Count | None, busy: bool) -> str:
    question = f"Does starting from the centre or {verdict.corners(board)} leave more ways to finish?"
    if from_centre is None or from_corners is None:
        return f"{question} {'Counting…' if busy else 'Press r to go on.'}"
    if from_centre == from_corners or verdict.apart(from_centre, from_corners):
        return unbroken(verdict.answer(board, from_centre, from_corners))
    if math.isfinite(doubt(from_centre) + doubt(from_corners)):
        return f"{question} Too close to call so far."
    return f"{question} {'Too early to say.' if busy else 'The time allowed was too short to say.'}"


def best_and_worst(most: Count, fewest: Count, whole: bool) -> str:
    so_far = "" if whole else "so far "
    if math.isinf(doubt(most) + doubt(fewest)):
        return "A rough map: without error bars, even its best and worst cells may be wrong."
    if most == fewest:
        return f"Every cell {so_far}leaves the same number of ways."
    if not verdict.apart(most, fewest):
        return "The best and worst starts are too close to call."
    return f"The best start {so_far}leaves {unbroken(verdict.ratio(most, fewest))} times as many ways as the worst."


def touching(board: Board, starts: Iterable[Start]) -> str:
    names = [start.phrase for start in starts if board.touching(start.seeds)]
    listed = " and ".join(", ".join(names).rsplit(", ", 1))
    return f"{listed.capitalize()} touch; counted all the same." if names else ""


def connected_share(found: Findings) -> str:
    if (sigma := found.count(None)) is None:
        return ""
    percent = power(2 + log10(sigma) - found.log_total)
    readable = len(found.by_islands) > 1 and " x " not in percent
    return unbroken(found.connected_share()) + (f" ({percent}%)." if readable else ".")


def standing(placing: Placing) -> str:
    """Where the user's order falls among the random ones."""
    shares, mine = placing.random_shares, placing.extra_islands
    fewer, more = sum(shares[:mine]), sum(shares[mine + 1 :])
    if not fewer and not more:
        return "So did every random order."
    word, share = ("fewer", more) if more >= fewer else ("more", fewer)
    return f"That is {word} than {'over 99%' if share > 0.99 else f'{share:.0%}'} of random orders."
