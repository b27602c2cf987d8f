"""Looking about: the puzzle screen's keys that make no move."""

from textual.content import Content

from jeeves_tui.assistant.hint_steps import STEPS, HintStep
from jeeves_tui.errors import JeevesError
from jeeves_tui.ui.play.view import PuzzleView
from jeeves_tui.ui.screens.find import FindScreen
from jeeves_tui.ui.screens.page import PageScreen
from jeeves_tui.ui.screens.pick import PickScreen
from jeeves_tui.ui.widgets.piece_list import PieceList
from jeeves_tui.ui.widgets.status_line import StatusLine
from jeeves_tui.ui.wording import STEP_NAMES

STEP_TELLS: dict[HintStep, str] = {
    "part": "such as the top left",
    "neighbourhood": "about 50 cells",
    "candidates": "four to try, in no order of merit",
    "exact": "with the turn, the alternatives and chances",
}


class Looking(PuzzleView):
    def action_step_loose(self, step: int) -> None:
        self.choice.step_loose(step)
        self.redraw()

    def action_step_hint(self, step: int) -> None:
        self.choice.step_hint(step)
        self.redraw()

    def action_pick_hint(self, rank: int) -> None:
        self.choice.pick_hint(rank)
        self.redraw()

    def action_find(self) -> None:
        self.app.push_screen(FindScreen(self.choice.state), self.choose)

    def action_reveal(self) -> None:
        if self.choice.nudge is None:
            self.refuse("There is no hint to show more of. Choose a loose piece.")
        elif self.choice.step == "exact":
            self.say("That is the whole hint. To start from a gentler one, press v.")
        else:
            self.choice.reveal()
            self.redraw()

    def action_starting_step(self) -> None:
        def picked(step: HintStep | None) -> None:
            if step is None:
                return
            self.choice.start_at(step)
            self.redraw()
            try:
                self.assistant.set_hint_step(step)
                self.say(f"Hints now start at: {STEP_NAMES[step].lower()}.")
            except JeevesError as error:
                self.refuse(str(error))
            self.catch_up()

        start = self.choice.start
        steps = {
            step: Content.assemble(
                "● " if step == start else "○ ", (f"{STEP_NAMES[step]:<21}", "bold"), STEP_TELLS[step]
            )
            for step in STEPS
        }
        aside = "Each piece's hint starts here, and Space shows one step more."
        self.app.push_screen(PickScreen("How much should a hint tell?", aside, steps, STEPS.index(start)), picked)

    def action_changes(self) -> None:
        lines = {
            piece: Content.assemble((f"{piece:<6}", "bold"), f"{was} → {now}")
            for piece, (was, now) in self.choice.changed.items()
        }
        if lines:
            aside = "The list marks these pieces with * until the next move."
            self.app.push_screen(PickScreen("Hints that the last move changed", aside, lines), self.choose)
        else:
            self.say("The last move changed no hint.")

    def action_zoom(self, way: int) -> None:
        self.board.zoom_by(way)

    def action_pan(self, down: int, across: int) -> None:
        self.board.pan(down, across)

    def action_heat(self) -> None:
        self.board.heat = not self.board.heat
        self.board.redraw()

    def action_warnings(self) -> None:
        self.app.clear_notifications()
        doubts = self.choice.advice.notes if self.choice.advice else ()
        warnings = "\n\n".join(dict.fromkeys([*doubts, *self.choice.state.notes, *self.warnings]))
        self.app.push_screen(PageScreen("Warnings", Content(warnings or "There are none.")))

    def action_back_out(self) -> None:
        """Stop the solver, or else leave the board for the list."""
        if self.solver.busy:
            self.solver.stop()
            self.say("Stopped. Press s to solve again.")
            self.redraw()
        else:
            self.query_one(PieceList).focus()
            self.query_one(StatusLine).forgive()
            self.choose(self.choice.piece.id if self.choice.piece else None)
