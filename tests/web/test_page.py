"""The page in a real browser, at a phone's size."""

import asyncio
import shutil
from functools import partial

import pytest
from playwright.async_api import expect

from jeeves_tui import phone_photos
from jeeves_tui.assistant import Assistant
from jeeves_tui.errors import StorageError
from jeeves_tui.session.state import parse_id
from jeeves_tui.web.handover import Handover
from tests.retakes import retake
from tests.ui.player import FRAME, until
from tests.web.touch import on_screen, press, tap_piece


async def test_a_close_up_is_answered_tried_and_undone(phone, laptop, close_up):
    best = laptop.live.advice.hints["A7"][0]
    await phone.set_input_files("#camera", close_up)
    await expect(phone.locator("#words")).to_contain_text("A7 goes")
    await expect(phone.locator("#caption")).to_have_text("upright")
    await expect(phone.locator("#piece")).not_to_have_js_property("naturalWidth", 0)
    await expect(phone.locator("#board")).to_be_visible()
    assert await phone.evaluate("document.documentElement.scrollHeight <= innerHeight")
    await until(lambda: laptop.live.advice.state is laptop.live.state)
    await press(phone, "It doesn't")
    assert laptop.assistant.state.pieces["A7"].rejected == {best[:2]}
    await press(phone, "Undo")
    await expect(phone.locator("#words")).to_contain_text("A7 goes")
    await press(phone, "It fits")
    assert laptop.assistant.state.board == {best[:2]: "A7"}
    await expect(phone.locator("#words")).not_to_contain_text("A7")
    await expect(phone.locator("#tally")).to_have_text("1 of 12 placed")


async def test_a_table_photo_is_tapped_pinched_and_ringed(phone, laptop, small_demo, tmp_path):
    at = await on_screen(phone, "#table", laptop.assistant.outline(parse_id("A6")).mean(0))
    whole = await phone.locator("#table").get_attribute("viewBox")
    touch = await phone.context.new_cdp_session(phone)
    for kind, apart in ("touchStart", 20), ("touchMove", 40), ("touchMove", 60), ("touchEnd", None):
        fingers = [{"x": at[0] + side * apart, "y": at[1], "id": side + 1} for side in (-1, 1) if apart]
        await touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    zoomed = await phone.locator("#table").get_attribute("viewBox")
    assert float(zoomed.split()[2]) < float(whole.split()[2]) / 2.5
    await expect(phone.locator("#card")).to_be_hidden()  # a pinch is no tap
    await tap_piece(phone, laptop, "A6")

    await phone.set_input_files("#library", retake(small_demo.photos[0], tmp_path))
    await expect(phone.locator("#said")).to_contain_text("12 of them seen before")
    await expect(phone.get_by_role("button", name="Photo B", pressed=True)).to_be_visible()
    await expect(phone.locator("#words")).to_contain_text("A6 ")  # the hint in use stays
    await press(phone, "Next piece")
    await expect(phone.locator("#words")).to_contain_text("corner")
    await expect(phone.locator("#table .ring")).to_have_count(1)


async def test_the_page_keeps_to_the_hint_step(phone, laptop):
    laptop.assistant.set_hint_step("part")
    await tap_piece(phone, laptop, "A7")
    await expect(phone.locator("#words")).to_contain_text("somewhere in the")
    await expect(phone.locator("#caption")).to_have_text("as it lies")
    sent = await phone.evaluate("fetch('state').then((answer) => answer.json())")
    assert (sent["card"]["cell"], sent["card"]["choices"], sent["board"]["cell"]) == (None, [], None)
    await press(phone, "Tell me more")
    await press(phone, "It doesn't")
    await expect(phone.locator("#problem")).to_contain_text("First tap the picture")
    height, width = laptop.live.art.shape[:2]
    await phone.touchscreen.tap(*await on_screen(phone, "#board", (width * 2.5 / 4, height * 1.5 / 3)))
    await expect(phone.locator("#words")).to_contain_text("You are trying A7")
    await press(phone, "It fits")
    assert laptop.assistant.state.board == {(1, 2): "A7"}


