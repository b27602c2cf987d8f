"""The solver is held at a gate here, so that the order of events is the test's to choose."""

import asyncio
import threading
from dataclasses import replace
from queue import Queue

import pytest

from jeeves_tui.assistant import Added, Assistant
from jeeves_tui.errors import PhotoError
from jeeves_tui.progress import Stopped
from jeeves_tui.ui.widgets.dialogs import PageScreen
from tests.ui.player import playing, until

PATIENCE = 30  # seconds before a test that has gone wrong gives up


def hold_solves(monkeypatch):
    """From now on each solve waits, deaf to being stopped. Returns a queue of the gates that let them go."""
    gates, solve = Queue(), Assistant.hints

    def held(assistant, state, progress):
        gates.put(gate := threading.Event())
        gate.wait(PATIENCE)
        return solve(assistant, state)

    monkeypatch.setattr(Assistant, "hints", held)
    return lambda: asyncio.to_thread(gates.get, timeout=PATIENCE)


async def test_a_late_answer_does_not_replace_a_newer_one(meadow, monkeypatch):
    async with playing(meadow) as player:
        next_gate = hold_solves(monkeypatch)
        answered = threading.Semaphore(0)
        held = Assistant.hints
        monkeypatch.setattr(Assistant, "hints", lambda *args, **more: (held(*args, **more), answered.release())[0])
        await player.pilot.press("enter")
        older = await next_gate()
        await player.pilot.press("u")
        for gate in (await next_gate(), older):
            gate.set()
            await asyncio.to_thread(answered.acquire, timeout=PATIENCE)
            await player.settle()
        assert player.selection.advice.state is player.state


async def test_no_move_acts_on_hints_that_are_being_replaced(meadow, monkeypatch):
    async with playing(meadow) as player:
        next_gate = hold_solves(monkeypatch)
        await player.pilot.press("enter")
        gate, state = await next_gate(), player.state
        await player.pilot.press("enter", "x")
        assert player.state is state
        assert "not up to date" in player.status

        await player.pilot.press("2")
        picked = player.selection.cursor
        gate.set()
        await player.settle()
        assert player.selection.cursor == picked


async def test_a_piece_that_was_never_drawn_is_not_placed(meadow):
    async with playing(meadow) as player:
        player.app.screen.action_step_loose(1)
        player.app.screen.action_place()
        assert player.state.board == {}


@pytest.mark.parametrize("key", ["escape", "home", "ctrl+q"])
async def test_the_solver_is_stopped(meadow, monkeypatch, key):
    started, stopped = threading.Event(), threading.Event()

    def endless(assistant, state, progress):
        started.set()
        try:
            for _ in range(PATIENCE * 100):
                progress("Solving", 0.5)
                stopped.wait(0.01)
        except Stopped:
            stopped.set()
            raise

    async with playing(meadow) as player:
        monkeypatch.setattr(Assistant, "hints", endless)
        await player.pilot.press("x")
        await asyncio.to_thread(started.wait, PATIENCE)
        if key == "home":
            player.app.screen.dismiss()
        else:
            await player.pilot.press(key)
        if key != "ctrl+q":
            assert await asyncio.to_thread(stopped.wait, PATIENCE)
    assert stopped.wait(PATIENCE)


async def test_reading_photos_may_end_while_help_is_open(meadow, monkeypatch):
    gate, added = threading.Event(), Added(["Added."], piece="A2")
    monkeypatch.setattr(Assistant, "add_first_photo", lambda *_, **__: gate.wait(PATIENCE) and added)
    async with playing(meadow) as player:
        await player.press(":Add photos")
        await player.pilot.press("enter", "f1")
        assert isinstance(player.app.screen, PageScreen)
        gate.set()
        await until(lambda: not isinstance(player.app.screen, PageScreen))
        await player.settle()
        assert (player.status, player.selection.piece.id) == ("Added.", "A2")


async def test_warnings_stay_in_view_and_can_be_read_again(meadow, monkeypatch):
    solve = Assistant.hints
    notes = ("[b]lid.jpg is small.", "It is dark.")
    monkeypatch.setattr(Assistant, "hints", lambda *args, **more: replace(solve(*args, **more), notes=notes))
    async with playing(meadow) as player:
        await player.press("enter")
        assert all(note in player.read("#alarm") for note in notes)
        await player.press(":Read the warn")
        assert all(note in player.read("Static") for note in notes)


async def test_a_failed_solve_is_reported_and_can_be_tried_again(meadow, monkeypatch):
    def fail(assistant, state, progress):
        raise PhotoError("Cannot read [/a].jpg.")

    async with playing(meadow) as player:
        with monkeypatch.context() as patch:
            patch.setattr(Assistant, "hints", fail)
            await player.press("enter")
        assert "Cannot read [/a].jpg." in player.status
        assert "Space solves again" in player.read("HintList")
        await player.press("space")
        assert player.selection.fresh
