"""Pieces that are joined to each other, by their ids or their numbers."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import TypeVar

Name = TypeVar("Name", int, str)


def neighbours_in(joins: Mapping[tuple[Name, Name], bool]) -> dict[Name, list[Name]]:
    neighbours = defaultdict(list)
    for one, other in (pair for pair, fits in joins.items() if fits):
        neighbours[one].append(other)
        neighbours[other].append(one)
    return neighbours


def block_of(piece: Name, neighbours: Mapping[Name, list[Name]]) -> dict[Name, Name]:
    """This piece and all that are joined to it, nearest first, each with the one before it on the way there."""
    block, found = {piece: piece}, [piece]
    for name in found:
        new = [other for other in neighbours.get(name, ()) if other not in block]
        block |= dict.fromkeys(new, name)
        found += new
    return block


def laying_order(first: Name, neighbours: Mapping[Name, list[Name]]) -> list[Name]:
    """The block of this piece. The one joined to most of those before comes next, so that loops close early."""
    order, waiting = dict[Name, None](), Counter([first])
    while waiting:
        piece = waiting.most_common(1)[0][0]
        del waiting[piece]
        order[piece] = None
        waiting.update(other for other in neighbours[piece] if other not in order)
    return list(order)
