"""Lost photos and outlines: put them back if that can be done, and else stand something in, so that play goes on."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from jeeves_tui.assistant import repainting
from jeeves_tui.assistant.arrivals import Original
from jeeves_tui.assistant.intake import search
from jeeves_tui.errors import JeevesError, StorageError
from jeeves_tui.progress import Progress, stretch, unwatched
from jeeves_tui.session.album import OUTLINES, Files, encode_outlines, name_for
from jeeves_tui.session.events import AddPhoto
from jeeves_tui.session.session import Session
from jeeves_tui.session.stand_ins import StandIn
from jeeves_tui.vision.photo import read_photo

ADD_AGAIN = "Add the original again to put it back."
NO_BOX = f"The box photo is lost, so there are no hints. {ADD_AGAIN}"


def mend(session: Session, progress: Progress = unwatched) -> Session:
    """Leave the session fit to play, with its `news` saying what that took."""
    session.mend()
    album, record = session.album, session.record
    stand_ins = {one.lost: one.file for one in record.stand_ins}
    unsound = album.unsound(record.named() | record.files())
    # Outlines first, since a photo is repainted from them.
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
                outcome = _replace(session, name, aside, share)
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
    for original in map(Original, paths if lost else ()):
        if name := lost.get(original.digest):
            _use_again(session, name, {name: original.fetch}, progress)
            state = session.state
            if name in (state.box, *(one.file for one in state.photos), *(one.file for one in state.built_photos)):
                back.append(original.path)
    return back


def has_no_box(session: Session) -> bool:
    return any(one.blank and one.lost == session.record.box for one in session.record.stand_ins)


def _use_again(session: Session, name: str, files: Files, progress: Progress) -> None:
    """A photo is back, and so any outlines that were lost with it can be found."""
    session.replace_file(name, None, files)
    blank = {one.lost for one in session.record.stand_ins if one.blank}
    for photo in session.record.events():
        if type(photo) is AddPhoto and photo.file == name and photo.outlines in blank:
            _replace(session, photo.outlines, None, progress)


def _replace(session: Session, name: str, aside: Path | None, progress: Progress) -> str:
    """Returns what the user should know."""
    progress("Mending the puzzle's files", 0)
    album, record = session.album, session.record
    names = {one.lost: one.file for one in record.stand_ins}
    photo = next((one for one in record.events() if type(one) is AddPhoto and name in (one.file, one.outlines)), None)

    def use(content: bytes, blank: bool = False) -> None:
        file = name_for(content, OUTLINES if name.endswith(OUTLINES) else ".png")
        stand_in = None if file == name else StandIn(lost=name, file=file, blank=blank)
        session.replace_file(name, stand_in, {file: lambda: content})

    if photo and name == photo.outlines:
        if content := album.spare(name) or _found_again(session, photo, progress):
            use(content)
            return f"It held the outlines in {photo.name}, and they were all recovered."
        use(encode_outlines(repainting.any_outlines(photo.pieces)), blank=True)
        return f"It held the outlines in {photo.name}. The moves are kept: photograph its loose pieces again."
    if name == record.box:
        if pixels := repainting.box(album, name, session.state.corners):
            use(pixels)
            return f"It was the box photo, and was repainted from the cache. {ADD_AGAIN}"
        with suppress(JeevesError):
            if aside:
                use(repainting.as_png(read_photo(aside)))
                return f"It is the box photo, and is used as it now is, so the hints may be wrong. {ADD_AGAIN}"
        use(repainting.blank(), blank=True)
        return f"The moves are kept. {NO_BOX}"
    if photo is None:
        use(repainting.blank(), blank=True)
        return f"It was a photo of the puzzle so far, and the board is kept. {ADD_AGAIN}"
    pixels, blank = repainting.table(album, photo, names.get(photo.outlines, photo.outlines))
    use(pixels, blank)
    if blank:
        advice = "Add the original again, or photograph them again."
        return f"It was {photo.name}. The moves are kept, but its loose pieces are left out. {advice}"
    return f"It was {photo.name}, and its pieces were repainted from the cache. {ADD_AGAIN}"


def _found_again(session: Session, photo: AddPhoto, progress: Progress) -> bytes | None:
    """Outlines are in reading order, so as many as before have the same ids as before."""
    with suppress(JeevesError):
        session.album.read(photo.file)  # a damaged photo is no guide
        found = search(read_photo(session.album.path(photo.file)), progress).saved
        if len(found) == photo.pieces:
            return encode_outlines(found)
    return None
