"""Keeps the hints in step with a session. The one door for the app and the command line."""

from jeeves_tui.assistant.add_photos import Added
from jeeves_tui.assistant.analysis import Advice
from jeeves_tui.assistant.assistant import Assistant
from jeeves_tui.assistant.board_update import BoardUpdate
from jeeves_tui.assistant.report import say_region
from jeeves_tui.assistant.shelf import delete_session, rename_session
from jeeves_tui.hint import Hint, Region
from jeeves_tui.session.events import SIDES, Shape
from jeeves_tui.session.grid import Cell, Grid, parse_cells, parse_corners, parse_grid
from jeeves_tui.session.shelf import (
    Summary,
    check_new_name,
    free_name,
    last_session,
    list_sessions,
    summarise,
)
from jeeves_tui.session.state import Piece, State

__all__ = [
    "SIDES",
    "Added",
    "Advice",
    "Assistant",
    "BoardUpdate",
    "Cell",
    "Grid",
    "Hint",
    "Piece",
    "Region",
    "Shape",
    "State",
    "Summary",
    "check_new_name",
    "delete_session",
    "free_name",
    "last_session",
    "list_sessions",
    "parse_cells",
    "parse_corners",
    "parse_grid",
    "rename_session",
    "say_region",
    "summarise",
]
