"""How photos are named, and things counted, wherever the user sees them."""

from functools import cache

FRACTIONS = {
    1 / 10: "a tenth",
    1 / 4: "a quarter",
    1 / 3: "a third",
    1 / 2: "half",
    2 / 3: "two thirds",
    3 / 4: "three quarters",
    9 / 10: "nine tenths",
}


@cache
def letter(photo: int) -> str:
    """The letter of the photo with this number, from 0: A to Z, then AA."""
    before, last = divmod(photo, 26)
    return (letter(before - 1) if before else "") + chr(ord("A") + last)


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def fraction(share: float) -> str:
    return FRACTIONS[min(FRACTIONS, key=lambda one: abs(one - share))]
