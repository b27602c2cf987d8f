"""Lost photos and outlines: put them back if that can be done, and else stand a blank in, so that play goes on."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from jeeves_tui.assistant.photo_files import TENTHS, Outlined, PhotoFile, find_outlines
from jeeves_tui.errors import JeevesError, StorageError
from jeeves_tui.progress import Progress, stretch, unwatched
from jeeves_tui.session.album import OUTLINES, Files, encode_outlines, name_for
from jeeves_tui.session.events import PhotoOfPieces
from jeeves_tui.session.session import Session
from jeeves_tui.session.stand_ins import StandIn
from jeeves_tui.vision.photo import MOST_PIXELS, as_png, read_photo

GREY = 128
BLANK_SIDE = 64  # pixels, of a blank picture and of a made-up piece
ADD_AGAIN = "Add the original again to put it back."
BOX_LOST = f"The box photo is lost, so there are no hints. {ADD_AGAIN}"


def mend(session: Session, progress: Progress = unwatched) -> Session:
    """Leave the session fit to play, with its `news` saying what that took."""
    session.mend()
    album, record = session.album, session.record
    stand_ins = {one.lost: one.file for one in record.stand_ins}
    unsound = album.unsound(record.named() | record.files())
    # Outlines first, since a blank photo is sized by them.
    names = sorted(unsound & record.named() | stand_ins.keys(), key=lambda name: (not name.endswith(OUTLINES), name))
    for done, name in enumerate(names):
        path = album.path(name)
        if name in stand_ins and stand_ins[name] not in unsound and not path.exists():
            continue
        problem = f"{path} is {'damaged' if path.exists() else 'missing'}."
        aside, share = None, stretch(progress, done / len(names), (done + 1) / len(names))
        try:
            if name in unsound:
                aside = album.set_aside(name)
                outcome = _replace(session, name, share)
            else:
                problem, outcome = f"{path} is back.", "It is used again."
                _use_again(session, name, {}, share)
        except StorageError as error:
            outcome = f"It cannot be mended for now. {error}"
        session.news.append(f"{problem} {outcome}" + (f" The damaged file is kept as {aside}." if aside else ""))
    return session


def put_back(session: Session, paths: Sequence[Path], progress: Progress) -> list[Path]:
    """Take those of the user's photos that the session had lost, and return the ones that are in play again."""
    lost = {one.lost.partition(".")[0]: one.lost for one in session.record.stand_ins}
    back = []
    for original in map(PhotoFile, paths if lost else ()):
        if name := lost.get(original.digest):
            _use_again(session, name, {name: original.fetch}, progress)
            if name in session.state.files:
                back.append(original.path)
    return back


def box_is_lost(session: Session) -> bool:
    return any(one.blank and one.lost == session.record.box for one in session.record.stand_ins)


def _use_again(session: Session, name: str, files: Files, progress: Progress) -> None:
    """A photo is back, and so any outlines that were lost with it can be found."""
    session.replace_file(name, None, files)
    blank = {one.lost for one in session.record.stand_ins if one.blank}
    for photo in session.record.events():
        if isinstance(photo, PhotoOfPieces) and photo.file == name and photo.outlines in blank:
            _replace(session, photo.outlines, progress)


def _replace(session: Session, name: str, progress: Progress) -> str:
    """Returns what the user should know."""
    progress("Mending the puzzle's files", 0)
    album, record = session.album, session.record
    photo = _photo_with(session, name)

    def use(content: bytes, blank: bool = True) -> None:
        file = name_for(content, OUTLINES if name.endswith(OUTLINES) else ".png")
        stand_in = None if file == name else StandIn(lost=name, file=file, blank=blank)
        session.replace_file(name, stand_in, {file: lambda: content})

    if photo and name == photo.outlines:
        if content := album.spare(name) or _found_again(session, photo, progress):
            use(content, blank=False)
            return f"It held the outlines in {photo.name}, and they were all recovered."
        square = np.array([(1, 1), (2, 1), (2, 2), (1, 2)]) * BLANK_SIDE * TENTHS
        use(encode_outlines([square.ravel().tolist()] * photo.pieces))
        return f"It held the outlines in {photo.name}. The moves are kept: photograph its loose pieces again."
    use(blank_photo(session, name))
    if name == record.box:
        return f"The moves are kept. {BOX_LOST}"
    if photo is None:
        return f"It was a photo of the puzzle so far, and the board is kept. {ADD_AGAIN}"
    advice = "Add the original again, or photograph them again."
    return f"It was {photo.name}. The moves are kept, but its loose pieces are left out. {advice}"


def _photo_with(session: Session, name: str) -> PhotoOfPieces | None:
    photos = [one for one in session.record.events() if isinstance(one, PhotoOfPieces)]
    return next((one for one in reversed(photos) if name in (one.file, one.outlines)), None)


def blank_photo(session: Session, name: str) -> bytes:
    """Grey, and large enough for the photo's outlines, since its placed pieces are still cut out of it."""
    width = height = BLANK_SIDE
    if photo := _photo_with(session, name):
        outlines = {one.lost: one.file for one in session.record.stand_ins}.get(photo.outlines, photo.outlines)
        points = np.vstack(Outlined(session.album.outlines(photo.model_copy(update={"outlines": outlines}))).outlines)
        if (size := points.max(0).clip(0).astype(int) + BLANK_SIDE).prod() <= MOST_PIXELS:
            width, height = size.tolist()
    return as_png(np.full((height, width, 3), GREY, np.uint8))


def _found_again(session: Session, photo: PhotoOfPieces, progress: Progress) -> bytes | None:
    """Outlines are in reading order, so as many as before have the same ids as before."""
    with suppress(JeevesError):
        session.album.read(photo.file)  # a damaged photo is no guide
        found = find_outlines(read_photo(session.album.path(photo.file)), progress).saved
        if len(found) == photo.pieces:
            return encode_outlines(found)
    return None
