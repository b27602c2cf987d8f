"""A puzzle in play, on the phone. What the page shows is kept here, so a reload or a second phone finds it again."""

import asyncio
from collections.abc import Callable, Coroutine
from functools import partial
from pathlib import Path
from typing import Literal

from aiohttp import web
from pydantic import BaseModel, ValidationError

from jeeves_tui import documents, phone_photos, storage
from jeeves_tui.assistant import Added, Advice, Changed, Help, Live, Notice, PhotosAdded, Solved, Update, parse_id
from jeeves_tui.assistant.questions.better_board import better_board
from jeeves_tui.assistant.questions.selection import Selection
from jeeves_tui.assistant.questions.so_far import on_resuming
from jeeves_tui.assistant.questions.wording import HELP_NAMES
from jeeves_tui.documents import Document
from jeeves_tui.errors import JeevesError, MoveError
from jeeves_tui.web.answers import Question, answer
from jeeves_tui.web.news import News, by_letter
from jeeves_tui.web.page_state import PICTURE, PageState
from jeeves_tui.web.task import Refusal, Task, Upload, refusal_of

NOT_YET = "The hints are not up to date yet. Try again in a moment."
STILL_READING = "A photo is still being read. Wait for its hint."
OVERTAKEN = "Another move has just been made, so nothing was changed. Look again."


class Action(BaseModel):
    """A tap, with what the page showed then: a move is of the piece in the user's hand, whatever has changed since."""

    do: Literal[
        "choose", "pin", "pick", "view", "next", "more", "switch", "step", "ask", "close", "work on", "pull",
        "fits", "no", "placed", "lift", "drop", "stray", "undo", "redo", "remove photo", "correct",
    ]  # fmt: skip
    piece: str = ""
    other: str | None = None
    cell: tuple[int | float, int | float] | None = None  # a Spot whose whole numbers stay so
    number: int = 0  # of the choice that was picked, or the photo to view
    moves: int | None = None
    step: Help = "exact"
    question: Question = "trays"
    tray: str | None = None
    photo: str = ""  # as the session keeps it


