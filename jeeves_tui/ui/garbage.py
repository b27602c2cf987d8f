"""Collect garbage so that no key waits long for it.

A redraw makes thousands of objects, many in cycles that last until the next key. The young generations are collected
in batches too small for a pause to show. A full collection takes a tenth of a second or more, so it is done while the
user is at the table.
"""

import gc

THRESHOLDS = 3_000, 3, 500  # the last is a backstop, about a thousand keys without a pause
IDLE = 5  # seconds without a key
WORTH_IT = 30  # middle collections since the last full one


def settle_in() -> None:
    """Once all is imported."""
    gc.freeze()
    gc.set_threshold(*THRESHOLDS)
    gc.enable()


def sweep() -> None:
    if gc.get_count()[2] >= WORTH_IT:
        gc.collect()
