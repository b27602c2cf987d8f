"""A whole evening on the page, at each size of phone, without touching the laptop."""

import re

import cv2
import numpy as np
import pytest
from playwright.async_api import expect

from jeeves_tui import storage
from jeeves_tui.assistant import Assistant, Grid, Live, rename_session
from jeeves_tui.demo import save_photo
from jeeves_tui.errors import StorageError
from jeeves_tui.session.state import parse_id
from jeeves_tui.vision.photo import read_photo
from jeeves_tui.web.play import Play
from tests.ui.player import until
from tests.web.conftest import SIZES
from tests.web.touch import OUT_OF_REACH, from_menu, on_screen, press, tap_piece

every_size = pytest.mark.parametrize("size", SIZES, indirect=True)


async def solved(laptop):
    live = laptop.live
    await until(lambda: live.advice and live.advice.state is live.state and not (live.backlog.busy or live.solver.busy))


@pytest.fixture
def mistyped(patterned_files):
    box, photo, corners, _ = patterned_files
    return Assistant.create("Mistyped", box, [photo], Grid(6, 9), corners)


@every_size
async def test_mistakes_are_put_right_and_the_puzzle_is_finished(phone, laptop, close_up):
    assistant, words = laptop.assistant, phone.locator("#words")
    await phone.set_input_files("#camera", close_up)
    await expect(words).to_contain_text("A7 goes")
    await solved(laptop)
    await from_menu(phone, "A7 is already placed")
    await from_menu(phone, "Remove photo B")
    await expect(phone.locator("#said")).to_contain_text("Removed photo B")
    assert (list(assistant.state.board.values()), assistant.state.aliases) == (["A7"], {})
    for saying in "is not a piece", "is not from this puzzle":
        await from_menu(phone, re.compile(saying))
    assert len(assistant.state.pieces) == 10
    await press(phone, "Undo")
    await from_menu(phone, "Redo")
    assert len(assistant.state.pieces) == 10
    await from_menu(phone, "Show a piece that fits it")
    await expect(words).to_contain_text("as drawn")
    await from_menu(phone, "Show its place")
    await from_menu(phone, "Neighbourhood")
    await expect(words).to_contain_text("somewhere in the")
    assert await phone.evaluate(OUT_OF_REACH) == []

    laptop.live.move(lambda: assistant.mark(list(np.ndindex(3, 4)), "built"))
    await expect(phone.locator("#prompt")).to_contain_text("Finished! All 12 pieces are in.")
    laptop.server.task = Play(Live(Assistant.open("Small")))
    await phone.reload()
    await expect(phone.locator("#prompt")).to_contain_text("Finished!")


@every_size
@pytest.mark.parametrize("laptop", ["mistyped"], indirect=True)
async def test_a_wrong_grid_is_corrected_and_a_join_is_found_on_the_table(phone, laptop):
    await expect(phone.locator("#warnings")).to_contain_text("line up on 6x8")
    assert await phone.evaluate(OUT_OF_REACH) == []
    await press(phone, "Change the grid to 6x8")
    await expect(phone.locator("#warnings")).to_be_hidden()
    await solved(laptop)

    await tap_piece(phone, laptop, "A20")
    outline = laptop.assistant.outline(parse_id("A20"))
    low, high = [await on_screen(phone, "#table", point) for point in (outline.min(0), outline.max(0))]
    assert high[0] - low[0] > 40
    await expect(phone.locator("#map")).to_be_visible()
    await from_menu(phone, "Show a piece that fits it")
    await expect(phone.locator("#table .ring")).to_have_count(2)
    await expect(phone.locator("#table .held")).to_have_count(1)
    under = "([x, y]) => document.elementFromPoint(x, y).closest('svg').id"
    assert await phone.evaluate(under, await on_screen(phone, "#table", outline.mean(0))) == "table"
    assert await phone.evaluate(OUT_OF_REACH) == []


@every_size
async def test_a_batch_is_one_piece_of_news_and_leaves_the_hint_in_use(phone, laptop, reading, small_demo, tmp_path):
    pixels = read_photo(small_demo.photos[0])
    cuts = [pixels[:, : int(0.58 * pixels.shape[1])], pixels[: int(0.48 * len(pixels))]]
    await phone.set_input_files(
        "#library", [save_photo(tmp_path / f"{n}.jpg", one.copy()) for n, one in enumerate(cuts)]
    )
    await expect(phone.locator("#doing")).to_have_text("Reading photos, 2 to go")
    await tap_piece(phone, laptop, "A2")
    await expect(phone.locator("#fits")).to_be_enabled()
    reading.set()
    await expect(phone.locator("#said")).to_contain_text("Added 2 photos")
    await expect(phone.locator("#words")).to_contain_text("A2 ")
    await expect(phone.locator("#warnings li")).to_contain_text([re.compile(f"Photo {one}: .*edge") for one in "BC"])
    assert await phone.evaluate(OUT_OF_REACH) == []


