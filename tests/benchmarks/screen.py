"""Time resuming and keys in the real app, on a pseudo-terminal, as docs/results.md describes.

    python -m tests.benchmarks.screen FOLDER...

A FOLDER is a session, which is played in a copy, or a photo set with a truth.json. A key is timed from when it is sent
to the last byte that it has drawn. The main thread's processor time, which a busy machine inflates less, is read as
Linux reports it.
"""

import argparse
import codecs
import json
import os
import pty
import re
import select
import shutil
import subprocess
import sys
import tempfile
import termios
import time
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import numpy as np

from jeeves_tui import storage
from tests.benchmarks.speed import jeeves

SIZES = (80, 24), (160, 48)
RESUMES = 3
PRESSES = 40  # of each kind
QUIET = 0.1  # seconds without output, after which a key has drawn all that it will
READING_AHEAD = 8  # seconds, in which the photos of a 1,000-piece puzzle are read
PATIENCE = 30  # seconds
UP, DOWN, RIGHT, LEFT = (f"\x1b[{letter}" for letter in "ABCD")
HOME = "\x1b[H"
ESCAPES = re.compile(r"\x1b\[[0-9;?<>=$ ]*[a-zA-Z]")
CHOSEN = re.compile(r"([A-Z]+\d+) l(?:ies|ay) in photo")


class Terminal:
    def __init__(self, end, pid):
        self.end, self.pid = end, pid
        self.raw, self.last_byte = "", 0
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode

    def clocks(self):
        busy = Path(f"/proc/{self.pid}/task/{self.pid}/schedstat").read_text().split()[0]
        return np.array([time.perf_counter(), int(busy) / 1e9])

    def send(self, key):
        self.raw, started = "", self.clocks()
        os.write(self.end, key.encode())
        return started

    def read(self, wait):
        if ready := select.select([self.end], [], [], wait)[0]:
            self.raw += self._decode(os.read(self.end, 1 << 20))
            self.last_byte = time.perf_counter()
        return ready

    def expect(self, wanted):
        """Read until the text drawn since the last key satisfies `wanted`, and return that text."""
        while not wanted(text := ESCAPES.sub("", self.raw)):
            if not self.read(PATIENCE):
                sys.exit(f"The app never drew what was expected. It ended with: {text[-500:]}")
            while self.read(0):
                pass
        return text

    def settle(self, quiet=QUIET):
        while self.read(quiet):
            pass

    def press(self, key):
        """Seconds on the wall and on the main thread, or None if the key changed nothing."""
        started = self.send(key)
        self.read(5 * QUIET)
        self.settle()
        return (self.last_byte - started[0], self.clocks()[1] - started[1]) if self.raw else None


@contextmanager
def opened(size):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, size[::-1])
    setting = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "JEEVES_IMAGES": "blocks"}
    setting |= {"COLUMNS": str(size[0]), "LINES": str(size[1])}
    command = [sys.executable, "-m", "jeeves_tui"]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=os.environ | setting) as app:
        try:
            yield Terminal(ours, app.pid)
        finally:
            app.kill()
            os.close(ours)
            os.close(theirs)


def resume(size):
    started = time.perf_counter()
    with opened(size) as terminal:
        terminal.expect(lambda text: " loose" in text)
        board = time.perf_counter() - started
        terminal.expect(lambda text: " goes " in text and CHOSEN.search(text))
        return board, time.perf_counter() - started


def report(doing, times):
    times = [one for one in times if one is not None]
    (middle, busy), (late, late_busy), (worst, _) = 1000 * np.percentile(times, [50, 95, 100], axis=0)
    wall = f"median {middle:3.0f} ms, 95% within {late:3.0f}, at worst {worst:3.0f}"
    print(f"    {doing:<28}{wall}; main thread {busy:3.0f} and {late_busy:3.0f}", flush=True)


def cycle(terminal, doing, keys):
    report(doing, [terminal.press(keys[n % len(keys)]) for n in range(PRESSES)])


def confirm(terminal):
    """Place pieces, and press an arrow while the new hints are worked out."""
    confirming, meanwhile = [], []
    for _ in range(PRESSES):
        started = terminal.send("\r")
        text = terminal.expect(lambda text: re.search("Placed|Joined|✗", text) and CHOSEN.search(text))
        confirming.append(terminal.clocks() - started)
        was, started = CHOSEN.findall(text)[-1], terminal.send(DOWN)
        terminal.expect(lambda text, was=was: set(CHOSEN.findall(text)) - {was})
        meanwhile.append(terminal.clocks() - started)
        terminal.settle()
    report("confirming", confirming)
    report("next piece, while solving", meanwhile)


def command(terminal, words, *keys):
    for key in (":", words):
        terminal.press(key)
    time.sleep(1)  # the list waits for the typing to end
    for key in ("\r", *keys):
        terminal.press(key)


def reveal(terminal):
    times = []
    command(terminal, "Set how much", HOME, DOWN, "\r")
    while len(times) < PRESSES:
        terminal.press("n")
        times += [terminal.press(" ") for _ in range(3)]
    report("revealing a step", times)
    command(terminal, "Set how much", UP, UP, "\r")


def keys(size):
    with opened(size) as terminal:
        terminal.expect(lambda text: " goes " in text and CHOSEN.search(text))
        terminal.settle(READING_AHEAD)
        cycle(terminal, "next piece", [DOWN])
        cycle(terminal, "zooming the table", [*"+--+"])
        terminal.press("n")
        confirm(terminal)
        reveal(terminal)
        cycle(terminal, "to the board and back", ["\t"])
        terminal.press("\t")
        cycle(terminal, "moving on the board", [RIGHT] * 5 + [DOWN] * 5 + [LEFT] * 4 + [UP] * 4)
        cycle(terminal, "zooming", [*"+++---"])
        for key in "+++":
            terminal.press(key)
        cycle(terminal, "next piece, zoomed in", ["n"])
        for key in "\t---q":  # or the next size would resume zoomed in
            terminal.press(key)


def prepare(folder, home):
    """Leave the puzzle as the last one played in `home`, with its hints in the cache."""
    cache, os.environ["JEEVES_HOME"] = storage.cache_folder(), str(home)
    if (folder / "truth.json").exists():
        truth, name = json.loads((folder / "truth.json").read_text()), "Screen"
        pictures = [folder / truth["reference"], *(folder / photo["file"] for photo in truth["photos"])]
        jeeves("new", name, *pictures, "--grid", f"{truth['rows']}x{truth['cols']}")
    else:
        cache.mkdir(parents=True, exist_ok=True)
        storage.cache_folder().symlink_to(cache.absolute())
        name = shutil.copytree(folder, storage.data_folder() / "sessions" / folder.name)
    jeeves("show", name, "--json")
    resume(SIZES[0])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    for folder in parser.parse_args().folders:
        with tempfile.TemporaryDirectory() as home, patch.dict(os.environ):
            os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed Jeeves is not compiled at every start
            prepare(folder, Path(home))
            for size in SIZES:
                board, hints = np.median([resume(size) for _ in range(RESUMES)], axis=0)
                print(f"{folder.name} at {size[0]}x{size[1]}")
                print(f"    resuming: the board in {board:.2f} s, the hints in {hints:.2f} s", flush=True)
                keys(size)


if __name__ == "__main__":
    main()
