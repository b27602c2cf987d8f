"""Take photos off the network and into files, within limits that are checked before a byte of them is read."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp

from aiohttp import web

from jeeves_tui import storage
from jeeves_tui.errors import JeevesError
from jeeves_tui.web.task import Refusal

MOST_BYTES = 100_000_000  # above a 200-megapixel phone's JPEG
MOST_AT_ONCE = 4  # photos arriving or being read: a page sends one at a time
MOST_IN_ALL = 1_000  # photos while the page is served: as many as a puzzle takes
PATIENCE = 30  # seconds without a byte, after which the phone has gone
LONGEST = 600  # seconds for one photo: the largest, on poor Wi-Fi
CHUNK = 1 << 18  # bytes
KEPT_FOR = 7 * 24 * 3600  # seconds: a new puzzle's photos may be read only when it is next opened
SUFFIXES = {f"image/{kind}": f".{kind}" for kind in ("png", "heic", "heif", "webp", "tiff", "avif")}


def _root() -> Path:
    return storage.cache_folder() / "phone"


def discard(photo: Path) -> None:
    with suppress(OSError):
        photo.unlink(missing_ok=True)
        photo.parent.rmdir()


def discard_old() -> None:
    for photo in _root().glob("*/*"):
        with suppress(OSError):
            if photo.stat().st_mtime < time.time() - KEPT_FOR:
                discard(photo)


class Uploads:
    def __init__(self) -> None:
        self._in_hand = self._taken = 0

    @asynccontextmanager
    async def receive(self, request: web.Request) -> AsyncIterator[Path]:
        """The request's body as a file. It is deleted, and is not named in the message, if anything goes wrong."""
        self._check(request.content_length)
        with storage.trying_to("write in", _root()):
            _root().mkdir(parents=True, exist_ok=True)
            name = time.strftime("phone-%H.%M.%S") + SUFFIXES.get(request.content_type, ".jpg")
            photo = Path(mkdtemp(dir=_root())) / name
        self._in_hand += 1
        try:
            await _copy(request, photo)
            yield photo
            self._taken += 1
        except BaseException as error:
            discard(photo)
            if isinstance(error, JeevesError):
                said = str(error).replace(str(photo), "that photo").replace(photo.name, "that photo")
                error.args = (said[0].upper() + said[1:],)
            raise
        finally:
            self._in_hand -= 1

    def _check(self, size: int | None) -> None:
        if size is None:
            raise Refusal(411, "The photo came without its size.")
        if size == 0:
            raise Refusal(400, "That photo is empty.")
        if size > MOST_BYTES:
            raise Refusal(413, f"That photo is too large: the limit is {MOST_BYTES // 1_000_000} MB.")
        if self._in_hand >= MOST_AT_ONCE:
            raise Refusal(429, f"{MOST_AT_ONCE} photos are on their way already. Send this one after them.")
        if self._taken + self._in_hand >= MOST_IN_ALL:
            raise Refusal(429, f"The limit is {MOST_IN_ALL:,} photos. For more, scan a new code on the laptop.")


async def _copy(request: web.Request, photo: Path) -> None:
    async def chunk() -> bytes:
        try:
            return await asyncio.wait_for(request.content.read(CHUNK), min(PATIENCE, deadline - time.monotonic()))
        except (OSError, web.RequestPayloadError):  # a timeout is an OSError too
            raise Refusal(408, "That photo did not arrive whole. Send it again.") from None

    deadline = time.monotonic() + LONGEST
    if request.headers.get("Expect", "").lower() == "100-continue" and request.transport:
        request.transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")
    with storage.trying_to("write in", _root()), photo.open("wb") as file:
        while content := await chunk():
            await asyncio.to_thread(file.write, content)
