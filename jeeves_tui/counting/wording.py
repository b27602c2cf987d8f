"""Very large numbers as people read them."""

import math
from decimal import Decimal
from fractions import Fraction

from jeeves_tui.counting.error_bars import Estimate

Count = int | Estimate

PLAIN = 1_000_000  # below this a number is easier to read in full


def digits(count: int) -> str:
    """The count in decimal. `str` refuses past 4,300 digits, and 6000! has 20,066."""
    return f"{Decimal(count):f}"


def fraction(value: Fraction, stroke: str = "/") -> str:
    return digits(value.numerator) + (stroke + digits(value.denominator) if value.denominator > 1 else "")


def log10(count: Count) -> float:
    return count.log10 if isinstance(count, Estimate) else math.log10(count) if count else -math.inf


def doubt(count: Count) -> float:
    """Decades either way, and infinite where there is no error bar."""
    return 0 if isinstance(count, int) else math.inf if count.plus_minus is None else count.plus_minus


def unordered(count: Count, seeds: int) -> Count:
    """A count from seeds without the seeds' own orders."""
    if isinstance(count, int):
        return count // math.factorial(seeds)
    return count._replace(log10=count.log10 - math.log10(math.factorial(seeds)))


def number(count: Count, every_digit: bool = False) -> str:
    """`208`, `1.76 x 10^19` or `about 3.3 x 10^951`. An estimate gets only the figures that its bar supports."""
    if isinstance(count, int):
        return f"{Decimal(count):,f}" if every_digit or count < PLAIN else _scientific(Decimal(count), 3)
    if count.plus_minus is None:
        return f"roughly 10^{count.log10:.0f}"
    figures = 3 if count.plus_minus < 0.01 else 2 if count.plus_minus < 0.5 else 1
    return f"about {power(count.log10, figures)}"


def error_bar(estimate: Estimate) -> str:
    """How far off the estimate may be, either way: `within 12%` or `within a factor of 2.3`."""
    if estimate.plus_minus is None:
        return "no error bar yet"
    factor = 10**estimate.plus_minus
    if factor < 1.5:
        return f"within {math.ceil(100 * (factor - 1))}%"
    unit = 10 ** math.floor(estimate.plus_minus)  # so that two figures are kept
    return f"within a factor of {math.ceil(10 * factor / unit) * unit / 10:,.10g}"


def power(exponent: float, figures: int = 3) -> str:
    """Ten to this power, such as a ratio of two counts: `1.95`, `160` or `6.31 x 10^12`."""
    value = Decimal(10) ** Decimal(exponent)
    if Decimal("0.001") <= value < PLAIN:
        return f"{Decimal(f'{value:.{figures - 1}e}'):,f}"
    return _scientific(value, figures)


def _scientific(value: Decimal, figures: int) -> str:
    front, exponent = f"{value:.{figures - 1}e}".split("e")
    return f"{front} x 10^{int(exponent)}"


def usual_islands(mean: float, variance: float) -> str:
    return f"{mean:,.2f} on average, give or take {variance**0.5:,.2f} (variance {variance:,.2f})"
