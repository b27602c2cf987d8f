"""Keeps the hints in step with a session. With `questions`, the one door for the app and the command line."""

from jeeves_tui.assistant.add_photos import Added, say_added
from jeeves_tui.assistant.advice import Advice, PieceReport, Report, say_region
from jeeves_tui.assistant.analysis import InterimAdvice
from jeeves_tui.assistant.assistant import Assistant
from jeeves_tui.assistant.box_photo import BoxPhoto, too_small, turn_corners, way_up_like
from jeeves_tui.assistant.free.map import map_for
from jeeves_tui.assistant.grids.correction import losses
from jeeves_tui.assistant.grids.from_count import likely_grids, suits
from jeeves_tui.assistant.grids.open_grid import say_shown
from jeeves_tui.assistant.hint_steps import STEPS, Area, Help, HintStep, Nudge, area_of, next_step, nudge
from jeeves_tui.assistant.layout import Layout
from jeeves_tui.assistant.layouts import layout_of
from jeeves_tui.assistant.live import (
    Changed,
    Live,
    Notice,
    PhotosAdded,
    Progressed,
    Solved,
    Solving,
    Update,
    create_for_play,
)
from jeeves_tui.assistant.photo_files import check_readable, is_photo
from jeeves_tui.assistant.pictures import CROP_SIDE, SMOOTH_SIDE, Glimpse
from jeeves_tui.assistant.questions.complete import Count, count_pieces
from jeeves_tui.assistant.sessionless import (
    Question,
    ask,
    ask_classic,
    ask_without_box,
    check_listing,
    scan,
    scramble,
    write_listing,
)
from jeeves_tui.assistant.shelf import (
    SUFFIX,
    delete_session,
    export_name,
    export_session,
    import_session,
    rename_session,
)
from jeeves_tui.assistant.table.board_update import BoardUpdate
from jeeves_tui.hint import HOPELESS, SURE, Hint, Join, Region, Spot, cell_at, is_cell
from jeeves_tui.session.events import SIDES, AddPhoto, Shape
from jeeves_tui.session.grid import (
    Cell,
    Corners,
    Cut,
    Grid,
    Outline,
    Point,
    check_count,
    name_cell,
    parse_cells,
    parse_corners,
    parse_count,
    parse_grid,
)
from jeeves_tui.session.shelf import Summary, check_new_name, free_name, last_session, list_sessions, summarise
from jeeves_tui.session.state import Piece, Sighting, State, parse_id
from jeeves_tui.sizes import read_count
