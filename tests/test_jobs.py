import asyncio
import threading

import pytest

from jeeves_tui.jobs import Runner
from jeeves_tui.progress import SAVING

PATIENCE = 30  # seconds before a test that has gone wrong gives up


@pytest.mark.parametrize("doing", ["Reading", SAVING])
async def test_a_job_can_be_given_up_until_it_saves(doing):
    reached, gate, heard = threading.Event(), threading.Event(), []

    def job(progress):
        progress(doing, 1)
        reached.set()
        return gate.wait(PATIENCE)

    runner = Runner(lambda: None)
    runner.start("Reading", job, heard.append, heard.append)
    await asyncio.to_thread(reached.wait, PATIENCE)
    assert runner.give_up() == (doing != SAVING)
    gate.set()
    await asyncio.sleep(0.2)
    assert (heard, runner.busy) == ([True] * (doing == SAVING), False)


async def test_a_bug_in_a_job_is_raised_where_callbacks_run():
    callbacks = asyncio.Queue()
    Runner(lambda: None, callbacks.put_nowait).start("Dividing", lambda _: 1 / 0, print, print)
    with pytest.raises(ZeroDivisionError):
        (await callbacks.get())()
