"""Photos go by letters wherever the user sees them: A to Z, then AA."""

from functools import cache


@cache
def letter(photo: int) -> str:
    """The letter of the photo with this number, from 0."""
    before, last = divmod(photo, 26)
    return (letter(before - 1) if before else "") + chr(ord("A") + last)
