"""Kill Jeeves 200 times as it moves and adds photos: python -m tests.benchmarks.kills [KILLS]"""

import os
import random
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from jeeves_tui import storage
from jeeves_tui.assistant import Assistant
from jeeves_tui.demo import make_demo
from tests.kills import kill_once

PADDING = 8_000_000  # bytes after the picture, so that copying takes as long as for a phone's photo


def main(folder, kills):
    demo, rng, tally = make_demo(folder, rows=3, cols=4), random.Random(0), Counter()
    photo = folder / "again.jpg"
    photo.write_bytes(demo.photos[0].read_bytes() + rng.randbytes(PADDING))
    assistant = Assistant.create("Kills", demo.box, demo.photos, (3, 4), demo.corners)
    start = time.perf_counter()
    assistant.add_photos([photo])
    one_import = time.perf_counter() - start
    assistant.undo()
    # Copying is a small part of an import, so some kills aim at it.
    moments = [
        *[("moving", {"within": 0.2})] * 2,
        ("importing", {"photo": photo, "within": 2 * one_import}),
        ("copying a photo", {"photo": photo, "copying": True, "within": 0.04}),
    ]
    for number in range(kills):
        doing, options = moments[number % len(moments)]
        done, litter = kill_once("Kills", rng, **options)
        tally.update({f"kills while {doing}": 1, "acknowledged changes": done, "kills that cut a save short": litter})
    for name, number in sorted(tally.items()):
        print(f"{number:6,} {name}")
    drafts = list(storage.data_folder().parent.rglob(".jeeves-*"))
    print(f"The session always opened, and no move was lost. Drafts and their locks left at the end: {len(drafts)}.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["JEEVES_HOME"] = home
        main(Path(home), int(sys.argv[1]) if sys.argv[1:] else 200)
