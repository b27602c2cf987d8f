"""What the phone is wanted for, which changes with the laptop's screen."""

import re
from pathlib import Path
from typing import NamedTuple

from aiohttp import web

from jeeves_tui import storage
from jeeves_tui.documents import Document
from jeeves_tui.errors import JeevesError, SessionError, StorageError, one_line

NO_PUZZLE = "No puzzle is open on the laptop."


class Refusal(JeevesError):
    """Of a request, with its HTTP status."""

    def __init__(self, status: int, sentence: str) -> None:
        super().__init__(sentence)
        self.status = status


class Upload(NamedTuple):
    content: bytes
    name: str  # for its file, and never the sender's
    label: str  # what the phone calls it, if it is one of several
    batch: str  # the same for photos that were chosen together


def refusal_of(photo: Path, error: JeevesError) -> Refusal:
    """Without the file's name, which means nothing to the sender."""
    said = one_line(str(error).replace(str(photo), "that photo").replace(photo.name, "that photo"))
    return Refusal(status_of(error), said[0].upper() + said[1:])


def status_of(error: JeevesError) -> int:
    """The page throws away a photo that gets 422, and keeps any other to send again."""
    if isinstance(error, Refusal):
        return error.status
    return 507 if isinstance(error, StorageError) else 409 if isinstance(error, SessionError) else 422


class Task:
    """As it stands, the phone is wanted for nothing."""

    wants = ""  # "one" photo, or "several"

    def state(self) -> Document:
        """All that the page shows."""
        return {"prompt": f"{NO_PUZZLE} Open one, and it will show here."}

    async def take(self, upload: Upload, from_page: bool) -> Document:
        """The page is answered once the photo is safe, and learns the rest from the state."""
        raise Refusal(409, NO_PUZZLE)

    def act(self, request: bytes) -> None:
        raise Refusal(409, NO_PUZZLE)

    async def fetch(self, name: str) -> web.Response:
        """A picture, or something else that the state only names."""
        raise Refusal(404, NO_PUZZLE)

    def retold(self, sentence: str) -> str:
        """Without the laptop's own files, which the phone's user never saw."""
        return one_line(re.sub(rf"(in )?{re.escape(str(storage.data_folder()))}[^:]*", "on the laptop", sentence))

    def close(self) -> None:
        pass
