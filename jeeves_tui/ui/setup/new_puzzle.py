"""The guided flow for a new puzzle: the box, its art, the grid and the pieces. With no box there is no art."""

from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, HorizontalGroup, Vertical, VerticalGroup
from textual.widgets import Input, Label

from jeeves_tui import phone_photos
from jeeves_tui.assistant import Added, Assistant, BoxPhoto, Corners, Grid, check_new_name, create_for_play, free_name
from jeeves_tui.errors import InputError, JeevesError
from jeeves_tui.progress import Progress
from jeeves_tui.ui.opening import with_pictures
from jeeves_tui.ui.setup import help_pages
from jeeves_tui.ui.setup.album import AlbumScreen
from jeeves_tui.ui.setup.art_step import ArtStep
from jeeves_tui.ui.setup.flow import FlowScreen, Framing, Step
from jeeves_tui.ui.setup.grid_step import GridStep, doubts
from jeeves_tui.ui.setup.size_step import SizeStep
from jeeves_tui.ui.widgets.file_fields import PhotoField
from jeeves_tui.ui.widgets.forms import key_button
from jeeves_tui.ui.widgets.paths import read_path
from jeeves_tui.ui.widgets.phone import phone_of
from jeeves_tui.ui.widgets.picture import Picture
from jeeves_tui.ui.widgets.work_bar import WorkBar
from jeeves_tui.wording import counted

if TYPE_CHECKING:
    from jeeves_tui.web.task import Task

NOTICEABLE = 0.01  # share of the photo's longer side by which a corner must move to be worth a mention

BOX_TIP = "The lid or the poster, from straight above, without glare, and at full size. Ctrl+O browses."
PIECES_TIP = "Face up and apart, on a plain surface, seen from above. Give several or a folder, or add them later."
PHONE_BOX = "Photograph the picture on the box, from straight above and without glare."
PHONE_PIECES = "Now photograph the loose pieces, face up on a plain surface. Any number of photos will do."
MOVED = "Knowing the grid, Jeeves moved the corners. If this picture looks wrong, go back to Art."


class BoxStep(Step):
    TITLE, ABOUT = "Box", help_pages.BOX

    def compose(self) -> ComposeResult:
        with VerticalGroup(id="welcome"):
            yield Label("Start with a photo of the picture on the box.", classes="ask")
            yield PhotoField(several=False, id="box")
            yield Label(BOX_TIP, classes="tip")
            with HorizontalGroup(classes="instead"):
                yield key_button("Phone ", "F8", "app.phone")
                yield Label("Scan a code, and take the photo with your phone.")
            with HorizontalGroup(classes="instead", id="left-over"):
                yield key_button("Resume", "Up", "screen.resume")
                yield Label()
            with HorizontalGroup(classes="instead"):
                yield key_button("No box", "F7", "screen.no_box")
                yield Label("Jeeves then fits the pieces to each other.")


class PiecesStep(Step):
    TITLE, ABOUT = "Pieces", help_pages.PIECES

    moved = False  # the second search for the art came out differently from what the user saw

    def compose(self) -> ComposeResult:
        yield Label("Add photos of loose pieces, and give the puzzle a name.", classes="ask")
        with Horizontal(classes="panes"):
            with Vertical(classes="form"):
                yield PhotoField(several=True, id="photos")
                yield Label(PIECES_TIP, classes="tip")
                with HorizontalGroup(classes="instead"):
                    yield key_button("Phone", "F8", "app.phone")
                    yield Label(id="from-phone")
                yield Label("Name", classes="caption")
                today = date.today()
                yield Input(free_name(f"Puzzle of {today.day} {today:%B}"), id="name", compact=True)
                yield Label(id="doubts", markup=False)
            yield Picture()

    def enter(self, framing: Framing) -> None:
        super().enter(framing)
        picture, grid = self.query_one(Picture), framing.grid
        picture.display = True
        picture.show(framing.flat())
        if grid is None or (framing.outline and framing.count):
            picture.border_title = f"{framing.count:,} pieces"
            self.query_one("#doubts", Label).update("")
        else:
            picture.border_title = f"{'Probably ' * bool(framing.count)}{grid} · {grid.cells:,} pieces"
            lines = [MOVED] * self.moved + doubts(framing, grid)
            self.query_one("#doubts", Label).update("\n".join(f"! {line}" for line in lines))

    def enter_without_box(self) -> None:
        super().enter_without_box()
        self.query_one(Picture).display = False
        self.query_one("#doubts", Label).update("")


