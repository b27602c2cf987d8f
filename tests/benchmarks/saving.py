"""Time a move's saving in a large session: python -m tests.benchmarks.saving"""

import os
import statistics
import tempfile
import time

from jeeves_tui.session import shelf
from jeeves_tui.session.events import Place
from jeeves_tui.session.grid import Grid
from jeeves_tui.session.session import Session
from jeeves_tui.session.state import Sighting
from tests.session import facts

GRID, PHOTOS, EACH, MOVES, ROUNDS = Grid(60, 84), 36, 140, 5000, 40


def place(number):
    return (Place(piece=Sighting(*divmod(number, EACH)).id, cell=divmod(number, GRID.cols), turn=number / 10),)


def large_session():
    photos = [facts.photo("p" * (number + 1), EACH) for number in range(PHOTOS)]
    files = {facts.BOX: lambda: b"box"} | {name: fetch for _, more in photos for name, fetch in more.items()}
    opening, steps = tuple(event for event, _ in photos), tuple(map(place, range(MOVES)))
    changes = {"grid": GRID, "opening": opening, "steps": steps, "position": MOVES}
    return shelf.create(facts.record().model_copy(update=changes), files)


def main():
    session, times = large_session(), {}

    def timed(name, act, *arguments):
        wall, cpu = time.perf_counter(), time.process_time()
        result = act(*arguments)
        times.setdefault(name, []).append((1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - cpu)))
        return result

    for number in range(MOVES, MOVES + ROUNDS):
        timed("place", session.move, place(number))
        timed("undo", session.undo)
        timed("redo", session.redo)
        other = timed("open", Session, session.folder)
        timed("first undo after opening", other.undo)
        timed("redo after another process's move", session.redo)
    print(f"{PHOTOS * EACH:,} pieces and {MOVES:,} moves, in ms: median, 95th percentile, median CPU")
    for name, pairs in times.items():
        wall, cpu = zip(*pairs, strict=True)
        high = statistics.quantiles(wall, n=20)[-1]
        print(f"{name:35} {statistics.median(wall):5.0f} {high:5.0f} {statistics.median(cpu):5.0f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["JEEVES_HOME"] = home
        main()
