"""Textual's driver for Linux and macOS, given only the input that it can read."""

import asyncio
import codecs
import os
import signal
from contextlib import suppress
from threading import Event, Thread
from typing import Any

from textual.app import App
from textual.drivers.linux_driver import LinuxDriver

from jeeves_tui.ui.terminal import read, replies

PAUSE = 0.1  # seconds without input that end an escape sequence, as in Textual
SIGNALLED = 128  # shells add a signal's number to this for the exit status


class TerminalDriver(LinuxDriver):
    def __init__(self, app: App[Any], **options: Any) -> None:
        super().__init__(app, **options)
        self._leave = app.exit
        self._signals = [one for one in (signal.SIGINT, signal.SIGTERM) if signal.getsignal(one) != signal.SIG_IGN]

    def start_application_mode(self) -> None:
        for number in self._signals:  # to leave the terminal as it was found
            asyncio.get_running_loop().add_signal_handler(number, self._leave, None, SIGNALLED + number)
        super().start_application_mode()

    def close(self) -> None:
        super().close()
        for number in self._signals:
            asyncio.get_running_loop().remove_signal_handler(number)

    def run_input_thread(self) -> None:
        """Textual reads from a pipe, since it has no other place in which to see input before it is parsed."""
        terminal, done = self.fileno, Event()
        self.fileno, pipe = os.pipe()
        relay = Thread(target=self._relay, args=(pipe, done), name="input", daemon=True)
        relay.start()
        try:
            super().run_input_thread()
        finally:
            done.set()
            os.close(self.fileno)
            self.fileno = terminal
            relay.join()
            os.close(pipe)

    def _relay(self, pipe: int, done: Event) -> None:
        decode = codecs.getincrementaldecoder("utf-8")("replace").decode  # a byte of Latin-1 would crash Textual
        with suppress(BrokenPipeError), open(pipe, "wb", closefd=False) as textual:
            while not (done.is_set() or self.exit_event.is_set()):
                textual.write(decode(replies.keys(read(PAUSE))).encode())
                textual.flush()
