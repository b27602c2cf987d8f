"""Single lines of text: bars, chances, keys to click, captions and the status line."""

from textual.content import Content
from textual.style import Style
from textual.widgets import Label, Static

from jeeves_tui.assistant.questions.wording import say_chance
from jeeves_tui.hint import PROBABLE, SURE

METER_WIDTHS = range(5, 31)  # characters: a shorter bar says nothing, and a longer one no more
KEYS = {"Enter": "enter", "Esc": "escape", "Space": "space", "Ctrl+O": "ctrl+o", "F2": "f2", "Tab": "tab"}
KEYS |= {"+": "plus", "-": "minus", "?": "question_mark", ":": "colon", "Ctrl+S": "ctrl+s"}


def meter(share: float, width: int, colour: str = "$success") -> Content:
    full = round(share * width)
    return Content.assemble(("━" * full, colour), ("─" * (width - full), "$foreground 25%"))


def chance_columns(chance: float, room: int) -> Content:
    """A chance as a number, and as a bar too if there is room."""
    number = Content(f"{say_chance(chance):>4}")
    width = min(room - len(number) - 3, METER_WIDTHS[-1])
    colour = "$success" if chance >= SURE else "$primary" if chance >= PROBABLE else "$warning"
    return number + "  " + meter(chance, width, colour) if width in METER_WIDTHS else number


def key_link(key: str, does: str) -> Content:
    """A key and what it does. A click presses it."""
    line = Content.assemble((key, "bold $text-accent"), f" {does}")
    return line.stylize(Style.from_meta({"@click": f"app.simulate_key({KEYS.get(key, key)!r})"}))


def key_links(text: str) -> Content:
    """A line such as `Enter saves · Esc cancels`, with its keys made to click."""
    phrases = [phrase.partition(" ") for phrase in text.split(" · ")]
    return Content(" · ").join(
        key_link(key, does) if key in KEYS else Content(key + gap + does) for key, gap, does in phrases
    )


class Caption(Static):
    """Changes without a new layout of the screen, which would cost more than all else that a key does."""

    ALLOW_SELECT = False

    def on_mount(self) -> None:
        self.auto_links = False  # a key that can be clicked keeps its own colours

    def show(self, text: str | Content) -> None:
        content = Content(text) if isinstance(text, str) else text
        if not (isinstance(self.content, Content) and content.is_same(self.content)):
            self.update(content, layout=False)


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

    def fill(self, sentence: str) -> None:
        """Unless something has been said."""
        if not (self._sentence or self.classes):
            self.say(sentence)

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
