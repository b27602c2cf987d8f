import errno
import shutil
from pathlib import Path

import pytest

from jeeves_tui.assistant import Assistant, mending
from jeeves_tui.assistant.shelf import export_session, import_session
from jeeves_tui.session import shelf
from jeeves_tui.session.album import OUTLINES, encode_outlines, name_for
from jeeves_tui.session.session import Session
from jeeves_tui.session.stand_ins import StandIn
from jeeves_tui.vision.photo import as_png
from tests.disk import contents
from tests.session import facts


def firsts(assistant):
    return {piece: (hints[0].row, hints[0].col) for piece, hints in assistant.hints().hints.items() if hints}


@pytest.fixture
def played(small_session):
    small_session.box_picture()
    small_session.place("A1", firsts(small_session)["A1"])
    return small_session


def kept(played, name):
    return played.folder / "photos" / name


def reopened(*words):
    """The session, which says these words once."""
    again = Assistant.open("Small")
    news = " ".join(again.news())
    assert all(str(word) in news for word in words), news
    assert Assistant.open("Small").news() == []
    return again


@pytest.mark.parametrize("copies", ["*.outlines.json", "*.outlines.*"])
def test_outlines_come_back_from_their_spare_or_their_photo(played, copies):
    before = contents(played.folder / "photos")
    for path in played.folder.rglob(copies):
        path.write_bytes(b"[[1,2")
    assert reopened(played.state.photos[0].outlines, "all recovered").state == played.state
    assert contents(played.folder / "photos") == before


def test_lost_photos_are_named_and_the_moves_outlast_an_export(played, tmp_path):
    photo = kept(played, played.state.photos[0].file)
    photo.write_bytes(half := photo.read_bytes()[:5000])
    kept(played, played.state.box).unlink()
    reopened(f"{photo} is damaged", f"{played.state.box} is missing", "Add the original again")
    assert [path.read_bytes() for path in played.folder.glob("damaged-*")] == [half]
    export_session("Small", tmp_path)
    import_session(tmp_path / "small.jeeves")
    theirs = Assistant.open("Small 2")
    assert (theirs.state.board, theirs.news(), theirs.cut_out("A1").any()) == (played.state.board, [], True)


def test_a_photo_that_an_earlier_jeeves_repainted_still_gives_hints(played):
    hints, lost = firsts(played), played.state.photos[0].file
    content = as_png(played.photo(0))
    stand_in = StandIn(lost=lost, file=name_for(content, ".png"), blank=False)
    kept(played, lost).unlink()
    Session(played.folder).replace_file(lost, stand_in, {stand_in.file: lambda: content})
    assert firsts(reopened()) == hints


def test_without_the_cache_the_moves_stay_and_the_originals_put_all_back(played, home, small_demo):
    shutil.rmtree(home / "cache")
    shutil.rmtree(played.folder / "photos")
    again = reopened("left out", "no hints")
    assert (again.state.board, list(again.state.pieces)) == (played.state.board, ["A1"])
    assert again.report().warnings == (mending.BOX_LOST,)
    assert again.add_photos([small_demo.box, *small_demo.photos]) == ["Put back 2 photos."]
    assert again.state == reopened().state == played.state


def test_a_photo_copied_back_by_hand_is_used_again(played, home):
    shutil.rmtree(home / "cache")
    photo = kept(played, played.state.photos[0].file)
    content = photo.read_bytes()
    photo.unlink()
    assert firsts(reopened("left out")) == {}
    photo.write_bytes(content)
    assert reopened("is back").state == played.state
    assert len(contents(played.folder / "photos")) == 4


def test_a_photo_that_the_disk_cannot_read_is_named_and_left_alone(played, monkeypatch):
    photo, read, before = kept(played, played.state.photos[0].file), Path.read_bytes, contents(played.folder)

    def failing(path):
        if path == photo:
            raise OSError(errno.EIO, "Input/output error")
        return read(path)

    photo.chmod(0o600)  # so that it is checked again
    with monkeypatch.context() as patch:
        patch.setattr(Path, "read_bytes", failing)
        again = Assistant.open("Small")
        assert f"Cannot read {photo}: Input/output error." in again.news()[0]
        assert firsts(again) == firsts(played)
    assert contents(played.folder) == before


@pytest.mark.parametrize("at", [-9_000, 900_000])
def test_outlines_that_fit_no_photo_get_a_small_blank(at):
    content = encode_outlines([[at, at, at + 90, at, at, at + 90]])
    photo = facts.photo("a", 1)[0].model_copy(update={"outlines": name_for(content, OUTLINES)})
    files = {facts.BOX: lambda: b"box", photo.outlines: lambda: content}
    shelf.create(facts.record("Small").model_copy(update={"opening": (photo,)}), files)
    assert reopened("left out").state.pieces == {}


def test_a_changed_box_photo_gives_no_hints_rather_than_wrong_ones(played):
    box = kept(played, played.state.box)
    box.write_bytes(box.read_bytes() + b"more")
    assert firsts(reopened("is damaged", "no hints", "is kept as")) == {}
