"""What a finger does on the page."""

from playwright.async_api import expect

from jeeves_tui.session.state import parse_id

# The visible buttons that are off the screen, covered, or too small for a thumb.
OUT_OF_REACH = """[...document.querySelectorAll("footer button, footer .button")].filter((button) => {
    const { left, right, top, bottom, height } = button.getBoundingClientRect();
    if (!height || getComputedStyle(button).visibility === "hidden") return false;
    const hit = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    return left < 0 || top < 0 || right > innerWidth || bottom > innerHeight || height < 44 || !button.contains(hit);
}).map((button) => button.textContent)"""


async def press(phone, name):
    button = phone.get_by_role("button", name=name, exact=True)
    async with phone.expect_response("**/state"):  # the page may be a poll behind the laptop
        await expect(button).to_be_enabled()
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


async def from_menu(phone, name):
    await phone.get_by_role("button", name="Menu").tap()
    await press(phone, name)
    await expect(phone.locator("#menu")).to_be_hidden()
