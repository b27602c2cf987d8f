"""A dialog that asks for photos and reads them."""

from pathlib import Path
from typing import TypeVar

from textual import on
from textual.widgets import Input

from jeeves_tui.errors import JeevesError
from jeeves_tui.progress import Progress
from jeeves_tui.ui.screens.dialog import DialogScreen
from jeeves_tui.ui.widgets.photo_field import PhotoField
from jeeves_tui.ui.widgets.work_bar import WorkBar

Result = TypeVar("Result")


class PhotoDialog(DialogScreen[Result]):
    """A subclass has a PhotoField, a Problem and a WorkBar."""

    def read(self, photos: list[Path], progress: Progress) -> Result:
        """Runs in a worker."""
        raise NotImplementedError

    def show(self, result: Result) -> None:
        self.finish(result)

    @on(Input.Submitted)
    def action_accept(self) -> None:
        work = self.query_one(WorkBar)
        if work.busy:
            return
        try:
            photos = self.query_one(PhotoField).paths()
        except JeevesError as error:
            self.complain(str(error))
            return
        self.complain("")
        work.start("Reading", lambda progress: self.read(photos, progress), self.show, self.complain)
