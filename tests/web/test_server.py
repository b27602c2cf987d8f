"""What the server answers, and what it refuses."""

import asyncio
import io
import json
import shutil
from dataclasses import replace
from urllib.parse import urlsplit

import pytest
from PIL import ExifTags, Image

from jeeves_tui import documents, phone_photos, storage
from jeeves_tui.assistant import Assistant, Grid, Live, delete_session, parse_id, rename_session
from jeeves_tui.demo import save_photo
from jeeves_tui.errors import InputError, StorageError
from jeeves_tui.web import uploads
from jeeves_tui.web.addresses import check_address
from jeeves_tui.web.play import Play
from tests.ui.player import until


async def state(client):
    return await (await client.get("state")).json()


async def begin_upload(laptop, size, more=""):
    """Sends the headers alone."""
    url = urlsplit(laptop.url)
    reader, writer = await asyncio.open_connection(url.hostname, url.port)
    writer.write(
        f"POST {url.path}photos HTTP/1.1\r\nHost: {url.netloc}\r\nContent-Length: {size}\r\n{more}\r\n".encode()
    )
    return reader, writer


def left_behind():
    return list(storage.data_folder().parent.glob("**/phone/*"))


async def test_a_photo_is_answered_as_show_would(laptop, client, close_up):
    content = io.BytesIO()
    Image.open(close_up).save(content, "HEIF")
    answer = await (await client.post("photos", data=content.getvalue())).json()
    (piece,) = answer["pieces"]
    shown = next(one for one in documents.hints(Assistant.open("Small").report())["pieces"] if one["id"] == "A7")
    assert json.dumps(piece) == json.dumps(shown)
    assert piece["directions"]
    assert not left_behind()


