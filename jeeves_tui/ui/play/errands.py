"""The puzzle screen's trips to other screens: the questions, new photos and corrections."""

from jeeves_tui.assistant import BoardUpdate
from jeeves_tui.errors import JeevesError, MoveError
from jeeves_tui.ui.play.backlog import Backlog
from jeeves_tui.ui.play.moves import Moves
from jeeves_tui.ui.questions import QUESTIONS, Jump
from jeeves_tui.ui.screens.built_photo import BoardUpdateScreen, BuiltPhotoScreen
from jeeves_tui.ui.setup import Added, AddPhotosScreen, CorrectScreen, FolderWatch, WatchScreen
from jeeves_tui.ui.setup.found import FoundScreen


class Errands(Moves):
    def action_question(self, number: int) -> None:
        choice = self.choice
        try:
            if choice.advice is None or not choice.fresh:
                raise MoveError("The hints are not up to date yet. Wait for them, or press s if you stopped them.")
            if choice.interim:
                raise MoveError("The new pieces are not matched yet. Wait for that, or press s if you stopped it.")
            piece = choice.piece.id if choice.piece else None
            # The starting step, since what was revealed of one piece must not spoil the others.
            screen = QUESTIONS[number].screen(self.assistant, choice.advice, piece, choice.cursor, choice.start)
            self.app.push_screen(screen, self._jump)
        except JeevesError as error:
            self.refuse(str(error))

    def action_count(self) -> None:
        # Imported late, so that the puzzle opens sooner.
        from jeeves_tui.ui.counting.counter import CounterScreen
        from jeeves_tui.ui.counting.puzzle import OpenPuzzle

        try:
            self.app.push_screen(CounterScreen(lambda _: self.assistant, OpenPuzzle.of(self.assistant)))
        except JeevesError as error:
            self.refuse(str(error))

    def action_add_photos(self) -> None:
        self.app.clear_notifications()  # they would cover the dialog, and w still has them
        offered, self.backlog.dropped = self.backlog.dropped, []
        self.app.push_screen(AddPhotosScreen(self.assistant, offered), self._added)

    def action_found(self) -> None:
        self.catch_up()
        if photos := range(len(self.choice.state.photos)):
            self.app.push_screen(FoundScreen(self.assistant, photos, ()))
        else:
            self.refuse("There are no photos of pieces yet. Press a to add some.")

    def action_call_off(self) -> None:
        if self.backlog.busy:
            self.call_off()
        else:
            self.refuse("No photos are being read or matched.")

    def action_built_photo(self) -> None:
        def read(offer: BoardUpdate | None) -> None:
            if offer:
                self.open_dialog(lambda: BoardUpdateScreen(self.assistant, offer, self.art))
            self.catch_up()

        self.app.push_screen(BuiltPhotoScreen(self.assistant), read)

    def action_correct(self) -> None:
        self.open_dialog(lambda: CorrectScreen(self.assistant))

    def action_watch(self) -> None:
        def chosen(sentence: str | None) -> None:
            if sentence:
                self.say(sentence)
                self.query_one(FolderWatch).restart()
            self.catch_up()

        self.app.push_screen(WatchScreen(self.assistant), chosen)

    def on_folder_watch_arrived(self, arrived: FolderWatch.Arrived) -> None:
        self._added(arrived.added)

    def on_folder_watch_failed(self, failed: FolderWatch.Failed) -> None:
        self.tell(failed.message)

    def on_backlog_read(self, read: Backlog.Read) -> None:
        """The user is busy with a piece, so the choice stays where it is."""
        self.catch_up(follow=False)
        said, *notes = read.added.sentences
        self.say(f"{said} F shows them." if read.added.photos else said)
        self.tell(*notes)
        self.action_solve()  # even with nothing new, since the matching waited for these

    def on_backlog_failed(self, failed: Backlog.Failed) -> None:
        self.refuse(failed.message)
        self.tell(failed.message)

    def _added(self, added: Added | None) -> None:
        self.backlog.read(added.later if added else ())
        self.catch_up()
        if added:
            self.choose(added.piece)
            self.say(added.sentences[0])
            self.tell(*added.sentences[1:])

    def _jump(self, jump: Jump | None) -> None:
        self.catch_up()
        if jump is None:
            return
        if jump.piece:
            self.choice.choose(jump.piece)
        if jump.cell:
            self.choice.pin(jump.cell)
        self.redraw()
        if jump.said:
            self.say(jump.said)
