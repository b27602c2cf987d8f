"""The `jeeves` command. Commands import what they need when they run, so that `--help` is instant.

This file imports next to nothing, since Ctrl+C gives a traceback until `main` has begun.
"""

import gc
import sys
from collections.abc import Sequence

INTERRUPTED = 130  # the exit status that shells expect after Ctrl+C
# New objects: at Python's few hundred, imports and long answers spend half their time collecting.
COLLECT_AFTER = 50_000


def run(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    from jeeves_tui.cli.root import dispatch

    return dispatch(arguments)


def main() -> None:
    gc.set_threshold(COLLECT_AFTER)
    try:
        from jeeves_tui.cli.process import guarded_streams, interruptible

        with interruptible(), guarded_streams():
            status = run()
    except KeyboardInterrupt:
        status = INTERRUPTED
    gc.freeze()  # or Python would search all the libraries for garbage as it ends
    sys.exit(status)
