"""One page of a guided flow."""

from textual.containers import Vertical

from jeeves_tui.ui.setup.framing import Framing


class Step(Vertical):
    TITLE = ""
    ABOUT = ""  # what the help says

    def enter(self, framing: Framing) -> None:
        """Come into view, and take the focus."""
        self.framing = framing
        self.query("Input").first().focus()
