"""What the questions' screens share: a list, pictures of the chosen line, and the steps of a hint."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import zip_longest
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Grid, Horizontal, HorizontalGroup, Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Label

from jeeves_tui.assistant import STEPS, Advice, Assistant, HintStep, Spot, next_step
from jeeves_tui.assistant.questions import drawing
from jeeves_tui.assistant.questions.joined import JoinedPictures
from jeeves_tui.assistant.questions.table_photos import TablePhotos
from jeeves_tui.assistant.questions.wording import NEIGHBOUR_STEP_NAMES, STEP_NAMES
from jeeves_tui.errors import JeevesError
from jeeves_tui.progress import Progress
from jeeves_tui.ui.questions.answer import AnswerList, Jump, Line, Panel, View
from jeeves_tui.ui.widgets.keys import KeyFooter
from jeeves_tui.ui.widgets.lines import StatusLine
from jeeves_tui.ui.widgets.picture import Picture
from jeeves_tui.ui.widgets.work_bar import WorkBar

PANELS = 6  # pictures at most: three by two is as small as a piece can be told at 80x24
NO_PIECES = "There are no pieces yet.\n\nGo back with Esc, and press p to add photos of some."
NONE_LOOSE = (
    "Every piece in the photos is placed.\n\nIf more are on the table, go back with Esc and press p to add them."
)


class QuestionScreen(Screen[Jump | None]):
    """Finds an answer's lines in one worker and draws the chosen line in another."""

    ASKS: ClassVar[str]
    LISTS: ClassVar[str]  # the list's title
    KEYS: ClassVar[str] = "↑↓ choose"
    CSS_PATH = "questions.tcss"
    AUTO_FOCUS = "AnswerList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "back_out", "Back"),
        Binding("space", "reveal", "More", tooltip="Reveal one step more"),
    ]

    def __init__(self, assistant: Assistant, advice: Advice, cell: Spot | None, step: HintStep) -> None:
        super().__init__()
        self.assistant, self.table, self.joined = assistant, TablePhotos(assistant), JoinedPictures(assistant)
        self.advice, self.state, self.cell = advice, advice.state, cell
        self.first_step = self.step = step  # the user's setting, and what the chosen line has been revealed to
        self.lines: Sequence[Line] = ()
        self.seen: tuple[Line, HintStep] | None = None  # what the pictures show, and so all that a key may act on
        self._list = AnswerList(self._words)

    def find(self, progress: Progress) -> Sequence[Line]:
        """The answer. Runs in a worker."""
        raise NotImplementedError

    def nothing(self) -> View:
        """What to show for an answer without lines."""
        return View(NONE_LOOSE if self.state.pieces else NO_PIECES)

    def first_line(self) -> int:
        return 0

    def compose_choices(self) -> ComposeResult:
        """Anything between the title and the answer."""
        return ()

    def make_inset(self) -> Picture:
        return Picture(id="inset")

    def map_of(self, title: str, cells: Iterable[Spot]) -> Panel:
        return Panel(title, drawing.draw_map(self.assistant, self.advice, cells))

    def box_at(self, title: str, cell: Spot) -> Panel:
        return Panel(title, drawing.draw_cell(self.assistant, self.advice, cell))

    @property
    def line(self) -> Line | None:
        return self.lines[self._list.index] if self.lines else None

    def compose(self) -> ComposeResult:
        with HorizontalGroup(id="asking"):
            yield Label(Content.assemble(("Jeeves  ", "bold $text-accent"), (self.ASKS, "bold")), id="asked")
            yield Label(id="shows")
        yield from self.compose_choices()
        with Horizontal(id="answer"):
            with Vertical(id="choosing"):
                self._list.border_title = self.LISTS
                yield self._list
                yield self.make_inset()
            with Vertical(id="showing"):
                yield Grid(*(Picture(id=f"panel-{number}") for number in range(PANELS)), id="panels")
                yield Label(id="note", markup=False)
        with HorizontalGroup(id="working"):
            yield StatusLine(self.KEYS)
            yield WorkBar(id="finding")
            yield WorkBar(id="drawing")
        yield KeyFooter(show_command_palette=False)

    def on_mount(self) -> None:
        self.ask_afresh()

    def ask_afresh(self) -> None:
        """Take down the pictures first, which would be of another answer altogether."""
        self._show(View(""))
        self.ask()

    def ask(self) -> None:
        def found(lines: Sequence[Line]) -> None:
            self.lines = lines
            self._list.fill(len(lines), self.first_line())
            self.draw()

        self.lines, self.seen = (), None
        self._list.fill(0)
        self.query_one("#drawing", WorkBar).stop()
        self.work("Thinking", self.find, found)

    def work(self, doing: str, job: Callable[[Progress], object], done: Callable[..., object]) -> None:
        self.query_one("#finding", WorkBar).start(doing, job, done, self.refuse)

    def draw(self) -> None:
        line, step = self.line, self.step

        def drawn(view: View) -> None:
            self._show(view)
            self.call_after_refresh(setattr, self, "seen", (line, step) if line else None)

        self.say(self.KEYS)
        self._list.refresh()
        self._list.border_subtitle = f"{self._list.index + 1:,} of {len(self.lines):,}" if line else ""
        names = NEIGHBOUR_STEP_NAMES if line and line.jump and line.jump.neighbour else STEP_NAMES
        dots = "●" * (STEPS.index(step) + 1) + "○" * (len(STEPS) - STEPS.index(step) - 1)
        self.query_one("#shows", Label).update(f"{dots} {names[step]}" if line and line.reveals else "")
        self.refresh_bindings()
        job = partial(line.draw, step) if line else lambda _: self.nothing()
        self.query_one("#drawing", WorkBar).start("Drawing", job, drawn, self.refuse)

    def on_answer_list_moved(self) -> None:
        self.step = self.step_after_moving()
        self.draw()

    def step_after_moving(self) -> HintStep:
        """Revealing one line does not spoil the next."""
        return self.first_step

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "reveal":
            return bool(self.line and self.line.reveals and self.step != "exact")
        return action != "accept" or bool(self.line and (self.line.jump or self.line.moves))

    def action_reveal(self) -> None:
        self.step = next_step(self.step)
        self.draw()

    def action_accept(self) -> None:
        if self.line and self.line.jump:
            self.dismiss(self.line.jump)

    def action_back_out(self) -> None:
        """Stop a slow job that has an answer to return to, or else leave."""
        work = self.query_one("#finding", WorkBar)
        if work.busy and self.lines:
            work.stop()
            self.say("Stopped.")
        else:
            self.dismiss(None)

    def move(self, move: Callable[[], Jump]) -> None:
        """Make a move on the line in view, and go back to the board to show it."""
        if self.seen != (self.line, self.step):
            self.refuse("That was too quick: look at the answer, then press the key again.")
            return
        try:
            self.dismiss(move())
        except JeevesError as error:
            self.refuse(str(error))

    def say(self, sentence: str) -> None:
        self.query_one(StatusLine).say(sentence)

    def refuse(self, reason: str) -> None:
        self.query_one(StatusLine).refuse(reason)

    def _words(self, index: int) -> tuple[Content | str, str]:
        return self.lines[index].words(self.step if index == self._list.index else self.step_after_moving())

    def _show(self, view: View) -> None:
        def hang(picture: Picture, panel: Panel | None) -> None:
            picture.set_class(panel is None, "-bare")
            picture.set_class(bool(panel and panel.chosen), "-chosen")
            picture.border_title = Content(panel.title if panel else "")
            picture.show(panel.picture if panel else None)

        self.query_one("#note", Label).update(view.note)
        self.set_class(not view.panels, "-wordy")
        self.set_class(bool(view.note) and not self.lines and not view.inset, "-empty")
        self.query_one("#panels").set_classes({1: "-one", 2: "-two"}.get(len(view.panels), "-many"))
        hang(self.query_one("#inset", Picture), view.inset)
        for picture, panel in zip_longest(self.query_one("#panels").query(Picture), view.panels):
            hang(picture, panel)
