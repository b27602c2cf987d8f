"""session.json: how the session began, every move since, and how many of them stand.

What a photo showed is saved as events beside it, such as merges and joins, so that a replay compares no pictures.
"""

import json
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from itertools import chain
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import AwareDatetime, Field, TypeAdapter, ValidationError, model_validator

from jeeves_tui.errors import InputError, MoveError, SessionError
from jeeves_tui.session.events import AddBuiltPhoto, AddPhoto, Event, Fact, KeptFile, PhotoOfPieces, PieceId, Step, Text
from jeeves_tui.session.grid import Corners, Grid
from jeeves_tui.session.rules import play
from jeeves_tui.session.stand_ins import StandIn
from jeeves_tui.session.state import State
from jeeves_tui.storage import patiently, trying_to

FORMAT = 3
RECORD = "session.json"
SPARE = "spare.json"  # a copy, saved with it
MOST_TEXT = 50_000_000  # bytes of one JSON file: ten times the moves of the largest puzzle
BREAK = timedelta(minutes=75)  # between moves, which ends a sitting: people build for an hour between photos

_STEPS: TypeAdapter[tuple[Step, ...]] = TypeAdapter(tuple[Step, ...])


class Damaged(SessionError):
    """A session file is not as it was saved."""


def now() -> datetime:
    return datetime.now(UTC)


class Focus(Fact):
    """The tray that the user is working on."""

    name: Text
    pieces: tuple[PieceId, ...]
    photos: int  # that the session had when it was sorted


class Sitting(Fact):
    """A run of moves with no long break."""

    began: AwareDatetime
    ended: AwareDatetime
    after: int = Field(ge=0)  # steps


class Settings(Fact):
    """Choices that belong to a session and are not moves, so that undo leaves them alone."""

    hint_step: Literal["part", "neighbourhood", "candidates", "exact"] = "exact"
    watched_folder: str | None = None
    quiet: bool = False  # no hint is shown until it is asked for
    focus: Focus | None = None


class Record(Fact):
    """All that session.json holds."""

    format: int = Field(default=FORMAT, ge=1, le=FORMAT)
    name: Text
    example: bool = False  # played in a copy, never in place
    saved: AwareDatetime
    settings: Settings = Settings()
    box: KeptFile | None
    grid: Grid | None
    count: int | None = None  # of the puzzle's pieces, in place of a grid
    corners: Corners | None
    stand_ins: tuple[StandIn, ...] = ()
    sittings: tuple[Sitting, ...] = ()
    opening: tuple[Event, ...] = ()  # what the session was made with, which undo never takes away
    position: int = Field(default=0, ge=0)  # the steps from here on are undone
    steps: tuple[Step, ...] = ()
    check: str | None = Field(default=None, exclude=True)  # as read; a file that is edited by hand leaves it out

    @model_validator(mode="after")
    def _check_head(self) -> Self:
        if (self.box is None) != (self.corners is None):
            raise ValueError("a box and its corners go together")
        if (self.grid is None) == (self.count is None):
            raise ValueError("it needs either a grid or a count")
        return self

    def bare(self) -> State:
        """The state before any event."""
        return State.new(self.box, self.grid, self.corners, self.count)

    def start(self) -> State:
        """The state before the first move."""
        return play(self.bare(), self.opening)

    def replay(self) -> State:
        return play(self.start(), chain(*self.steps[: self.position]))

    def events(self) -> Iterator[Event]:
        """All of them, undone or not."""
        return chain(self.opening, *self.steps)

    def sittings_with_move(self, time: datetime) -> tuple[Sitting, ...]:
        """With one more, in place of any that were undone."""
        past = [
            one.model_copy(update={"after": self.position}) if one.after > self.position else one
            for one in self.sittings
        ]
        if past and timedelta() <= time - past[-1].ended < BREAK:
            return *past[:-1], past[-1].model_copy(update={"ended": time})
        return *past, Sitting(began=time, ended=time, after=self.position)

    def undone_photos(self) -> list[AddPhoto]:
        return [event for event in chain(*self.steps[self.position :]) if type(event) is AddPhoto]

    def named(self) -> set[str]:
        """The files that any step names, lost or not."""
        names = {self.box} if self.box else set()
        for event in self.events():
            if isinstance(event, PhotoOfPieces):
                names |= {event.file, event.outlines}
            elif type(event) is AddBuiltPhoto:
                names.add(event.file)
        return names

    def files(self) -> set[str]:
        """The kept files that any step needs."""
        return self.named() - {one.lost for one in self.stand_ins} | {one.file for one in self.stand_ins}

    def encode(self, checked: bool = True) -> bytes:
        """JSON with one step a line, and an empty line before the undone ones, for people and for `salvage`."""
        # One call for all, which is quicker than a call for each. No text can hold these bare quotes.
        lines = _STEPS.dump_json(self.steps, exclude_none=True)[1:-1].replace(b'],[{"do":', b']\n[{"do":').splitlines()
        # Keys that say nothing are left out, so that a file from before they existed keeps its check.
        unused: dict[str, Any] = {key: True for key in ("stand_ins", "count", "sittings") if not getattr(self, key)}
        unused["settings"] = {key for key in ("quiet", "focus") if not getattr(self.settings, key)}
        head = self.model_dump_json(exclude=unused | {"steps": True}).encode()
        standing, undone = b",\n".join(lines[: self.position]), b",\n".join(lines[self.position :])
        steps = standing + (b",\n" if standing and undone else b"") + (b"\n" + undone if undone else b"")
        body = head[:-1] + b',"steps":[\n' + steps + b"\n]"
        return body + (_ending(body) if checked else b"}\n")


