"""Collect garbage so that no key waits long for it.

A redraw makes thousands of objects, many in cycles that last until the next key. The young generations are collected
once a key has been drawn. A full collection takes a tenth of a second or more, so it is done while the user is at the
table.
"""

import gc

THRESHOLDS = 12_000, 10, 500  # backstops: more than one key makes, and over a thousand keys without a pause
BREATH = 0.02  # seconds after a redraw, in which it reaches the terminal
DUSTY = 2_000  # new objects
IDLE = 5  # seconds without a key
WORTH_IT = 30  # middle collections since the last full one


def settle_in() -> None:
    """Once all is imported."""
    gc.freeze()
    gc.set_threshold(*THRESHOLDS)
    gc.enable()


def dust() -> None:
    young, middle, _ = gc.get_count()
    if young >= DUSTY:
        gc.collect(1 if middle >= 3 else 0)


def sweep() -> None:
    if gc.get_count()[2] >= WORTH_IT:
        gc.collect()
