"""Pieces and their neighbours as bits, which is all that counting needs to know of a board or a graph."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from jeeves_tui.counting.board import Board, Cell

WORD = 64  # bits in a compiled set of pieces, and so the most pieces in a network


def bits(pieces: int) -> Iterator[int]:
    """The numbers of the pieces in a set."""
    while pieces:
        yield (pieces & -pieces).bit_length() - 1
        pieces &= pieces - 1


@dataclass(frozen=True)
class Network:
    """Pieces numbered from 0. A view renumbers them so that sets of the same shape can be recognised."""

    near: tuple[int, ...]  # each piece with its neighbours
    seeds: int = 0
    views: tuple[tuple[int, ...], ...] = ()
    slides: bool = False  # whether a connected set, in any view, keeps its shape when all its bits are shifted

    @property
    def unplaced(self) -> int:
        return (1 << len(self.near)) - 1 & ~self.seeds

    @property
    def starters(self) -> int:
        """The pieces that could start an island, since no seed touches them."""
        return sum(1 << piece for piece, near in enumerate(self.near) if not near & self.seeds)


def turned(cells: Sequence[Cell]) -> list[list[Cell]]:
    """The cells in each of the eight turns and mirror images, pushed into the top left corner."""
    images = []
    for laid in cells, [(col, row) for row, col in cells]:
        for down, across in (1, 1), (1, -1), (-1, 1), (-1, -1):
            top, left = min(row * down for row, _ in laid), min(col * across for _, col in laid)
            images.append([(row * down - top, col * across - left) for row, col in laid])
    return images


def symmetries(cells: Sequence[Cell]) -> list[tuple[int, ...]]:
    """Where each cell goes, by its number, under each turn or mirror image that leaves the shape as it is."""
    images = turned(cells)
    number = {cell: at for at, cell in enumerate(images[0])}
    return sorted({tuple(number[cell] for cell in image) for image in images if number.keys() == set(image)})


def of_board(board: Board, seeds: Sequence[Cell] = ()) -> Network:
    bit = {cell: 1 << at for at, cell in enumerate(board.cells)}
    near = tuple(bit[cell] + sum(bit[other] for other in board.neighbours(cell)) for cell in board.cells)
    images = turned(board.cells)
    stride = min(max(col for _, col in image) for image in images) + 2  # a spare column keeps the rows apart
    upright = [image for image in images if max(col for _, col in image) + 2 == stride]
    views = [tuple(row * stride + col for row, col in image) for image in upright]
    slides = max(map(max, views)) < WORD
    return Network(near, sum(bit[seed] for seed in seeds), tuple(views if slides else symmetries(board.cells)), slides)


def most_islands(near: Mapping[int, Iterable[int]]) -> int:
    """A bound, given each piece's neighbours: of a pair that touch, only one can start an island."""
    paired: set[int] = set()
    for piece, others in near.items():
        partner = next((other for other in others if other != piece and other not in paired), None)
        if piece not in paired and partner is not None:
            paired |= {piece, partner}
    return len(near) - len(paired) // 2
