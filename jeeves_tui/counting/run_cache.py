"""Finished annealing runs on disk, so that an estimate goes on from where it was left."""

import json
from collections.abc import Sequence

from jeeves_tui.counting import cache_files
from jeeves_tui.counting.board import Board, Cell
from jeeves_tui.counting.error_bars import Run

VERSION = 1  # raise it when a run of the same length would come out differently


def load(board: Board, seeds: tuple[Cell, ...] | None) -> list[Run]:
    """The runs kept, or none if the file is missing or damaged."""
    return [Run(*run) for run in json.loads(cache_files.load("estimates", _question(board, seeds)) or b"[]")]


def save(board: Board, seeds: tuple[Cell, ...] | None, runs: Sequence[Run]) -> None:
    cache_files.save("estimates", _question(board, seeds), json.dumps(runs).encode())


def _question(board: Board, seeds: tuple[Cell, ...] | None) -> str:
    return repr((VERSION, board.rows, board.cols, sorted(board.holes), seeds))
