from pathlib import Path

import pytest

from jeeves_tui.errors import JeevesError
from jeeves_tui.ui.paths import photos_in, read_paths, write_paths
from tests.ui.player import playing

NAMES = ["a b.jpg", "gran's [1].jpg", "c#.png"]


@pytest.fixture
def photos(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in NAMES:
        Path(name).touch()
    return [tmp_path / name for name in NAMES]


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("  ", []),
        ("a b.jpg ", NAMES[:1]),
        ("gran's [1].jpg", NAMES[1:2]),
        ("'a b.jpg' \"gran's [1].jpg\" c#.png", NAMES),
        (r"a\ b.jpg missing.jpg", ["a b.jpg", "missing.jpg"]),
        ("*.jpg", NAMES[:2]),
        (write_paths([Path(name) for name in NAMES]), NAMES),
    ],
)
def test_typed_and_dragged_paths(photos, typed, names):
    assert read_paths(typed) == [Path(name) for name in names]


def test_home_and_file_addresses(photos, monkeypatch):
    monkeypatch.setenv("HOME", str(photos[0].parent))
    assert read_paths(f"{photos[0].as_uri()} ~/c#.png") == [photos[0], photos[2]]


def test_a_folder_stands_for_its_photos(photos, tmp_path):
    (photos[0].parent / "._a.jpg").touch()
    assert photos_in([photos[0].parent]) == sorted(photos)
    (tmp_path / "bare").mkdir()
    with pytest.raises(JeevesError, match="no photos in"):
        photos_in([tmp_path / "bare"])


def test_an_open_quote_is_explained():
    with pytest.raises(JeevesError, match="close every quote"):
        read_paths("'a.jpg")


async def test_files_dropped_one_by_one_and_browsed_for_are_all_kept(photos, meadow):
    async with playing(meadow) as player:
        await player.press("a")
        await player.paste(f"'{photos[0]}'")
        await player.paste(f'"{photos[1]}"')
        await player.press("ctrl+o")
        player.app.screen.query_one("Input").focus()
        await player.fill("c#.png")
        assert player.app.screen.query_one("#photos").paths() == photos
