"""What the phone is wanted for, which changes with the laptop's screen."""

from pathlib import Path

from aiohttp import web

from jeeves_tui.documents import Document
from jeeves_tui.errors import JeevesError

NO_PUZZLE = "No puzzle is open on the laptop."


class Refusal(JeevesError):
    """Of a request, with its HTTP status."""

    def __init__(self, status: int, sentence: str) -> None:
        super().__init__(sentence)
        self.status = status


class Task:
    """As it stands, the phone is wanted for nothing."""

    wants = ""  # "one" photo, or "several"

    def state(self) -> Document:
        """All that the page shows."""
        return {"prompt": f"{NO_PUZZLE} Open one, and it will show here."}

    async def take(self, photo: Path, with_hints: bool) -> Document:
        """The file is the task's to keep or discard."""
        raise Refusal(409, NO_PUZZLE)

    def act(self, request: bytes) -> None:
        raise Refusal(409, NO_PUZZLE)

    async def fetch(self, name: str) -> web.Response:
        """A picture, or something else that the state only names."""
        raise Refusal(404, NO_PUZZLE)

    def close(self) -> None:
        pass
