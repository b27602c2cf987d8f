"""Where a piece lies on the table: its photo zoomed round it, and a map of the whole photo. A click chooses a piece."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from math import sqrt

import numpy as np
from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.geometry import Region
from textual.message import Message

from jeeves_tui.assistant import Glimpse
from jeeves_tui.assistant.questions.selection import Selection
from jeeves_tui.assistant.questions.table_view import Tables, TableView
from jeeves_tui.jobs import Runner
from jeeves_tui.ui.puzzle.messages import SelectionChanged
from jeeves_tui.ui.widgets.lines import Caption
from jeeves_tui.ui.widgets.picture import FittedPicture
from jeeves_tui.wording import letter

PIECES_ACROSS = 0.9  # times the root of the width in characters: a larger pane shows more pieces, and each larger
ZOOM_STEP = 1.5  # times as large for each press
ZOOMS = range(-5, 4)  # presses, from the whole of a photo of 500 pieces to one piece alone
INSET = 0.34  # share of the view's width and height that the map may take, where it has no pane of its own
LEAST_INSET = 0.5  # of that, under which it would show nothing
INSET_EDGE = 150, 154, 162, 255


class TablePane(Vertical):
    """Shows the chosen piece, or with `others` those to fetch for a join."""

    @dataclass
    class Zoomed(Message):
        direction: int

    class Missed(Message):
        """The user has clicked where no loose piece is known."""

    def __init__(self, tables: Tables, selection: Selection, id: str, others: bool = False) -> None:
        super().__init__(id=id)
        self.zoom = 0
        self.view: TableView | None = None
        self._tables, self._selection, self._others = tables, selection, others
        self._near, self._map = FittedPicture(self.redraw, classes="near"), FittedPicture(self.redraw, classes="map")
        self._lies = Caption(classes="lies")
        self._reader = Runner(lambda: None, self.call_later)
        self.window, self._inset = np.zeros(4), Region()  # the inset in hundredths of the view
        self._shown: object = None
        self._state = selection.state

    def compose(self) -> ComposeResult:
        yield self._near
        yield self._lies
        yield self._map

    def on_unmount(self) -> None:
        self._reader.stop()

    def redraw(self) -> None:
        state, advice, sought = self._selection.state, self._selection.advice, self._sought()
        whole = None if self._selection.piece or self._others else self._selection.photo
        photo = state.pieces[sought[0]].newest.photo if sought else whole or 0
        mirrored = bool(advice and advice.is_mirrored(photo))
        wanted = sought, whole, id(state), mirrored, self.zoom, self._near.size, self._map.size
        if wanted == self._shown or not self._near.size.area:
            return
        self._shown, self._state = wanted, state  # held, so that its id stays its own
        self._reader.stop()
        if not sought and whole is None:
            self._clear("No piece to try" if self._others else "On the table")
        elif table := self._tables.at_hand(state, photo):
            self._draw(TableView(table, state, sought, mirrored, photo), sought, mirrored)
        else:
            self._clear(f"Reading photo {letter(photo)}…")
            self._reader.start("Reading", partial(self._tables.read, state, photo), self._was_read, self._failed)

    def show_glimpse(self, glimpse: Glimpse | None) -> None:
        if glimpse and glimpse.picture is not self._near.picture:
            self._near.border_title = glimpse.title
            self._near.show(glimpse.picture)

    def on_click(self, event: events.Click) -> None:
        if self.view is None:
            return
        if point := self._map.point_at(event):
            piece = self.view.piece_at(point)
        elif point := self._near.point_at(event):
            (x, y), inset = np.multiply(point, 100).tolist(), self._inset
            if inset.contains(int(x), int(y)):
                piece = self.view.piece_at(((x - inset.x) / inset.width, (y - inset.y) / inset.height))
            else:
                piece = self.view.piece_at(point, self.window)
        else:
            return
        offer = self._selection.offer
        if piece and offer and piece in offer.others:
            self._selection.pick_hint(offer.others.index(piece) + 1)
        elif piece:
            self._selection.choose(piece)
        self.screen.set_focus(None)
        self.post_message(SelectionChanged() if piece else self.Missed())

    def on_mouse_scroll_up(self) -> None:
        self.post_message(self.Zoomed(1))

    def on_mouse_scroll_down(self) -> None:
        self.post_message(self.Zoomed(-1))

    def _sought(self) -> Sequence[str]:
        fetch = self._selection.to_fetch
        held = [name for name in fetch[:1] if self._selection.is_first_join or not self._selection.by_neighbour]
        return fetch[len(held) :] if self._others else held

    def _draw(self, view: TableView, sought: Sequence[str], mirrored: bool) -> None:
        near, state = self._near, self._selection.state
        (width, height), line = near.room, near.line
        across = PIECES_ACROSS * sqrt(near.size.width) / ZOOM_STEP**self.zoom
        self.view, self.window, self._inset = view, view.window(width / height, across), Region()
        picture = view.draw(self.window, (width, height), line)
        if self._map.size.area:
            self._map.border_title = f"All of photo {letter(view.photo)}{', unmirrored' * mirrored}"
            self._map.show(view.draw_map(self.window, view.map_size(*self._map.room), line))
        elif len(sought) == 1:
            self._add_inset(picture, view, line)
        here = [one for one in sought if state.pieces[one].newest.photo == view.photo]
        if not sought:
            title, foot = f"Photo {letter(view.photo)}", ""
        elif len(sought) > 1:
            title = f"Try {' '.join(sought)}" if here == list(sought) else f"{len(here)} of the {len(sought)} to try"
            foot = "←→ shows each"
        else:
            title = f"{sought[0]} {'lies' if view.lies else 'lay'} in photo {letter(view.photo)}"
            title = f"{view.block} joined, in photo {letter(view.photo)}" if view.block > 1 else title
            foot = view.lies if view.lies and view.has_others else ""
        near.border_title = Content(title)
        self._lies.show(foot)
        near.show(picture)

    def _add_inset(self, picture: np.ndarray, view: TableView, line: int) -> None:
        """In the corner that is furthest from the piece, and no larger than leaves its ring in view."""
        size, (low, high) = np.array(picture.shape[1::-1]), view.ringed(self.window)
        (width, height), before = size.tolist(), low > 1 - high
        room, wanted = np.maximum(low, 1 - high) * size - 4 * line, np.array(view.map_size(*INSET * size))
        if (scale := min((room / wanted).max(), 1)) < LEAST_INSET:
            return
        across, down = (int(side * scale // line * line) or line for side in wanted)
        left, top = 0 if before[0] else width - across, 0 if before[1] else height - down
        picture[max(top - line, 0) : top + down + line, max(left - line, 0) : left + across + line] = INSET_EDGE
        picture[top : top + down, left : left + across] = view.draw_map(self.window, (across, down), line)
        self._inset = Region(100 * left // width, 100 * top // height, 100 * across // width, 100 * down // height)

    def _clear(self, title: str) -> None:
        self.view, self._near.border_title, self._map.border_title = None, title, ""
        self._lies.show("")
        self._near.show(None)
        self._map.show(None)

    def _was_read(self, _: object) -> None:
        self._shown = None
        self.redraw()

    def _failed(self, why: str) -> None:
        self._clear("The photo cannot be read")
        self._lies.show(why)
