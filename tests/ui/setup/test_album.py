import threading
from dataclasses import replace

import pytest

from jeeves_tui.assistant import Assistant, Grid, add_photos
from tests.retakes import nearly_built, retake
from tests.ui.player import playing, until


@pytest.fixture
def one_left_out(small_demo, monkeypatch):
    find = add_photos.find_outlines

    def all_but_one(*args):
        found = find(*args)
        return replace(found, saved=found.saved[:-1], left_out=found.outlines[-1:])

    monkeypatch.setattr(add_photos, "find_outlines", all_but_one)
    return Assistant.create("Short", small_demo.box, small_demo.photos, Grid(3, 4), small_demo.corners).name


@pytest.mark.parametrize("by_mouse", [False, True])
async def test_what_was_left_out_is_seen_and_added(one_left_out, by_mouse):
    async with playing(one_left_out) as player:
        await player.press(":See the photos", "space")
        assert "1 thing left out" in player.read("#left-out")
        assert "First press" in player.read("Problem")
        await player.press("right")
        if by_mouse:
            picture = player.app.screen.query_one("FittedPicture")
            await player.pilot.click(picture, (picture.size.width * 2 // 3, picture.size.height * 2 // 3))
            await player.settle()
        else:
            await player.press("space")
        assert "Added A12" in player.read("#trail")
        assert "Nothing was left out" in player.read("#left-out")
        await player.press("enter")
        assert player.headline.startswith("A12 goes")


async def test_a_photo_is_replaced_and_then_removed(meadow, small_demo, tmp_path):
    async with playing(meadow) as player:
        await player.press("enter")
        await player.command("Replace this")
        await player.fill(retake(small_demo.photos[0], tmp_path))
        assert player.read("OptionList").count("pieces") == 1
        assert "[b]again" in player.read("OptionList")
        await player.press("enter")
        assert list(player.state.board.values()) == ["A1"]
        assert "photo B" in player.read("#table .near")
        await player.press(":See the photos", "delete", "y")
        assert "Removed [b]again.jpg" in player.status
        assert "No pieces yet" in player.headline
        await player.press("u")
        assert len(player.state.pieces) == 12


async def test_a_photo_of_only_the_built_part_is_taken_in_and_can_be_removed(tmp_path):
    _, photo = nearly_built(tmp_path)
    async with playing("Built") as player:
        await player.press(":Add photos")
        await player.fill(photo)
        assert len(player.state.marks) == 45
        await player.press("tab", "down", "down", "right")
        assert "Your puzzle" in player.read("#place")
        await player.press(":See the photos")
        assert "built part" in player.read("OptionList")
        await player.press("delete", "y")
        assert not player.state.marks


async def test_the_pieces_found_are_shown_before_the_photo_is_taken_in(meadow, small_demo, tmp_path, monkeypatch):
    gate, events_for = threading.Event(), add_photos.events_for
    monkeypatch.setattr(add_photos, "events_for", lambda *given: gate.wait(60) and events_for(*given))
    async with playing(meadow) as player:
        await player.press(":Add")
        await player.paste(retake(small_demo.photos[0], tmp_path))
        await player.pilot.press("enter")
        glimpse = player.app.screen.query_one("#glimpse")
        await until(lambda: glimpse.size.area)
        assert "12 pieces found" in player.read("#glimpse")
        assert player.app.screen.region.contains_region(player.app.screen.query_one("WorkBar").region)
        assert len(Assistant.open(meadow).state.photos) == 1
        gate.set()
        await until(lambda: not glimpse.is_attached or not glimpse.display)
