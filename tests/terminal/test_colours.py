import re

import pytest
from rich.color import Color, ColorSystem

from jeeves_tui.ui.app import JeevesApp
from tests.terminal.terminal import ASKS_FEATURES, HOME_SCREEN, PLAIN_FEATURES, opened

PLACEHOLDER = "\U0010eeee".encode()  # where Kitty shows an image, whose number is the text's colour
KITTY = {b"a=q": b"\x1b_Gi=1;OK\x1b\\", ASKS_FEATURES: PLAIN_FEATURES}


def test_kitty_images_get_their_numbers_without_colorterm(small_session):
    with opened("open", "Small", answers=KITTY) as terminal:
        terminal.expect(PLACEHOLDER)
    before = terminal.output[: terminal.output.index(PLACEHOLDER)]
    colour = re.match(rb"38;2;(\d+);(\d+);(\d+)", before.rpartition(b"\x1b[")[2])
    sent = {int(number) & 0xFFFFFF for number in re.findall(rb"a=p,i=(\d+)", terminal.output)}
    assert colour and int.from_bytes(bytes(map(int, colour.groups()))) in sent


def test_a_dialog_stands_out_at_256_colours():
    def paper(text):
        return re.findall(rb"48;5;(\d+)m", terminal.output[: terminal.output.index(text)])[-1]

    with opened() as terminal:
        terminal.expect(HOME_SCREEN)
        terminal.send(b"?")
        terminal.expect("Photograph the box")
    assert paper(HOME_SCREEN.encode()) != paper(b"Photograph the box")


@pytest.mark.parametrize("theme", ["evening", "morning"])
def test_the_shades_stay_apart_at_256_colours(monkeypatch, theme):
    monkeypatch.delenv("COLORTERM", raising=False)
    monkeypatch.setenv("TERM", "xterm-256color")
    app = JeevesApp()
    if app.console.color_system != "256":
        pytest.skip("This system has 24-bit colour whatever TERM says.")
    app.theme = theme
    colours = app.get_css_variables()
    shades = ["background", "surface", "panel", "frame", "block-cursor-background"]
    assert len({Color.parse(colours[shade]).downgrade(ColorSystem.EIGHT_BIT).number for shade in shades}) == len(shades)
