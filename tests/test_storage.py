import os
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import filelock
import pytest

from jeeves_tui import storage
from jeeves_tui.errors import StorageError
from tests.disk import contents


def test_jeeves_home_holds_both_folders_and_asking_makes_neither(home):
    assert storage.data_folder().parent == storage.cache_folder().parent == home
    assert not list(home.iterdir())


def test_a_write_that_fails_halfway_leaves_the_old_file_and_no_litter(tmp_path):
    path = tmp_path / "file"
    storage.write(path, b"old")
    with pytest.raises(StorageError, match="No space left"), storage.replacing(path) as file:
        file.write(b"half of the new")
        raise OSError(28, "No space left on device")
    assert contents(tmp_path) == {path: b"old"}


def test_a_write_sweeps_away_what_killed_writers_left_and_nothing_else(tmp_path):
    dead = tmp_path / f".jeeves-{'a' * 16}.part"
    (dead / "photos").mkdir(parents=True)
    for name in (f".jeeves-{'a' * 16}.lock", f".jeeves-{'b' * 16}.part", f".jeeves-{'c' * 16}.lock", ".mine.part"):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (0, 0))
    with storage.replacing(tmp_path / "slow") as file:
        file.write(b"still at work")
        storage.write(tmp_path / "quick", b"")
    assert sorted(path.name for path in tmp_path.iterdir()) == [".mine.part", "quick", "slow"]


def test_a_lock_that_is_never_released_gives_a_message(tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "LOCK_WAIT", 0)
    with filelock.FileLock(tmp_path / ".lock"), pytest.raises(StorageError, match="busy"), storage.locked(tmp_path):
        pass


def test_locking_does_not_bring_back_a_deleted_folder(tmp_path):
    with pytest.raises(StorageError), storage.locked(tmp_path / "gone"):
        pass
    assert not (tmp_path / "gone").exists()


@pytest.mark.parametrize(("platform", "saved"), [("win32", b"new"), ("linux", b"old")])
def test_on_windows_a_file_that_a_scanner_holds_is_waited_for(tmp_path, monkeypatch, platform, saved):
    def replace(source, target):
        if refusals:
            raise refusals.pop()
        return real(source, target)

    storage.write(tmp_path / "file", b"old")
    real, refusals = Path.replace, [PermissionError(13, "Access is denied")] * 3
    monkeypatch.setattr(Path, "replace", replace)
    monkeypatch.setattr(storage, "sys", SimpleNamespace(platform=platform), raising=False)
    with suppress(StorageError):
        storage.write(tmp_path / "file", b"new")
    assert (tmp_path / "file").read_bytes() == saved


def test_on_macos_a_write_is_flushed_through_the_drives_cache(tmp_path, monkeypatch):
    fcntl, asked = pytest.importorskip("fcntl"), []
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", lambda descriptor, command: asked.append(command))
    monkeypatch.setattr(storage, "sys", SimpleNamespace(platform="darwin"), raising=False)
    storage.write(tmp_path / "file", b"new")
    assert asked == [51, 51]  # the file, then its folder
