"""The process ends quietly: on Ctrl+C, and on streams that are closed, full or no longer read."""

import errno
import io
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from jeeves_tui.errors import StorageError

AGAIN = 0.01  # seconds: long enough to have left the callback in which Ctrl+C was lost


CLOSED_PIPE = 141  # the exit status that shells expect when the reader, such as `head`, has had enough
PIPE_ERRORS = {errno.EPIPE, errno.EINVAL} if sys.platform == "win32" else {errno.EPIPE}
# How to open the null device for a closed stream. Output is opened for reading, so that an answer is not lost unsaid.
STAND_INS = [("stdin", os.O_RDONLY, "r"), ("stdout", os.O_RDONLY, "w"), ("stderr", os.O_WRONLY, "w")]


@contextmanager
def interruptible() -> Iterator[None]:
    """Ctrl+C comes out as KeyboardInterrupt, even from code that would drop it or make another error of it."""
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:  # a script's background job
        yield
        return
    pressed = False

    def interrupt(*_: object) -> None:
        nonlocal pressed
        pressed = True
        raise KeyboardInterrupt

    def dropped(error: "sys.UnraisableHookArgs") -> None:
        """Python cannot raise from a finaliser or a compiler's callback."""
        if isinstance(error.exc_value, KeyboardInterrupt):
            threading.Timer(AGAIN, signal.raise_signal, [signal.SIGINT]).start()
        else:
            sys.__unraisablehook__(error)

    signal.signal(signal.SIGINT, interrupt)
    sys.unraisablehook = dropped
    try:
        yield
    except Exception as error:
        if pressed:  # a compiled module that is stopped while it loads raises ImportError
            raise KeyboardInterrupt from error
        raise
    finally:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python still waits for threads, where nothing could catch it


class Notes(io.TextIOWrapper):
    """Standard error. A note that cannot be written is no reason to stop."""

    def write(self, text: str) -> int:
        try:
            super().write(text)
        except OSError as error:
            self.failed(error)
        return len(text)

    def flush(self) -> None:
        try:
            super().flush()
        except OSError as error:
            self.failed(error)

    def failed(self, error: OSError) -> None:
        pass


class Answers(Notes):
    """Standard output. An answer that cannot be written ends the command."""

    def failed(self, error: OSError) -> None:
        if error.errno in PIPE_ERRORS:
            raise SystemExit(CLOSED_PIPE)
        reason = "it is closed" if error.errno == errno.EBADF else (error.strerror or "it failed").lower()
        raise StorageError(f"Cannot write to standard output: {reason}.") from error


@contextmanager
def guarded_streams() -> Iterator[None]:
    for name, flags, mode in STAND_INS:
        if getattr(sys, name) is None:  # this also takes the stream's number, which a saved file would get otherwise
            stand_in = os.fdopen(os.open(os.devnull, flags), mode, encoding="utf-8")
            setattr(sys, name, stand_in)
            setattr(sys, f"__{name}__", stand_in)  # which Textual uses
    # A session's name may be in a script that the terminal lacks.
    sys.stdout = Answers(sys.stdout.buffer, sys.stdout.encoding, "replace", line_buffering=sys.stdout.isatty())
    sys.stderr = Notes(sys.stderr.buffer, sys.stderr.encoding, "backslashreplace", line_buffering=True)
    try:
        yield
    finally:
        try:
            sys.stdout.flush()
        except (StorageError, SystemExit):  # told already: Python would try once more as it exits, and complain
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
