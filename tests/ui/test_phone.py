"""The phone's page, as the app turns it on, follows it and stops it."""

import os
import shutil
import threading

import cv2
import numpy as np
import pytest
from aiohttp import ClientConnectionError, ClientSession

from jeeves_tui import storage
from jeeves_tui.assistant import delete_session
from jeeves_tui.ui.puzzle.screen import PuzzleScreen
from jeeves_tui.ui.setup import new_puzzle
from jeeves_tui.ui.setup.art_step import ArtStep
from jeeves_tui.ui.widgets.dialogs import PickScreen
from jeeves_tui.web import addresses
from jeeves_tui.web.qr_code import qr_code
from tests.ui.player import playing, until


@pytest.fixture(autouse=True)
def _only_loopback(monkeypatch):
    monkeypatch.setattr(addresses, "own_addresses", lambda: ["127.0.0.1"])


@pytest.fixture
async def client():
    async with ClientSession() as session:
        yield session


def screenshot(player):
    """Two pixels to a character, and then enlarged. Letters are drawn as their background."""
    rows = []
    for line in player.screenful():
        cells = [(letter, part.style) for part in line for letter in part.text]
        rows.append([(style.color if letter == "▀" else style.bgcolor).get_truecolor() for letter, style in cells])
        rows.append([style.bgcolor.get_truecolor() for _, style in cells])
    return np.uint8(rows).repeat(8, 0).repeat(8, 1)


def is_signed(player):
    return "Phone on" in "".join(line.text for line in player.screenful())


async def test_the_code_scans_in_both_themes_and_the_page_stops_with_the_app(meadow, client):
    async with playing(meadow) as player:
        assert (player.app.phone.url, is_signed(player)) == ("", False)
        await player.press(":Use your phone")
        url = player.app.phone.url
        for _ in "dark", "light":
            assert cv2.QRCodeDetectorAruco().detectAndDecode(screenshot(player))[0] == url
            await player.press("ctrl+t")
        await player.press("a")
        await until(lambda: player.app.phone.url not in ("", url))
        assert (await client.get(url)).status == 404
        url = player.app.phone.url
        assert (await client.get(url)).status == 200
        await until(lambda: isinstance(player.app.screen, PuzzleScreen))
        await player.settle()
        assert is_signed(player)
        await player.press(":Use your phone", "o")
        assert not is_signed(player)
        with pytest.raises(ClientConnectionError):
            await client.get(url)
        await player.press(":Use your phone")
        url = player.app.phone.url
    with pytest.raises(ClientConnectionError):
        await client.get(url)


def test_the_longest_address_fits_a_small_window():
    lines = qr_code(f"http://192.168.100.200:65535/{'k' * 22}/").split()
    assert (len(lines), len(lines[0])) == (19, 37)


async def test_the_laptop_follows_a_close_up_and_keeps_its_piece_through_a_move(meadow, close_up, client):
    async with playing(meadow) as player:
        await player.press(":Use your phone", "escape")
        url = player.app.phone.url
        await client.post(url + "photos", data=close_up.read_bytes())
        await player.settle()
        assert player.selection.piece.id == "A7"
        cell, other = player.selection.cursor, player.selection.advice.hints["A2"][0][:2]
        await client.post(url + "act", json={"do": "fits", "piece": "A2", "cell": other})
        await player.settle()
        assert (player.selection.piece.id, player.status.startswith("Placed A2")) == ("A7", True)
        await client.post(url + "act", json={"do": "fits", "piece": "A7", "cell": cell})
        await player.settle()
        assert not player.selection.piece.placed
        await player.press(":Go to the home")
        assert is_signed(player)
        assert (await client.post(url + "photos", data=close_up.read_bytes())).status == 409


async def test_photos_for_an_unfinished_puzzle_are_offered_again_and_go_with_it(
    small_demo, warm_cache, client, home, close_up, other_close_up, monkeypatch
):
    async def send(photo):
        assert (await client.post(player.app.phone.url + "photos", data=photo.read_bytes())).status == 200
        await player.settle()

    async with playing() as player:
        await player.press("n")
        assert not player.app.screen.query_one("#left-over").display
        await player.press("f8")
        assert (await client.post(player.app.phone.url + "photos", data=b"no photo")).status == 422
        await send(small_demo.box)
        await until(lambda: isinstance(player.app.screen.step, ArtStep))
        await player.press("escape")
        for photo in small_demo.box, small_demo.photos[0], close_up:
            await send(photo)
            await until(lambda: isinstance(player.app.screen.step, ArtStep))
    for photo in home.rglob("*.jpg"):
        os.utime(photo, (0, photo.stat().st_mtime - 365 * 24 * 3600))
    shutil.rmtree(storage.cache_folder())
    async with playing() as player:
        await player.press("n", "f8", "escape")
        assert "the 4 photos that your phone sent" in player.read("#left-over Label")
        await player.press("up")
        await until(lambda: isinstance(player.app.screen.step, ArtStep))
        await player.fill("", "12", "")
        gate, create = threading.Event(), new_puzzle.create_for_play
        monkeypatch.setattr(
            new_puzzle, "create_for_play", lambda *given, **named: gate.wait(60) and create(*given, **named)
        )
        await player.pilot.press("enter")
        await client.post(player.app.phone.url + "photos", data=other_close_up.read_bytes())  # too late for the form
        gate.set()
        await until(lambda: isinstance(player.app.screen, PickScreen))
        await player.press("enter")
        await until(lambda: isinstance(player.app.screen, PuzzleScreen) and len(player.state.photos) == 3)
        await player.settle()
        assert (len(player.state.pieces), player.state.aliases) == (12, {"B1": "A7", "C1": "A2"})
        assert (await (await client.get(player.app.phone.url + "state")).json())["tally"] == "0 of 12 placed"
        folder = player.app.screen.assistant.folder
    assert {photo.parent for photo in home.rglob("*.jpg")} == {folder / "photos"}
    delete_session(folder)
    assert not list(home.rglob("*.jpg"))
