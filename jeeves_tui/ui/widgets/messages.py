"""What widgets tell their screen."""

from textual.message import Message


class ChoiceChanged(Message):
    """Asks for a redraw. The widget has changed the choice itself, since the next key can overtake a message."""
