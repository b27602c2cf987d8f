"""The table as it is now: what a photo shows built, and what follows for the pieces that were loose."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from jeeves_tui.assistant.add_photos import Batch, Board, Plan
from jeeves_tui.assistant.advice import Advice
from jeeves_tui.assistant.grids.open_grid import MOST_GUESSES, is_guess, shown_board
from jeeves_tui.assistant.photo_files import Outlined, PhotoFile
from jeeves_tui.assistant.table.board_update import (
    BUILT,
    NOT_SEEN,
    OPEN,
    Reading,
    plan_update,
    read_again,
    read_built_file,
)
from jeeves_tui.errors import PhotoError
from jeeves_tui.hint import SURE, Hint, Spot, cell_at
from jeeves_tui.parallel import each_photo
from jeeves_tui.progress import Progress, stretch
from jeeves_tui.session.album import Album
from jeeves_tui.session.events import Event, Lift, Remove, RemovePhoto
from jeeves_tui.session.grid import LONGEST_SIDE
from jeeves_tui.session.rules import play
from jeeves_tui.session.state import Sighting, State
from jeeves_tui.wording import counted

SAME_PART = 0.5  # share of the built cells in view that look built, under which the photo shows some other part

Advise = Callable[[State, Progress], Advice]


def find_board(
    album: Album, state: State, file: PhotoFile, aside: Sequence[np.ndarray], quick: bool, progress: Progress
) -> Board:
    """A BoardFinder."""
    if state.box is None or max(state.grid) > LONGEST_SIDE:
        return PhotoError("A built part is lined up with the box, so here it can only be marked by hand.")
    try:
        return read_built_file(file.path, album, state, progress, aside, quick, rough=is_guess(state))
    except PhotoError as error:
        return error


def plan_table(
    album: Album, scout: Advise, advise: Advise, state: State, step: Sequence[Event], batch: Batch, progress: Progress
) -> Plan:
    """A Planner, which brings the board into line with the batch's photos.

    A guessed grid stands once a cell is marked, so the pieces have their say: the scouts before the built part is
    read, and all of them before it is saved.
    """
    if not batch.boards:
        return [], []
    after, events = play(state, step), list[Event]()
    shown = shown_board(scout(after, stretch(progress, 0, 0.1))) if is_guess(after) else []
    for guess in range(MOST_GUESSES + 1):
        events, after = events + shown, play(after, shown)
        part = stretch(progress, 1 - 0.9 / 3**guess, 1 - 0.3 / 3**guess)
        # The hints from before the new photos are at hand, and those say nothing of a piece that is not in them.
        known = after if events or any(type(event) is RemovePhoto for event in step) else state
        more, said = _with_boards(album, state, after, batch, partial(advise, known), stretch(part, 0, 0.5))
        if not is_guess(after):
            break
        if not (shown := shown_board(replace(advise(play(after, more), stretch(part, 0.5, 1)), state=after))):
            break
    return events + more, said


def _with_boards(
    album: Album, state: State, after: State, batch: Batch, advise: Callable[[Progress], Advice], progress: Progress
) -> Plan:
    """`after` is the `state` with the batch's pieces, on the board that they show."""

    def read(board: Reading, progress: Progress) -> Reading | str:
        try:
            return read_again(board, album, after, progress)
        except PhotoError as error:
            return f"{board.photo.name}: Left out the built part. {error}"

    outcomes, events = each_photo(batch.boards, read, stretch(progress, 0, 0.6)), list[Event]()
    boards = [one for one in outcomes if isinstance(one, Reading)]
    said = [one for one in outcomes if isinstance(one, str)]
    files = {photo.file for photo in batch.events} | {board.photo.file for board in boards}
    in_view = {name for name, piece in after.pieces.items() if after.photos[piece.newest.photo].file in files}
    in_view -= {name for board in boards for name in _listed_in(album, state, board)}
    gone = [name for name, piece in after.pieces.items() if not piece.placed and name not in in_view]
    advice = advise(stretch(progress, 0.6, 1)) if gone else Advice(state, {})
    for board in boards:
        if board.photo.file not in (photo.file for photo in after.built_photos):
            seen = _unseen(board, set(state.built) - set(board.state.built))  # the photo is older than those moves
            more, sentences = _in_line_with(after, seen, advice, in_view)
            after, events, said = play(after, more), events + more, said + sentences
    return events, said


