"""The Textual app."""

import gc

from jeeves_tui.edges.puzzle import Puzzle
from jeeves_tui.ui.app import JeevesApp
from jeeves_tui.ui.graphics import find_graphics

COLLECT_AFTER = 50_000  # new objects: a redraw makes thousands, and a collection at the usual 700 stalls it


def run(session: str | None = None, demo: bool = False, edges: Puzzle | bool = False) -> None:
    """Open the app on the demo, on the session with this name or folder, or else on the home screen.

    `edges` opens the edge-matching board: on this puzzle, or with True on the saved game.
    """
    app = JeevesApp(session, demo, find_graphics(), edges)
    gc.freeze()
    gc.set_threshold(COLLECT_AFTER)
    app.run()
    if app.return_code:
        raise SystemExit(app.return_code)