async def test_bad_photos_are_named_as_text_and_the_good_one_is_taken(phone, laptop, close_up, empty_photo):
    files = {"<img src=x>.jpg": b"not a photo", "empty.jpg": empty_photo.read_bytes(), "ok.jpg": close_up.read_bytes()}
    await phone.set_input_files(
        "#library", [{"name": name, "mimeType": "image/jpeg", "buffer": content} for name, content in files.items()]
    )
    await expect(phone.locator("#words")).to_contain_text("A7 ")
    await expect(phone.locator("#problem")).to_contain_text("<img src=x>.jpg: That photo is not a picture")
    await phone.reload()
    await expect(phone.locator("#problem")).to_contain_text("empty.jpg: Found no pieces in that photo.")
    assert len(laptop.assistant.state.photos) == 2


async def test_a_reload_a_second_phone_and_a_lost_laptop_lose_nothing(phone, new_phone, laptop):
    await tap_piece(phone, laptop, "A5")
    await phone.reload()
    for page in phone, await new_phone():
        await expect(page.locator("#words")).to_contain_text("A5 ")
    await phone.context.set_offline(True)
    await expect(phone.locator("#gone")).to_contain_text("The laptop is not answering")
    await expect(phone.locator("#fits")).to_be_disabled()
    await asyncio.to_thread(lambda: Assistant.open("Small").place("A1", (0, 0)))
    await phone.context.set_offline(False)
    await expect(phone.locator("#gone")).to_be_hidden()
    await expect(phone.locator("#tally")).to_have_text("1 of 12 placed")
    await laptop.server.start("127.0.0.1", port=int(laptop.url.split(":")[2].split("/")[0]))
    await expect(phone.locator("#gone")).to_contain_text("Scan the one on the laptop")


async def test_the_page_follows_the_laptop_to_a_form(phone, laptop, small_demo):
    arrived = []
    laptop.server.task = Handover("<b>The box</b>", phone_photos.new_folder(), phone_photos.BOX, arrived.append)
    await expect(phone.locator("#prompt")).to_have_text("<b>The box</b>")
    await expect(phone.locator("#stage")).to_be_hidden()
    await phone.set_input_files("#camera", small_demo.box)
    await expect(phone.locator("#said")).to_contain_text("The laptop has 1 photo")
    assert [path.read_bytes() for path in arrived] == [small_demo.box.read_bytes()]


def copies(laptop, *photos):
    """Whether the session's photos after the first are these, in this order."""
    kept = [laptop.assistant.folder / "photos" / photo.file for photo in laptop.live.state.photos[1:]]
    return [path.read_bytes() for path in kept] == [path.read_bytes() for path in photos]


async def test_a_batch_is_sent_before_any_of_it_is_read(phone, laptop, reading, close_up, other_close_up):
    await phone.set_input_files("#library", [close_up, other_close_up])
    await expect(phone.locator("#doing")).to_have_text("Reading photos, 2 to go")
    await phone.close()
    reading.set()
    await until(lambda: not laptop.live.arriving)
    assert copies(laptop, close_up, other_close_up)


async def test_a_reload_sends_the_photos_that_were_waiting(phone, laptop, close_up, other_close_up):
    await phone.route("**/photos?*", lambda route: None)  # Wi-Fi that gets nowhere
    await phone.set_input_files("#library", [close_up, other_close_up])
    await expect(phone.locator("#doing")).to_have_text("Sending photo 1 of 2")
    while not await phone.evaluate("dispatchEvent(new Event('beforeunload', { cancelable: true }))"):
        await asyncio.sleep(FRAME)  # until the page has stored them, it asks before leaving
    await phone.goto(laptop.url + "page.css")
    await phone.unroute_all()
    await phone.goto(laptop.url)
    await until(lambda: copies(laptop, close_up, other_close_up))
    await expect(phone.locator("#problem")).to_be_hidden()


@pytest.mark.parametrize("stores", [True, False])
async def test_a_failed_upload_is_kept_as_it_was_when_chosen(phone, laptop, close_up, tmp_path, monkeypatch, stores):
    def full(*_):
        raise StorageError("The disk is full.")

    if not stores:
        await phone.add_init_script("Object.defineProperty(window, 'indexedDB', { value: undefined })")
        await phone.reload()
    await tap_piece(phone, laptop, "A2")
    with monkeypatch.context() as patch:
        patch.setattr(phone_photos, "keep", full)
        await phone.set_input_files("#camera", shutil.copy(close_up, tmp_path / "taken.jpg"))
        await expect(phone.locator("#problem")).to_have_text("A photo has not reached the laptop. The disk is full.")
    await expect(phone.locator("#fits")).to_be_hidden()
    (tmp_path / "taken.jpg").write_bytes(b"touched by the gallery")
    await phone.get_by_role("button", name="Send again").tap()
    await until(lambda: copies(laptop, close_up))
    await expect(phone.locator("#unsent")).to_be_hidden()


