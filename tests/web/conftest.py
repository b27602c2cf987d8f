import os
import shutil
import threading
from types import SimpleNamespace

import pytest
from aiohttp import ClientSession
from playwright.async_api import async_playwright, expect

from jeeves_tui.assistant import Assistant, Live
from jeeves_tui.web.play import Play
from jeeves_tui.web.server import Server
from tests.ui.player import until

CHROMIUM = shutil.which(os.environ.get("JEEVES_CHROMIUM", "chromium"))
SIZES = {"small": (375, 553, 16), "landscape": (844, 340, 16), "large text": (390, 664, 26)}  # and the font's pixels


@pytest.fixture
async def laptop(request):
    """The small puzzle, or the one that the test names, solved and served on loopback."""
    assistant = request.getfixturevalue(getattr(request, "param", "small_session"))
    live, server = Live(assistant), Server()
    server.task = Play(live)
    await server.start("127.0.0.1", port=0)
    live.start()
    await until(lambda: live.advice)
    yield SimpleNamespace(assistant=assistant, live=live, server=server, url=server.url)
    live.close()
    await server.stop()


@pytest.fixture
def reading(laptop, monkeypatch):
    """No photo from the phone is read until this is set."""
    gate, add = threading.Event(), Assistant.add_first_photo
    monkeypatch.setattr(Assistant, "add_first_photo", lambda *given: gate.wait(60) and add(*given))
    yield gate
    gate.set()


@pytest.fixture
async def client(laptop):
    async with ClientSession(laptop.url) as session:
        yield session


@pytest.fixture
def size(request):
    return SIZES[getattr(request, "param", "small")]


@pytest.fixture
async def new_phone(laptop, size):
    """Opens the page. No script may fail, and nothing may be asked of anyone else."""
    if not CHROMIUM:
        pytest.skip("The phone's page is tested in a browser: install chromium, or name it in JEEVES_CHROMIUM.")
    faults = []
    expect.set_options(timeout=30_000)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=CHROMIUM, args=["--disable-gpu", "--no-proxy-server"]
        )

        async def opened():
            screen = {"width": size[0], "height": size[1]}
            page = await (await browser.new_context(viewport=screen, is_mobile=True, has_touch=True)).new_page()
            settings = await page.context.new_cdp_session(page)
            await settings.send("Page.setFontSizes", {"fontSizes": {"standard": size[2]}})
            page.on("pageerror", faults.append)
            page.on("request", lambda request: request.url.startswith(laptop.url) or faults.append(request.url))
            page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
            await page.goto(laptop.url)
            await expect(page.locator("#photos")).to_be_visible()
            return page

        yield opened
        await browser.close()
    assert not faults


@pytest.fixture
async def phone(new_phone):
    return await new_phone()
