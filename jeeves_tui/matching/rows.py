"""Dataclasses of arrays that have one row for each sighting or piece."""

from collections.abc import Sequence
from typing import Self, TypeVar

import numpy as np


class Rows:
    """Its fields are arrays of one length, or other Rows."""

    def __len__(self) -> int:
        return len(next(iter(vars(self).values())))

    def __getitem__(self, which: np.ndarray | slice) -> Self:
        return type(self)(*(field[which] for field in vars(self).values()))

    def __add__(self, more: Self) -> Self:
        return concatenated([self, more])


Table = TypeVar("Table", bound=Rows)


def concatenated(parts: Sequence[Table]) -> Table:
    fields = zip(*(vars(part).values() for part in parts), strict=True)
    return type(parts[0])(*(concatenated(one) if isinstance(one[0], Rows) else np.concatenate(one) for one in fields))


def photo_numbers(photos: Sequence[Rows]) -> np.ndarray:
    """For each sighting of these photos, which of them it is in."""
    return np.repeat(np.arange(len(photos)), [len(one) for one in photos])
