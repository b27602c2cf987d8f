import pytest

from jeeves_tui.assistant import Assistant
from jeeves_tui.assistant.watched_folder import PATIENCE, check_finished
from jeeves_tui.errors import PhotoError, StorageError


@pytest.fixture
def folder(small_session, tmp_path):
    (tmp_path / "old.jpg").write_bytes(b"old")
    small_session.watch(tmp_path)
    return tmp_path


def after_two_looks(inbox):
    inbox.ready()
    return inbox.ready()


def test_a_photo_is_ready_once_it_stops_growing(small_session, folder):
    inbox, photo = small_session.watched_folder(), folder / "NEW.JPG"
    for other in (".hidden.jpg", "notes.txt"):
        (folder / other).write_bytes(b"other")
    (folder / "album.jpg").mkdir()
    for content in (b"", b"", b"half", b"half and the rest"):
        photo.write_bytes(content)
        assert inbox.ready() == []
    assert inbox.ready() == [photo]


def test_a_copy_that_has_its_full_size_from_the_start_is_waited_for(small_session, folder):
    inbox, photo = small_session.watched_folder(), folder / "new.tif"
    photo.write_bytes(b"half" * 500 + bytes(2000))
    assert after_two_looks(inbox) == inbox.ready() == []
    photo.write_bytes(b"full" * 1000)
    assert [photo] in (inbox.ready(), inbox.ready())


def test_a_stalled_copy_is_refused_in_the_end_and_a_padded_jpeg_is_not(small_session, folder):
    inbox, photo = small_session.watched_folder(), folder / "new.jpg"
    photo.write_bytes(b"half" + bytes(2000))
    assert [inbox.ready() for _ in range(PATIENCE + 2)][-2:] == [[], [photo]]
    with pytest.raises(PhotoError, match="partly copied"):
        check_finished(photo)
    photo.write_bytes(b"whole\xff\xd9" + bytes(2000))
    assert after_two_looks(inbox) == [photo]


def test_what_was_dealt_with_comes_again_only_if_it_changes(small_session, folder):
    inbox, photo = small_session.watched_folder(), folder / "new.jpg"
    photo.write_bytes(b"stalled")
    inbox.pass_over(*after_two_looks(inbox))
    assert inbox.ready() == after_two_looks(Assistant.open("Small").watched_folder()) == []
    photo.write_bytes(b"stalled, then finished")
    assert after_two_looks(inbox) == [photo]


def test_a_photo_that_came_while_closed_is_picked_up(folder):
    (folder / "new.jpg").write_bytes(b"new")
    resumed = Assistant.open("Small")
    resumed.watch(folder)  # choosing the same folder again forgets nothing
    assert after_two_looks(resumed.watched_folder()) == [folder / "new.jpg"]


def test_a_missing_folder_is_refused_and_the_old_one_stays(small_session, folder):
    with pytest.raises(StorageError, match="Cannot watch"):
        small_session.watch(folder / "nowhere")
    assert small_session.watched_folder().folder == folder
    small_session.watch(None)
    assert Assistant.open("Small").watched_folder() is None