def _ending(body: bytes) -> bytes:
    return b',"check":"%08x"}\n' % zlib.crc32(body)


def _says_the_same(record: Record) -> bool:
    return record.encode().endswith(f',"check":"{record.check}"}}\n'.encode(errors="replace"))


def read_record(path: Path) -> bytes:
    """The content of a session file or its spare, which is empty if it is missing."""
    with trying_to("read", path):
        path.parent.stat()
        if path.is_symlink():
            raise SessionError(f"{path} is a link, and a session uses only the files in its own folder.")
        if not path.is_file():
            return b""
        if path.stat().st_size > MOST_TEXT:
            raise SessionError(f"{path} is too large: the limit is {MOST_TEXT // 10**6} MB.")
        return patiently(path.read_bytes)


def check_format(content: bytes, path: Path) -> None:
    """Refuse what a newer Jeeves saved, even if only its first bytes are left."""
    try:
        number = TypeAdapter(int).validate_python(json.loads(content)["format"])
    except (ValueError, RecursionError, KeyError, TypeError):
        number = int(match[1]) if (match := re.match(rb'\{"format":(\d{1,9}),', content)) else FORMAT
    if number > FORMAT:
        raise SessionError(f"{path} was saved by a newer Jeeves. Upgrade Jeeves to open it.")


def parse(content: bytes, path: Path) -> Record:
    """The record in a session file. Its moves have yet to be tried against the rules."""
    if not content:
        raise Damaged(f"{path} is {'damaged: it is empty' if path.exists() else 'missing'}.")
    try:
        record = Record.model_validate(json.loads(content))  # which reads UTF-16 and byte order marks too
    except ValidationError as error:
        check_format(content, path)
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc']))} {first['msg']}".strip()
        raise Damaged(f"{path} is damaged: {cause}.") from None
    except (ValueError, RecursionError):
        check_format(content, path)
        raise Damaged(f"{path} is damaged: it is cut short or garbled.") from None
    body = content[: -len(_ending(b""))]
    # An editor may change the line ends, the indents or the encoding, and leave all that the file says as it was.
    if record.check is not None and content != body + _ending(body) and not _says_the_same(record):
        raise Damaged(f"{path} is damaged: it has changed since it was saved.")
    if record.position > len(record.steps):
        raise Damaged(f"{path} is damaged: its position is past its last step.")
    return record.model_copy(update={"format": FORMAT})  # each format only adds to the one before


@contextmanager
def replaying(path: Path) -> Iterator[None]:
    """A saved move that the rules refuse is damage."""
    try:
        yield
    except (InputError, MoveError) as error:
        raise Damaged(f"{path} is damaged: {error}") from None


def decode(content: bytes, path: Path) -> Record:
    """The record in a session file, known to replay."""
    record = parse(content, path)
    with replaying(path):
        record.replay()
    return record
