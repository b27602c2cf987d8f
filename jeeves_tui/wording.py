"""How photos are named, and things counted, wherever the user sees them."""

from functools import cache


@cache
def letter(photo: int) -> str:
    """The letter of the photo with this number, from 0: A to Z, then AA."""
    before, last = divmod(photo, 26)
    return (letter(before - 1) if before else "") + chr(ord("A") + last)


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"
