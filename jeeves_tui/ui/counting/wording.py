"""The counter's findings as plain sentences."""

import math
from collections.abc import Iterable, Sequence

from jeeves_tui.counting.board import Board
from jeeves_tui.counting.estimates import Estimate
from jeeves_tui.counting.wording import Count, error_bar, log10, number, power
from jeeves_tui.ui.counting.findings import Findings, Placing, Start
from jeeves_tui.wording import counted

CAVEAT = "More orders does not mean an easier puzzle."
HINT = "Space or a click adds a seed."


def unbroken(text: str) -> str:
    """A number that no line break may split."""
    return text.replace(" x ", "\N{NO-BREAK SPACE}x\N{NO-BREAK SPACE}")


def describe(board: Board) -> str:
    holes = f" · {counted(len(board.holes), 'hole')}" if board.holes else ""
    return f"{board.rows}x{board.cols} · {counted(len(board.cells), 'piece')}{holes}"


def kind(found: Findings) -> str:
    return " · ≈ estimates" if found.estimated else " · exact" if found.countable else ""


def doubt(count: Count) -> float:
    """Decades either way, and infinite where there is no error bar."""
    return 0 if isinstance(count, int) else math.inf if count.plus_minus is None else count.plus_minus


def short_bar(estimate: Estimate) -> str:
    """The error bar in a dozen characters."""
    if estimate.plus_minus is None:
        return "no error bar"
    _, is_factor, factor = (said := error_bar(estimate)).partition("a factor of ")
    return f"within {factor}x" if is_factor else said


def ratio(more: Count, fewer: Count) -> str:
    gap, unsure = log10(more) - log10(fewer), doubt(more) + doubt(fewer)
    return unbroken(f"about {power(gap, 2 if unsure < 0.3 else 1)}" if unsure else power(gap))


def verdict(known: Sequence[tuple[Start, Count]], starts: int, busy: bool) -> str:
    """Which start leaves the most ways, and by how much. It claims no more than the error bars allow."""
    sure = [one for one in known if math.isfinite(doubt(one[1]))]
    if len(sure) < 2:
        why = "Too early to say" if busy else "The time allowed was too short to say"
        return f"{why}: a figure without an error bar may be far too low."
    said = _ranking(sure)
    if len(sure) < len(known):
        return f"Of those with an error bar, {said}"
    return f"So far {said}" if len(known) < starts else said[0].upper() + said[1:]


def best_and_worst(most: Count, fewest: Count, whole: bool) -> str:
    so_far = "" if whole else "so far "
    if math.isinf(unsure := doubt(most) + doubt(fewest)):
        return "A rough map: without error bars, even its best and worst cells may be wrong."
    if most == fewest:
        return f"Every cell {so_far}leaves the same number of ways."
    if log10(most) - log10(fewest) < unsure:
        return "The best and worst starts are too close to call."
    return f"The best start {so_far}leaves {ratio(most, fewest)} times as many ways as the worst."


def _ranking(known: Sequence[tuple[Start, Count]]) -> str:
    (best, most), *rest = sorted(known, key=lambda one: -log10(one[1]))
    level = [one for one in rest if one[1] == most or log10(most) - log10(one[1]) < doubt(most) + doubt(one[1])]
    leads = _listed(
        f"{ratio(most, count)} times {'' if at else 'as many as '}{start.phrase}"
        for at, (start, count) in enumerate(one for one in rest if one not in level)
    )
    if not level:
        return f"{best.phrase} {'leave' if len(best.seeds) > 1 else 'leaves'} the most ways: {leads}."
    names = _listed([best.phrase, *(start.phrase for start, _ in level)])
    same = "leave the same number of ways" if all(count == most for _, count in level) else "are too close to call"
    return f"{names} {same}: {leads}." if leads else f"{names} {same}."


def touching(board: Board, starts: Iterable[Start]) -> str:
    names = [start.phrase for start in starts if board.touching(start.seeds)]
    return f"{_listed(names).capitalize()} touch; counted all the same." if names else ""


def connected_share(found: Findings) -> str:
    sigma = found.counts.get(None)
    if sigma is None:
        return ""
    rarity = max(0, found.log_total - log10(sigma))
    if isinstance(sigma, Estimate):
        return f"One order in {unbroken(number(Estimate(rarity, sigma.plus_minus)))} stays connected."
    if len(found.by_islands) == 1:
        return "Every order stays connected."
    percent = "" if " x " in power(2 - rarity) else f" ({power(2 - rarity)}%)"
    return f"One order in {unbroken(power(rarity))} stays connected{percent}."


def standing(placing: Placing) -> str:
    """Where the user's order falls among the random ones."""
    shares, mine = placing.random_shares, placing.extra_islands
    fewer, more = sum(shares[:mine]), sum(shares[mine + 1 :])
    if not fewer and not more:
        return "So did every random order."
    word, share = ("fewer", more) if more >= fewer else ("more", fewer)
    return f"That is {word} than {'over 99%' if share > 0.99 else f'{share:.0%}'} of random orders."


def _listed(phrases: Iterable[str]) -> str:
    *most, last = list(phrases) or [""]
    return f"{', '.join(most)} and {last}" if most else last
