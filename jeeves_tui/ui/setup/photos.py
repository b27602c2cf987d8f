"""Photos of pieces: add some, see what was found in them, or choose a folder where they arrive from the phone."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import ClassVar

import cv2
import numpy as np
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, HorizontalGroup, Vertical, VerticalGroup, VerticalScroll
from textual.content import Content
from textual.widgets import Input, Label, OptionList

from jeeves_tui.assistant import Added, Assistant, Sighting
from jeeves_tui.errors import JeevesError
from jeeves_tui.progress import Progress
from jeeves_tui.ui.setup import help_pages
from jeeves_tui.ui.setup.flow import SETUP_STYLES
from jeeves_tui.ui.widgets.dialogs import Problem
from jeeves_tui.ui.widgets.file_fields import FolderField, PhotoDialog, PhotoField
from jeeves_tui.ui.widgets.forms import FormScreen, key_button
from jeeves_tui.ui.widgets.paths import read_path, write_paths
from jeeves_tui.ui.widgets.picture import Picture
from jeeves_tui.ui.widgets.work_bar import WorkBar
from jeeves_tui.wording import counted, letter

SIDE = 1000  # pixels on the longer side: as large as a terminal shows a photo
TABLE_LIGHT = 0.45  # of its brightness: found pieces stand out, and missed ones can still be seen
WIDEST_OUTLINE = 12  # pixels, for a close-up
OUTLINE = (255, 205, 70)
OUTLINE_WIDTH = 0.1  # of a piece's side: shows in half blocks, without running into the next piece


class AddPhotosScreen(FormScreen[Added], PhotoDialog[Added]):  # in this order, since styles follow the first base
    """Adds the first photo, and shows what was found, unless it is a close-up of one piece or more are to be read."""

    HELP = help_pages.PHOTOS

    def __init__(self, assistant: Assistant, suggested: Sequence[Path] = ()) -> None:
        super().__init__()
        self._assistant, self._suggested = assistant, suggested

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = "Add photos", "Ctrl+O browses · F2 help"
            yield Label("Photos of loose pieces, or a close-up of one", classes="ask")
            yield PhotoField(several=True, id="photos", value=write_paths(list(self._suggested)))
            yield Label("Pieces face up and apart, on a plain surface, seen from above.", classes="tip")
            yield Problem()
            yield WorkBar()
            with HorizontalGroup(classes="actions"):
                yield key_button("Cancel", "Esc", "screen.back_out")
                yield key_button("Add", "Enter", "screen.accept", primary=True)

    def read(self, photos: list[Path], progress: Progress) -> Added:
        return self._assistant.add_first_photo(photos, progress)

    def show(self, added: Added) -> None:
        if added.later or not added.photos or (added.piece and not added.left_out):
            self.finish(added)
        else:
            found = FoundScreen(self._assistant, added.photos, added.left_out)
            self.app.push_screen(found, lambda _: self.finish(added))


class FoundScreen(FormScreen[None]):
    CSS_PATH = SETUP_STYLES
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


class WatchScreen(FormScreen[str]):
    """Answers with a sentence on what is watched now."""

    HELP = help_pages.WATCH

    def __init__(self, assistant: Assistant) -> None:
        super().__init__()
        self._assistant = assistant

    def compose(self) -> ComposeResult:
        watched = self._assistant.watched_folder()
        with VerticalGroup(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = "Watch a folder", "Ctrl+O browses · F2 help"
            yield Label("Where do photos from your phone arrive?", classes="ask")
            yield FolderField(write_paths([watched.folder]) if watched else "")
            yield Label("New photos are added by themselves. Those there now are left alone.", classes="tip")
            yield Problem()
            with HorizontalGroup(classes="actions"):
                if watched:
                    yield key_button("Stop watching", "", "screen.stop")
                yield key_button("Cancel", "Esc", "screen.back_out")
                yield key_button("Watch", "Enter", "screen.accept", primary=True)

    def action_stop(self) -> None:
        self._watch("")

    @on(Input.Submitted)
    def action_accept(self) -> None:
        self._watch(self.query_one(Input).value)

    def _watch(self, typed: str) -> None:
        try:
            self.dismiss(self._assistant.watch(read_path(typed)))
        except JeevesError as error:
            self.complain(str(error))
