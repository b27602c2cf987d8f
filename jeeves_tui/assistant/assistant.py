"""One puzzle in play: its facts, its hints and its pictures."""

import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np

from jeeves_tui import storage
from jeeves_tui.assistant.adviser import TOP, Advice, Adviser, check_top
from jeeves_tui.assistant.arrivals import SAVING, Added, Arrivals, Original, welcome
from jeeves_tui.assistant.box_photo import too_small, turned_to_fit
from jeeves_tui.assistant.intake import beside_art
from jeeves_tui.assistant.interim import Interim
from jeeves_tui.assistant.joining import take_in
from jeeves_tui.assistant.keeper import Keeper
from jeeves_tui.assistant.mending import NO_BOX, has_no_box, mend
from jeeves_tui.assistant.merges import find_merges
from jeeves_tui.assistant.offer import Offer, make_offer, read_standing
from jeeves_tui.assistant.pictures import CROP_SIDE, Pictures
from jeeves_tui.assistant.sheet import Entry, Sheet
from jeeves_tui.assistant.unread import Unread
from jeeves_tui.progress import Progress, stretch, unwatched
from jeeves_tui.session import events, shelf
from jeeves_tui.session.grid import LONGEST_SIDE, Corners, Grid, check_corners, check_new_grid
from jeeves_tui.session.ids import Sighting
from jeeves_tui.session.record import Record, now
from jeeves_tui.session.session import Session
from jeeves_tui.session.state import Piece, State
from jeeves_tui.vision.photo import read_photo

DEMO = "Demo"


