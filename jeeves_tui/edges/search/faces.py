"""The ways in which the pieces can lie, and the cells where the rules allow each."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from jeeves_tui.edges.puzzle import Board, Laid, Puzzle, Sides

TOP, RIGHT, BOTTOM, LEFT = range(4)


class Faces:
    """A face is one look of one kind of piece. Identical pieces are one kind, so no layout is met twice.

    A kept piece is a kind of its own, with one face and one cell.
    """

    def __init__(self, puzzle: Puzzle, keep: Board) -> None:
        self.puzzle, self.keep = puzzle, keep
        self.pieces: list[list[int]] = []  # of each kind
        self.looks: list[Sides] = []  # of each face
        kinds: list[int] = []

        def add(pieces: list[int], looks: Iterable[Sides]) -> None:
            for look in looks:
                self.looks.append(look)
                kinds.append(len(self.pieces))
            self.pieces.append(pieces)

        for laid in filter(None, keep):
            add([laid[0]], [puzzle.sides(laid)])
        self.kept = np.array([laid is not None for laid in keep])
        alike: dict[Sides, list[int]] = {}
        for piece in sorted(set(range(len(puzzle.pieces))) - {laid[0] for laid in keep if laid}):
            alike.setdefault(min(self._turned(piece)), []).append(piece)
        for pieces in alike.values():
            add(pieces, dict.fromkeys(self._turned(pieces[0])))
        self.kinds = np.array(kinds)

        # Colours are numbered afresh, so that their size does not matter. 0 stays 0.
        numbers = {colour: at for at, colour in enumerate(dict.fromkeys([0, *(c for p in puzzle.pieces for c in p)]))}
        self.colours = len(numbers)
        self.sides = np.array([[numbers[colour] for colour in look] for look in self.looks])
        self.allowed = self._allowed()  # by cell and face

        # The quarter turns of the whole board that give a board of the same shape.
        self.spins = [] if not puzzle.turns else [1, 2, 3] if puzzle.rows == puzzle.cols else [2]
        self.pin = self._pin()
        self.worth = 1 if self.pin is None else len(self.spins) + 1  # layouts for each one met

    def _turned(self, piece: int) -> list[Sides]:
        return [self.puzzle.sides((piece, turn)) for turn in range(4 if self.puzzle.turns else 1)]

    def _allowed(self) -> np.ndarray:
        rows, cols = self.puzzle.rows, self.puzzle.cols
        cells = np.flatnonzero(self.kept)
        allowed = np.ones((rows * cols, len(self.looks)), bool)
        allowed[cells] = allowed[:, : len(cells)] = False
        allowed[cells, np.arange(len(cells))] = True
        grid = allowed.reshape(rows, cols, -1)
        if self.puzzle.frame:
            row, col = np.indices((rows, cols))
            for side, outer in enumerate([row == 0, col == cols - 1, row == rows - 1, col == 0]):
                grid &= outer[:, :, None] == (self.sides[:, side] == 0)
        for face, cell in enumerate(cells.tolist()):
            r, c = divmod(cell, cols)
            for side, (y, x) in enumerate([(r - 1, c), (r, c + 1), (r + 1, c), (r, c - 1)]):
                if 0 <= y < rows and 0 <= x < cols:
                    grid[y, x] &= self.sides[:, (side + 2) % 4] == self.sides[face, side]
        return allowed

    def _pin(self) -> int | None:
        """A piece like no other, with four looks: fixing its turn leaves one of each set of turned boards."""
        if not self.spins or self.kept.any():
            return None
        unique = [kind for kind, looks in enumerate(np.bincount(self.kinds)) if looks == 4 * len(self.pieces[kind])]
        # A corner piece is best, since its turn fixes its cell too.
        return max(unique, key=lambda kind: self.puzzle.pieces[self.pieces[kind][0]].count(0), default=None)

    def hopeless(self) -> bool:
        """Whether counting alone shows that nothing fits, which a search could take for ever to find."""
        if not self.allowed.any(axis=1).all():
            return True
        if len(np.unique(self.kinds[self.allowed.any(axis=0)])) < len(self.pieces):
            return True
        puzzle = self.puzzle
        # Every inner border takes two sides of one colour. The sides left over must face outwards.
        if puzzle.turns:
            totals = Counter(colour for piece in puzzle.pieces for colour in piece)
            spare = [(sum(total % 2 for total in totals.values()), 2 * (puzzle.rows + puzzle.cols))]
        else:
            on = [Counter(piece[side] for piece in puzzle.pieces) for side in range(4)]
            spare = [((on[TOP] - on[BOTTOM]).total(), puzzle.cols), ((on[LEFT] - on[RIGHT]).total(), puzzle.rows)]
        if puzzle.frame and sum(piece.count(0) for piece in puzzle.pieces) != 2 * (puzzle.rows + puzzle.cols):
            return True
        return any(sides > (0 if puzzle.frame else room) for sides, room in spare)

    def board(self, laid: Iterable[tuple[int, int]]) -> Board:
        """The board with the kept pieces and these (cell, face) pairs."""
        board: list[Laid | None] = list(self.keep)
        unused = [iter(pieces) for pieces in self.pieces]
        for cell, face in laid:
            if board[cell] is None:
                piece = next(unused[self.kinds[face]])
                board[cell] = piece, self._turned(piece).index(self.looks[face])
        return tuple(board)
