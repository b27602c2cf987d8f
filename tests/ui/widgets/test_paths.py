import re
from pathlib import Path

import pytest

from jeeves_tui.errors import JeevesError
from jeeves_tui.ui.widgets import paths
from jeeves_tui.ui.widgets.paths import add_dropped, photos_in, read_path, read_paths, write_paths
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


AWKWARD = ["gran's.jpg", "パズル (1) & $2.HEIC", "пазл [ü] #3 100%.png", "Photo 9.41\u202fAM.jpg"]
DROPS = {
    "macOS": lambda path: re.sub(r"([ '()&$#\[\]])", r"\\\1", str(path)) + " ",
    "GNOME": lambda path: "'" + str(path).replace("'", "'\\''") + "' ",
    "bare": str,
    "address": lambda path: path.as_uri() + "\r\n",
    "localhost": lambda path: path.as_uri().replace("//", "//localhost", 1),
    "Windows": lambda path: f'"{path}"' if " " in str(path) else str(path),
    "Windows PowerShell": lambda path: "& '" + str(path).replace("'", "''") + "'",
}


@pytest.mark.parametrize("terminal", DROPS)
def test_files_as_each_terminal_drops_them(tmp_path, monkeypatch, terminal):
    monkeypatch.setattr(paths, "WINDOWS", "Windows" in terminal)
    files, line = [tmp_path / name for name in AWKWARD], ""
    for file in files:
        file.touch()
        assert read_path(DROPS[terminal](file)) == file
        line = add_dropped(line, DROPS[terminal](file))
    together = add_dropped("", ("\n" if terminal == "bare" else " ").join(map(DROPS[terminal], files)))
    assert read_paths(line) == read_paths(together) == read_paths(write_paths(files)) == files


def test_on_windows_a_backslash_parts_folders(monkeypatch):
    monkeypatch.setattr(paths, "WINDOWS", True)
    names = [r"C:\My box\a.jpg", r"D:\gran's\b.jpg", r"\\nas\pa's\c.jpg"]
    assert read_paths(add_dropped(add_dropped(f'"{names[0]}"', names[1]), names[2])) == [Path(name) for name in names]


@pytest.mark.parametrize("name", ["gran's.txt", "gran's and pa's.txt", "no such.jpg", "[a] b.jpg"])
def test_a_name_that_is_not_there_stays_as_typed(photos, name):
    assert read_paths(name) == [read_path(name)] == [Path(name)]


def test_a_pattern_takes_brackets_as_they_are_and_a_suffix_in_either_case(tmp_path):
    files = [tmp_path / "lake [2]" / name for name in ("A.JPG", "b.jpg")]
    files[0].parent.mkdir()
    for file in files:
        file.touch()
    assert read_paths(f"{files[0].parent}/*.jpg") == files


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
        await player.press(":Add photos")
        await player.paste(f"'{photos[0]}'")
        await player.paste(f'"{photos[1]}"')
        await player.press("ctrl+o")
        player.app.screen.query_one("Input").focus()
        await player.fill("c#.png")
        assert player.app.screen.query_one("#photos").paths() == photos


@pytest.mark.parametrize("key", [":Add photos", ":Watch"])
async def test_the_pickers_show_brackets_in_a_folder_as_they_are(meadow, tmp_path, monkeypatch, key):
    (folder := tmp_path / "[" / "b]").mkdir(parents=True)
    monkeypatch.chdir(folder)
    async with playing(meadow) as player:
        await player.press(key, "ctrl+o")
        assert "[/b]" in player.read("CurrentDirectory")
