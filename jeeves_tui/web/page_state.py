"""A puzzle as the page draws it. It is sent no more than the hint step allows, and can fetch only what is named."""

import asyncio
import json
from collections.abc import Callable, Sequence
from functools import lru_cache, partial

import numpy as np
from aiohttp import web

from jeeves_tui import storage
from jeeves_tui.assistant import AddPhoto, Live, Piece, Spot
from jeeves_tui.assistant.questions.drawing import draw_veil, shrunk, veil_for
from jeeves_tui.assistant.questions.instructions import instructions
from jeeves_tui.assistant.questions.joined import JoinedPictures
from jeeves_tui.assistant.questions.selection import Selection
from jeeves_tui.assistant.questions.showing import encoded
from jeeves_tui.assistant.questions.so_far import so_far
from jeeves_tui.assistant.questions.table_view import read_table
from jeeves_tui.assistant.questions.tally import Tally, say_tray
from jeeves_tui.assistant.questions.wording import say_chance
from jeeves_tui.documents import Document
from jeeves_tui.hint import HOPELESS
from jeeves_tui.web.answers import Answer
from jeeves_tui.web.menu import correction, entry, for_tray, menu
from jeeves_tui.web.task import Refusal
from jeeves_tui.wording import letter

PICTURE = -1  # in place of a photo's number: the box
PHOTO_SIDE = 3000  # pixels along a table photo: a piece among 500 is still clear when zoomed
OUTLINE_POINTS = 60  # enough to show the tabs on a phone
MOST_NAMED = 40  # pictures that can still be fetched: a page asks at once, and for five at most
START = "Photograph one piece in your hand, or the whole table."
TAP = "Tap a piece for its hint, or ask for the next one. Pinch to zoom."


