"""The puzzle in play: its screen, the widgets on it, and its dialogs."""
