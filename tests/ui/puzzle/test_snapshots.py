"""The text of whole screens. After a change that is meant, run with JEEVES_NEW_SNAPSHOTS=1 and read the diff."""

import os
from pathlib import Path

import pytest

from tests.ui.fixed import fix_advice
from tests.ui.player import playing

SCENES = {
    "exact-80x24": ((80, 24), ["enter"]),
    "exact-160x48": ((160, 48), ["enter"]),
    "candidates-80x24": ((80, 24), [":Set how much", "up", "enter", "enter"]),
}


@pytest.mark.parametrize("scene", SCENES)
async def test_the_screen_is_as_it_was(meadow, monkeypatch, scene):
    fix_advice(monkeypatch)
    size, keys = SCENES[scene]
    async with playing(meadow, size=size) as player:
        await player.press(*keys)
        text = "".join(line.text.rstrip() + "\n" for line in player.screenful())
    snapshot = Path(__file__).parent / "snapshots" / f"{scene}.txt"
    if os.environ.get("JEEVES_NEW_SNAPSHOTS"):
        snapshot.write_text(text, "utf-8")
    assert text == snapshot.read_text("utf-8")
