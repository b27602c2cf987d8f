"""The page in Safari's engine. Playwright drives only its own build, so this speaks WebDriver to the system's."""

import asyncio
import os
import shutil
import signal
import socket
import subprocess

import pytest
from aiohttp import ClientConnectionError, ClientSession

from tests.ui.player import FRAME, until
from tests.web.conftest import SIZES
from tests.web.touch import OUT_OF_REACH

pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, ("WebKitWebDriver", "xvfb-run"))), reason="Install webkit2gtk-driver, xvfb and xauth."
)


@pytest.fixture
async def webkit():
    """Sends one command."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["xvfb-run", "-a", "WebKitWebDriver", f"--port={port}"]
    setting = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    driver = subprocess.Popen(command, env=setting, start_new_session=True, stderr=subprocess.DEVNULL)
    try:
        async with ClientSession(f"http://127.0.0.1:{port}") as client, asyncio.timeout(120):

            async def send(path, **body):
                answer = await client.post(f"/session{session}{path}", json=body)
                assert answer.ok, await answer.text()
                return (await answer.json())["value"]

            session = ""
            while not session:
                try:
                    session = "/" + (await send("", capabilities={}))["sessionId"]
                except ClientConnectionError:
                    await asyncio.sleep(0.1)
            yield send
    finally:
        os.killpg(driver.pid, signal.SIGTERM)
        driver.wait()


async def test_a_photo_a_move_and_the_menu_work_at_each_size(laptop, webkit, close_up):
    async def ask(script):
        return await webkit("/execute/sync", script=f"return {script}", args=[])

    async def wait_for(script):
        async with asyncio.timeout(30):
            while not await ask(f"Boolean({script})"):
                await asyncio.sleep(FRAME)

    async def on(selector, action, **body):
        await wait_for(f"document.querySelector('{selector}:enabled')")
        (element,) = (await webkit("/element", using="css selector", value=selector)).values()
        await webkit(f"/element/{element}/{action}", **body)

    await webkit("/url", url=laptop.url)
    await wait_for("document.querySelector('#table image')")
    await on("#camera", "value", text=str(close_up))
    await wait_for("document.querySelector('#words').textContent.includes('A7 goes')")
    for placed, (width, height, font) in enumerate(SIZES.values(), 1):
        more = await ask("[outerWidth - innerWidth, outerHeight - innerHeight]")
        await webkit("/window/rect", width=width + more[0], height=height + more[1])
        await ask(f"document.documentElement.style.fontSize = '{font}px'")
        await on("#fits", "click")
        await until(lambda placed=placed: len(laptop.live.state.board) == placed)
        await wait_for("document.querySelector('#table .ring')")
        assert (await ask("innerHeight"), await ask(OUT_OF_REACH)) == (height, [])
    await on("#open", "click")
    await on("#entries [aria-pressed=false]", "click")
    await until(lambda: laptop.assistant.hint_step == "part")
