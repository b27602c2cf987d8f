"""The puzzle's photos: what was found in each and what was left out. A piece can be added, and a photo removed."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import ClassVar, NamedTuple

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, HorizontalGroup, Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import Label, OptionList

from jeeves_tui.assistant import Added, Assistant, Point, Sighting
from jeeves_tui.assistant.questions.finds import Finds, read_finds
from jeeves_tui.progress import Progress
from jeeves_tui.ui.setup import help_pages
from jeeves_tui.ui.setup.flow import SETUP_STYLES
from jeeves_tui.ui.widgets.dialogs import Problem
from jeeves_tui.ui.widgets.file_fields import PhotoDialog, PhotoField
from jeeves_tui.ui.widgets.forms import AskScreen, FormScreen, OneFieldScreen, key_button
from jeeves_tui.ui.widgets.picture import FittedPicture
from jeeves_tui.ui.widgets.work_bar import WorkBar
from jeeves_tui.wording import counted, letter


class Entry(NamedTuple):
    number: int | None  # None for a photo of only the built part
    file: str
    name: str

    @property
    def known_as(self) -> str:
        """To the assistant. Two of the user's files may have had one name."""
        return self.file if self.number is None else letter(self.number)


class AlbumScreen(FormScreen[Added]):
    """Answers with what came of the last change that was made in it, if any."""

    CSS_PATH = SETUP_STYLES
    HELP = help_pages.ALBUM
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "leave", priority=True),  # before the list's own, so that a click on a photo only shows it
        Binding("left", "step(-1)", priority=True),
        Binding("right", "step(1)", priority=True),
        Binding("space", "add", "Add what was left out as a piece"),
        Binding("delete,backspace", "remove", "Remove this photo"),
        Binding("R", "replace", "Replace this photo"),
    ]

    def __init__(
        self, assistant: Assistant, new: Added | None = None, first: int | None = None, then: str = ""
    ) -> None:
        """Of the `new` photos, or else all. It opens on the `first` photo, and runs the action `then`."""
        super().__init__()
        self._assistant, self._new, self._first, self._then = assistant, new, first, then
        self._entries: list[Entry] = []
        self._finds: Finds | None = None
        self._thing: int | None = None  # of those left out: the one in close-up
        self._outcome: Added | None = None
        self._picture = FittedPicture(self._draw)
        self._changing = False

    def compose(self) -> ComposeResult:
        with Vertical(classes="sheet"):
            yield Label(id="trail")
            with Horizontal(id="finds"):
                with Vertical(id="album"):
                    yield OptionList()
                    with VerticalScroll():
                        yield Label(id="left-out")
                yield self._picture
            yield Problem()
            yield WorkBar()
            with HorizontalGroup(classes="actions"):
                yield key_button("Left out", "→", "screen.step(1)")
                yield key_button("Add", "Space", "screen.add")
                yield key_button("Remove", "Del", "screen.remove")
                yield key_button("Replace", "R", "screen.replace")
                yield key_button("Done", "Enter", "screen.leave", primary=True)

    def on_mount(self) -> None:
        self._list_photos(self._first)
        if self._then:
            self.call_later(self.run_action, self._then)

    @property
    def _entry(self) -> Entry:
        return self._entries[self.query_one(OptionList).highlighted or 0]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        """A change in hand must be heard to its end, or stopped with Esc."""
        return not (self._changing and action in ("leave", "step", "add", "remove", "replace"))

    def action_leave(self) -> None:
        self.dismiss(self._outcome)

    def action_back_out(self) -> None:
        if self._changing:
            self._set_changing(not self.query_one(WorkBar).give_up())
        elif self._thing is not None:
            self._thing = None
            self._draw()
        else:
            self.action_leave()

    def action_step(self, step: int) -> None:
        """Round the things left out, and then back to the whole photo."""
        if self._finds:
            stops = [None, *range(len(self._finds.left_out))]
            self._thing = stops[(stops.index(self._thing) + step) % len(stops)]
            self.complain("" if self._finds.left_out else "Nothing was left out. To add a piece, click it.")
            self._draw()

    def action_add(self) -> None:
        if self._finds and self._thing is not None:
            self._add(self._finds.point_in(self._thing))
        else:
            self.complain("First press → for something that was left out. Or click a piece.")

    @on(events.Click)
    def _clicked(self, event: events.Click) -> None:
        if self._finds and not self._changing and (share := self._picture.point_at(event)):
            self._add(self._finds.point_at(share, self._thing))

    def action_remove(self) -> None:
        entry = self._entry

        def answered(agreed: bool | None) -> None:
            if agreed:
                self._change("Removing", lambda tell: Added([self._assistant.remove_photo(entry.known_as, tell)]))

        cost = "What only it shows is forgotten. Your moves since then stand, and u undoes this."
        self.app.push_screen(AskScreen(f"Remove {entry.name}?", cost, "Remove"), answered)

    def action_replace(self) -> None:
        self.app.push_screen(ReplaceScreen(self._assistant, self._entry), self._changed)

    def _add(self, point: Point) -> None:
        if (number := self._entry.number) is not None:
            self._change("Tracing", partial(self._assistant.add_piece, number, point))

    def _change(self, doing: str, job: Callable[[Progress], Added]) -> None:
        def failed(why: str) -> None:
            self._set_changing(False)
            self.complain(why)

        self._set_changing(True)
        self.complain("")
        self.query_one(WorkBar).start(doing, job, self._changed, failed)

    def _set_changing(self, changing: bool) -> None:
        photos = self.query_one(OptionList)
        self._changing = photos.disabled = changing
        photos.focus()

    def _changed(self, added: Added | None) -> None:
        self._set_changing(False)
        if added is None:
            return
        self._outcome, number = added, added.photos[0] if added.photos else self._entry.number
        if added.photos:
            self._new = None
        self._list_photos(number)
        self.query_one("#trail", Label).update(Content(added.sentences[0]))

    def _list_photos(self, chosen: int | None) -> None:
        state, listing = self._assistant.state, self.query_one(OptionList)
        numbers = [n for n in (self._new.photos if self._new else range(len(state.photos))) if state.photos[n].pieces]
        self._entries = [Entry(number, state.photos[number].file, state.photos[number].name) for number in numbers]
        if not self._new:
            built = (photo for photo in state.built_photos if state.photo_number(photo.file) is None)
            self._entries += [Entry(None, photo.file, photo.name) for photo in built]
        if not self._entries:
            self.finish(self._outcome or Added(["There are no photos yet. Press p to add one."]))
            return
        seen = [Sighting(number, outline) for number in numbers for outline in range(state.photos[number].pieces)]
        title = f"Found {counted(len(seen), 'piece')} in {counted(len(self._entries), 'photo')}"
        if again := sum(one.id in state.aliases for one in seen):
            title += f", {again:,} of them seen before"
        self.query_one("#trail", Label).update(title)
        listing.set_options(map(self._line, self._entries))
        listing.highlighted = None  # so that the same place in the list is shown afresh
        listing.highlighted = numbers.index(chosen) if chosen in numbers else 0

    def _line(self, entry: Entry) -> Content:
        if entry.number is None:
            return Content.assemble((f"{'built part':>13}   ", "bold"), entry.name)
        photo = self._assistant.state.photos[entry.number]
        tally = f"{letter(entry.number):<2} {counted(photo.pieces, 'piece'):>10} {'!' if photo.notes else ' '} "
        return Content.assemble((tally, "bold"), entry.name)

    @on(OptionList.OptionHighlighted)
    def _show(self) -> None:
        def read(finds: Finds) -> None:
            again = self._thing is not None and finds.left_out
            self._finds, self._thing = finds, min(self._thing or 0, len(finds.left_out) - 1) if again else None
            self._draw()

        if not self._entries:
            return
        entry = self._entry
        if self._finds is None or self._finds.file != entry.file:
            self._thing = None
        self._finds = None
        self._draw()
        job = partial(read_finds, self._assistant, entry.file)
        self.query_one(WorkBar).start("Reading the photo", job, read, self.complain)

    def _draw(self) -> None:
        if not self._entries:
            return
        entry, finds, picture = self._entry, self._finds, self._picture
        picture.border_title = Content(entry.name if entry.number is None else f"{letter(entry.number)} · {entry.name}")
        if finds and self._thing is not None:
            picture.border_subtitle = f"left out: {self._thing + 1} of {len(finds.left_out)} · Space adds it"
        else:
            picture.border_subtitle = "found pieces are bright" if finds and finds.found else ""
        picture.show(finds.draw(self._thing, picture.room, picture.line) if finds and picture.size.area else None)
        self.query_one("#left-out", Label).update(Content("\n\n").join(self._remarks(entry)))

    def _remarks(self, entry: Entry) -> Sequence[Content]:
        if entry.number is None:
            return [Content.styled("It shows what is built, and no loose pieces.", "$text-muted")]
        lines, notes = [], self._assistant.state.photos[entry.number].notes
        if self._finds and self._finds.left_out:
            things = counted(len(self._finds.left_out), "thing")
            lines.append(Content.styled(f"{things} left out, in red. ←→ show each, and a click adds one.", "bold"))
        lines += [Content.styled(f"! {note}", "$text-warning") for note in notes]
        lines = lines or [Content.styled("✓ Nothing was left out. If a piece is dim, click it.", "$text-muted")]
        unread = self._new.left_out if self._new else ()
        return lines + [Content.styled(f"✗ Not added: {note}", "$text-error") for note in unread]


class ReplaceScreen(OneFieldScreen[Added], PhotoDialog[Added]):  # in this order, since styles follow the first base
    HEADING, VERB, TIP = "Replace a photo", "Replace", "Pieces that are in both keep their ids and moves."
    HELP = help_pages.PHOTOS

    def __init__(self, assistant: Assistant, entry: Entry) -> None:
        super().__init__(f"A better photo in place of {entry.name}", PhotoField(several=False, id="photo"))
        self._assistant, self._entry = assistant, entry

    def read(self, photos: list[Path], progress: Progress) -> Added:
        return self._assistant.replace_photo(self._entry.known_as, photos[0], progress)
