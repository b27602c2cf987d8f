"""The line that says what the last move did, or why it was refused, or asks for a cell."""

from textual.widgets import Label


class StatusLine(Label):
    def __init__(self, sentence: str) -> None:
        super().__init__(sentence, markup=False)
        self._sentence = ""

    def say(self, sentence: str) -> None:
        self._show(sentence, "")
        self._sentence = sentence

    def add(self, sentence: str) -> None:
        """Follow up what was last said, unless something more pressing has taken its place."""
        if not self.classes:
            self._show(f"{self._sentence} {sentence}".strip(), "")

    def ask(self, question: str) -> None:
        self._show(question, "-question")

    def refuse(self, reason: str) -> None:
        self._show(f"✗ {reason}", "-refusal")

    def forgive(self) -> None:
        """Drop a refusal or a question, once the user has moved on."""
        if self.classes:
            self.say("")

    def _show(self, text: str, kind: str) -> None:
        plain = not (kind or self.classes)  # one line, before and after, so the screen needs no new layout
        self.update(text, layout=not plain)
        if not plain:
            self.set_classes(kind)
