"""The pieces found in each new photo, and what was left out."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

import cv2
import numpy as np
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, HorizontalGroup, Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import Label, OptionList

from jeeves_tui.assistant import Assistant
from jeeves_tui.progress import Progress
from jeeves_tui.session.state import Sighting
from jeeves_tui.ui.screens.dialog import Problem
from jeeves_tui.ui.setup import help_pages
from jeeves_tui.ui.setup.parts import SetupScreen, key_button
from jeeves_tui.ui.widgets.picture import Picture
from jeeves_tui.ui.widgets.work_bar import WorkBar
from jeeves_tui.wording import counted, letter

SIDE = 1000  # pixels on the longer side: as large as a terminal shows a photo
TABLE_LIGHT = 0.45  # of its brightness: found pieces stand out, and missed ones can still be seen
WIDEST_OUTLINE = 12  # pixels, for a close-up
OUTLINE = (255, 205, 70)
OUTLINE_WIDTH = 0.1  # of a piece's side: shows in half blocks, without running into the next piece


class FoundScreen(SetupScreen[None]):
    HELP = help_pages.FOUND
    # Before the list's own Enter, so that a click on a photo only shows it.
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "back_out", priority=True)]

    def __init__(self, assistant: Assistant, photos: range, left_out: Sequence[str]) -> None:
        super().__init__()
        self._assistant, self._photos, self._left_out = assistant, photos, left_out
        self._state = assistant.state

    def compose(self) -> ComposeResult:
        pieces = sum(self._state.photos[number].pieces for number in self._photos)
        title = f"Found {counted(pieces, 'piece')} in {counted(len(self._photos), 'photo')}"
        if again := sum(map(self._seen_before, self._photos)):
            title += f", {again:,} of them seen before"
        with Vertical(classes="sheet"):
            yield Label(title, id="trail")
            with Horizontal(id="finds"):
                with Vertical(id="album"):
                    yield OptionList(*map(self._entry, self._photos))
                    with VerticalScroll():
                        yield Label(id="left-out")
                yield Picture()
            yield Problem()
            with HorizontalGroup(classes="actions"):
                yield WorkBar()
                yield key_button("Help", "F2", "app.help")
                yield key_button("To the puzzle", "Enter", "screen.back_out", primary=True)

    def on_mount(self) -> None:
        self.query_one(OptionList).highlighted = 0

    def action_back_out(self) -> None:
        self.dismiss(None)

    @on(OptionList.OptionHighlighted)
    def _show(self, event: OptionList.OptionHighlighted) -> None:
        number = self._photos[event.option_index]
        photo, picture = self._state.photos[number], self.query_one(Picture)
        lines = [Content.styled(f"! {note}", "$text-warning") for note in photo.notes]
        lines = lines or [Content.styled("✓ Nothing was left out of it.", "$text-muted")]
        lines += [Content.styled(f"✗ Not added: {note}", "$text-error") for note in self._left_out]
        self.query_one("#left-out", Label).update(Content("\n\n").join(lines))
        picture.border_title = Content(f"{letter(number)} · {photo.name}")
        picture.border_subtitle = "found pieces are outlined"
        picture.show(None)
        self.query_one(WorkBar).start("Drawing", partial(self._draw, number), picture.show, self.complain)

    def _draw(self, number: int, progress: Progress) -> np.ndarray:
        progress("Drawing", 0)
        photo = self._assistant.photo(number)
        scale = SIDE / max(photo.shape[:2])
        small = cv2.resize(photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        outlines = [np.rint(self._assistant.outline(seen) * scale).astype(np.int32) for seen in self._seen(number)]
        inside = cv2.fillPoly(np.zeros(small.shape[:2], np.uint8), outlines, 1)
        width = int(np.clip(OUTLINE_WIDTH * np.sqrt(inside.sum() / len(outlines)), 1, WIDEST_OUTLINE))
        table = cv2.polylines((small * TABLE_LIGHT).astype(np.uint8), outlines, True, OUTLINE, 2 * width)
        return np.where(inside[..., None], small, table)

    def _entry(self, number: int) -> Content:
        photo = self._state.photos[number]
        tally = f"{letter(number):<2} {counted(photo.pieces, 'piece'):>10} {'!' if photo.notes else ' '} "
        return Content.assemble((tally, "bold"), photo.name)

    def _seen(self, number: int) -> list[Sighting]:
        return [Sighting(number, outline) for outline in range(self._state.photos[number].pieces)]

    def _seen_before(self, number: int) -> int:
        return sum(seen.id in self._state.aliases for seen in self._seen(number))
