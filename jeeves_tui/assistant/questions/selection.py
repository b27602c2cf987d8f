"""What the user is looking at: a piece, and a cell or a neighbour for it."""

from collections.abc import Callable, Sequence
from typing import Self

from jeeves_tui.assistant.advice import Advice, area_of_region
from jeeves_tui.assistant.analysis import InterimAdvice
from jeeves_tui.assistant.assistant import Assistant
from jeeves_tui.assistant.hint_steps import STEPS, Area, Help, HintStep, Nudge, next_step, nudge
from jeeves_tui.assistant.layout import Layout
from jeeves_tui.assistant.layouts import layout_of
from jeeves_tui.assistant.questions.doubt import (
    second_tries,
    telling_region,
    what_would_help,
    worth_showing,
    worth_trying,
)
from jeeves_tui.assistant.questions.joined import Fitting, fitting
from jeeves_tui.assistant.questions.neighbours import Lead, Neighbours, Offer
from jeeves_tui.assistant.questions.next_piece import next_piece
from jeeves_tui.errors import MoveError
from jeeves_tui.hint import HOPELESS, SURE, Hint, Region, Spot, cell_at, is_cell
from jeeves_tui.session.grid import Cell
from jeeves_tui.session.record import Focus
from jeeves_tui.session.state import Piece, State

TOO_QUICK = "That was too quick: look at the hint, then press the key again."
STALE = "The hints are not up to date yet. Wait for them, or press Space if you stopped them."


