"""A full screen that leads through some steps, and what the user has said of the box on the way, not yet saved."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Literal

import numpy as np
from textual.app import ComposeResult
from textual.containers import HorizontalGroup, Vertical
from textual.content import Content
from textual.widgets import Button, Label

from jeeves_tui.assistant import BoxPhoto, Corners, Cut, Grid, Outline, Point, turn_corners, way_up_like
from jeeves_tui.ui.widgets.dialogs import Problem, Result
from jeeves_tui.ui.widgets.forms import FORM_STYLES, FormScreen, key_button
from jeeves_tui.ui.widgets.phone import PhoneSign
from jeeves_tui.ui.widgets.work_bar import WorkBar

SETUP_STYLES: list[str | PurePath] = [FORM_STYLES, Path(__file__).with_name("setup.tcss")]
OVERHANG = 0.08  # share of the photo by which a corner may lie outside it, where the lid cuts the picture off

Shape = Literal["as found", "oval", "rectangle"]


@dataclass
class Framing:
    box: BoxPhoto
    corners: Corners
    grid: Grid | None = None
    count: int | None = None  # of the pieces, if the grid is only a guess from it
    quarters: int = 0  # clockwise turns so far
    nudged: bool = False  # the corners are the user's own, so no search may move them
    cut: Cut | None = None  # if the user has said
    traced: Outline = ()  # what the photo shows of a round or shaped puzzle
    shape: Shape = "as found"

    @property
    def outline(self) -> Outline:
        return self.traced if self.shape == "as found" else self.box.oval(self.corners) if self.shape == "oval" else ()

    @property
    def shape_name(self) -> str:
        return self.shape if self.outline else "rectangle"

    def next_shape(self) -> None:
        shapes: list[Shape] = ["as found", "oval", "rectangle"] if self.traced else ["as found", "oval"]
        self.shape = shapes[(shapes.index(self.shape) + 1) % len(shapes)] if self.shape in shapes else "oval"

    def flat(self) -> np.ndarray:
        return self.box.flat(self.corners, self.outline)

    def move(self, corner: int, to: Point) -> None:
        """Raises a JeevesError, and moves nothing, if the corners would no longer frame a picture."""
        sides = self.box.width, self.box.height
        x, y = (min(max(at, -OVERHANG * side), (1 + OVERHANG) * side) for at, side in zip(to, sides, strict=True))
        a, b, c, d = ((x, y) if number == corner else old for number, old in enumerate(self.corners))
        self.corners, self.nudged = self.box.check((a, b, c, d)), True

    def take_whole(self) -> None:
        width, height = self.box.width, self.box.height
        whole = (0, 0), (width, 0), (width, height), (0, height)
        self.corners, self.nudged = self.box.check(way_up_like(whole, self.corners)), True

    def turn(self, quarters: int) -> None:
        self.corners = turn_corners(self.corners, quarters)
        self.quarters = (self.quarters + quarters) % 4
        if self.grid and quarters % 2:
            self.grid = Grid(self.grid.cols, self.grid.rows)


class Step(Vertical):
    TITLE = ""
    ABOUT = ""  # what the help says

    def enter(self, framing: Framing) -> None:
        """Come into view, and take the focus."""
        self.framing = framing
        self.query("Input").first().focus()

    def enter_without_box(self) -> None:
        """The same, with no box or before it is read."""
        if fields := self.query("Input"):
            fields.first().focus()


class FlowScreen(FormScreen[Result]):
    """A subclass says in `leave` what going on from each step does."""

    CSS_PATH = SETUP_STYLES
    AUTO_FOCUS = ""

    def __init__(self, heading: str, steps: Sequence[Step], last_word: str) -> None:
        super().__init__()
        self._heading, self._steps, self._last_word = heading, steps, last_word
        self.route = steps  # those that this user goes through
        self.step = steps[0]
        self.framing: Framing | None = None

    @property
    def HELP(self) -> str:  # type: ignore[override]
        return self.step.ABOUT

    def compose(self) -> ComposeResult:
        with Vertical(classes="sheet"):
            yield Label(id="trail")
            yield from self._steps
            yield Problem()
            with HorizontalGroup(classes="actions"):
                yield PhoneSign()
                yield WorkBar()
                yield key_button("Help", "F2", "app.help")
                yield key_button("Back", "Esc", "screen.back_out")
                yield key_button("Next", "Enter", "screen.forward", primary=True)

    def on_mount(self) -> None:
        self.go(0)

    def leave(self, step: Step) -> None:
        """Go on, now or when some work ends. A JeevesError keeps the step in view."""
        self.go(1)

    def go(self, by: int) -> None:
        at = self.route.index(self.step) + by
        self.step = self.route[at]
        for step in self._steps:
            step.display = step is self.step
        trail = [Content.styled(self._heading, "bold $text-accent")]
        for number, step in enumerate(self.route):
            label = f" {'✓' if number < at else number + 1} {step.TITLE} "
            trail.append(Content.styled(label, "bold reverse" if number == at else "$text-muted"))
        self.query_one("#trail", Label).update(Content("  ").join(trail))
        word = self._last_word if self.step is self.route[-1] else "Next"
        forward = self.query_one(".actions .-primary", Button)
        forward.label = f"{word} [dim]Enter[/]"
        forward.refresh(layout=True)
        self.complain("")
        if self.framing:
            self.step.enter(self.framing)
        else:
            self.step.enter_without_box()

    def action_forward(self) -> None:
        if not self.query_one(WorkBar).busy:
            with self.complaining():
                self.leave(self.step)

    def action_back_out(self) -> None:
        work = self.query_one(WorkBar)
        if self.step is self._steps[0]:
            super().action_back_out()
        elif work.busy:
            work.give_up()
        else:
            self.go(-1)
