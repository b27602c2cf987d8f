"""An order of the cells and of the faces, as the tables that the compiled loop reads."""

from typing import NamedTuple

import numpy as np

from jeeves_tui.edge_puzzle.puzzle import BOTTOM, LEFT, RIGHT, TOP, Board
from jeeves_tui.edge_puzzle.search.faces import Faces

# After a change to WORD or ONWARD, clear numba's cache.
WORD = 64  # bits; each face has one bit, its slot
ONWARD = np.uint64(1 << WORD - 1)  # a word's last bit is no face: it says that more may fit in the next word
WHIM = 0.2  # spread of the noise on a colour's rarity, in natural logs: enough that routes differ in what they use up

# The colour that a face wants below it, the first word of the faces that fit there, and those faces.
SLOT = np.dtype([("bottom", "u4"), ("word", "u4"), ("below", "u8")])
# A step is a cell's place in the order, from 1. Step 0 stands for the border, and holds the last slot.
STEP = np.dtype(
    [
        ("above", "u8"),  # the step above
        ("opens_line", "u8"),  # every bit, if the step before is no neighbour
        ("favoured", "u8"),  # faces to try first
        ("slot", "u8"),  # the face laid
        ("word", "u8"),
        ("untried", "u8"),  # the faces of that word that fit and are still to try
        ("back", "u8"),  # the latest earlier step with something left to try
        ("spare", "u8"),  # makes the size a power of two, so that a step is found by a shift
    ]
)


class Tables(NamedTuple):
    """Those of words are flat, to share one stride. "Top" and "left" are the sides that face earlier steps."""

    slots: np.ndarray  # of SLOT
    allowed: np.ndarray  # by step and word
    by_top: np.ndarray  # by colour and word
    beside: np.ndarray  # by slot and word: the faces that fit to its right
    toggles: np.ndarray  # by slot and word: the faces that laying it takes away, and those of its twin that it frees
    kept: np.ndarray  # by step, from 0 here and below
    spun_from: np.ndarray  # by turn of the whole board, and step: the step whose piece lands there
    looks: np.ndarray  # by turn of the whole board (none first), and slot: a number for how the face then looks


class Route:
    """Line by line from one corner, so that each piece meets two laid ones as early as possible."""

    def __init__(self, faces: Faces, random: np.random.Generator) -> None:
        self.faces = faces
        grid, top, left = _scan(faces, random)
        self.cells = grid.ravel()
        steps = len(self.cells)
        self.face_at, words = _slots(faces.sides[:, top], _rarest_first(faces, random), faces.colours, random)
        real = self.face_at >= 0
        sides, wants, owners = faces.sides[self.face_at], faces.wants[self.face_at], faces.owners[self.face_at]

        def bits(chosen: np.ndarray) -> np.ndarray:
            return np.packbits(np.ascontiguousarray(chosen & real), axis=1, bitorder="little").view("<u8")

        def by_colour(side: int) -> np.ndarray:
            chosen = np.arange(faces.colours + 1)[:, None] == sides[:, side]
            chosen[-1] = True  # an extra colour that matches all, for a border without a frame
            return bits(chosen)

        by_top = by_colour(top)
        word = np.arange(by_top.shape[1])
        by_top[(words[:, :1] <= word) & (word < words[:, 1:])] |= ONWARD
        slots = np.zeros(len(sides), SLOT)
        slots["bottom"] = wants[:, (top + 2) % 4]
        slots["bottom"][-1] = 0 if faces.puzzle.frame else faces.colours
        slots["word"] = words[slots["bottom"], 0]
        slots["below"] = by_top[slots["bottom"], slots["word"]]
        own = bits(np.arange(steps)[:, None] == owners)
        toggles = own.copy()
        for queue in faces.queues:
            toggles[queue[:-1]] |= own[queue[1:]]
        allowed = bits(_pinned(faces, self.cells)[:, self.face_at]) | ONWARD
        spun_from, looks = _spins(faces, self.cells)

        # A walk starts from copies of these two.
        self.free = np.bitwise_or.reduce(own[[queue[0] for queue in faces.queues]]) | ONWARD
        self.steps = np.zeros(steps + 1, STEP)
        self.steps["above"] = np.maximum(np.arange(steps + 1) - grid.shape[1], 0)
        self.steps["opens_line"][1 :: grid.shape[1]] = ~np.uint64(0)
        self.steps["slot"] = len(slots) - 1
        word = self.steps["word"][1] = slots["word"][-1]
        self.steps["untried"][1] = slots["below"][-1] & allowed[0, word] & self.free[word]
        self.tables = Tables(
            slots=slots,
            allowed=np.vstack([allowed[:1], allowed]).ravel(),
            by_top=by_top.ravel(),
            beside=(by_colour(left) | ONWARD)[wants[:, (left + 2) % 4]].ravel(),
            toggles=toggles[owners].ravel(),
            kept=faces.kept[self.cells],
            spun_from=_small(spun_from),
            looks=_small(looks[:, self.face_at]),
        )

    def board(self, path: np.ndarray) -> Board:
        """The board with these slots on the first steps."""
        return self.faces.board(zip(self.cells.tolist(), self.face_at[path].tolist(), strict=False))


