"""What the setting-up screens share."""

from pathlib import Path
from typing import TypeVar

from textual.widgets import Button

from jeeves_tui.ui.screens.dialog import DialogScreen

Result = TypeVar("Result")

STYLESHEET = Path(__file__).with_name("setup.tcss")


class SetupScreen(DialogScreen[Result]):
    CSS_PATH = STYLESHEET


def key_button(label: str, key: str, action: str, primary: bool = False) -> Button:
    """A button that names its key. It never takes the focus, so the arrows and Enter keep their meaning."""
    button = Button(f"{label} [dim]{key}[/]", "primary" if primary else "default", action=action, compact=True)
    button.can_focus = False
    return button
