import io
import json
import zipfile

import pytest
from PIL import ExifTags, Image

from jeeves_tui.assistant import Assistant, list_sessions
from jeeves_tui.assistant.sharing import export_session, import_session
from jeeves_tui.errors import JeevesError
from jeeves_tui.progress import Stopped
from jeeves_tui.session import archive
from jeeves_tui.session.record import RECORD


def test_an_export_has_no_tags_and_gives_the_same_hints(small_demo, tmp_path):
    tags = Image.Exif()
    tags[ExifTags.Base.Orientation] = 6
    tags[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSAreaInformation: b"Gran's house"}
    photo, out = tmp_path / "table.jpg", tmp_path / "out.jeeves"
    Image.open(small_demo.photos[0]).save(photo, exif=tags, quality=95)
    assert b"Gran's house" in photo.read_bytes()
    mine = Assistant.create("Mine", small_demo.box, [photo], (3, 4), small_demo.corners)
    mine.place("A1", (0, 0))
    mine.watch(tmp_path)

    export_session("Mine", out)
    with zipfile.ZipFile(out) as packed:
        files = {name: packed.read(name) for name in packed.namelist()}
    assert not any(b"Gran's house" in content or bytes(tmp_path) in content for content in files.values())
    assert [dict(Image.open(io.BytesIO(files[name])).getexif()) for name in files if name.endswith(".png")] == [{}, {}]

    assert import_session(out) == "Imported 'Mine 2'."
    theirs = Assistant.open("Mine 2")
    assert theirs.hints().hints == mine.hints().hints
    assert Assistant.open("Mine").state == mine.state
    assert "placed A1" in theirs.undo()


@pytest.fixture
def repack(tmp_path):
    """Makes the export of a tiny session, changed by a function of its files."""
    Image.new("RGB", (40, 30), "red").save(tmp_path / "box.png")
    Assistant.create("Tiny", tmp_path / "box.png", [], (3, 4))
    export_session("Tiny", tmp_path)
    with zipfile.ZipFile(tmp_path / "tiny.jeeves") as packed:
        files = {name: packed.read(name) for name in packed.namelist()}

    def repack(change):
        with zipfile.ZipFile(tmp_path / "changed.jeeves", "w") as packed:
            for name, content in change(files).items():
                packed.writestr(name, content)
        return tmp_path / "changed.jeeves"

    return repack


def with_record(**changes):
    return lambda files: files | {RECORD: json.dumps(json.loads(files[RECORD]) | changes)}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda files: {}, "not a puzzle"),
        (lambda files: {RECORD: files[RECORD]}, "damaged"),
        (lambda files: dict.fromkeys(files, b"other") | {RECORD: files[RECORD]}, "has changed"),
        (with_record(box="../box.png"), "damaged"),
        (with_record(format=99), "newer Jeeves"),
    ],
)
def test_a_bad_archive_adds_nothing(repack, change, message):
    with pytest.raises(JeevesError, match=message):
        import_session(repack(change))
    assert [one.name for one in list_sessions()] == ["Tiny"]


@pytest.mark.parametrize("limit", ["MOST_TEXT", "MOST_PHOTO", "MOST_IN_ALL"])
def test_an_import_is_bounded(repack, monkeypatch, limit):
    monkeypatch.setattr(archive, limit, 10)
    with pytest.raises(JeevesError, match="too large"):
        import_session(repack(dict))


def test_an_import_takes_only_its_own_files_and_watches_no_folder(repack, home, tmp_path):
    change = with_record(name="../Other", settings={"watched_folder": str(tmp_path)})
    import_session(repack(lambda files: change(files) | {"../stray": b"", "photos/stray": b""}))
    other = Assistant.open("../Other")
    assert (other.inbox(), other.folder.parent) == (None, home / "data" / "sessions")
    assert list(home.rglob("stray")) == []


def test_a_stopped_export_leaves_no_file(small_session, tmp_path):
    def stop(doing, done):
        raise Stopped

    with pytest.raises(Stopped):
        export_session("Small", tmp_path, stop)
    assert list(tmp_path.iterdir()) == []
