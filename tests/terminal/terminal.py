"""Jeeves in a real pty, with the test playing the terminal. Each step waits for what is drawn, never for a time."""

import os
import re
import select
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

pty = pytest.importorskip("pty")
termios = pytest.importorskip("termios")

PATIENCE = 30  # seconds, which only a failure uses up
LOOK = 0.05  # seconds between looks at whether Jeeves has ended
JEEVES = [sys.executable, "-m", "jeeves_tui"]
HOME_SCREEN = "J E E V E S"
ASKS_FEATURES, PLAIN_FEATURES = b"\x1b[c", b"\x1b[?62;22c"
CODES = re.compile(rb"\x1b\[[0-?]*[ -/]*[@-~]|\x1b_.*?\x1b\\")
UNSET = ["COLORTERM", "NO_COLOR", "TMUX", "TERM_PROGRAM", "LC_TERMINAL", "JEEVES_IMAGES", "COLUMNS", "LINES"]
# A child's first steps: make the pty its own, so that Ctrl+C and a hang-up are signals, and become the command.
TAKE_TERMINAL = """\
import fcntl, os, signal, sys, termios
signal.signal(signal.SIGINT, signal.SIG_DFL)
fcntl.ioctl(int(sys.argv[1]), termios.TIOCSCTTY, 0)
os.close(int(sys.argv[1]))
os.execvp(sys.argv[2], sys.argv[2:])
"""


def after(script):
    """The console script, with this code run first."""
    return [sys.executable, "-c", f"{script}\nfrom jeeves_tui.cli import main\nmain()"]


class Terminal:
    def __init__(self, ours, process, answers):
        self.ours, self.process, self.answers = ours, process, answers
        self.output, self._seen = b"", 0

    def send(self, data):
        os.write(self.ours, data)

    def expect(self, text):
        """Wait until this is drawn anew. Bytes are looked for as they are, and a string among the codes."""

        def drawn():
            fresh = self.output[self._seen :]
            return text in fresh if isinstance(text, bytes) else text.encode() in CODES.sub(b"", fresh)

        self._until(drawn)
        self._seen = len(self.output)

    def status(self):
        if self.ours is not None:
            self._until(lambda: self.process.poll() is not None)
            while self._read(0):
                pass
        return self.process.wait(PATIENCE)

    def hang_up(self):
        os.close(self.ours)
        self.ours = None

    def _until(self, done):
        deadline = time.monotonic() + PATIENCE
        while not done():
            ended = self.process.poll() is not None
            if not self._read(LOOK) and (ended or time.monotonic() > deadline) and not done():
                pytest.fail(f"Status {self.process.poll()}, after {CODES.sub(b'', self.output)[-1500:]}")
            assert time.monotonic() < deadline + PATIENCE, "It draws for ever."

    def _read(self, seconds):
        if not select.select([self.ours], [], [], seconds)[0]:
            return False
        try:
            data = os.read(self.ours, 1 << 16)
        except OSError:
            return False
        self.output += data
        for question in sorted((one for one in self.answers if one in self.output), key=self.output.index):
            self.send(self.answers.pop(question))
        return bool(data)


@contextmanager
def opened(*arguments, command=JEEVES, shell="{}", answers=None, **setting):
    """`shell` is a line of sh around the command. Each of the `answers` is sent once, when its question is asked."""
    try:
        ours, theirs = pty.openpty()
    except OSError:
        pytest.skip("There is no pty.")
    termios.tcsetwinsize(theirs, (40, 120))
    environment = {name: value for name, value in os.environ.items() if name not in UNSET}
    line = ["sh", "-c", shell.format('exec "$@"'), "sh", *command, *arguments]
    process = subprocess.Popen(
        [sys.executable, "-S", "-c", TAKE_TERMINAL, str(theirs), *line],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        pass_fds=[theirs],
        start_new_session=True,
        env=environment | {"TERM": "xterm-256color"} | setting,
    )
    terminal = Terminal(ours, process, {ASKS_FEATURES: PLAIN_FEATURES} if answers is None else dict(answers))
    try:
        yield terminal
    finally:
        process.kill()
        if terminal.ours is not None:
            terminal.hang_up()
        process.wait()
        os.close(theirs)
