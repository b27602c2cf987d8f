"""Kill a process that is playing a session, and check what it leaves. Run as a module, this is that process."""

import itertools
import random
import subprocess
import sys
import time
from pathlib import Path

from jeeves_tui import storage
from jeeves_tui.assistant import Assistant
from jeeves_tui.errors import MoveError
from jeeves_tui.session.record import RECORD, SPARE
from jeeves_tui.session.session import Session

ROOT = Path(__file__).parents[1]


def play(name, seed, photo=None):
    """Move, or add the photo, for ever. Says `try` before each change and `done` once it is acknowledged."""
    assistant, rng = Assistant.open(name), random.Random(seed)
    keep = type(assistant._session.album).keep

    def announced(album, files):
        if files:
            print("copying", flush=True)
        keep(album, files)

    type(assistant._session.album).keep = announced

    def attempt(kind, act, *arguments):
        print("try", kind, flush=True)
        try:
            act(*arguments)
        except MoveError:
            print("refused", flush=True)
        else:
            print("done", fingerprint(assistant._session.record), flush=True)

    for number in itertools.count():
        state = assistant.state
        if photo and len(state.photos) == 1:
            fresh = Path(photo).with_stem("fresh")  # other bytes each time, so that each leaves its own litter
            fresh.write_bytes(Path(photo).read_bytes() + f"{seed} {number}".encode())
            attempt("move", assistant.add_photos, [fresh])
        elif len(state.photos) > 1 or rng.random() < 0.2:
            attempt("undo", assistant.undo)
        elif rng.random() < 0.2 and assistant.can_redo:
            attempt("redo", assistant.redo)
        else:
            cell = rng.randrange(state.grid.rows), rng.randrange(state.grid.cols)
            attempt("move", assistant.place, rng.choice(list(state.pieces)), cell, rng.uniform(0, 360))


def fingerprint(record, back=0):
    """Of the moves that stand, or stood that many moves ago."""
    return storage.digest(repr(record.steps[: record.position - back]).encode())


def kill_once(name, rng, photo=None, copying=False, within=0.1):
    """Kill at a random moment after play, or copying, begins. Returns how many changes were acknowledged first."""
    folder = Assistant.open(name).folder
    before = fingerprint(Session(folder).record)
    command = [sys.executable, "-m", "tests.kills", name, str(rng.random()), *([photo] if photo else [])]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as player:
        try:
            said = []
            while not said or (copying and said[-1] != "copying\n"):
                said.append(player.stdout.readline())
                assert said[-1], "the player died by itself"
            time.sleep(rng.uniform(0, within))
            assert player.poll() is None, "the player died by itself"
        finally:
            player.kill()
        said = [line.split() for line in (*said, *player.stdout) if line.endswith("\n") and line != "copying\n"]
    done = [words[1] for words in said if words[0] == "done"]
    litter = leftovers(folder)

    again = Assistant.open(name)
    record = again._session.record
    # The change in hand may have been saved too, though it was never acknowledged.
    allowed = {0} | ({-1 if said[-1][1] == "undo" else 1} if said[-1][0] == "try" else set())
    assert (done or [before])[-1] in {fingerprint(record, back) for back in allowed}, "a move was lost"
    assert again.news() == []
    for file in record.files():
        again._session.album.read(file)
    again.set_hint_step("exact")  # any save sweeps
    assert not leftovers(folder)
    return len(done), bool(litter)


def leftovers(folder):
    """Apart from locks, which may outlast an earlier kill by some seconds."""
    needed = {name[:32] for name in Session(folder).record.files()} | {RECORD, SPARE, "photos"}
    return [path for path in folder.rglob("*") if path.name[:32] not in needed and not path.name.endswith(".lock")]


if __name__ == "__main__":
    play(*sys.argv[1:])
