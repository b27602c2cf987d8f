"""Put right the corners, the way up and the grid of the puzzle in play."""

from jeeves_tui.assistant import Assistant, BoxPhoto, Cut, Grid, layout_of, losses, map_for
from jeeves_tui.ui.setup.art_step import ArtStep
from jeeves_tui.ui.setup.flow import FlowScreen, Framing, Step
from jeeves_tui.ui.setup.grid_step import GridStep
from jeeves_tui.ui.setup.size_step import CUT_TIP, SizeStep
from jeeves_tui.ui.widgets.forms import AskScreen
from jeeves_tui.ui.widgets.work_bar import WorkBar


class CorrectScreen(FlowScreen[str]):
    """Makes one move, and answers with what the assistant said of it."""

    def __init__(self, assistant: Assistant) -> None:
        state = assistant.state
        if state.box:
            super().__init__("Correct the box", [ArtStep(), GridStep()], "Save")
        else:
            layout = layout_of(state)
            size = state.grid if layout.has_places else None if layout.has_rows else state.count
            super().__init__("Correct the grid or the cut", [SizeStep(size, CUT_TIP)], "Save")
        self._assistant = assistant

    def on_mount(self) -> None:
        if self._assistant.state.box:
            self._read()

    def on_input_submitted(self) -> None:
        self.action_forward()

    def leave(self, step: Step) -> None:
        if isinstance(step, SizeStep):
            self._ask(step.size_given())
        elif self.framing is None:  # the reading was stopped
            self._read()
        elif isinstance(step, GridStep):
            self._ask(step.grid() or step.count() or 0, self.framing)
        else:
            self.go(1)

    def _read(self) -> None:
        def show(box: BoxPhoto) -> None:
            state = self._assistant.state
            self.framing = Framing(box, state.box_and_corners()[1], state.grid, nudged=True, traced=state.outline)
            if not self._assistant.layout.has_rows:
                self.framing.cut, self.framing.count = "free", state.count
            self.step.disabled = False
            self.go(0)

        self.step.disabled = True
        self.query_one(WorkBar).start(
            "Reading the box", lambda _: BoxPhoto(self._assistant.box_path), show, self.complain
        )

    def _ask(self, size: Grid | int, framing: Framing | None = None) -> None:
        """A count is for a free cut."""
        corners, quarters, outline = (
            (framing.corners, framing.quarters, framing.outline) if framing else (None, 0, None)
        )
        grid = size if isinstance(size, Grid) else self._assistant.state.grid
        if framing and not isinstance(size, Grid):
            grid = map_for(framing.corners, framing.outline, size)
        cut: Cut = "grid" if isinstance(size, Grid) else "free"

        def save(agreed: bool | None) -> None:
            if agreed:
                with self.complaining():
                    self.finish(self._assistant.correct(size, corners, quarters, cut, outline))

        if lost := losses(self._assistant.state, grid, quarters, cut=cut):
            cost = f"That clears the board of {', '.join(lost)}. The pieces are kept, and undo brings it all back."
            question = (
                f"Change the grid to {grid}?" if cut == "grid" else f"Change it to a free cut of {size:,} pieces?"
            )
            self.app.push_screen(AskScreen(question, cost, "Change it"), save)
        else:
            save(True)
