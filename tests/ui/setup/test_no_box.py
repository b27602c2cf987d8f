import shutil

import numpy as np

from jeeves_tui.assistant import Assistant, live
from tests.ui.player import playing, until


async def test_a_new_puzzle_with_no_box_whose_grid_is_given_later(halves):
    async with playing() as player:
        await player.press("n", "f7")
        assert "Art" not in player.read("#trail")
        await player.fill("20,000")
        assert "10,000" in player.read("Problem")
        await player.press("ctrl+u")
        await player.fill("20", halves[0], "Sky", "", "")
        assert (player.state.box, player.state.grid_known) == (None, False)
        assert "grid is not known" in player.read("#alarm")
        await player.press(":Correct the grid")
        await player.fill("4x5")
        assert (player.state.grid, player.state.grid_known) == ((4, 5), True)
        await player.press("u")
        assert not player.state.grid_known


async def test_the_box_can_be_given_after_all(small_demo):
    async with playing() as player:
        await player.press("n", "f7", "escape")
        await player.fill(small_demo.box)
        assert player.app.screen.step.TITLE == "Art"


async def test_a_watched_photo_shows_the_grid_and_the_board_fills(halves, tmp_path, monkeypatch):
    monkeypatch.setattr(live, "WATCH_EVERY", 0.05)
    Assistant.create("Sky", None, halves[:1], 20).watch(tmp_path)
    async with playing("Sky") as player:
        shutil.copy(halves[1], tmp_path)
        await until(lambda: player.state.grid_known)
        await player.settle()
        assert np.ptp(player.app.screen.live.art) > 0
        await player.press("u")
        assert (len(player.state.photos), player.state.grid_known) == (1, False)
