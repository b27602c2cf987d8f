"""The Textual app."""

from jeeves_tui.ui.app import JeevesApp
from jeeves_tui.ui.graphics import find_graphics


def run(session: str | None = None, demo: bool = False) -> None:
    """Open the app on the demo, on the session with this name or folder, or else on the home screen."""
    app = JeevesApp(session, demo, find_graphics())
    app.run()
    if app.return_code:
        raise SystemExit(app.return_code)
