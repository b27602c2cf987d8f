"""The ways in which the pieces can lie, and the cells where the rules allow each."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from jeeves_tui.edge_puzzle.puzzle import BOTTOM, LEFT, RIGHT, TOP, Board, Laid, Puzzle, Sides, mate


class Faces:
    """A face is one look of one piece. A kept piece has one face, and one cell.

    Identical pieces queue, each free only once the one before it is laid, so that no layout is met twice.
    """

    def __init__(self, puzzle: Puzzle, keep: Board, count: bool) -> None:
        self.puzzle, self.keep = puzzle, keep
        self.kept = np.array([laid is not None for laid in keep])
        self.laid = [laid for laid in keep if laid]  # by face
        self.queues = [[piece] for piece, _ in self.laid]
        alike: dict[Sides, list[int]] = {}
        for piece in sorted(set(range(puzzle.cells)) - {piece for piece, _ in self.laid}):
            turns = {puzzle.sides((piece, turn)): turn for turn in ((3, 2, 1, 0) if puzzle.turns else (0,))}
            self.laid += [(piece, turn) for turn in sorted(turns.values())]
            alike.setdefault(min(turns), []).append(piece)
        self.queues += alike.values()
        self.looks = [puzzle.sides(laid) for laid in self.laid]
        self.owners = np.array([piece for piece, _ in self.laid])

        # Colours are numbered afresh, so that their size does not matter. 0 stays 0.
        used = [0, *(colour for piece in puzzle.pieces for colour in piece)]
        numbers = {colour: at for at, colour in enumerate(dict.fromkeys([*used, *map(self._mate, used)]))}
        self.colours = len(numbers)
        mates = np.array([numbers[self._mate(colour)] for colour in numbers])
        self.sides = np.array([[numbers[colour] for colour in look] for look in self.looks])
        self.wants = mates[self.sides]  # by face and side: the colour that may touch it
        self.allowed = self._allowed()  # by cell and face

        # The quarter turns of the whole board that give a board of the same shape.
        self.spins = [] if not puzzle.turns else [1, 2, 3] if puzzle.rows == puzzle.cols else [2]
        # Without a frame a pin loses more solutions than it saves placements, so it only serves a count.
        self.pin = self._pin() if count or puzzle.frame else None
        self.multiplicity = 1 if self.pin is None else len(self.spins) + 1  # layouts for each one met

    def _mate(self, colour: int) -> int:
        return mate(colour, self.puzzle.halves)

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
                    grid[y, x] &= self.sides[:, (side + 2) % 4] == self.wants[face, side]
        return allowed

    def _pin(self) -> int | None:
        """A piece like no other, with four looks: fixing its turn leaves one of each set of turned boards."""
        if not self.spins or self.kept.any():
            return None
        looks = np.bincount(self.owners)
        unique = [piece for piece, *twins in self.queues if looks[piece] == 4 and not twins]
        # A corner piece is best, since its turn fixes its cell too.
        return max(unique, key=lambda piece: self.puzzle.pieces[piece].count(0), default=None)

    def hopeless(self) -> bool:
        """Whether counting alone shows that nothing fits, which a search could take for ever to find."""
        if not self.allowed.any(axis=1).all():
            return True
        if len(np.unique(self.owners[self.allowed.any(axis=0)])) < self.puzzle.cells:
            return True
        puzzle = self.puzzle
        # Every inner border takes a side and its mate. The sides left over must face outwards.
        if puzzle.turns:
            totals = Counter(colour for piece in puzzle.pieces for colour in piece)
            unmatched = (
                total % 2 if self._mate(colour) == colour else max(total - totals[self._mate(colour)], 0)
                for colour, total in totals.items()
            )
            spare = [(sum(unmatched), 2 * (puzzle.rows + puzzle.cols))]
        else:
            on = [Counter(piece[side] for piece in puzzle.pieces) for side in range(4)]
            met = [Counter(self._mate(piece[side]) for piece in puzzle.pieces) for side in range(4)]
            spare = [((on[TOP] - met[BOTTOM]).total(), puzzle.cols), ((on[LEFT] - met[RIGHT]).total(), puzzle.rows)]
        if puzzle.frame and sum(piece.count(0) for piece in puzzle.pieces) != 2 * (puzzle.rows + puzzle.cols):
            return True
        return any(sides > (0 if puzzle.frame else room) for sides, room in spare)

    def board(self, laid: Iterable[tuple[int, int]]) -> Board:
        """The board with the kept pieces and these (cell, face) pairs."""
        board: list[Laid | None] = list(self.keep)
        for cell, face in laid:
            board[cell] = self.laid[face]
        return tuple(board)