class Assistant(Keeper):
    """A saved session and all that follows from its photos.

    Whatever takes a `progress` is slow, and may run in another thread while moves go on.
    """

    def __init__(self, session: Session, arrivals: Arrivals | None = None, doubts: Sequence[str] = ()) -> None:
        super().__init__(session)
        self._adviser = Adviser(session.album)
        self._pictures = Pictures(session.album)
        self.left_out = tuple(arrivals.left_out if arrivals else ())  # the photos that `create` did not add
        self.notes = tuple(arrivals.notes if arrivals else ())  # those, and what it left out of the others
        self.doubts = tuple(doubts)  # what `create` has to say of the box photo
        self.unread = Unread(session)
        if arrivals:
            self.unread.keep(arrivals.later)
        shelf.remember(session)

    @classmethod
    def create(
        cls,
        name: str,
        box: Path,
        photos: Sequence[Path],
        grid: Grid,
        corners: Corners | None = None,
        progress: Progress = unwatched,
        forgiving: bool = False,
        first_only: bool = False,
    ) -> Self:
        """Make and save a session. Without corners, the art is found on the box.

        `forgiving` skips bad photos. `first_only` reads one, and leaves the others in `unread`.
        """
        name, grid, lid = shelf.check_new_name(name), check_new_grid(Grid(*grid)), Original(box)
        progress("Reading the box", 0)
        given, work = (
            corners,
            partial(welcome, shelf.folder_for(name), photos, (), forgiving=forgiving, first_only=first_only),
        )
        corners, arrivals = beside_art(read_photo(box), grid, given, work, stretch(progress, 0.1, 0.9))
        doubts = ([] if given else turned_to_fit(corners, grid)) + too_small(corners, grid)
        opening: events.Step = (*arrivals.photos, *find_merges([], [], arrivals.looks, stretch(progress, 0.9, 1)))
        progress(SAVING, 1)
        record = Record(name=name, saved=now(), box=lid.file, grid=grid, corners=corners, opening=opening)
        return cls(shelf.create(record, {lid.file: lid.fetch} | arrivals.files), arrivals, doubts)

    @classmethod
    def open(cls, name: str, progress: Progress = unwatched) -> Self:
        """Resume the session with this name, or in the folder with this path. `news` tells of any damage."""
        return cls(mend(shelf.open_session(name), progress))

    @classmethod
    def demo(cls, progress: Progress = unwatched) -> Self:
        """The demo puzzle: made like any other the first time, and resumed afterwards."""
        if shelf.folder_for(DEMO).exists():
            return cls.open(DEMO, progress)
        from jeeves_tui.demo import make_demo  # late, since most runs never paint

        with storage.trying_to("write in", Path(tempfile.gettempdir())), tempfile.TemporaryDirectory() as folder:
            demo = make_demo(Path(folder), progress=stretch(progress, 0, 0.4))
            grid, corners = Grid(demo.rows, demo.cols), check_corners(demo.corners)
            return cls.create(DEMO, demo.box, demo.photos, grid, corners, stretch(progress, 0.4, 1))

    def add_photos(self, photos: Sequence[Path], progress: Progress = unwatched) -> list[str]:
        """Add all of the photos or none. Returns a sentence on the move, then any on what was left out."""
        return self._take_in(photos, progress, forgiving=False, first_only=False).sentences

    def take_in(
        self, photos: Sequence[Path], progress: Progress = unwatched, first_only: bool = False, unasked: bool = False
    ) -> Added:
        """Add the photos that will do, or only the first of those, as one move. Other moves may be made meanwhile.

        Photos that come `unasked`, at a moment that the user did not choose, leave the undone moves to be redone.
        """
        return self._take_in(photos, progress, forgiving=True, first_only=first_only, unasked=unasked)

    def offer_built(self, photo: Path, progress: Progress = unwatched) -> Offer:
        """Read a photo of the puzzle as it stands. Nothing changes until the offer is accepted."""
        state = self._session.catch_up()
        check_new_grid(state.grid)
        reading = read_standing(photo, self._session.album, state, stretch(progress, 0, 0.8))
        return make_offer(state, reading, self.hints(state, 1, stretch(progress, 0.8, 1)).hints)

    def accept(self, offer: Offer) -> str:
        """Add the offer's photo, and bring the board into line with it, as one move."""
        original = offer.reading.original
        self._session.move(offer.step, {original.file: original.fetch}, lambda latest: latest == offer.state)
        return f"Added {offer.reading.photo.name}: {offer.changes}."

    def hints(self, state: State | None = None, top: int = TOP, progress: Progress = unwatched) -> Advice:
        """The hints for a state, by default the present one. `progress` may raise Stopped."""
        state, top = state or self.state, check_top(top)
        if has_no_box(self._session):
            return Advice(state, {piece: [] for piece in state.pieces}, (NO_BOX,))
        if max(state.grid) > LONGEST_SIDE:  # which an earlier Jeeves allowed
            why = f"There are no hints for a grid of over {LONGEST_SIDE} pieces a side. Correct it in the app, with G."
            return Advice(state, {piece: [] for piece in state.pieces}, (why,))
        return self._adviser.advise(state, top, progress)

    def interim(self, weighed: State) -> Interim | None:
        """What gives hints to go on with, while photos that came after this state are weighed."""
        return None if has_no_box(self._session) else Interim(self._session.album, weighed, bool(self.unread.paths))

    def sheet(self, top: int = TOP, progress: Progress = unwatched) -> Sheet:
        """Every piece with its outlines and hints."""
        advice = self.hints(top=top, progress=progress)
        state = advice.state
        outlines = [self._pictures.outlines(photo) for photo in state.photos]
        entries = [
            Entry(
                name,
                [(photo, outlines[photo][n]) for photo, n in piece.sightings],
                piece.placed,
                advice.hints[name],
                advice.regions.get(name),
                [seen.id for seen in piece.sightings[1:]],
            )
            for name, piece in state.pieces.items()
        ]
        return Sheet(state.grid, state.corners, entries, state.notes, advice.notes)

    def box_picture(self, size: tuple[int, int] | None = None, corners: Corners | None = None) -> np.ndarray:
        """The flattened art as RGB: at this width and height, or else in its own proportions.

        With an Advice's corners, the cells line up even where the lid shows less than the whole puzzle.
        """
        state = self.state
        return self._pictures.box(state.box, corners or state.corners, size)

    @property
    def box_path(self) -> Path:
        return self._session.album.path(self.state.box)

    def photo(self, number: int) -> np.ndarray:
        """A photo of pieces as RGB, at full size. Slow."""
        return read_photo(self._session.album.path(self.state.photos[number].file))

    def cut_out(self, piece: Piece | str, turn: float = 0, size: int = CROP_SIDE) -> np.ndarray:
        """The piece from its newest photo, turned clockwise, as a square of RGBA that holds it at any turn."""
        state = self.state
        seen = state.piece(piece if isinstance(piece, str) else piece.id).newest
        return self._pictures.cut_out(state.photos[seen.photo], seen.outline, turn, size)

    def outline(self, sighting: Sighting) -> np.ndarray:
        """The (n, 2) x, y of a sighting in its photo's pixels."""
        return self._pictures.outlines(self.state.photos[sighting.photo])[sighting.outline]

    def _take_in(
        self, photos: Sequence[Path], progress: Progress, forgiving: bool, first_only: bool, unasked: bool = False
    ) -> Added:
        with ThreadPoolExecutor(1) as pool:
            if len(photos) == 1:  # which leaves a core idle
                pool.submit(self._adviser.expect_close_up)
            return take_in(self._session, photos, progress, forgiving, first_only, unasked)
