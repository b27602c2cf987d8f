"""The keypad's keys, which have names of their own in terminals with Kitty's keyboard protocol."""

from textual.events import Key

SIGNS = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/", "decimal": ".", "separator": ",", "equal": "="}
NAMES = {"+": "plus", "-": "minus", "*": "asterisk", "/": "slash", ".": "full_stop", ",": "comma", "=": "equals_sign"}


def as_main_key(event: Key) -> None:
    """Make a keypad's key the one with the same sign on the main keyboard, for bindings and text fields alike."""
    if event.key in SIGNS:
        event.character = event.character or SIGNS[event.key]  # the decimal key is a comma in many layouts
        event.key = NAMES.get(event.character, event.key)
