"""Put right the corners, the way up and the grid of the puzzle in play."""

from jeeves_tui.assistant import Assistant, BoxPhoto, Grid, losses
from jeeves_tui.errors import JeevesError
from jeeves_tui.ui.setup.art_step import ArtStep
from jeeves_tui.ui.setup.flow import FlowScreen, Framing, Step
from jeeves_tui.ui.setup.grid_step import GridStep
from jeeves_tui.ui.widgets.forms import AskScreen
from jeeves_tui.ui.widgets.work_bar import WorkBar


class CorrectScreen(FlowScreen[str]):
    """Makes one move, and answers with what the assistant said of it."""

    def __init__(self, assistant: Assistant) -> None:
        super().__init__("Correct the box", [ArtStep(), GridStep()], "Save")
        self._assistant = assistant

    def on_mount(self) -> None:
        self._read()

    def on_input_submitted(self) -> None:
        self.action_forward()

    def leave(self, step: Step) -> None:
        if self.framing is None:  # the reading was stopped
            self._read()
        elif isinstance(step, GridStep):
            self._ask(self.framing, step.grid())
        else:
            self.go(1)

    def _read(self) -> None:
        def show(box: BoxPhoto) -> None:
            state = self._assistant.state
            self.framing = Framing(box, state.corners, state.grid, nudged=True)
            self.step.disabled = False
            self.go(0)

        self.step.disabled = True
        self.query_one(WorkBar).start(
            "Reading the box", lambda _: BoxPhoto(self._assistant.box_path), show, self.complain
        )

    def _ask(self, framing: Framing, grid: Grid) -> None:
        def save(agreed: bool | None) -> None:
            try:
                if agreed:
                    self.finish(self._assistant.correct(grid, framing.corners, framing.quarters))
            except JeevesError as error:
                self.complain(str(error))

        if lost := losses(self._assistant.state, grid, framing.quarters):
            cost = f"That clears the board of {', '.join(lost)}. The pieces are kept, and undo brings it all back."
            self.app.push_screen(AskScreen(f"Change the grid to {grid}?", cost, "Change it"), save)
        else:
            save(True)
