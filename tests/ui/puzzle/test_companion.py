"""For those who do the puzzle themselves: a count, one tray, silence, and an ending."""

from PIL import Image

from jeeves_tui.assistant import Assistant
from jeeves_tui.ui.puzzle.bookmark import Bookmark
from tests.ui.fixed import fix_advice
from tests.ui.player import playing


async def test_the_home_screen_counts_a_puzzle_and_saves_the_verdict(meadow, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Assistant.open(meadow).remove("A5")
    async with playing() as player:
        await player.press("k", "down", "enter")
        assert "1 piece of 12 is missing: row 2, column 2." in " ".join(player.read("#note").split())
        await player.press("x", "enter")
    assert Image.open(tmp_path / "meadow-count.jpg").height > 600


async def test_a_tray_is_stepped_through_kept_to_and_outlasts_a_restart(meadow):
    async with playing(meadow) as player:
        await player.press("o", "enter")
        pulled = []
        for _ in range(5):
            pulled.append(player.selection.piece.id)
            await player.press("down")
        assert pulled == ["A1", "A2", "A6", "A12", "A1"]
        await player.press("enter")
    async with playing(meadow) as player:
        assert "Corners: 1 of 4 placed" in player.read("#tally")
        await player.press("n", "enter", "enter", "enter")
        assert set(player.state.board.values()) == set(pulled)
        assert "last of the tray" in player.status
        assert "4 of 12" in player.read("#tally")
        await player.press("o", "enter", "o", "d")
        assert player.selection.tray is None


async def test_the_quiet_mode_shows_the_same_whatever_the_answers_are(meadow, monkeypatch):
    Assistant.open(meadow).set_hint_step("quiet")
    screens = []
    for shift, turn in (0, 90), (7, 200):
        fix_advice(monkeypatch, shift, turn)
        Bookmark().keep(Assistant.open(meadow))
        async with playing(meadow) as player:
            screens.append([])
            for key in ":Show or hide", "down", "right", "escape", ":Show or hide", "up", "space":
                await player.press(key)
                screens[-1].append([list(line) for line in player.screenful()])
    assert screens[0][:-1] == screens[1][:-1]
    assert screens[0][-1] != screens[1][-1]


async def test_a_quiet_evening_ends_with_its_story_and_a_time_lapse(meadow, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Assistant.open(meadow).set_hint_step("quiet")
    async with playing(meadow) as player:
        await player.press("space")
        assert "somewhere in the" in player.headline
        await player.press("enter")
        assert (player.state.board, player.selection.piece) == ({(2, 0): "A1"}, None)
        await player.press(*["down", "enter"] * 11)
        assert "11 on your own, 1 with a hint" in player.read("#cheer")
        await player.press("t", "enter")
    assert Image.open(tmp_path / "meadow-time-lapse.gif").n_frames == 13