class Play(Task):
    wants = "several"

    def __init__(self, live: Live) -> None:
        self._live, self._assistant = live, (assistant := live.assistant)
        self._selection = Selection.of(assistant, live.state)
        self._page = PageState(live, self._selection)
        self._news, self._moves = News(), 0
        self._news.say(on_resuming(assistant))
        self._jobs: set[asyncio.Task[None]] = set()
        self._sending = 0  # photos of this phone's that are still to be read
        self._awaited = False  # whether the user waits for them, and has not turned to some piece meanwhile
        self._moving = False  # while the phone's own move is heard of
        if live.advice:
            self._selection.take_advice(live.advice)
        self._unsubscribe = live.subscribe(self._hear)

    def close(self) -> None:
        self._unsubscribe()

    def _hear(self, update: Update) -> None:
        match update:
            case Changed(state=state):
                self._moves += 1
                self._selection.catch_up(state, follow=self._moving)
            case Solved(advice):
                self._selection.take_advice(advice)
            case PhotosAdded(added):
                self._show(added)
            case Notice("status" | "refusal" | "damage", text):
                self._news.say(text)

    def _show(self, added: Added) -> None:
        """The hint in use stays, unless the user has just sent a close-up."""
        if not self._sending:
            self._news.expect("")
        self._news.add(added)
        if self._page.shows_piece and self._selection.piece and not (self._sending and self._awaited):
            return
        if added.piece:
            self._selection.choose(added.piece)
            self._page.show_piece(PICTURE)
        else:
            self._page.view = max(added.photos, default=PICTURE)

    @property
    def _waiting(self) -> bool:
        """While it is, the piece on show may not be the one in hand."""
        return self._awaited and self._sending > 0

    def retold(self, sentence: str) -> str:
        own = sentence.replace(str(self._assistant.folder), str(storage.data_folder()))  # it may be anywhere
        return by_letter(super().retold(own), self._live.state)

    def state(self) -> Document:
        if self._selection.help != self._assistant.help:
            self._selection.start_at(self._assistant.help)
        news, advice = self._news, self._selection.advice
        return self._page.document() | {
            "said": self.retold(news.said),
            "warnings": list(map(self.retold, [*(advice.alarms if advice else ()), *news.notes])),
            "problems": news.problems,
            "moves": self._moves,
            "waiting": self._waiting,
        }

    async def fetch(self, name: str) -> web.Response:
        return await self._page.fetch(name)

    async def take(self, upload: Upload, from_page: bool) -> Document:
        await asyncio.to_thread(self._assistant.check_there)
        folder = phone_photos.folder_in(self._assistant.folder)
        photo = await asyncio.to_thread(phone_photos.keep, folder, phone_photos.PIECES, upload.name, upload.content)
        self._awaited |= self._news.expect(upload.batch)
        self._sending += 1
        if from_page:
            self._begin(self._read_for_page(photo, upload.label))
            return {}
        added = await self._read(photo)
        report = await self._live.report()
        entries = [one for one in report.entries if any(number in added.photos for number, _ in one.sightings)]
        return {"notes": [*added.sentences, *report.warnings], "pieces": documents.pieces(report, entries)}

    async def _read(self, photo: Path) -> Added:
        try:
            return await self._live.receive(photo)
        except JeevesError as error:
            raise refusal_of(photo, error) from None
        finally:
            self._sending -= 1

    async def _read_for_page(self, photo: Path, label: str) -> None:
        try:
            await self._read(photo)
        except Refusal as refusal:
            self._news.problems.append(f"{label}: " * bool(label) + self.retold(str(refusal)))

    def _begin(self, work: Coroutine[None, None, None]) -> None:
        self._jobs.add(job := asyncio.create_task(work))
        job.add_done_callback(self._jobs.discard)

    def act(self, request: bytes) -> None:
        try:
            action = Action.model_validate_json(request)
        except ValidationError:
            raise Refusal(400, "Jeeves does not understand that request. Reload the page.") from None
        if self._waiting and action.do in ("fits", "no", "undo"):
            raise Refusal(409, STILL_READING)
        self._news.say("")
        self._awaited &= action.do not in ("choose", "next")
        shown, self._page.answer = self._page.answer, None
        match action.do:
            case "close":
                pass
            case "ask":
                self._begin(self._ask(action.question, self._fresh_advice()))
            case "work on":
                pieces = shown.trays.get(action.tray or "", ()) if shown else ()
                self._move(partial(self._assistant.set_focus, action.tray if pieces else None, pieces))
                if tray := self._selection.tray:
                    self._selection.choose(tray[1][0])
                    self._page.show_piece(None)
            case "pull":
                self._selection.step_loose(1)
                self._page.show_piece(None)
            case "view":
                self._page.view = action.number
            case "next":
                self._next()
            case "step":
                self._assistant.set_hint_step(action.step)
                self._move(lambda: f"Hints now start at: {HELP_NAMES[action.step].lower()}.")
            case "undo" | "redo":
                self._check_seen(action)
                self._move(self._assistant.undo if action.do == "undo" else self._assistant.redo)
            case "remove photo":
                self._begin(self._live.move_slowly("Removing", partial(self._assistant.remove_photo, action.photo)))
            case "correct":
                self._check_seen(action)
                if better := better_board(self._assistant, self._fresh_advice()):
                    self._begin(self._live.move_slowly("Matching", better.accept))
            case _:
                self._act_on(self._live.state.piece(action.piece).id, action)

    async def _ask(self, question: Question, advice: Advice) -> None:
        job = partial(answer, question, self._assistant, advice)
        try:
            await self._live.arrival.run("Thinking", job, partial(setattr, self._page, "answer"))
        except JeevesError as error:
            self._news.say(str(error))

    def _act_on(self, piece: str, action: Action) -> None:
        selection, page, assistant = self._selection, self._page, self._assistant
        if action.do == "choose" or selection.piece is None or piece != selection.piece.id:
            selection.choose(piece)
        # A tapped piece stays in view, though its neighbour lies in another photo.
        page.show_piece(parse_id(action.piece).photo if action.do == "choose" else page.view)
        match action.do:
            case "more":
                selection.reveal()
            case "switch":
                selection.switch()
            case "pick":
                selection.pick_hint(action.number + 1)
            case "pin" if action.cell and selection.state.grid.holds(action.cell):
                selection.pin(action.cell)
            case "fits" | "no":
                self._try(piece, action, fits=action.do == "fits")
            case "lift":
                self._move(partial(assistant.lift, piece))
            case "placed":
                self._finish_with(partial(assistant.put_in, piece, self._fresh_advice(), selection.is_asked(piece)))
            case "drop":
                self._finish_with(partial(assistant.remove, piece))
            case "stray":
                self._finish_with(lambda: f"{assistant.remove(piece)} Keep it apart from the others.")
        if action.do in ("more", "switch", "pick"):
            page.view = None if selection.by_neighbour else PICTURE

    def _finish_with(self, move: Callable[[], str]) -> None:
        """Make a piece's last move, and turn to the next one."""

        def moving_on() -> str:
            said = move()
            self._selection.move_on()
            return said

        self._move(moving_on)
        self._page.view = None

    def _fresh_advice(self) -> Advice:
        if not self._selection.fresh or self._selection.interim:
            raise MoveError(NOT_YET)
        return self._selection.neighbours.advice

    def _try(self, piece: str, action: Action, fits: bool) -> None:
        selection, assistant, other, cell = self._selection, self._assistant, action.other, action.cell
        hinted = selection.is_asked(piece)
        if fits and not (other or cell) and selection.can_say_done:
            self._finish_with(partial(assistant.put_in, piece, selection.neighbours.advice, hinted))
            return
        if not (other or cell):
            if selection.offer:
                raise MoveError("First tap the name of the piece that you tried it on.")
            self._page.view = PICTURE
            raise MoveError("First tap the picture where you tried it.")
        state, advice = selection.state, selection.neighbours.advice
        if fits and not selection.fresh and (other or state.joined_to(piece)):
            raise MoveError(NOT_YET)
        if other:
            self._move(partial(assistant.join, piece, other, fits, advice, hinted))
        elif cell and fits:
            self._finish_with(partial(assistant.place, piece, cell, selection.turn_at(cell), advice, hinted))
        elif cell:
            self._move(partial(assistant.reject, piece, cell))
        self._page.view = None if fits or other else PICTURE

    def _check_seen(self, action: Action) -> None:
        if action.moves != self._moves or self._assistant.catch_up():
            self._live.catch_up()
            raise Refusal(409, OVERTAKEN)

    def _next(self) -> None:
        selection = self._selection
        if all(piece.placed for piece in selection.state.pieces.values()):
            raise MoveError("No piece in the photos is loose. Photograph some more.")
        if self._page.shows_piece:
            selection.skip()
        else:
            selection.suggest(asked=True)
        self._page.show_piece(None)

    def _move(self, move: Callable[[], str]) -> None:
        """Whoever is at the laptop keeps the piece that they have in hand."""
        self._moving = True
        try:
            self._live.move(move, follow=False)
        finally:
            self._moving = False
