import time

import pytest

from jeeves_tui.parallel import meanwhile
from jeeves_tui.progress import Stopped


def test_work_done_meanwhile_is_stopped_when_its_block_fails():
    def slow(progress):
        for _ in range(2000):
            progress("Working", 0)
            time.sleep(0.01)

    with pytest.raises(KeyError), meanwhile(slow) as job:
        raise KeyError
    with pytest.raises(Stopped):
        job.result()


def test_delayed_work_begins_only_if_it_is_wanted():
    begun = []
    with meanwhile(begun.append, None):
        pass
    assert not begun
    with meanwhile(lambda _: 7, None) as job:
        assert job.result() == 7
