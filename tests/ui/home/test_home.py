from jeeves_tui.assistant import Assistant, list_sessions
from tests.ui.player import playing


def names():
    return sorted(one.name for one in list_sessions())


async def test_rename_export_import_and_delete(meadow, tmp_path):
    Assistant.open(meadow).mark([(0, 0), (0, 1)], "built")
    async with playing() as player:
        assert "2 of 12 placed" in player.read("HomeMenu")
        await player.press("r")
        await player.fill("[/b]Field")
        assert "[/b]Field" in player.read("HomeMenu")
        await player.press("e")
        await player.fill(tmp_path / "my field.jeeves")
        await player.press("i")
        await player.fill(tmp_path / "missing.jeeves")
        assert "Cannot read" in player.read("Problem")
        await player.press("ctrl+u")
        await player.fill(tmp_path / "my field.jeeves")
        await player.press("delete", "enter", "n")
        assert names() == ["[/b]Field", "[/b]Field 2"]
        await player.press("delete", "y")
        assert "Deleted '[/b]Field 2'" in player.read("#news")
    assert names() == ["[/b]Field"]


async def test_one_click_chooses_and_two_open(meadow):
    async with playing() as player:
        home = player.app.screen
        await player.press("down")
        await player.pilot.click("HomeMenu", offset=(4, 1))
        await player.settle()
        assert (player.app.screen, home.query_one("HomeMenu").puzzle.name) == (home, meadow)
        await player.pilot.double_click("HomeMenu", offset=(4, 1))
        await player.settle()
        assert player.app.screen.assistant.name == meadow


async def test_an_export_replaces_a_file_only_after_a_yes(meadow, tmp_path):
    (out := tmp_path / "[b]mine.jeeves").write_text("mine")
    async with playing() as player:
        await player.press("e")
        await player.fill(out)
        assert "Replace [b]mine.jeeves?" in player.read(".ask")
        await player.press("enter", "n")
        assert out.read_text() == "mine"
        await player.press("enter", "y")
        assert "Exported" in player.read("#news")
    assert out.read_bytes().startswith(b"PK")