class Selection:
    """A screen draws only what this hands it, and that is no more than the piece's step may show.

    At the exact step the cursor follows the first hint, until the user pins it to a cell. At a vaguer step there is no
    cursor but the one that the user pins. A hint that is a neighbour has no cells, and its pieces are picked alike.
    """

    def __init__(
        self,
        state: State,
        start: Help = "exact",
        last_filled: Callable[[], list[Spot]] = list,
        lies_joined: Callable[[State, str], bool] = lambda *_: False,
        focus: Callable[[], Focus | None] = lambda: None,
    ) -> None:
        self.state = state
        self.help, self._focus = start, focus
        self._photo = len(state.photos) - 1  # of the piece that was last chosen
        self.advice: Advice | None = None
        self.changed: dict[str, tuple[str, str]] = {}  # by piece, what was said before the last move and after it
        self.seen: tuple[object, ...] = ()  # `shown`, as the terminal last drew it
        self._revealed: dict[str, HintStep] = {}
        self._piece_id: str | None = None
        self._pinned: Spot | None = None
        self._wants_neighbour: bool | None = None  # None leaves the kind of hint to the piece
        self._picked: str | None = None  # of the pieces on offer
        self._in_hand: str | None = None  # the piece last joined, while the hints follow on from its cluster
        self._neighbours = Neighbours(Advice(state, {}), state)
        self._offer: tuple[object, Offer | None] = None, None  # with what it was made for
        self._fitting: tuple[object, Fitting | None] = None, None
        self._lies_joined = lies_joined  # as a photo showed it
        self._last_filled, self._last = last_filled, last_filled()
        self._layout: tuple[State, Advice | None, Layout] = state, None, layout_of(state, self._last)
        self._skipped: set[str] = set()
        self._led = True  # whether Jeeves chose the piece from hints that are about to be replaced, and may think again
        self._moving_on = False  # to the next piece, once the move that was just made is heard of
        self._choose_if_none(state)

    @classmethod
    def of(cls, assistant: Assistant, state: State) -> Self:
        return cls(state, assistant.help, assistant.last_filled, assistant.lies_joined, lambda: assistant.focus)

    @property
    def start(self) -> HintStep:
        return "part" if self.help == "quiet" else self.help

    @property
    def tray(self) -> tuple[str, list[str], int] | None:
        """The one being worked on, until it is done: its name, its loose pieces photo by photo, and its size."""
        if (focus := self._focus()) is None:
            return None
        state = self.state
        own = {state.aliases.get(name, name) for name in focus.pieces} & state.pieces.keys()
        loose = sorted((state.pieces[name].newest, name) for name in own if not state.pieces[name].placed)
        return (focus.name, [name for _, name in loose], len(own)) if loose else None

    @property
    def photo(self) -> int | None:
        """The one to pick a piece from, while none is chosen."""
        photos = {piece.newest.photo for piece in self.state.pieces.values() if not piece.placed}
        return self._photo if self._photo in photos else max(photos, default=None)

    def is_asked(self, piece_id: str) -> bool:
        """Whether anything may be shown of its place or its neighbours."""
        return self.help != "quiet" or piece_id in self._revealed

    @property
    def can_say_done(self) -> bool:
        """Whether the piece can be placed though no cell is shown, since Jeeves is sure of it."""
        if self.piece is None or self.cursor or self.by_neighbour or not self.fresh:
            return False
        return any(hint.chance >= SURE for hint in self.neighbours.advice.hints.get(self.piece.id, [])[:1])

    @property
    def piece(self) -> Piece | None:
        return self.state.pieces.get(self._piece_id or "")

    @property
    def fresh(self) -> bool:
        """Whether the hints know of the latest move."""
        return self.advice is not None and self.advice.state is self.state

    @property
    def interim(self) -> bool:
        """Whether the hints leave out pieces that are still being matched."""
        return isinstance(self.advice, InterimAdvice)

    @property
    def step(self) -> HintStep:
        return self.step_for(self._piece_id or "")

    @property
    def neighbours(self) -> Neighbours:
        known = self._neighbours
        if known.state is not self.state or (known.advice is not self.advice and (self.advice or known.advice.hints)):
            self._neighbours = Neighbours(self.advice or Advice(self.state, {}), self.state)
        return self._neighbours

    @property
    def layout(self) -> Layout:
        if self._layout[0] is not self.state or self._layout[1] is not self.advice:
            self._layout = (
                self.state,
                self.advice,
                self.neighbours.advice.layout_for(self.state, self._last),
            )
        return self._layout[2]

    @property
    def asked_for(self) -> tuple[bool | None, HintStep | None]:
        """What the user has asked of this piece's hint: a neighbour or a cell, and more of it."""
        return self._wants_neighbour, self._revealed.get(self._piece_id or "")

    @property
    def outlines(self) -> str:
        """The file that the piece is numbered in, which tells it from a later piece with the same id."""
        return self.state.photos[self.piece.first.photo].outlines if self.piece else ""

    @property
    def by_neighbour(self) -> bool:
        """Whether the hint is a neighbour, and not a cell."""
        if self.piece is None or self._pinned or not self.is_asked(self.piece.id):
            return False
        return self.is_plain(self.piece) if self._wants_neighbour is None else self._wants_neighbour

    @property
    def offer(self) -> Offer | None:
        if not self.by_neighbour:
            return None
        if (wanted := (self.neighbours, self._piece_id, self.step)) != self._offer[0]:
            self._offer = wanted, self.neighbours.offer(self.chosen().id, self.step)
        return self._offer[1]

    @property
    def other(self) -> str | None:
        """The piece on offer that a key would act on. Before the exact step there is none until the user picks it."""
        if (offer := self.offer) is None:
            return None
        return self._picked if self._picked in offer.others else next((lead.other for lead in offer.leads), None)

    @property
    def others(self) -> Sequence[str]:
        """The neighbours to look for: the one that a key would act on, or else all on offer."""
        return [self.other] if self.other else self.offer.others if self.offer else []

    @property
    def has_more(self) -> bool:
        """Whether a later step would show more."""
        if self.piece and not (self.piece.placed or self.is_asked(self.piece.id)):
            return True
        return bool(self.nudge or self.offer) and self.step != "exact"

    @property
    def lead(self) -> Lead | None:
        """With its sides and chance, so only at the exact step."""
        return next((lead for lead in offer.leads if lead.other == self.other), None) if (offer := self.offer) else None

    @property
    def at_a_loss(self) -> bool:
        """Whether Jeeves has thought about the piece, and has nothing of this kind worth showing."""
        piece = self.piece
        if piece is None or self.advice is None or piece.id not in self.advice.hints or not self.is_asked(piece.id):
            return False
        return self.offer is None if self.by_neighbour else not (piece.placed or self.nudge or self.second_try)

    @property
    def nudge(self) -> Nudge | None:
        if self.piece is None or self.by_neighbour:
            return None
        return nudge(self.state, self.piece, self.hints_for(self.piece), self.step)

    @property
    def area(self) -> Area | None:
        return shown.area if (shown := self.nudge) else None

    @property
    def cells(self) -> tuple[Spot, ...]:
        """The numbered cells: candidates or hints."""
        return shown.cells if (shown := self.nudge) else ()

    @property
    def hints(self) -> list[Hint]:
        """With their chances and turns, so only at the exact step."""
        return self.hints_for(self.piece) if self.piece and self.step == "exact" and not self.by_neighbour else []

    @property
    def region(self) -> Region | None:
        """Where the chosen piece probably goes, if its cell is in doubt."""
        if self.advice is None or self.piece is None or self.piece.placed or self.step != "exact" or self.by_neighbour:
            return None
        if self.hints and self.hints[0].chance >= SURE:  # of its spot, though not of its cell
            return None
        return self.advice.regions.get(self.piece.id) if self.hints else telling_region(self.advice, self.piece.id)

    @property
    def cursor(self) -> Spot | None:
        if self._pinned:
            return self._pinned
        if self.piece and self.piece.placed and not self.by_neighbour:
            return self.piece.placed
        return next((hint.spot for hint in self.hints), None) or self.second_try

    @property
    def second_try(self) -> Spot | None:
        """A cell that the user ruled out, where it is all that is left. They know it, so any step may show it."""
        piece = self.piece
        if not (piece and piece.rejected and self.advice and self.fresh) or self.hints_for(piece) or self.by_neighbour:
            return None
        return second_tries(self.advice).get(piece.id) if self.is_asked(piece.id) else None

    @property
    def framed(self) -> Area | None:
        """What is marked on the picture: the step's area, or the likely region of a piece whose cell is in doubt."""
        region = self.region
        telling = region and region.chance >= HOPELESS and (region.top, region.left) != (region.bottom, region.right)
        return area_of_region(region) if region and telling and not self.second_try else self.area

    @property
    def fitting(self) -> Fitting | None:
        if (offer := self.offer) is None:
            return None
        if (wanted := (self.neighbours, offer, lead := self.lead)) != self._fitting[0]:
            self._fitting = (
                wanted,
                fitting(self.neighbours, offer.piece, lead.join.facing if lead else offer.facing, lead),
            )
        return self._fitting[1]

    @property
    def is_first_join(self) -> bool:
        """Whether the piece that another is to be tried on still lies on the table too."""
        if self.piece is None or not self.by_neighbour:
            return False
        held = fitted.against if (fitted := self.fitting) else self.piece.id
        loose = not self.state.pieces[held].placed
        return loose and (not self.neighbours.is_joined(held) or self._lies_joined(self.state, held))

    @property
    def to_fetch(self) -> list[str]:
        """The pieces to look for on the table. Those that the user has in hand, or has placed, are not there."""
        if self.piece is None or not self.by_neighbour:
            return [self.piece.id] if self.piece else []
        fitted = self.fitting
        held, new = (fitted.against, fitted.new[:1]) if fitted and fitted.new else (self.piece.id, self.others)
        return [held] * self.is_first_join + list(new)

    @property
    def focus(self) -> Cell | None:
        """The cell that the board keeps in view."""
        if cursor := self.cursor:
            return cell_at(cursor)
        if area := self.framed:
            return area.rows[len(area.rows) // 2], area.cols[len(area.cols) // 2]
        return next(map(cell_at, self.cells), None)

    @property
    def hint(self) -> Hint | None:
        """The hint under the cursor."""
        cursor = self.cursor
        return next((hint for hint in self.hints if hint.spot == cursor), None)

    @property
    def upright(self) -> float | None:
        """The turn that sets the piece upright, if that may be shown."""
        if hint := self.hint or next(iter(self.hints), None):
            return hint.turn
        return self.piece.turn if self.piece and not self.by_neighbour else None

    @property
    def shown(self) -> tuple[object, ...]:
        """The piece and what is shown of it, to compare with what the user has had the chance to see."""
        return self._piece_id, self.nudge, self.offer

    def step_for(self, piece_id: str) -> HintStep:
        return self._revealed.get(piece_id, self.start)

    def solved(self, piece: Piece) -> bool:
        """Whether the piece has all the hints that it will get."""
        return self.advice is not None and self.fresh and (not self.interim or piece.id in self.advice.hints)

    def is_plain(self, piece: Piece) -> bool:
        """As of the latest hints, so that the screen does not change kind and back while a move is solved."""
        advice = self.neighbours.advice
        if piece.id not in advice.hints or advice.state.pieces[piece.id].placed:
            return False
        return self.neighbours.is_plain(piece.id, worth_trying(advice.spots[piece.id]))

    def switch(self) -> None:
        """Between the cell and the neighbour."""
        self.choose(self.chosen().id, not self.by_neighbour)
        if not self.is_asked(self.chosen().id):
            self.reveal()

    def reveal(self) -> None:
        self._picked, self._led = None, False
        name, self._pinned = self.chosen().id, None
        self._revealed[name] = next_step(self.step) if self.is_asked(name) else self.start

    def start_at(self, step: Help) -> None:
        self.help, self._revealed, self.changed, self._pinned = step, {}, {}, None

    def hints_for(self, piece: Piece) -> list[Hint]:
        """A piece's hints, less any that a move has ruled out since they were made. None if they are hopeless."""
        if self.advice is None or piece.placed or not self.is_asked(piece.id):
            return []
        hints = self.advice.spots.get(piece.id, [])
        if not self.fresh:
            closed = self.state.board, self.state.marks, piece.rejected
            hints = [hint for hint in hints if not any(hint.spot in cells for cells in closed)]
        return worth_showing(self.advice, piece.id, hints, self.step_for(piece.id))

    def turn_at(self, cell: Spot) -> float | None:
        """The turn to save with a placement. It need not have been shown, since the piece is then in."""
        return next((hint.turn for hint in worth_trying(self.hints_for(self.chosen())) if hint.spot == cell), None)

    def chosen(self) -> Piece:
        if self.piece is None:
            if self.state.pieces:
                raise MoveError("Choose a piece first.")
            raise MoveError("There are no pieces yet. Press p to add photos of some.")
        return self.piece

    def gap(self) -> Spot:
        cursor = self.cursor
        if cursor is None or self.layout.clashes(cursor):
            raise MoveError("Press Tab and pick an open cell on the board first.")
        return cursor

    def under_cursor(self) -> str:
        if self.cursor is None or (spot := self.layout.lying_at(self.cursor)) not in self.state.board:
            raise MoveError("There is nothing to take back here. Choose a placed piece, or its cell.")
        return self.state.board[spot]

    def target(self) -> tuple[str, Spot]:
        """The piece and cell that a move would act on. Hints that may change under the user's finger do not count."""
        piece = self.chosen()
        if not (self._pinned or piece.placed or self.fresh):
            raise MoveError("The hints are not up to date yet. Wait for them, or pick a cell yourself.")
        if self.cursor is None:
            how = (
                "its cell, press Tab and pick it"
                if self.layout.has_places
                else "a piece that fits, press : and join it"
            )
            raise MoveError(f"There is no hint for {piece.id}. If you know {how}.")
        self.check_seen()
        return piece.id, self.cursor

    def pair(self) -> tuple[str, str]:
        """The two pieces that a move would act on, with the same care as for a cell."""
        piece, other = self.chosen(), self.other
        if not (self.fresh or (other and other == self._picked)):
            raise MoveError(STALE)
        if other is None:
            raise MoveError(f"Jeeves knows no neighbour for {piece.id}. {what_would_help(self.state)}")
        self.check_seen()
        return piece.id, other

    def removable(self) -> Piece:
        """The piece to drop as no piece of this puzzle, which one that is placed has proved to be."""
        piece = self.chosen()
        if piece.placed:
            raise MoveError(f"{piece.id} is placed. To remove it, first press m and take it back.")
        if self.seen[:1] != (piece.id,):  # its hint may have changed, which is beside the point
            raise MoveError(TOO_QUICK)
        return piece

    def check_seen(self) -> None:
        if self.shown != self.seen:
            raise MoveError(TOO_QUICK)

    def advice_for_moving(self, piece: str) -> Advice:
        """What tells how joined pieces lie. Without it, a move would solve on the screen's thread."""
        if not self.fresh and self.state.joined_to(piece):
            raise MoveError("The hints are not up to date yet, and joined pieces move by them. Wait, or press Space.")
        return self.neighbours.advice

    def merged(self) -> Piece:
        piece = self.chosen()
        if len(piece.sightings) == 1:
            raise MoveError(f"{piece.id} was seen only once, so there is nothing to part.")
        return piece

    def full_advice(self) -> Advice:
        """Advice that a question can be answered from."""
        if self.advice is None or not self.fresh:
            raise MoveError(STALE)
        if self.interim:
            raise MoveError("The new pieces are not matched yet. Wait for that, or press Space if you stopped it.")
        return self.advice

    def choose(self, piece_id: str, neighbour: bool | None = None) -> None:
        self._piece_id, self._wants_neighbour = piece_id, neighbour
        self._photo = self.piece.newest.photo if self.piece else self._photo
        self._pinned = self._picked = self._in_hand = None
        self._led = False

    def resume(self, piece_id: str | None, outlines: str, neighbour: bool | None, revealed: HintStep | None) -> None:
        """As `outlines` and `asked_for` had it, unless the piece has gone or been placed since."""
        if (piece := self.state.pieces.get(piece_id or "")) and not piece.placed:
            self.choose(piece.id, neighbour)
            if revealed and outlines == self.outlines:
                self._revealed[piece.id] = max(revealed, self.start, key=STEPS.index)

    def move_on(self) -> None:
        self._moving_on = True

    def skip(self) -> None:
        """Leave this piece until the others have had their turn."""
        skipped = {self.piece.id} if self.piece else set()
        self._skipped |= skipped
        passed = self._skipped | self._others
        if all(piece.placed or name in passed for name, piece in self.state.pieces.items()):
            self._skipped = skipped
        self.suggest(asked=True)

    @property
    def _others(self) -> set[str]:
        """The pieces that are not in the tray being worked on."""
        return self.state.pieces.keys() - set(tray[1]) if (tray := self.tray) else set()

    def suggest(self, shown: str | None = None, asked: bool = False) -> None:
        if self.help == "quiet" and not asked:
            self.choose("")
            return
        advice, others = self.neighbours.advice, self._others
        for skipped in self._skipped | others, others:
            if piece := next_piece(advice, self.state, self.start, self._last, skipped, shown):
                self.choose(piece)
                break
        self._led = self.help != "quiet" and not (self.piece and self.solved(self.piece))

    def pin(self, cell: Spot) -> None:
        """A square of a free cut's map stands for the hint that is in it."""
        cell = next((one for one in self.cells if is_cell(cell) and cell_at(one) == cell), cell)
        self._pinned, self._in_hand, self._led = cell, None, False

    def pick_hint(self, rank: int) -> None:
        """Pin the cursor to the cell with this number, from 1, or pick the piece, if there is one."""
        if (offer := self.offer) and 1 <= rank <= len(offer.others):
            self._picked, self._wants_neighbour, self._led = offer.others[rank - 1], True, False
        elif 1 <= rank <= len(self.cells):
            self.pin(self.cells[rank - 1])

    def step_hint(self, step: int) -> None:
        if offer := self.offer:
            self.pick_hint((offer.others.index(self.other) + step) % len(offer.others) + 1 if self.other else 1)
        elif cells := self.cells:
            self.pin(cells[(cells.index(self.cursor) + step) % len(cells) if self.cursor in cells else 0])

    def step_loose(self, step: int) -> None:
        """Choose the next loose piece in the photos' order, forwards (1) or backwards (-1), if there is one."""
        by_id = self.state.pieces
        if tray := self.tray:
            by_id = {name: by_id[name] for name in tray[1]}
        pieces = list(by_id.values())[::step]
        after = list(by_id)[::step].index(self.piece.id) + 1 if self.piece and self.piece.id in by_id else 0
        if loose := next((piece for piece in pieces[after:] + pieces[:after] if not piece.placed), None):
            self.choose(loose.id)

    def step_photo(self, step: int) -> None:
        """Choose the first loose piece of the next photo that has any, forwards (1) or backwards (-1)."""
        loose = sorted((piece.newest, name) for name, piece in self.state.pieces.items() if not piece.placed)
        firsts = {seen.photo: name for seen, name in reversed(loose)}
        if firsts:
            now = self.piece.newest.photo if self.piece else self.photo or 0
            self._photo = min(firsts, key=lambda photo: (step * (photo - now) - 1) % len(self.state.photos))
            self.choose(firsts[self._photo] if self.piece else "")

    def catch_up(self, state: State, follow: bool = True) -> None:
        """Take in a new state. If `follow`, turn to what changed; if not, keep the piece in hand while it is loose."""
        hinted = self.hints[0] if self.hints and not self._pinned else None
        before, self.state, self.changed = self.state, state, {}
        if state.built != before.built:
            self._last = self._last_filled()
        self._forget_gone(before)

        if follow:
            built_over = hinted is not None and state.marks.get(hinted[:2]) == "built"
            done_with_piece = built_over or _photo_count(state) > _photo_count(before)
        else:
            done_with_piece = _newly_placed(self._piece_id or "", before, state)
        if self._moving_on or done_with_piece:
            self._moving_on, self._pinned = False, None
            self.suggest()
        elif follow and (pair := _pair_changed(before, state)):
            self._turn_to(*pair)
        elif follow and (piece := _piece_changed(before, state)):
            self.choose(piece)
        self._choose_if_none(before)

    def _choose_if_none(self, before: State) -> None:
        """After a piece that was removed or merged away, the user keeps their place in the photo."""
        pieces = self.state.pieces
        if self.help == "quiet":
            return
        if self.piece is None and (gone := before.pieces.get(self._piece_id or "")):
            self.choose(next((one.id for one in pieces.values() if one.first > gone.first and not one.placed), ""))
        if self.piece is None:
            self.suggest()
        if self.piece is None and pieces:
            self.choose(next(iter(pieces)))

    def _forget_gone(self, before: State) -> None:
        """A new grid has other cells. An undone photo's ids go to the next one's pieces, which must inherit nothing."""
        state = self.state
        if (state.grid, state.cut, state.corners) != (before.grid, before.cut, before.corners):
            self.advice = self._pinned = None
        replaced = _replaced_photos(before, state)

        def stays(name: str) -> bool:
            return name in state.pieces and state.pieces[name].first.photo not in replaced

        self._revealed = {name: step for name, step in self._revealed.items() if stays(name)}
        self._skipped = set(filter(stays, self._skipped))
        if self.piece and not stays(self.piece.id):
            self.choose(self.piece.id)
        if self.advice and _replaced_photos(self.advice.state, state):
            self.advice = None

    def _turn_to(self, piece: str, other: str) -> None:
        """To two pieces that were just tried together, or whose try was undone."""
        fits, in_hand = self.state.tried.get((piece, other)), self._in_hand
        self.choose(piece, neighbour=True)
        if fits:  # what was revealed of this join must not spoil the next
            self._revealed = {name: step for name, step in self._revealed.items() if name not in (piece, other)}
            self._follow_on(other)
        elif fits is False and in_hand:
            self._in_hand = piece

    def _follow_on(self, in_hand: str) -> None:
        """Turn to the cluster's next join. With none left, to its cell, or failing that to another piece."""
        if in_hand not in self.state.pieces:
            return
        if self.help == "quiet":
            self.choose("")
            return
        if (lead := self.neighbours.following(in_hand)) and lead.other not in self._others:
            self.choose(lead.piece, neighbour=True)
        else:
            self.choose(in_hand)
            if self.fresh and not worth_trying(self.hints_for(self.chosen())):
                self.suggest()
                return
        self._in_hand = in_hand

    def take_advice(self, advice: Advice) -> str:
        """Returns a sentence on what the hints now show, if there is anything to say."""
        was_interim, before, self.advice = self.interim, self.advice, advice
        if self._in_hand and not self._picked:
            self._follow_on(self._in_hand)
        elif self._led:
            self.suggest(self._piece_id if before else None)
        complete = was_interim and not self.interim
        if before and (name := self._tray_finished(before.state)):
            return f"That was the last of the tray: {name}."
        if not (before and (complete or before.state is not advice.state) and any(advice.hints.values())):
            return ""
        self.changed = self._changes(before, advice)
        if self.by_neighbour and before.state.tried != advice.state.tried:  # after a join, cells are beside the point
            size = len(self.neighbours.cluster(self.chosen().id))
            return f"That makes {size:,} together." if self._in_hand and size > 2 else ""
        return "All the pieces are matched." if complete else ""

    def _tray_finished(self, before: State) -> str:
        focus = self._focus()
        if focus is None or self.tray:
            return ""
        return focus.name * any(name in before.pieces and not before.pieces[name].placed for name in focus.pieces)

    def _changes(self, before: Advice, after: Advice) -> dict[str, tuple[str, str]]:
        """What was said of each piece and what is said now, where they differ at that piece's step."""
        changes = {}
        for piece, hints in after.hints.items():
            old = before.hints.get(piece)
            if not (hints and old and self.is_asked(piece)) or hints[0][:2] == old[0][:2]:
                continue
            if (hints := worth_trying(hints)) and (old := worth_trying(old)):
                step = self.step_for(piece)
                was, now = (after.layout.name_at(one[0].spot, step) for one in (old, hints))
                if was != now:
                    changes[piece] = was, now
        return changes


def _replaced_photos(before: State, state: State) -> set[int]:
    """The numbers that now stand for another photo."""
    pairs = enumerate(zip(before.photos, state.photos, strict=False))
    return {number for number, (old, new) in pairs if old.file != new.file}


def _photo_count(state: State) -> int:
    return len(state.photos) + len(state.built_photos)


def _newly_placed(name: str, before: State, state: State) -> bool:
    was, now = before.pieces.get(name), state.pieces.get(name)
    return bool(was and now and now.placed and not was.placed)


def _piece_changed(before: State, state: State) -> str | None:
    return next((name for name, piece in state.pieces.items() if piece != before.pieces.get(name)), None)


def _pair_changed(before: State, state: State) -> tuple[str, str] | None:
    """Two pieces of which the user has said something new, or taken it back."""
    was, now = before.tried.items(), state.tried.items()
    changed = sorted(pair for pair, _ in now - was or was - now)
    return next((pair for pair in changed if all(name in state.pieces for name in pair)), None)
