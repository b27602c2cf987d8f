"""A line of text whose room is fixed."""

from textual.content import Content
from textual.widgets import Static


class Caption(Static):
    """Changes without a new layout of the screen, which would cost more than all else that a key does."""

    ALLOW_SELECT = False

    def on_mount(self) -> None:
        self.auto_links = False  # a key that can be clicked keeps its own colours

    def show(self, text: str | Content) -> None:
        content = Content(text) if isinstance(text, str) else text
        if not (isinstance(self.content, Content) and content.is_same(self.content)):
            self.update(content, layout=False)
