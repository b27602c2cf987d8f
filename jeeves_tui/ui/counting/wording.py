"""The counter's findings as plain sentences."""

import math
from collections.abc import Iterable, Sequence

from jeeves_tui.counting import exact
from jeeves_tui.counting.board import Board
from jeeves_tui.counting.estimates import Estimate
from jeeves_tui.counting.wording import Count, error_bar, log10, number, power
from jeeves_tui.ui.counting.findings import Findings, Placing, Start
from jeeves_tui.ui.edges.wording import counted

CAVEAT = "More orders does not mean an easier puzzle."


def unbroken(text: str) -> str:
    """A number that no line break may split."""
    return text.replace(" x ", "\N{NO-BREAK SPACE}x\N{NO-BREAK SPACE}")


def describe(board: Board) -> str:
    holes = f" · {counted(len(board.holes), 'hole')}" if board.holes else ""
    return f"{board.rows}x{board.cols} · {counted(len(board.cells), 'piece')}{holes}"


def kind(board: Board) -> str:
    return "exact" if exact.can_count(board) else "≈ estimates"


def doubt(count: Count) -> float:
    """Decades either way, and infinite where there is no error bar."""
    return 0 if isinstance(count, int) else math.inf if count.plus_minus is None else count.plus_minus


def short_bar(estimate: Estimate) -> str:
    """The error bar in a dozen characters."""
    said = error_bar(estimate).replace("within a factor of", "x or ÷").replace("within", "±")
    return "no error bar" if estimate.plus_minus is None else said


def ratio(more: Count, fewer: Count) -> str:
    gap, unsure = log10(more) - log10(fewer), doubt(more) + doubt(fewer)
    return unbroken(f"about {power(gap, 2 if unsure < 0.3 else 1)}" if unsure else power(gap))


def verdict(known: Sequence[tuple[Start, Count]]) -> str:
    """Which start leaves the most ways, and by how much. It claims no more than the error bars allow."""
    (best, most), *rest = sorted(known, key=lambda one: -log10(one[1]))
    level = [one for one in rest if one[1] == most or log10(most) - log10(one[1]) < doubt(most) + doubt(one[1])]
    if any(math.isinf(doubt(count)) for _, count in known):
        leader = f"so far the lead is with {best.phrase}"
        return f"Too early to say: {leader}, but not every estimate has an error bar yet."
    leads = _listed(
        f"{ratio(most, count)} times {'' if at else 'as many as '}{start.phrase}"
        for at, (start, count) in enumerate(one for one in rest if one not in level)
    )
    if not level:
        return f"{best.phrase.capitalize()} {'leave' if len(best.seeds) > 1 else 'leaves'} the most ways: {leads}."
    names = _listed([best.phrase, *(start.phrase for start, _ in level)]).capitalize()
    same = "leave the same number of ways" if all(count == most for _, count in level) else "are too close to call"
    return f"{names} {same}: {leads}." if leads else f"{names} {same}."


def touching(board: Board, starts: Iterable[Start]) -> str:
    names = [start.phrase for start in starts if board.touching(start.seeds)]
    return f"{_listed(names).capitalize()} touch on this board, and are counted all the same." if names else ""


def connected_share(found: Findings) -> str:
    sigma = found.counts.get(None)
    if sigma is None:
        return ""
    rarity = max(0, found.log_total - log10(sigma))
    if isinstance(sigma, Estimate):
        return f"Only 1 order in {unbroken(number(Estimate(rarity, sigma.plus_minus)))} stays connected."
    if len(found.by_islands) == 1:
        return "Every order stays connected."
    percent = "" if " x " in power(2 - rarity) else f" ({power(2 - rarity)}%)"
    return f"1 order in {unbroken(power(rarity))} stays connected{percent}."


def standing(placing: Placing) -> str:
    """Where the user's order falls among the random ones."""
    shares, mine = placing.random_shares, placing.extra_islands
    fewer, more = sum(shares[:mine]), sum(shares[mine + 1 :])
    if not fewer and not more:
        return "So does every random order sampled."
    word, share = ("fewer", more) if more >= fewer else ("more", fewer)
    return f"That is {word} than {'over 99%' if share > 0.99 else f'{share:.0%}'} of random orders."


def _listed(phrases: Iterable[str]) -> str:
    *most, last = list(phrases) or [""]
    return f"{', '.join(most)} and {last}" if most else last
