"""The Textual app."""

import os
from collections.abc import Sequence
from typing import Literal

from jeeves_tui.edge_puzzle.puzzle import Puzzle
from jeeves_tui.ui.terminal import CRASHED, ERROR, OUTPUT, need_terminal, redirected, unechoed


def run(
    session: str | None = None,
    demo: Literal["grid", "free"] | None = None,
    edges: Puzzle | bool = False,
    notes: Sequence[str] = (),
) -> None:
    """Open the app on the demo, on the session with this name or folder, or else on the home screen.

    `edges` opens the edge-matching board: on this puzzle, or with True on the saved game. `notes` are shown over it.
    """
    need_terminal()
    os.environ.setdefault("TEXTUAL_FPS", "240")  # a key often takes two frames, and at 60 the wait is half its time
    from jeeves_tui.ui.app import JeevesApp
    from jeeves_tui.ui.graphics import find_graphics

    with unechoed(), redirected(ERROR, OUTPUT):  # Textual draws on standard error, wherever that was sent
        app = JeevesApp(session, demo, find_graphics(), edges, notes)
        app.run()
    if app.return_code != 0:
        raise SystemExit(app.return_code or CRASHED)
