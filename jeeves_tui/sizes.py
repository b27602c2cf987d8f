"""Rows and columns, and piece counts, as people type them."""

import re
import unicodedata

from jeeves_tui.errors import InputError

_TIMES = r"[x*\N{MULTIPLICATION SIGN}\N{MULTIPLICATION X}\N{CYRILLIC SMALL LETTER HA}]|by"
_SIZE = re.compile(rf"(\d{{1,99}}) ?([a-z]*?) ?(?:{_TIMES}|[ ]|(?<=[a-z]), ?) ?(\d{{1,99}}) ?([a-z]*)")
_COUNT = re.compile(r"\s*(\d{1,3}(?:[,. ]\d{3}){1,2}|\d{1,9})\s*(?:pieces|pcs)?\s*", re.IGNORECASE)
_ROWS = ("", "row", "rows", "high", "tall", "down")
_COLUMNS = ("", "column", "columns", "col", "cols", "wide", "across")


def read_size(text: str) -> tuple[int, int] | None:
    """Rows and columns from `27x38`, `27 by 38` or `38 columns, 27 rows`. None if it is no size."""
    match = _SIZE.fullmatch(" ".join(unicodedata.normalize("NFKC", text).casefold().split()))
    if match and match[2] in _ROWS and match[4] in _COLUMNS:
        return int(match[1]), int(match[3])
    if match and match[2] in _COLUMNS and match[4] in _ROWS:
        return int(match[3]), int(match[1])
    return None


def read_count(text: str) -> int | None:
    """A piece count as people type it, such as `1,000` or `500 pieces`. None if it is no count."""
    match = _COUNT.fullmatch(text)
    return int(re.sub(r"\D", "", match[1])) if match else None


def parse_size(text: str) -> tuple[int, int]:
    if size := read_size(text):
        return size
    raise InputError(f"'{text}' is not a grid: give rows x columns, such as 27x38.")
