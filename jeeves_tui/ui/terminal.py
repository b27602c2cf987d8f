"""The terminal that the app runs in."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from jeeves_tui.errors import InputError

INPUT, OUTPUT, ERROR = 0, 1, 2
CRASHED = 1  # the exit status, as for any error that Python reports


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
