"""Ids that a person can read: A7 is photo A's seventh piece, and after photo Z comes AA."""

import re
from typing import NamedTuple

from jeeves_tui.errors import MoveError
from jeeves_tui.letters import letter


class Sighting(NamedTuple):
    """One outline in one photo, both counted from 0. Sightings sort oldest first."""

    photo: int
    outline: int

    @property
    def id(self) -> str:
        return f"{letter(self.photo)}{self.outline + 1}"


def parse_id(text: str) -> Sighting:
    """An id as people type it, such as `a7` or `A 07`."""
    match = re.fullmatch(r"\s*([A-Za-z]{1,3})\s*0*([1-9][0-9]{0,8})\s*", text)
    if not match:
        raise MoveError(f"'{text}' is not a piece: an id is a photo's letter and a number, such as A7.")
    photo = 0
    for one in match[1].upper():
        photo = photo * 26 + ord(one) - ord("A") + 1
    return Sighting(photo - 1, int(match[2]) - 1)