class NewPuzzleScreen(FlowScreen[Assistant]):
    """Nothing is saved before the last step, but for the photos that the phone sends."""

    AUTO_FOCUS = "#box Input"

    BINDINGS: ClassVar[list[BindingType]] = [Binding("up", "resume"), Binding("f7", "no_box")]

    def __init__(self) -> None:
        box, art, grid, size, pieces = BoxStep(), ArtStep(), GridStep(or_count=True), SizeStep(), PiecesStep()
        super().__init__("New puzzle", [box, art, grid, size, pieces], "Start")
        self._with_box: list[Step] = [box, art, grid, pieces]
        self._without_box: list[Step] = [box, size, pieces]
        self.route = self._with_box
        self._folder, self._left_over = phone_photos.new_folder(), phone_photos.left_over()
        self._from_phone: list[Path] = []  # photos of pieces
        self._in_time = 0  # how many of those had come when the user pressed Start

    def go(self, by: int) -> None:
        was_box = isinstance(self.step, BoxStep)
        super().go(by)
        self._offer_left_over()
        if was_box or isinstance(self.step, BoxStep):
            phone_of(self).use_for(self._on_the_phone)

    def _offer_left_over(self) -> None:
        photos = phone_photos.waiting(self._left_over) if self._left_over else []
        self.query_one("#left-over").display = bool(photos)
        self.query_one("#left-over Label", Label).update(
            f"Use the {counted(len(photos), 'photo')} that your phone sent earlier."
        )

    def action_resume(self) -> None:
        if self._left_over and isinstance(self.step, BoxStep):
            self._folder, self._left_over = self._left_over, None
            self._offer_left_over()
            phone_of(self).use_for(self._on_the_phone)
            for photo in phone_photos.waiting(self._folder, [phone_photos.PIECES]):
                self._pieces_arrived(photo)
            for photo in phone_photos.waiting(self._folder, [phone_photos.BOX])[-1:]:
                self._box_arrived(photo)

    def finish(self, result: Assistant) -> None:
        for photo in self._from_phone[self._in_time :]:
            phone_photos.move_into(result.folder, photo)
        super().finish(result)

    def on_unmount(self) -> None:
        phone_of(self).finish_with(self._on_the_phone)

    def _on_the_phone(self) -> "Task":
        from jeeves_tui.web.handover import Handover

        if isinstance(self.step, BoxStep):
            return Handover(PHONE_BOX, self._folder, phone_photos.BOX, partial(self.call_later, self._box_arrived))
        return Handover(PHONE_PIECES, self._folder, phone_photos.PIECES, partial(self.call_later, self._pieces_arrived))

    def _box_arrived(self, photo: Path) -> None:
        self.query_one("#box", PhotoField).take(photo)
        if isinstance(self.step, BoxStep):
            phone_of(self).put_code_away()
            self.query_one(WorkBar).give_up()
            self.action_forward()

    def _pieces_arrived(self, photo: Path) -> None:
        self.query_one("#photos", PhotoField).take(photo)
        self._from_phone.append(photo)
        self.query_one("#from-phone", Label).update(f"✓ {counted(len(self._from_phone), 'photo')} from the phone")

    def action_no_box(self) -> None:
        if isinstance(self.step, BoxStep):
            self.query_one(WorkBar).give_up()
            self.route, self.framing = self._without_box, None
            self.go(1)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if event.input in self.query("#photos Input"):
            self.query_one("#name").focus()
        else:
            self.action_forward()

    def leave(self, step: Step) -> None:
        framing = self.framing
        if isinstance(step, BoxStep):
            self.route = self._with_box
            self._read_box()
        elif isinstance(step, SizeStep):
            step.size_given()
            self.go(1)
        elif framing is None:
            self._start(None, self.query_one(SizeStep).size_given(), None)
        elif isinstance(step, GridStep):
            framing.count, framing.cut = step.count(), None if step.grid() else "free"
            self._look_again(framing, step.grid())
        elif isinstance(step, PiecesStep) and (size := framing.count or framing.grid):
            self._start(framing.box.path, size, framing.corners)
        else:
            self.go(1)

    def _read_box(self) -> None:
        def read(path: Path, progress: Progress) -> Framing:
            box = BoxPhoto(path)
            progress("Finding the art", 0.4)
            corners = box.find()
            return Framing(box, corners, traced=box.outline(corners))

        def show(framing: Framing) -> None:
            self.framing = framing
            self.go(1)

        path = read_path(self.query_one("#box Input", Input).value)
        if path is None:
            raise InputError("Give a photo of the box: drag it into this window, or browse for it.")
        if self.framing and self.framing.box.path == path:  # keep the nudges
            self.go(1)
        else:
            self.query_one(WorkBar).start("Reading the box", partial(read, path), show, self.complain)

    def _look_again(self, framing: Framing, grid: Grid | None) -> None:
        """The grid helps to tell the art from the lid. The way up stays as the user saw it."""

        def show(corners: Corners) -> None:
            shift = max(abs(complex(*new) - complex(*old)) for new, old in zip(corners, framing.corners, strict=True))
            self.query_one(PiecesStep).moved = shift > NOTICEABLE * max(framing.box.width, framing.box.height)
            framing.corners = corners
            self.go(1)

        known, framing.grid = framing.grid, grid
        if framing.nudged or framing.outline or grid in (known, None):
            show(framing.corners)
        else:
            work = self.query_one(WorkBar)
            work.start("Checking the art", lambda _: framing.box.find(grid, framing.corners), show, self.complain)

    def _start(self, box: Path | None, grid: Grid | int, corners: Corners | None) -> None:
        photos, field = self.query_one("#photos", PhotoField).paths(), self.query_one("#name", Input)
        try:
            name = check_new_name(field.value)
        except JeevesError:
            field.focus()
            raise

        def refused(message: str) -> None:
            self.complain(message)
            self.query_one("#photos Input").focus()

        self._in_time = len(self._from_phone)
        cut, outline = (self.framing.cut, self.framing.outline) if self.framing and box else (None, None)
        create = partial(create_for_play, name, box, photos, grid, corners, cut=cut, outline=outline)
        self.query_one(WorkBar).start("Reading", partial(with_pictures, create), self._show_finds, refused)

    def _show_finds(self, assistant: Assistant) -> None:
        photos = range(len(assistant.state.photos))
        if photos and not assistant.later:
            new = Added([], photos=photos, left_out=assistant.left_out)
            self.app.push_screen(AlbumScreen(assistant, new), lambda _: self.finish(assistant))
        else:
            self.finish(assistant)
