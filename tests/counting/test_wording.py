import math

import pytest

from jeeves_tui.counting import wording
from jeeves_tui.counting.estimates import Estimate


@pytest.mark.parametrize(
    ("count", "words"),
    [
        (0, "0"),
        (999_999, "999,999"),
        (17_649_000_000_000_000_000, "1.76 x 10^19"),
        (9_996_000, "1.00 x 10^7"),
        (Estimate(19.2455, 0.005), "about 1.76 x 10^19"),
        (Estimate(951.52, 0.2), "about 3.3 x 10^951"),
        (Estimate(951.99, 0.9), "about 1 x 10^952"),
        (Estimate(2.318, 0.1), "about 210"),
        (Estimate(17001.7, None), "roughly 10^17002"),
    ],
)
def test_numbers(count, words):
    assert wording.number(count) == words


def test_numbers_past_pythons_limit_on_digits():
    huge = math.factorial(6000)
    assert wording.number(huge) == "2.68 x 10^20065"
    assert wording.digits(10**5000 + 7) == "1" + "0" * 4999 + "7"
    assert wording.number(huge, every_digit=True).replace(",", "") == wording.digits(huge)


@pytest.mark.parametrize(
    ("bar", "words"),
    [
        (0.001, "within 1%"),
        (0.05, "within 13%"),
        (0.31, "within a factor of 2.1"),
        (3.2, "within a factor of 1,600"),
        (None, "no error bar yet"),
    ],
)
def test_a_bar_is_rounded_outwards(bar, words):
    assert wording.error_bar(Estimate(50, bar)) == words


def test_counts_without_the_seeds_own_orders():
    assert wording.unordered(48, 4) == 2
    assert wording.unordered(Estimate(math.log10(2400), 0.1), 4) == pytest.approx((2, 0.1))