def _small(numbers: np.ndarray | list) -> np.ndarray:
    # Unsigned, so that the compiled loop need not check for negative indices.
    return np.ascontiguousarray(numbers, np.uint32)


def _scan(faces: Faces, random: np.random.Generator) -> tuple[np.ndarray, int, int]:
    """The cells in lines, and the two sides that face earlier cells."""
    cells = np.arange(len(faces.kept)).reshape(faces.puzzle.rows, faces.puzzle.cols)
    scans = []
    for down, top in (1, TOP), (-1, BOTTOM):
        for across, left in (1, LEFT), (-1, RIGHT):
            scans += [(cells[::down, ::across], top, left), (cells[::down, ::across].T, left, top)]
    # Short lines, and kept pieces early, both bring dead ends to light sooner.
    return min(
        (scans[at] for at in random.permutation(len(scans))),
        key=lambda scan: (scan[0].shape[1], np.flatnonzero(faces.kept[scan[0].ravel()]).sum()),
    )


def _rarest_first(faces: Faces, random: np.random.Generator) -> list[int]:
    """The faces in the order to try. Using up rare colours early leaves pieces that fit each other more often."""
    common = np.log1p(np.bincount(faces.sides.ravel(), minlength=faces.colours)) + random.normal(0, WHIM, faces.colours)
    return np.argsort(common[faces.sides].sum(axis=1) + random.normal(0, WHIM / 10, len(faces.sides))).tolist()


def _slots(
    tops: np.ndarray, order: list[int], colours: int, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The face in each slot, or -1, and each colour's words. Faces of one top colour share a word if they can."""
    groups: list[list[int]] = [[] for _ in range(colours)]
    for face in order:
        groups[tops[face]].append(face)
    room = WORD - 1  # faces in a word
    face_at: list[int] = []
    words = np.zeros((colours + 1, 2), int)
    for colour in random.permutation(colours):
        if len(groups[colour]) > (spare := -len(face_at) % room):
            face_at += [-1] * spare
        if groups[colour]:
            words[colour] = len(face_at) // room, (len(face_at) + len(groups[colour]) - 1) // room
            face_at += groups[colour]
    words[-1, 1] = (len(face_at) - 1) // room
    by_word = np.reshape(face_at + [-1] * (-len(face_at) % room), (-1, room))
    return np.pad(by_word, ((0, 0), (0, 1)), constant_values=-1).ravel(), words


def _pinned(faces: Faces, cells: np.ndarray) -> np.ndarray:
    """The faces allowed at each step, less those that only give a turn of another layout."""
    allowed = faces.allowed[cells]
    if faces.pin is not None:
        own = np.flatnonzero(faces.owners == faces.pin)  # in order of turn
        # Of the turns that would do, take those that let it be laid soonest.
        soonest = [allowed[:, face].argmax() for face in own]
        if faces.multiplicity == 4:
            spared = [own[np.argmin(soonest)]]
        else:
            spared = [own[turn + 2 * (soonest[turn + 2] < soonest[turn])] for turn in (0, 1)]
        allowed[:, np.setdiff1d(own, spared)] = False
        # Say so if that leaves it one cell, or other pieces would be tried there in vain.
        homes = np.flatnonzero(allowed[:, own].any(axis=1))
        if len(homes) == 1:
            allowed[homes[0]] &= faces.owners == faces.pin
    return allowed


def _spins(faces: Faces, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What is needed to compare a layout with its turns, where no pinned piece rules them out."""
    spins = [0, *faces.spins] if faces.pin is None else [0]
    step_of = np.argsort(cells).reshape(faces.puzzle.rows, faces.puzzle.cols)
    looks = [np.roll(faces.sides, by, axis=1) @ faces.colours ** np.arange(4) for by in spins]  # the sides as digits
    return np.array([np.rot90(step_of, -by).ravel()[cells] for by in spins]), np.array(looks)
