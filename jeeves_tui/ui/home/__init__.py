"""The home screen, and the dialogs that look after saved puzzles."""