class PageState:
    def __init__(self, live: Live, selection: Selection) -> None:
        self._live, self._selection = live, selection
        self.shows_piece = False
        self.answer: Answer | None = None
        self.view: int | None = None  # a photo's number or PICTURE; None is wherever the piece to look for lies
        self._named: dict[str, tuple[str, Callable[[], bytes]]] = {}
        self._finish: tuple[object, str] = None, ""
        self._table = lru_cache(3)(self._read_table)
        self._art, self._arts, self._joined = live.art, 0, JoinedPictures(live.assistant)

    def show_piece(self, view: int | None) -> None:
        self.shows_piece, self.view = True, view

    def document(self) -> Document:
        live, state = self._live, self._selection.state
        tally = Tally.of(state)
        piece = self._selection.piece if self.shows_piece and not tally.finished else None
        sought = self._sought() if piece else []
        loose = {one.newest.photo for one in state.pieces.values() if not one.placed}
        tables = [n for n, photo in enumerate(state.photos) if photo.pieces > 1 and (n in loose or n == self.view)]
        lying = [one.newest.photo for one in sought] if piece else tables[::-1]
        views = [PICTURE, *tables]
        wanted = [] if tally.finished else [self.view, *lying]
        view = next((one for one in wanted if one is not None and one in views), PICTURE)
        work = next((one for one in (live.arrival, live.backlog, live.solver) if one.busy), None)
        return {
            "title": live.assistant.name,
            "tally": say_tray(*tray) if (tray := self._selection.tray) else str(tally),
            "answer": self.answer and self._answer(self.answer),
            "offers": [entry("Time-lapse", "ask", question="so far")] if tally.finished else for_tray(self._selection),
            "work": work and {"doing": work.doing, "done": work.done},
            "arriving": live.arriving,
            "correction": correction(live),
            "menu": menu(live, self._selection, piece is not None, view),
            "finished": tally.finished,
            "prompt": "" if piece else self._prompt(tally, view),
            "card": piece and self._card(piece),
            "can": {"undo": live.assistant.can_undo, "next": bool(loose) and not tally.finished},
            "views": [{"number": n, "name": "Picture" if n == PICTURE else f"Photo {letter(n)}"} for n in views],
            "view": view,
            "board": self._board(piece is not None),
            "table": None if view == PICTURE else self._table_with(view, sought),
        }

    def _prompt(self, tally: Tally, view: int) -> str:
        if not tally.finished:
            return START if view == PICTURE else TAP
        if self._finish[0] is not (state := self._selection.state):  # the story replays every move
            self._finish = state, " ".join(["Finished!", tally.cheer, *so_far(self._live.assistant)])
        return self._finish[1]

    def _answer(self, answer: Answer) -> Document:
        name, content = answer.picture or ("", b"")
        kind = f"image/{name.partition('.')[2]}"
        return {
            "lines": answer.lines,
            "entries": [entry(f"{tray} · {len(own):,}", "work on", tray=tray) for tray, own in answer.trays.items()],
            "picture": name and self._name((id(answer), len(content)), kind, lambda: content),
            "name": name,
        }

    def _sought(self) -> list[Piece]:
        """The pieces to find on the table, the most wanted first."""
        return [self._selection.state.pieces[name] for name in self._selection.to_fetch[::-1]]

    def _card(self, piece: Piece) -> Document:
        selection, offer = self._selection, self._selection.offer
        words, more = instructions(selection, piece)
        for name in selection.to_fetch if selection.lead or not offer else ():
            if (lies := self._live.assistant.lies(selection.neighbours.advice, name)) and self._on_a_table(name):
                more += f" {name} lies in photo {letter(selection.state.pieces[name].newest.photo)}, {lies}."
        chances = [lead.join.chance for lead in offer.leads] if offer else [hint.chance for hint in selection.hints]
        options: Sequence[str | Spot] = offer.others if offer else selection.cells
        choices = [
            {
                "name": option if isinstance(option, str) else f"{number + 1}: {selection.layout.name_of(option)}",
                "chance": say_chance(chances[number]) if chances else "",
                "picked": option in (selection.other, selection.cursor),
            }
            for number, option in enumerate(options)
            if not (number and chances and chances[number] < HOPELESS)
        ]
        picture, caption = self._portrait(piece)
        return {
            "piece": piece.id,
            "words": words,
            "more": more.strip(),
            "picture": picture,
            "caption": caption,
            "choices": choices,
            "cell": None if offer else selection.cursor,
            "other": selection.other,
            "done": selection.can_say_done,
            "can": {"try": bool(offer) or not piece.placed, "more": selection.has_more},
        }

    def _on_a_table(self, name: str) -> bool:
        state = self._selection.state
        return state.photos[state.pieces[name].newest.photo].pieces > 1

    def _portrait(self, piece: Piece) -> tuple[str, str]:
        selection, assistant = self._selection, self._live.assistant
        advice = selection.neighbours.advice
        if fitted := selection.fitting:
            key = fitted, len(selection.state.photos), selection.outlines
            return self._png(key, partial(self._joined.of_fitting, advice, fitted)), "to fit"
        turn, seen = selection.upright, piece.newest
        shown = selection.state.photos[seen.photo].outlines, seen, turn, advice.is_flipped(seen)
        return self._png(
            shown, partial(assistant.cut_out, piece, turn or 0)
        ), "as it lies" if turn is None else "upright"

    def _board(self, with_hint: bool) -> Document:
        selection, art = self._selection, self._live.art
        if art is not self._art:
            self._art, self._arts = art, self._arts + 1
        state, area, layout = selection.state, selection.framed, selection.layout
        board: Document = {
            "picture": self._name((id(self), self._arts), "image/jpeg", partial(encoded, art, "JPEG")),
            "size": art.shape[1::-1],
            "veil": veil_for(art),
            "grid": state.grid,
            "built": state.built if layout.has_rows else [],
        }
        if not layout.has_rows:
            key = id(self), self._arts, state.outline, [(cell, cell in layout.outlines) for cell in state.built]
            board["cover"] = self._png(key, partial(draw_veil, layout, art))
        if not with_hint:
            return board
        other = state.pieces[selection.other].placed if selection.other else None
        hopeless = {hint.spot for hint in selection.hints[1:] if hint.chance < HOPELESS}
        cell, cells = selection.cursor or other, [cell for cell in selection.cells if cell not in hopeless]
        posed = [one for one in (cell, *cells) if one and one in layout.outlines]
        return board | {
            "cell": cell,
            "cells": cells,
            "outlines": [[one, np.rint(layout.outlines[one] * art.shape[1::-1]).astype(int).tolist()] for one in posed],
            "area": area and [area.rows.start, area.cols.start, len(area.rows), len(area.cols)],
            "just": selection.layout.just,
        }

    def _table_with(self, number: int, sought: list[Piece]) -> Document:
        state = self._selection.state
        photo = state.photos[number]
        return {
            "letter": letter(number),
            "picture": self._name(photo.file, "image/jpeg", lambda: self._table(photo)[0]),
            "outlines": self._name(photo.outlines, "application/json", lambda: self._table(photo)[1]),
            "loose": list(self._live.assistant.still_in(state, number)),
            "ringed": [
                {
                    "outline": seen.outline,
                    "name": piece.id,
                    "held": piece is not sought[0] and bool(self._selection.lead),
                }
                for piece in sought
                for seen in piece.sightings
                if seen.photo == number
            ],
        }

    def _read_table(self, photo: AddPhoto) -> tuple[bytes, bytes]:
        """A JPEG made afresh, and so without the photo's tags, and the outlines in it."""
        pixels, outlines = read_table(self._live.assistant, photo)
        points = [one[:: max(1, len(one) // OUTLINE_POINTS)].round().astype(int).tolist() for one in outlines]
        document = {"size": pixels.shape[1::-1], "outlines": points}
        return encoded(shrunk(pixels, PHOTO_SIDE), "JPEG"), json.dumps(document, separators=(",", ":")).encode()

    def _png(self, key: object, draw: Callable[[], np.ndarray]) -> str:
        return self._name(key, "image/png", lambda: encoded(draw(), "PNG"))

    def _name(self, key: object, kind: str, make: Callable[[], bytes]) -> str:
        """An address that stays the same while `key` does, so that the page loads each picture once."""
        name = storage.digest(repr(key).encode())
        self._named.pop(name, None)
        self._named = dict([*self._named.items(), (name, (kind, make))][-MOST_NAMED:])
        return f"shown/{name}"

    async def fetch(self, name: str) -> web.Response:
        if name not in self._named:
            raise Refusal(404, "That is no longer on show.")
        kind, make = self._named[name]
        return web.Response(body=await asyncio.to_thread(make), content_type=kind)