async def test_a_photo_goes_by_itself_when_the_laptop_is_back_but_not_to_another_puzzle(phone, laptop, close_up):
    async def choose_offline():
        await phone.context.set_offline(True)
        await expect(phone.locator("#gone")).to_be_visible()
        await phone.set_input_files("#camera", close_up)
        await expect(phone.locator("#unsent")).to_be_visible()

    await choose_offline()
    await phone.context.set_offline(False)
    await until(lambda: copies(laptop, close_up))
    await choose_offline()
    arrived = []
    laptop.server.task = Handover("Pieces", phone_photos.new_folder(), phone_photos.PIECES, arrived.append)
    await phone.context.set_offline(False)
    await phone.reload()
    await expect(phone.locator("#unsent")).to_be_visible()
    phone.on("dialog", lambda dialog: dialog.accept())
    await phone.get_by_role("button", name="Discard").tap()
    await expect(phone.locator("#unsent")).to_be_hidden()
    assert not arrived


async def test_no_move_is_made_while_a_photo_is_read(phone, laptop, client, reading, close_up):
    laptop.live.move(lambda: laptop.assistant.place("A1", (0, 0)))
    await tap_piece(phone, laptop, "A2")
    await expect(phone.locator("#fits")).to_be_enabled()
    await phone.clock.install()
    await phone.set_input_files("#camera", close_up)
    await expect(phone.locator("#doing")).to_have_text("Reading photos")
    await phone.clock.run_for(5000)
    for button in "#fits", "#no", "#undo":
        await expect(phone.locator(button)).to_be_disabled()
    assert (await client.post("act", json={"do": "fits", "piece": "A2", "cell": [1, 1]})).status == 409
    reading.set()
    await expect(phone.locator("#words")).to_contain_text("A7 ")
    await press(phone, "It fits")
    assert set(laptop.live.state.board.values()) == {"A1", "A7"}


async def test_a_second_tap_makes_no_second_move(phone, laptop):
    for piece in "A1", "A2":
        laptop.live.move(partial(laptop.assistant.place, piece, laptop.live.advice.hints[piece][0][:2]))
    await expect(phone.locator("#tally")).to_have_text("2 of 12 placed")
    await tap_piece(phone, laptop, "A7")
    await expect(phone.locator("#fits")).to_be_enabled()
    await phone.clock.install(time=0)
    await phone.clock.pause_at(60)
    await phone.locator("#fits").tap()
    await expect(phone.locator("#tally")).to_have_text("3 of 12 placed")
    for _ in range(2):
        await phone.clock.run_for(500)
        assert await phone.locator("#fits").is_disabled()
        assert await phone.locator("#undo").is_disabled()
    await phone.clock.run_for(1000)
    await expect(phone.locator("#fits")).to_be_enabled()
    assert len(laptop.live.state.board) == 3


@pytest.mark.parametrize("laptop", ["round_session"], indirect=True)
async def test_a_round_puzzle_is_drawn_in_its_own_outlines_and_finished(phone, laptop):
    first, second, *rest = laptop.live.advice.hints
    laptop.live.move(
        partial(
            laptop.assistant.place_group,
            {name: (hint.spot, hint.turn) for name in rest for hint in laptop.live.advice.hints[name][:1]},
        )
    )
    hints = laptop.live.advice.hints
    await tap_piece(phone, laptop, first)
    await press(phone, "Picture")
    await expect(phone.locator("#board .cover")).to_be_attached()
    assert (await phone.locator("#board .mark").get_attribute("d")).count("L") > 30
    await press(phone, "It fits")
    await expect(phone.locator("#words")).to_contain_text(f"{second} goes")
    await press(phone, "It fits")
    await expect(phone.locator("#prompt")).to_contain_text("All 30 pieces are in")
    assert laptop.assistant.state.pieces[first].placed == hints[first][0].spot
