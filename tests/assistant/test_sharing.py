import io
import json
import shutil
import zipfile

import pytest
from PIL import ExifTags, Image, PngImagePlugin

from jeeves_tui.assistant import Assistant, Grid, list_sessions, sessionless
from jeeves_tui.assistant.questions import showing
from jeeves_tui.assistant.shelf import export_session, import_session
from jeeves_tui.errors import JeevesError
from jeeves_tui.progress import Stopped
from jeeves_tui.session import archive
from jeeves_tui.session.album import OUTLINES, name_for
from jeeves_tui.session.record import RECORD

PLACE = b"Gran's house"
XMP = b'<x:xmpmeta xmlns:x="adobe:ns:meta/"><exif:GPSLatitude>%s</exif:GPSLatitude></x:xmpmeta>' % PLACE


def with_gps(source, path):
    """A copy that says where it was taken, once in EXIF and once in XMP."""
    tags, text = Image.Exif(), PngImagePlugin.PngInfo()
    tags[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSAreaInformation: PLACE}
    text.add_itxt("XML:com.adobe.xmp", XMP.decode())
    if path.suffix == ".tiff":
        tags[ExifTags.Base.XMLPacket] = XMP
    kind = "JPEG" if path.suffix == ".json" else None
    Image.open(source).save(path, kind, exif=tags.tobytes(), xmp=XMP, pnginfo=text, quality=95)
    assert path.read_bytes().count(PLACE) == 2
    return path


@pytest.mark.parametrize("suffix", [".jpg", ".heic", ".png", ".webp", ".tiff", ".json"])
def test_no_export_says_where_a_photo_was_taken(tmp_path, suffix):
    Image.linear_gradient("L").convert("RGB").resize((80, 60)).save(tmp_path / "plain.png")
    box, out = with_gps(tmp_path / "plain.png", tmp_path / f"box{suffix}"), tmp_path / "out"
    out.mkdir()
    mine = Assistant.create("Mine", box, [], (3, 4), ((0, 0), (80, 0), (80, 60), (0, 60)))
    export_session("Mine", tmp_path)
    with zipfile.ZipFile(tmp_path / "mine.jeeves") as packed:
        (out / "packed.png").write_bytes(packed.read(packed.namelist()[0]))
    for kind in (".jpg", ".png"):
        showing.export(mine.box_picture(), out / f"picture{kind}")
    for kind in sessionless.FORMATS:
        sessionless.scramble(box, out / f"tiles{kind}", Grid(3, 4), 0)
    for path in out.iterdir():
        with Image.open(path) as picture:
            assert ExifTags.IFD.GPSInfo not in picture.getexif() and not picture.info.get("xmp")
        assert PLACE not in path.read_bytes()


def test_an_export_has_no_tags_and_gives_the_same_hints(small_demo, tmp_path):
    photo, out = with_gps(small_demo.photos[0], tmp_path / "table.jpg"), tmp_path / "out.jeeves"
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


EPS = b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 40 30\n"


def with_record(**changes):
    return lambda files: files | {RECORD: json.dumps(json.loads(files[RECORD]) | changes)}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda files: {}, "not a puzzle"),
        (lambda files: {RECORD: files[RECORD]}, "damaged"),
        (lambda files: dict.fromkeys(files, b"other") | {RECORD: files[RECORD]}, "has changed"),
        (with_record(box="../box.png"), "damaged"),
        (with_record(box="/box.png"), "damaged"),
        (lambda files: with_record(box=name_for(EPS, ".png"))(files) | {f"photos/{name_for(EPS, '.png')}": EPS}, "PNG"),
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
    assert (other.watched_folder(), other.folder.parent) == (None, home / "data" / "sessions")
    assert list(home.rglob("stray")) == []


def test_a_link_in_an_archive_is_not_followed(repack, tmp_path):
    def linked(files):
        link = zipfile.ZipInfo(next(name for name in files if name != RECORD))
        link.external_attr = 0o120777 << 16
        (tmp_path / "target").write_bytes(files[link.filename])
        return {RECORD: files[RECORD], link: bytes(tmp_path / "target")}

    with pytest.raises(JeevesError, match="damaged"):
        import_session(repack(linked))


def test_an_imported_outline_cannot_ask_for_a_vast_picture(repack):
    vast = b"[[0,0,900000,0,0,900000]]"

    def change(files):
        box, outlines = json.loads(files[RECORD])["box"], name_for(vast, OUTLINES)
        photo = {"do": "add_photo", "file": box, "name": "a", "outlines": outlines, "pieces": 1}
        return with_record(opening=[photo])(files) | {f"photos/{outlines}": vast}

    import_session(repack(change))
    with pytest.raises(JeevesError, match="damaged"):
        Assistant.open("Tiny 2").cut_out("A1")


def test_a_folder_from_another_machine_opens_alone_and_watches_nothing(small_demo, tmp_path, monkeypatch):
    originals = shutil.copytree(small_demo.box.parent, tmp_path / "originals")
    photos = [originals / photo.name for photo in small_demo.photos]
    mine = Assistant.create("Mine", originals / small_demo.box.name, photos, (3, 4), small_demo.corners)
    mine.place("A1", (0, 0))
    mine.watch(tmp_path)
    hints, moved = mine.hints().hints, shutil.move(mine.folder, tmp_path / "moved")
    shutil.rmtree(originals)
    monkeypatch.setenv("JEEVES_HOME", str(tmp_path / "other machine"))
    theirs = Assistant.open(str(moved))
    assert (theirs.state, theirs.hints().hints, theirs.watched_folder(), theirs.news()) == (mine.state, hints, None, [])
    theirs.watch(tmp_path)
    assert theirs.watched_folder().folder == tmp_path


def test_a_stopped_export_leaves_no_file(small_session, tmp_path):
    def stop(doing, done):
        raise Stopped

    with pytest.raises(Stopped):
        export_session("Small", tmp_path, stop)
    assert list(tmp_path.iterdir()) == []
