"""What the puzzle's widgets tell its screen."""

from textual.message import Message


class SelectionChanged(Message):
    """Asks for a redraw. The widget has changed the selection itself, since the next key can overtake a message."""
