"""The terminal that the app runs in, and its replies, which are kept apart from the keys however late they come."""

import os
import re
import select
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from jeeves_tui.errors import InputError

INPUT, OUTPUT, ERROR = 0, 1, 2
CRASHED = 1  # the exit status, as for any error that Python reports


PATIENCE = 1.0  # seconds: more than a round trip by satellite, and spent only on a terminal that never answers
READ_SIZE = 4096  # bytes: all that a terminal's input queue holds
HUNG_UP = 129  # the exit status that shells give for SIGHUP
ESC = b"\x1b"
# Kitty graphics, a cell's size, and last the terminal's features, which all terminals report: then there is no more.
QUESTIONS = b"\x1b_Gi=1,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\" + b"\x1b[16t" + b"\x1b[c"
WIPE = b"\r\x1b[K"  # some terminals print a question that they do not know
SIXEL = b"4"  # among the features

REPLY = re.compile(
    rb"""\x1b_G(?P<kitty>[ -~]*)\x1b\\
    | \x1b\[6;(?P<height>\d+);(?P<width>\d+)t
    | \x1b\[\?(?P<features>[\d;]*)c
    # Mode 2048 and its reports of size. Told of it, Textual takes the mouse in pixels and divides by the size in
    # pixels, which may be 0. Not told, it takes the mouse in cells and learns the size from SIGWINCH.
    | \x1b\[\?2048;\d\$y
    | \x1b\[48;[\d;:]*t""",
    re.VERBOSE,
)
UNFINISHED = re.compile(rb"\x1b(_(G[ -~]*\x1b?)?|\[(\?[\d;]*\$?|6(;[\d;]*)?|4(8[\d;:]*)?)?)?\Z")


def need_terminal() -> None:
    for number, name in (INPUT, "input"), (OUTPUT, "output"):
        if not _is_terminal(number):
            raise InputError(
                f"The app needs a terminal, and standard {name} is not one. 'jeeves --help' lists the other commands."
            )


@contextmanager
def redirected(stream: int, to: int) -> Iterator[None]:
    kept = os.dup(stream)
    os.dup2(to, stream)
    try:
        yield
    finally:
        os.dup2(kept, stream)
        os.close(kept)


@contextmanager
def unechoed() -> Iterator[None]:
    """Input comes as it is sent and is not shown, so that the terminal's replies leave nothing on the screen."""
    if sys.platform == "win32":
        yield
        return
    import termios
    import tty

    before = termios.tcgetattr(INPUT)
    try:
        tty.setcbreak(INPUT, termios.TCSANOW)
        yield
    finally:
        if os.isatty(INPUT):  # not if it has hung up
            termios.tcsetattr(INPUT, termios.TCSANOW, before)


def _is_terminal(stream: int) -> bool:
    if sys.platform == "win32" and os.isatty(stream):  # Windows says that of NUL too, but only a console has a mode
        import ctypes
        import msvcrt

        handle, mode = ctypes.c_void_p(msvcrt.get_osfhandle(stream)), ctypes.c_ulong()
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(mode)))
    return os.isatty(stream)


@dataclass
class Abilities:
    kitty: bool = False
    sixel: bool = False
    cell: tuple[int, int] | None = None  # its width and height in pixels


class Replies:
    """All input goes through here. Textual would turn a reply that it does not know into key presses."""

    def __init__(self) -> None:
        self._abilities = Abilities()
        self._awaited = False
        self._held = b""

    def ask(self) -> Abilities:
        """Before the app starts. What is typed meanwhile comes out of the next call of `keys`."""
        self._awaited, typed = True, b""
        os.write(OUTPUT, QUESTIONS + WIPE)
        deadline = time.monotonic() + PATIENCE
        while self._awaited and (left := deadline - time.monotonic()) > 0:
            if data := read(left):
                typed += self.keys(data)
        self._held = typed + self._held
        return self._abilities

    def keys(self, data: bytes) -> bytes:
        """The input without its replies. Give it nothing after a pause, which shows that an ESC was the Esc key."""
        rest = REPLY.sub(self._note, self._held + data)
        unfinished = UNFINISHED.search(rest)
        if unfinished is None or (unfinished[0] == ESC and not (data and self._awaited)):
            self._held = b""
            return rest
        self._held = unfinished[0]
        return rest[: unfinished.start()]

    def _note(self, reply: re.Match[bytes]) -> bytes:
        if reply["kitty"]:
            self._abilities.kitty = reply["kitty"].endswith(b";OK")
        elif reply["width"]:
            self._abilities.cell = int(reply["width"]), int(reply["height"])
        elif reply["features"] is not None:
            self._abilities.sixel = SIXEL in reply["features"].split(b";")[1:]
            self._awaited = False
        return b""


def read(seconds: float) -> bytes:
    """What the terminal sends within this time, if anything."""
    if not select.select([INPUT], [], [], seconds)[0]:
        return b""
    try:
        data = os.read(INPUT, READ_SIZE)
    except OSError:
        data = b""
    if not data:
        # It has hung up, and SIGHUP was ignored or not sent. End as that would: every move is saved, and Textual's
        # own way out would wait for ever to draw.
        os._exit(HUNG_UP)
    return data


replies = Replies()  # one, as there is one standard input