@every_size
async def test_a_tap_shows_at_once_and_a_lost_one_is_told_until_newer_news(phone, laptop):
    await tap_piece(phone, laptop, "A2")
    held = []
    await phone.route("**/act", lambda route: held.append(route))
    await phone.locator("#fits").tap()
    await expect(phone.locator("#fits")).to_have_attribute("aria-busy", "true")
    await until(lambda: held)
    await held[0].abort()
    await expect(phone.locator("#gone")).to_contain_text("scan its new code")
    await expect(phone.locator("#gone")).to_be_hidden()
    await expect(phone.locator("#problem")).to_have_text("“It fits” did not reach the laptop.")
    laptop.live.move(lambda: laptop.assistant.place("A1", (0, 0)))
    await expect(phone.locator("#problem")).to_be_hidden()


@every_size
async def test_a_page_that_was_closed_behind_the_camera_asks_for_the_photo_again(phone, laptop):
    async with phone.expect_file_chooser():
        await tap_piece(phone, laptop, "A2")
        await phone.get_by_text("Take a photo").tap()
    again = await phone.context.new_page()
    await again.goto(laptop.url)
    await expect(again.locator("#words")).to_contain_text("A2 ")
    await expect(again.locator("#problem")).to_contain_text("take that photo again")


@every_size
async def test_a_piece_held_in_fingers_is_answered_and_again_if_sent_twice(phone, laptop, close_up, tmp_path):
    pixels = cv2.copyMakeBorder(cv2.resize(read_photo(close_up), None, fx=3, fy=3), *[150] * 4, cv2.BORDER_REPLICATE)
    height, width = pixels.shape[:2]
    # A finger and a thumb that pinch the top corners, shaded towards their edges.
    for tip, root in ((0.275, 0.35), (-0.1, 0.1)), ((0.735, 0.34), (1.1, 0.15)):
        ends = [(int(x * width), int(y * height)) for x, y in (tip, root)]
        for share in np.linspace(1, 0.1, 20):
            colour = np.array([232, 178, 150]) * (1 - 0.35 * share**3)
            cv2.line(pixels, *ends, colour.tolist(), int(share * width / 7), cv2.LINE_AA)
    photo = save_photo(tmp_path / "held.jpg", pixels)
    for _ in range(2):
        await phone.set_input_files("#camera", photo)
        await expect(phone.locator("#words")).to_contain_text(re.compile("(A7|B1) .*go.* top"))
        await expect(phone.locator("#problem")).to_be_hidden()
        await press(phone, "Next piece")
        await expect(phone.locator("#words")).to_contain_text("corner")
    assert len(laptop.live.state.photos) == 2


@every_size
async def test_a_full_disk_and_a_renamed_session_are_told_and_the_photo_kept(phone, laptop, close_up, monkeypatch):
    def full(path, *_, **__):
        raise StorageError(f"Cannot write {path}: No space left on device.")

    with monkeypatch.context() as patch:
        patch.setattr(storage, "write", full)
        await phone.set_input_files("#camera", close_up)
        await expect(phone.locator("#problem")).to_contain_text("Cannot write on the laptop: No space left")
    rename_session("Small", "Renamed")
    await phone.set_input_files("#camera", close_up)
    await expect(phone.locator("#problem")).to_contain_text("open it under its new name")
    await expect(phone.locator("#unsent")).to_be_visible()
    assert await phone.evaluate(OUT_OF_REACH) == []


@every_size
async def test_a_close_up_with_a_neighbour_at_its_edge_is_answered_without_advice(phone, laptop, tmp_path):
    x, y = laptop.assistant.outline(parse_id("A7")).mean(0).astype(int)
    photo = save_photo(tmp_path / "near.jpg", laptop.assistant.photo(0)[y - 95 : y + 95, x - 95 : x + 200].copy())
    await phone.set_input_files("#camera", photo)
    await expect(phone.locator("#words")).to_contain_text("A7 ")
    await expect(phone.locator("#warnings li")).to_have_count(0)


async def test_a_count_a_tray_and_the_quiet_mode(phone, laptop):
    await from_menu(phone, "Nothing until I ask")
    await from_menu(phone, "Is it complete?")
    await expect(phone.locator("#told")).to_contain_text("Complete: all 12")
    await expect(phone.locator("#told img")).not_to_have_js_property("naturalWidth", 0)
    await press(phone, "Close")
    await from_menu(phone, "Work on one tray")
    await press(phone, "Corners · 4")
    await press(phone, "Next to pull out")
    await expect(phone.locator("#words")).to_have_text("You have A2.")
    sent = await phone.evaluate("fetch('state').then((answer) => answer.json())")
    assert not any(sent["board"][key] for key in ("cell", "cells", "area"))
    assert (sent["card"]["caption"], sent["card"]["choices"], sent["card"]["other"]) == ("as it lies", [], None)
    await press(phone, "Done")
    await expect(phone.locator("#tally")).to_have_text("Corners: 1 of 4 placed")
    await expect(phone.locator("#card")).to_be_hidden()
    await solved(laptop)
    await from_menu(phone, "How far have I come?")
    await expect(phone.locator("#told")).to_contain_text("1 on your own")
    await expect(phone.locator("#save")).to_have_attribute("download", "time-lapse.gif")
