"""See the art that was found, nudge its corners and turn it upright."""

from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, HorizontalGroup, Vertical
from textual.widgets import Label

from jeeves_tui.assistant import Corners, Outline, Point
from jeeves_tui.errors import JeevesError
from jeeves_tui.progress import Progress
from jeeves_tui.ui.setup import help_pages
from jeeves_tui.ui.setup.corner_view import CLOSE_UP_SIDE, CornerView
from jeeves_tui.ui.setup.flow import Framing, Step
from jeeves_tui.ui.widgets.dialogs import Problem
from jeeves_tui.ui.widgets.forms import key_button
from jeeves_tui.ui.widgets.keys import ARROWS
from jeeves_tui.ui.widgets.picture import Picture
from jeeves_tui.ui.widgets.work_bar import WorkBar

STRIDE = 10  # nudges, with Shift
CORNERS = ("top left", "top right", "bottom right", "bottom left")


class ArtStep(Step, can_focus=True):
    TITLE, ABOUT = "Art", help_pages.ART
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(key, f"nudge({x}, {y})") for key, y, x in ARROWS),
        *(Binding(f"shift+{key}", f"nudge({STRIDE * x}, {STRIDE * y})") for key, y, x in ARROWS),
        *(Binding(str(corner + 1), f"choose({corner})") for corner in range(4)),
        Binding("space,tab", "next_corner"),
        Binding("r", "turn(1)"),
        Binding("R", "turn(-1)"),
        Binding("f", "find"),
        Binding("o", "shape"),
        Binding("w", "whole"),
        Binding("enter", "screen.forward"),
    ]

    _chosen = 0

    def compose(self) -> ComposeResult:
        yield Label("Does the frame hold just the puzzle's picture, and is that upright?", classes="ask")
        with Horizontal(classes="panes"):
            yield CornerView(close_up=False, id="photo")
            with Vertical(id="details"):
                yield Picture()
                yield CornerView(close_up=True, id="close-up")
        with HorizontalGroup(id="tools"):
            yield key_button("Turn left", "R", "app.simulate_key('R')")
            yield key_button("Turn right", "r", "app.simulate_key('r')")
            yield key_button("Find again", "f", "app.simulate_key('f')")
            yield key_button("Whole photo", "w", "app.simulate_key('w')")
            yield key_button("Outline", "o", "app.simulate_key('o')")

    def enter(self, framing: Framing) -> None:
        self.framing = framing
        photo = self.query_one("#photo")
        photo.border_title, photo.border_subtitle = "Your photo", "1-4 choose · arrows nudge · or drag"
        self.focus()
        self._show()

    def action_choose(self, corner: int) -> None:
        self._chosen = corner
        self._show()

    def action_next_corner(self) -> None:
        self.action_choose((self._chosen + 1) % 4)

    def action_nudge(self, across: int, down: int) -> None:
        box, (x, y) = self.framing.box, self.framing.corners[self._chosen]
        step = max(box.width, box.height) / CLOSE_UP_SIDE
        self._move((x + across * step, y + down * step))

    def action_turn(self, quarters: int) -> None:
        self.screen.query_one(WorkBar).stop()  # a search under way would bring back the old way up
        self.framing.turn(quarters)
        self.action_choose((self._chosen + quarters) % 4)

    def action_shape(self) -> None:
        self.framing.next_shape()
        self._show()

    def action_whole(self) -> None:
        self.framing.take_whole()
        self._show()

    def action_find(self) -> None:
        framing, work = self.framing, self.screen.query_one(WorkBar)

        def find(progress: Progress) -> tuple[Corners, Outline]:
            corners = framing.box.find(framing.grid, framing.corners)
            return corners, framing.box.outline(corners)

        def found(art: tuple[Corners, Outline]) -> None:
            (framing.corners, framing.traced), framing.nudged = art, False
            self._show()

        problem = self.screen.query_one(Problem)
        work.start("Finding the art", find, found, problem.show)

    @on(CornerView.Pointed)
    def _point(self, event: CornerView.Pointed) -> None:
        if event.to:
            self._move(event.to)
        else:
            self.action_choose(event.corner)

    def _move(self, to: Point) -> None:
        try:
            self.framing.move(self._chosen, to)
        except JeevesError:
            self.screen.query_one(Problem).show("That corner can go no further: the four must frame the picture.")
        else:
            self._show()

    def _show(self) -> None:
        self.screen.query_one(Problem).show("")
        for view in self.query(CornerView):
            view.show(self.framing, self._chosen)
        self.query_one("#close-up").border_title = f"Corner {self._chosen + 1}, {CORNERS[self._chosen]}"
        self.query_one(Picture).border_title = f"The puzzle · {self.framing.shape_name}"
        self.query_one(Picture).show(self.framing.flat())
