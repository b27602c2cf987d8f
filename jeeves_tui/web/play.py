"""A puzzle in play, on the phone. What the page shows is kept here, so a reload or a second phone finds it again."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Literal

from aiohttp import web
from pydantic import BaseModel, ValidationError

from jeeves_tui import documents, phone_photos
from jeeves_tui.assistant import Added, Changed, Live, Notice, PhotosAdded, Solved, Spot, Update
from jeeves_tui.assistant.questions.selection import Selection
from jeeves_tui.documents import Document
from jeeves_tui.errors import JeevesError, MoveError
from jeeves_tui.web.page_state import PICTURE, PageState
from jeeves_tui.web.task import Refusal, Task, Upload, refusal_of

NOT_YET = "The hints are not up to date yet, and joined pieces move by them. Try again in a moment."
STILL_READING = "A photo is still being read. Wait for its hint."
OVERTAKEN = "Another move has just been made, so nothing was undone. Look again."


class Action(BaseModel):
    """A tap, with what the page showed then: a move is of the piece in the user's hand, whatever has changed since."""

    do: Literal["choose", "pin", "pick", "view", "next", "more", "fits", "no", "undo"]
    piece: str = ""
    other: str | None = None
    cell: tuple[int | float, int | float] | None = None  # a Spot whose whole numbers stay so
    number: int = 0  # of the choice that was picked, or the photo to view
    moves: int | None = None


class Play(Task):
    wants = "several"

    def __init__(self, live: Live) -> None:
        self._live, self._assistant = live, (assistant := live.assistant)
        self._selection = Selection(live.state, assistant.hint_step, assistant.last_filled, assistant.lies_joined)
        self._page = PageState(live, self._selection)
        self._said, self._moves = "", 0
        self._reading: set[asyncio.Task[None]] = set()  # the page's photos
        self._batch, self._problems = "", list[str]()  # of the photos that were chosen last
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
            case PhotosAdded(added, from_backlog=False):
                self._show(added)
            case Notice("status" | "refusal" | "damage", text):
                self._said = text

    def _show(self, added: Added) -> None:
        self._said = " ".join(added.sentences[1 if added.piece else 0 :])
        if added.piece:
            self._selection.choose(added.piece)
            self._page.show_piece(PICTURE)
        else:
            self._page.show_table(max(added.photos, default=PICTURE))

    def state(self) -> Document:
        if self._selection.start != self._assistant.hint_step:
            self._selection.start_at(self._assistant.hint_step)
        return self._page.document() | {"said": self._said, "problems": self._problems, "moves": self._moves}

    async def fetch(self, name: str) -> web.Response:
        return await self._page.fetch(name)

    async def take(self, upload: Upload, from_page: bool) -> Document:
        folder = phone_photos.folder_in(self._assistant.folder)
        photo = await asyncio.to_thread(phone_photos.keep, folder, phone_photos.PIECES, upload.name, upload.content)
        if from_page:
            if upload.batch != self._batch:
                self._batch, self._problems = upload.batch, []
            self._reading.add(reading := asyncio.create_task(self._read(photo, upload.label)))
            reading.add_done_callback(self._reading.discard)
            return {}
        try:
            added = await self._live.receive(photo)
        except JeevesError as error:
            raise refusal_of(photo, error) from None
        report = await self._live.report()
        entries = [one for one in report.entries if any(number in added.photos for number, _ in one.sightings)]
        return {"notes": [*added.sentences, *report.warnings], "pieces": documents.pieces(report, entries)}

    async def _read(self, photo: Path, label: str) -> None:
        try:
            await self._live.receive(photo)
        except JeevesError as error:
            self._problems.append(f"{label}: " * bool(label) + str(refusal_of(photo, error)))

    def act(self, request: bytes) -> None:
        try:
            action = Action.model_validate_json(request)
        except ValidationError:
            raise Refusal(400, "Jeeves does not understand that request. Reload the page.") from None
        if self._live.arriving and action.do in ("fits", "no", "undo"):  # the piece on show is not the one in hand
            raise Refusal(409, STILL_READING)
        selection, page, self._said, self._problems = self._selection, self._page, "", []
        if action.do == "view":
            page.view = action.number
        elif action.do == "undo":
            self._undo(action)
        elif action.do == "next":
            self._next()
        else:
            piece = self._live.state.piece(action.piece).id
            if action.do == "choose" or piece != selection.chosen().id:
                selection.choose(piece)
            page.show_piece(page.view)
            self._act_on(piece, action)

    def _act_on(self, piece: str, action: Action) -> None:
        selection = self._selection
        if action.do == "more":
            selection.reveal()
            self._page.view = None if selection.by_neighbour else PICTURE
        elif action.do == "pick":
            selection.pick_hint(action.number + 1)
            self._page.view = None if selection.by_neighbour else PICTURE
        elif action.do == "pin" and action.cell and selection.state.grid.holds(action.cell):
            selection.pin(action.cell)
        elif action.do in ("fits", "no"):
            self._try(piece, action, fits=action.do == "fits")

    def _try(self, piece: str, action: Action, fits: bool) -> None:
        selection, assistant, other, cell = self._selection, self._assistant, action.other, action.cell
        if not (other or cell):
            if selection.offer:
                raise MoveError("First tap the name of the piece that you tried it on.")
            self._page.view = PICTURE
            raise MoveError("First tap the picture where you tried it.")
        state, advice = selection.state, selection.neighbours.advice
        if fits and not selection.fresh and (other or state.joined_to(piece)):
            raise MoveError(NOT_YET)

        def place(cell: Spot) -> str:
            said = assistant.place(piece, cell, selection.turn_at(cell), advice)
            selection.move_on()
            return said

        if other:
            self._move(partial(assistant.join, piece, other, fits, advice))
        elif cell:
            self._move(partial(place, cell) if fits else partial(assistant.reject, piece, cell))
        self._page.view = None if fits or other else PICTURE

    def _undo(self, action: Action) -> None:
        if action.moves != self._moves or self._assistant.catch_up():
            self._live.catch_up()
            raise Refusal(409, OVERTAKEN)
        self._move(self._assistant.undo)

    def _next(self) -> None:
        selection = self._selection
        if all(piece.placed for piece in selection.state.pieces.values()):
            raise MoveError("No piece in the photos is loose. Photograph some more.")
        if self._page.shows_piece:
            selection.skip()
        else:
            selection.suggest()
        self._page.show_piece(None)

    def _move(self, move: Callable[[], str]) -> None:
        """Whoever is at the laptop keeps the piece that they have in hand."""
        self._moving = True
        try:
            self._live.move(move, follow=False)
        finally:
            self._moving = False