async def test_a_bad_photo_gets_a_sentence_and_changes_nothing(laptop, client, small_demo, empty_photo):
    before, whole = laptop.assistant.state, small_demo.photos[0].read_bytes()
    causes = {b"": "empty", b"text": "not a picture", whole[:9000]: "cut short", whole: "already in this session"}
    for content, cause in (causes | {empty_photo.read_bytes(): "no pieces"}).items():
        answer = await client.post("photos", data=content)
        sentence = await answer.text()
        assert (answer.status // 100, cause in sentence, "/" in sentence) == (4, True, False), sentence
    assert laptop.assistant.state is before
    assert not left_behind()


async def test_nothing_is_served_or_changed_without_the_key(laptop, client, close_up):
    key = urlsplit(laptop.url).path.strip("/")
    assert len(key) == 22
    for path in "/", "/state", f"/{key[:-1]}/", f"/{key}x/state", f"/{key.swapcase()}/page.js", "/é/photos":
        assert (await client.get(path)).status == 404
        assert (await client.post(path, data=close_up.read_bytes())).status == 404
    for headers in {"Host": "example.test"}, {"Origin": "http://example.test"}, {"Origin": "null"}:
        assert (await client.post("photos", data=close_up.read_bytes(), headers=headers)).status == 403
    assert (await client.get("server.py")).status == 404
    assert (await client.get("")).headers["Referrer-Policy"] == "no-referrer"
    assert len(laptop.assistant.state.photos) == 1


@pytest.mark.parametrize("address", ["0.0.0.0", "", "::", "8.8.8.8", "255.255.255.255", "example.test"])
def test_only_one_private_address_will_do(address):
    with pytest.raises(InputError, match="address"):
        check_address(address)


async def test_too_large_and_too_many_are_refused_unread_and_stalled_ones_are_dropped(laptop, client, monkeypatch):
    monkeypatch.setattr(uploads, "PATIENCE", 1)
    reader, writer = await begin_upload(laptop, uploads.MOST_BYTES + 1, "Expect: 100-continue\r\n")
    assert b" 413 " in await reader.readline()
    writer.close()
    stalled = [await begin_upload(laptop, 1000) for _ in range(uploads.MOST_AT_ONCE + 1)]
    assert (await state(client))["title"] == "Small"
    statuses = [(await reader.readline()).split()[1] for reader, _ in stalled]
    assert sorted(statuses) == [b"408"] * uploads.MOST_AT_ONCE + [b"429"]
    for _, writer in stalled:
        writer.close()
    assert not left_behind()


async def test_a_photo_comes_back_without_its_place_on_earth(laptop, client, small_demo):
    tags, content = Image.Exif(), io.BytesIO()
    tags.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = 51.0, 30.0, 0.0
    Image.open(small_demo.photos[0]).save(content, "JPEG", exif=tags)
    assert Image.open(content).getexif().get_ifd(ExifTags.IFD.GPSInfo)
    await client.post("photos", data=content.getvalue())
    table = (await state(client))["table"]
    assert table["letter"] == "B"
    assert not Image.open(io.BytesIO(await (await client.get(table["picture"])).read())).getexif()


async def test_moves_from_the_phone_and_the_laptop_at_once_are_all_kept(laptop, client):
    homes = {hints[0][:2]: piece for piece, hints in laptop.live.advice.hints.items()}
    elsewhere, moves = Assistant.open("Small"), list(homes.items())

    async def here(cell, piece):
        await asyncio.sleep(0.005)
        laptop.live.move(lambda: laptop.assistant.place(piece, cell))

    await asyncio.gather(
        *(client.post("act", json={"do": "fits", "piece": piece, "cell": cell}) for cell, piece in moves[:4]),
        *(here(cell, piece) for cell, piece in moves[4:8]),
        asyncio.to_thread(lambda: [elsewhere.place(piece, cell) for cell, piece in moves[8:]]),
    )
    assert Assistant.open("Small").state.board == homes


async def test_undo_spares_a_move_that_the_phone_has_not_seen(laptop, client):
    seen = (await state(client))["moves"]
    laptop.live.move(lambda: laptop.assistant.place("A1", (0, 0)))
    assert (await client.post("act", json={"do": "undo", "moves": seen})).status == 409
    assert laptop.assistant.state.board
    assert (await client.post("act", json={"do": "undo", "moves": (await state(client))["moves"]})).status == 200
    assert not laptop.assistant.state.board


async def test_a_plain_piece_is_joined_to_its_neighbour(laptop, client, monkeypatch):
    solve = Assistant.hints
    without_cells = {piece: [] for piece in laptop.live.state.pieces}
    monkeypatch.setattr(Assistant, "hints", lambda *given, **more: replace(solve(*given, **more), hints=without_cells))
    laptop.live.solve()
    await until(lambda: not laptop.live.solver.busy)
    shown = await (await client.post("act", json={"do": "choose", "piece": "a1"})).json()
    other = shown["card"]["other"]
    assert (f"{other} fits" in shown["card"]["words"], len(shown["table"]["ringed"])) == (True, 2)
    assert (await client.get(shown["card"]["picture"])).content_type == "image/png"
    await client.post("act", json={"do": "fits", "piece": "A1", "other": other})
    assert laptop.assistant.state.joins == {("A1", other): True}


async def test_a_senseless_request_is_refused(client):
    for request in b"", b"[1]", b'{"do": "fits", "piece": "Z9"}', b'{"do": "pin", "cell": [1]}':
        assert (await client.post("act", data=request)).status // 100 == 4


async def test_closing_the_puzzle_answers_those_who_wait(laptop, client, close_up):
    sent = asyncio.ensure_future(client.post("photos", data=close_up.read_bytes()))
    laptop.live.subscribe(lambda _: asyncio.get_running_loop().call_soon(laptop.live.close))
    assert "stopped" in await (await sent).text()


async def send_as_the_page(client, *photos):
    for photo in photos:
        assert (await client.post("photos", data=photo.read_bytes(), headers={"X-Jeeves": "1"})).status == 200


async def test_unread_photos_outlast_a_stop_the_cache_and_a_rename(laptop, client, reading, close_up, other_close_up):
    await send_as_the_page(client, close_up, other_close_up)
    laptop.live.arrival.give_up()
    assert "is kept" in (await state(client))["problems"][0]
    laptop.live.close()
    shutil.rmtree(storage.cache_folder())
    rename_session("Small", "Renamed")
    live = Live(Assistant.open("Renamed"))
    live.start()
    await until(lambda: not live.unread.paths)
    live.close()
    assert (live.state.aliases, left_behind()) == ({"B1": "A7", "C1": "A2"}, [])


async def test_no_original_outlasts_its_puzzle(laptop, client, reading, home, small_demo, close_up, other_close_up):
    await send_as_the_page(client, close_up)
    laptop.live.close()
    (old := storage.cache_folder() / "phone" / "tmp1234").mkdir(parents=True)
    shutil.copy(small_demo.box, old / "phone-10.00.00.jpg")
    folder = phone_photos.new_folder()
    phone_photos.keep(folder, phone_photos.PIECES, "1.jpg", small_demo.photos[0].read_bytes())
    in_no_puzzle = phone_photos.keep(folder, phone_photos.PIECES, "2.jpg", other_close_up.read_bytes())
    delete_session(laptop.assistant.folder)
    assert list(home.rglob("*.jpg")) == [in_no_puzzle]


def test_a_session_cannot_pass_off_other_files_as_the_phones(small_session, close_up, tmp_path):
    folder, own = phone_photos.folder_in(small_session.folder), shutil.copy(close_up, tmp_path / "phone-1.jpg")
    folder.symlink_to(tmp_path)
    assert Live(small_session).unread.paths == []
    folder.unlink()
    folder.mkdir()
    (folder / own.name).symlink_to(own)
    shutil.copy(close_up, folder / "holiday.jpg")
    assert Live(small_session).unread.paths == []


async def test_a_piece_that_takes_an_undone_ones_id_is_not_revealed(
    laptop, client, small_demo, close_up, other_close_up
):
    mine = Assistant.create("Mine", small_demo.box, [], Grid(3, 4), small_demo.corners)
    mine.set_hint_step("part")
    laptop.server.task = Play(live := Live(mine))

    async def card_for(photo):
        await client.post("photos", data=photo.read_bytes())
        await until(lambda: live.advice and live.advice.state is live.state)
        return (await state(client))["card"]

    await card_for(close_up)
    for _ in range(3):
        shown = await (await client.post("act", json={"do": "more", "piece": "A1"})).json()
    assert shown["card"]["cell"]
    await client.post("act", json={"do": "undo", "moves": shown["moves"]})
    card = await card_for(other_close_up)
    live.close()
    assert (card["piece"], card["cell"], "somewhere in the" in card["words"]) == ("A1", None, True)


async def test_a_session_that_cannot_be_saved_gives_507_and_names_no_file(laptop, client, close_up, monkeypatch):
    def full(path, *_, **__):
        raise StorageError(f"Cannot write {path}: No space left on device.")

    monkeypatch.setattr(storage, "write", full)
    move = {"do": "fits", "piece": "A1", "cell": [0, 0]}
    for answer in await client.post("photos", data=close_up.read_bytes()), await client.post("act", json=move):
        assert answer.status == 507
        assert (await answer.text()).startswith("Cannot write on the laptop: No space left on device.")


async def test_a_renamed_session_says_what_to_do_and_the_page_keeps_its_photo(laptop, client, close_up):
    rename_session("Small", "Renamed")
    answer = await client.post("photos", data=close_up.read_bytes())
    assert (answer.status, "open it under its new name" in await answer.text()) == (409, True)


async def test_a_close_up_with_a_neighbour_at_its_edge_needs_no_step_back(laptop, client, tmp_path):
    x, y = laptop.assistant.outline(parse_id("A7")).mean(0).astype(int)
    photo = save_photo(tmp_path / "near.jpg", laptop.assistant.photo(0)[y - 95 : y + 95, x - 95 : x + 200].copy())
    answer = await (await client.post("photos", data=photo.read_bytes())).json()
    assert (len(answer["pieces"]), "Step back" in " ".join(answer["notes"])) == (1, False)
