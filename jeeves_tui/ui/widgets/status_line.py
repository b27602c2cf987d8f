"""The line that says what the last move did, or why it was refused."""

from textual.widgets import Label


class StatusLine(Label):
    def __init__(self, sentence: str) -> None:
        super().__init__(sentence, markup=False)

    def say(self, sentence: str) -> None:
        self.update(sentence)
        self.remove_class("-refusal")

    def refuse(self, reason: str) -> None:
        self.update(f"✗ {reason}")
        self.add_class("-refusal")

    def forgive(self) -> None:
        """Drop a refusal, once the user has moved on."""
        if self.has_class("-refusal"):
            self.say("")
