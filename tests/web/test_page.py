"""The page in a real browser, at a phone's size."""

import asyncio

from playwright.async_api import expect

from jeeves_tui.assistant import Assistant
from jeeves_tui.session.state import parse_id
from jeeves_tui.web.handover import Handover
from tests.retakes import retake
from tests.ui.player import until


async def press(phone, name):
    button = phone.get_by_role("button", name=name)
    async with phone.expect_response("**/state"):  # the page may be a poll behind the laptop
        await expect(button).to_be_enabled()
    await phone.wait_for_timeout(600)  # a glance at the hint, before which a tap is ignored
    async with phone.expect_response("**/act"):
        await button.tap()


async def on_screen(phone, svg, point):
    await expect(phone.locator(f"{svg} image")).to_be_attached()
    carry = (
        "(svg, [x, y]) => { const at = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM()); return [at.x, at.y] }"
    )
    return await phone.locator(svg).evaluate(carry, [float(one) for one in point])


async def tap_piece(phone, laptop, name):
    await phone.touchscreen.tap(*await on_screen(phone, "#table", laptop.assistant.outline(parse_id(name)).mean(0)))
    await expect(phone.locator("#words")).to_contain_text(f"{name} ")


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
    await tap_piece(phone, laptop, "A2")
    at = await on_screen(phone, "#table", laptop.assistant.outline(parse_id("A6")).mean(0))
    whole = await phone.locator("#table").get_attribute("viewBox")
    touch = await phone.context.new_cdp_session(phone)
    for kind, apart in ("touchStart", 20), ("touchMove", 40), ("touchMove", 60), ("touchEnd", None):
        fingers = [{"x": at[0] + side * apart, "y": at[1], "id": side + 1} for side in (-1, 1) if apart]
        await touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    zoomed = await phone.locator("#table").get_attribute("viewBox")
    assert float(zoomed.split()[2]) < float(whole.split()[2]) / 2.5
    await expect(phone.locator("#words")).to_contain_text("A2 ")  # a pinch is no tap
    await tap_piece(phone, laptop, "A6")

    await phone.set_input_files("#library", retake(small_demo.photos[0], tmp_path))
    await expect(phone.locator("#said")).to_contain_text("12 of them seen before")
    await expect(phone.get_by_role("button", name="Photo B", pressed=True)).to_be_visible()
    await expect(phone.locator("#table .mark")).to_have_count(0)
    await press(phone, "Next piece")
    await expect(phone.locator("#words")).to_contain_text("corner")
    await expect(phone.locator("#table .mark")).to_have_count(1)


async def test_the_page_keeps_to_the_hint_step(phone, laptop):
    laptop.assistant.set_hint_step("part")
    await tap_piece(phone, laptop, "A7")
    await expect(phone.locator("#words")).to_contain_text("somewhere in the")
    await expect(phone.locator("#caption")).to_have_text("as it lies")
    sent = await phone.evaluate("fetch('state').then((answer) => answer.json())")
    assert (sent["card"]["cell"], sent["card"]["choices"], sent["board"]["cell"]) == (None, [], None)
    await press(phone, "Tell me more")
    await press(phone, "It fits")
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
    await laptop.server.start("127.0.0.1", int(laptop.url.split(":")[2].split("/")[0]))
    await expect(phone.locator("#gone")).to_contain_text("Scan the one on the laptop")


async def test_the_page_follows_the_laptop_to_a_form(phone, laptop, small_demo):
    arrived = []
    laptop.server.task = Handover("<b>The box</b>", False, arrived.append)
    await expect(phone.locator("#prompt")).to_have_text("<b>The box</b>")
    await expect(phone.locator("#stage")).to_be_hidden()
    await phone.set_input_files("#camera", small_demo.box)
    await expect(phone.locator("#said")).to_contain_text("The laptop has 1 photo")
    assert [path.read_bytes() for path in arrived] == [small_demo.box.read_bytes()]