def _listed_in(album: Album, state: State, board: Reading) -> list[str]:
    """The pieces that are in this built part, where its photo was added before as one of pieces."""
    if (number := state.photo_number(board.photo.file)) is None:
        return []
    outlines = Outlined(album.outlines(state.photos[number])).outlines
    joined = {name for pair, fits in state.joins.items() if fits for name in pair}
    held = {Sighting(number, index) for index, outline in enumerate(outlines) if board.holds(outline)}
    return [name for name in joined if state.pieces[name].newest in held]


def _unseen(board: Reading, cells: Iterable[Spot]) -> Reading:
    seen = board.cells.copy()
    for cell in cells:
        seen[cell_at(cell)] = NOT_SEEN
    fine = len(board.area) // len(seen)
    area = np.where((seen == board.cells).repeat(fine, 0).repeat(fine, 1), board.area, NOT_SEEN)
    return replace(board, cells=seen, area=area)


def _in_line_with(state: State, board: Reading, advice: Advice, in_view: set[str]) -> Plan:
    filled = [cell_at(cell) for cell in state.built if state.board.get(cell) not in in_view]
    known = [board.cells[cell] == BUILT for cell in filled if board.cells[cell] != NOT_SEEN]
    if known and np.mean(known) < SAME_PART:  # the table around a part that was built aside is no gap
        board = _unseen(board, [(row, col) for row, col in np.argwhere(board.cells == OPEN).tolist()])
    lifts = [Lift(piece=name) for cell, name in state.board.items() if name in in_view and board.shows(OPEN, cell)]
    first = play(state, lifts)
    fresh = np.zeros(state.grid, bool)
    for cell in plan_update(first, board, {}).built:
        fresh[cell] = True
    loose = [name for name in advice.hints if name in first.pieces and not first.pieces[name].placed]
    hints, went_in = _given_that_gone(advice, loose, in_view, fresh)
    update = plan_update(first, board, hints, advice.outlines)
    placed = {place.piece for place in update.places}
    # Left loose, a piece that went into one of these cells would be offered for the gaps.
    gone = [name for name, chance in went_in.items() if name not in placed and chance >= SURE]
    built_in = [
        Remove(piece=name) for name in gone if not any(one.at and not board.shows(BUILT, one.at) for one in hints[name])
    ]
    said = [f"{board.photo.name} shows {counted(int((board.cells == BUILT).sum()), 'piece')} built."]
    if lifts:
        said.append(f"Took back {counted(len(lifts), 'placed piece')} that it shows loose.")
    if built_in:
        said.append(f"Dropped {counted(len(built_in), 'loose piece')} that went somewhere into what is built.")
    return [*lifts, *update.step, *built_in], said + update.findings[1:]


def _given_that_gone(
    advice: Advice, loose: Sequence[str], in_view: set[str], fresh: np.ndarray
) -> tuple[dict[str, list[Hint]], dict[str, float]]:
    """For each piece that is not in view: its first hint, and its chance of having gone into the `fresh` cells.

    The more of the other pieces are in view, the more it says that this one is not.
    """
    inside = {name: float(advice.heat(name)[fresh].sum()) for name in loose}
    gone = [name for name in loose if name not in in_view]
    unseen = (1 + sum(1 - inside[name] for name in gone)) / (1 + sum(1 - chance for chance in inside.values()))
    total = {name: inside[name] + unseen * (1 - inside[name]) for name in gone}
    hints = {name: [one._replace(chance=one.chance / total[name]) for one in advice.hints[name][:1]] for name in gone}
    return hints, {name: inside[name] / total[name] for name in gone}
