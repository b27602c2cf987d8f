"""Take photos off the network, within limits that are checked before a byte of them is read."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from jeeves_tui.errors import one_line
from jeeves_tui.web.task import Refusal, Upload

MOST_BYTES = 100_000_000  # above a 200-megapixel phone's JPEG
MOST_AT_ONCE = 4  # photos whose senders wait for an answer: a page sends one after another
MOST_IN_ALL = 1_000  # photos while the page is served: as many as a puzzle takes
PATIENCE = 30  # seconds without a byte, after which the phone has gone
LONGEST = 600  # seconds for one photo: the largest, on poor Wi-Fi
CHUNK = 1 << 18  # bytes
SUFFIXES = {f"image/{kind}": f".{kind}" for kind in ("png", "heic", "heif", "webp", "tiff", "avif")}


class Uploads:
    def __init__(self) -> None:
        self._in_hand = self._taken = self._begun = 0

    @asynccontextmanager
    async def receive(self, request: web.Request) -> AsyncIterator[Upload]:
        self._check(request.content_length)
        self._in_hand += 1
        self._begun += 1
        name = f"{time.strftime('%H.%M.%S')}-{self._begun}{SUFFIXES.get(request.content_type, '.jpg')}"
        try:
            label, batch = (one_line(request.query.get(key, "")) for key in ("label", "batch"))
            yield Upload(await _body(request), name, label, batch)
            self._taken += 1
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


async def _body(request: web.Request) -> bytes:
    async def chunk() -> bytes:
        try:
            return await asyncio.wait_for(request.content.read(CHUNK), min(PATIENCE, deadline - time.monotonic()))
        except (OSError, web.RequestPayloadError):  # a timeout is an OSError too
            raise Refusal(408, "That photo did not arrive whole.") from None

    deadline, chunks = time.monotonic() + LONGEST, []
    if request.headers.get("Expect", "").lower() == "100-continue" and request.transport:
        request.transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")
    while content := await chunk():
        chunks.append(content)
    return b"".join(chunks)
