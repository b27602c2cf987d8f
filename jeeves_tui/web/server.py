"""Serve the page on one address, to those who have its key."""

import asyncio
import errno
import logging
import os
import secrets
import socket
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import resources

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from jeeves_tui.errors import InputError, JeevesError
from jeeves_tui.web.addresses import check_address
from jeeves_tui.web.task import NO_PUZZLE, Refusal, Task, status_of
from jeeves_tui.web.uploads import MOST_BYTES, Uploads

USUAL_PORT = 8123  # while it is free, so that a firewall can have a rule for it
KEY_BYTES = 16
MOST_TEXT = 2_000  # bytes of a request that is not a photo
CLOSING = 0.1  # seconds for answers under way: quitting must not wait for a slow phone
LISTENING = 1  # seconds between looks at whether the socket is still open
FILES = "index.html", "page.css", "page.js", "drawing.js", "table.js", "outbox.js", "viewer.js"
KINDS = {"html": "text/html", "css": "text/css", "js": "text/javascript"}  # Windows may know others by these suffixes
HEADERS = {
    "Referrer-Policy": "no-referrer",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
FROM_THE_PAGE = "X-Jeeves"  # a header that no other site can send without leave, which is never given

# A browser that tries https first sends what reads as nonsense, which is no fault worth a traceback.
_log = logging.getLogger(__name__)
_log.addFilter(lambda record: not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError)))


def _listen(addresses: Sequence[str], port: int | None) -> socket.socket:
    for address in addresses:
        for one in (USUAL_PORT, 0) if port is None else (port,):
            try:
                return socket.create_server((address, one))
            except OSError as error:
                code = error.errno or errno.EIO
        if code == errno.EADDRINUSE:  # the port is at fault, and the next address is one that the phone may not reach
            break
    raise InputError(f"Cannot listen on {address}{f':{port}' * bool(port)}: {os.strerror(code).lower()}.")


async def _keep_listening(runner: web.AppRunner, listener: socket.socket, address: tuple[str, int]) -> None:
    """On Windows, asyncio closes the socket if a connection is reset as it is accepted (CPython issue 93821)."""
    while True:
        await asyncio.sleep(LISTENING)
        if listener.fileno() < 0:
            with suppress(OSError):
                await web.SockSite(runner, listener := socket.create_server(address)).start()


class Server:
    """Off until started. Each start has a new key."""

    def __init__(self, visited: Callable[[], object] = lambda: None) -> None:
        """`visited` is called whenever the page is opened."""
        self.task = Task()
        self.url = self.address = ""
        self._visited = visited
        self._runner: web.AppRunner | None = None
        self._uploads, self._key, self._host = Uploads(), "", ""

    async def start(self, *addresses: str, port: int | None = None) -> None:
        """On the first that can be had, in place of any earlier one. Port 0 is any that is free."""
        checked = list(map(check_address, addresses))
        await self.stop()
        listener = _listen(checked, port)
        app = web.Application(middlewares=[self._guard], client_max_size=MOST_TEXT)
        app.on_response_prepare.append(_add_headers)
        app.router.add_get("/{key}/state", self._state)
        app.router.add_post("/{key}/photos", self._photo, expect_handler=_not_yet)
        app.router.add_post("/{key}/act", self._act)
        app.router.add_get("/{key}/shown/{name}", self._fetch)
        app.router.add_get("/{key}/{name:[^/]*}", self._page)
        runner = web.AppRunner(app, logger=_log, access_log=None, shutdown_timeout=CLOSING, auto_decompress=False)
        await runner.setup()
        await web.SockSite(runner, listener).start()
        self._runner, self._uploads, self._key = runner, Uploads(), secrets.token_urlsafe(KEY_BYTES)
        self._watching = asyncio.create_task(_keep_listening(runner, listener, listener.getsockname()))
        self.address, self._host = listener.getsockname()[0], "{}:{}".format(*listener.getsockname())
        self.url = f"http://{self._host}/{self._key}/"

    async def stop(self) -> None:
        runner, self._runner, self.url, self.address = self._runner, None, "", ""
        if runner:
            self._watching.cancel()
            await runner.cleanup()

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            self._check(request)
            return await handler(request)
        except JeevesError as error:
            return web.Response(status=status_of(error), text=self.task.retold(str(error)))

    def _check(self, request: web.Request) -> None:
        key = request.raw_path.removeprefix("/").partition("/")[0].encode(errors="replace")
        if not self.url or not secrets.compare_digest(key, self._key.encode()):
            raise Refusal(404, "Scan the code on the laptop.")
        host = self._host.removesuffix(":80")
        # Told to send no referrer, some browsers hide the origin too.
        origins = None, f"http://{host}", *["null"] * (FROM_THE_PAGE in request.headers)
        if request.headers.get("Host") not in (host, self._host) or request.headers.get("Origin") not in origins:
            raise Refusal(403, "Only Jeeves's own page may ask that.")

    async def _state(self, request: web.Request) -> web.Response:
        return web.json_response(self.task.state() | {"wants": self.task.wants, "most_bytes": MOST_BYTES})

    async def _photo(self, request: web.Request) -> web.Response:
        task = self.task
        if not task.wants:
            raise Refusal(409, NO_PUZZLE)
        async with self._uploads.receive(request) as upload:
            if task is not self.task:
                raise Refusal(409, "The laptop moved on while that photo was on its way.")
            return web.json_response(await task.take(upload, from_page=FROM_THE_PAGE in request.headers))

    async def _act(self, request: web.Request) -> web.Response:
        action = await request.read()
        self.task.act(action)
        return await self._state(request)

    async def _fetch(self, request: web.Request) -> web.Response:
        return await self.task.fetch(request.match_info["name"])

    async def _page(self, request: web.Request) -> web.Response:
        name = request.match_info["name"] or "index.html"
        if name not in FILES:
            raise Refusal(404, "There is no such page.")
        if name == "index.html":
            self._visited()
        text = (resources.files("jeeves_tui.web") / "static" / name).read_text("utf-8")
        return web.Response(text=text, content_type=KINDS[name.partition(".")[2]])


async def _not_yet(request: web.Request) -> None:
    """A sender that asks for leave to go on gets it only once the photo has passed the checks."""


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)
