"""session.json: how the session began, every move since, and how many of them stand."""

from itertools import chain
from pathlib import Path
from typing import Literal

from pydantic import AwareDatetime, BaseModel, Field, TypeAdapter, ValidationError

from jeeves_tui.errors import InputError, MoveError, SessionError
from jeeves_tui.session.events import AddBuiltPhoto, AddPhoto, Event, Fact, KeptFile, Step, Text
from jeeves_tui.session.grid import Corners, Grid, check_corners, check_grid
from jeeves_tui.session.rules import play
from jeeves_tui.session.state import State
from jeeves_tui.storage import trying_to

FORMAT = 1
RECORD = "session.json"

_STEP: TypeAdapter[Step] = TypeAdapter(Step)


class Settings(Fact):
    """Choices that belong to a session and are not moves, so that undo leaves them alone."""

    hint_step: Literal["part", "neighbourhood", "candidates", "exact"] = "exact"
    watched_folder: str | None = None


class Record(Fact):
    """All that session.json holds."""

    format: int = Field(default=FORMAT, ge=1, le=FORMAT)
    name: Text
    example: bool = False  # played in a copy, never in place
    saved: AwareDatetime
    settings: Settings = Settings()
    box: KeptFile
    grid: Grid
    corners: Corners
    opening: tuple[Event, ...] = ()  # what the session was made with, which undo never takes away
    position: int = Field(default=0, ge=0)  # the steps from here on are undone
    steps: tuple[Step, ...] = ()

    def replay(self) -> State:
        start = State(self.box, check_grid(self.grid), check_corners(self.corners))
        return play(start, chain(self.opening, *self.steps[: self.position]))

    def files(self) -> set[str]:
        """The kept files that any step needs, undone or not."""
        names = {self.box}
        for event in chain(self.opening, *self.steps):
            if type(event) is AddPhoto:
                names |= {event.file, event.outlines}
            elif type(event) is AddBuiltPhoto:
                names.add(event.file)
        return names

    def encode(self) -> bytes:
        """JSON with one step a line, for people to read and mend."""
        head = self.model_dump_json(exclude={"steps"}).encode()
        steps = b",\n".join(_STEP.dump_json(step, exclude_none=True) for step in self.steps)
        return head[:-1] + b',"steps":[\n' + steps + b"\n]}\n"


class _AnyFormat(BaseModel):
    format: int


def read_record(folder: Path) -> bytes:
    with trying_to("read", folder / RECORD):
        return (folder / RECORD).read_bytes()


def decode(content: bytes, folder: Path) -> tuple[Record, State]:
    """The record in a session file, and the state that it leads to."""
    try:
        if _AnyFormat.model_validate_json(content).format > FORMAT:
            raise SessionError(f"{folder} was saved by a newer Jeeves. Upgrade Jeeves to open it.")
        record = Record.model_validate_json(content)
        if record.position > len(record.steps):
            raise InputError("its position is past its last step")
        return record, record.replay()
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc']))} {first['msg']}".strip()
    except (InputError, MoveError) as error:
        cause = str(error).rstrip(".")
    raise SessionError(f"{folder / RECORD} is damaged: {cause}.")
