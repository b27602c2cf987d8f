"""Ctrl+C stops a command quietly, whatever it was doing."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

AGAIN = 0.01  # seconds: long enough to have left the callback in which Ctrl+C was lost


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
