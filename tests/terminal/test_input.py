"""What terminals send besides keys, and keys as they send them."""

from tests.terminal.terminal import ASKS_FEATURES, HOME_SCREEN, PLAIN_FEATURES, after, opened

NO_PIXELS = b"\x1b[48;40;120;0;0t"
MOUSE_MOVE = b"\x1b[<35;20;10M"
LATE = b"\x1b_Gi=1;OK\x1b\\" + b"\x1b[6;20;10t" + b"\x1b[?62;4;22c"
F2, F4, CTRL_C = b"\x1bOQ", b"\x1bOS", b"\x03"
# Writes each key that the app gets to the terminal, as <name>.
TELL_KEYS = """
import os
from textual import app, events
usual = app.App.on_event
async def on_event(self, event):
    if isinstance(event, events.Key) and not event.is_forwarded:
        os.write(1, f"<{event.key}>".encode())
    await usual(self, event)
app.App.on_event = on_event
"""
CRASH_ON_A_KEY = """
from textual import driver, events
usual = driver.Driver.process_message
driver.Driver.process_message = lambda self, event: 1 / 0 if isinstance(event, events.Key) else usual(self, event)
"""


def keys_until_z(terminal):
    terminal.send(b"z")
    terminal.expect(b"<z>")
    return [part.partition(b">")[0].decode() for part in terminal.output.split(b"<")[1:] if b">" in part[:30]]


def test_the_mouse_works_in_a_terminal_of_no_pixels():
    answers = {ASKS_FEATURES: PLAIN_FEATURES, b"\x1b[?2048$p": b"\x1b[?2048;2$y", b"\x1b[?2048h": NO_PIXELS}
    with opened(answers=answers) as terminal:
        terminal.expect(HOME_SCREEN)
        terminal.send(b"?")
        terminal.expect("Esc closes")
        terminal.send(NO_PIXELS + MOUSE_MOVE + b"\x14")
        terminal.expect("Esc closes")  # in the other theme
        terminal.send(b"\x11")
        assert terminal.status() == 0
    assert b"Traceback" not in terminal.output


def test_a_crash_while_reading_input_is_not_a_success():
    with opened(command=after(CRASH_ON_A_KEY)) as terminal:
        terminal.expect(HOME_SCREEN)
        terminal.send(b"z")
        assert terminal.status() == 1
    assert b"ZeroDivisionError" in terminal.output


def test_a_byte_that_is_not_utf8_is_survived():
    with opened() as terminal:
        terminal.expect(HOME_SCREEN)
        terminal.send(b"\xe9?")
        terminal.expect("Esc closes")


def test_a_late_reply_is_not_taken_for_keys():
    """Its first bytes come in time, and the rest once the app is drawn."""
    with opened(command=after(TELL_KEYS), answers={ASKS_FEATURES: LATE[:5]}) as terminal:
        terminal.expect(HOME_SCREEN)
        terminal.send(LATE[5:])
        assert keys_until_z(terminal) == ["z"]


def test_keys_typed_while_the_terminal_is_asked_are_kept():
    with opened(command=after(TELL_KEYS), answers={ASKS_FEATURES: b"y" + PLAIN_FEATURES}) as terminal:
        terminal.expect(HOME_SCREEN)
        assert keys_until_z(terminal) == ["y", "z"]


def test_a_text_field_has_help_commands_and_a_way_out_in_vs_code():
    with opened() as terminal:
        terminal.expect(HOME_SCREEN)
        terminal.send(b"i")
        terminal.expect("Browse")
        terminal.send(F2)
        terminal.expect("Esc closes")
        terminal.send(F2 + F4)
        terminal.expect("Switch to the light theme")
        terminal.send(CTRL_C)
        assert terminal.status() == 0


def test_the_keypad_works_on_the_puzzle(small_session):
    with opened("open", "Small") as terminal:
        terminal.expect("99%")
        terminal.send(b":")
        terminal.expect("Place the piece")
        terminal.send(b"\x1b[57406u\x1b[57413u\x1b[57412;129;45u\x1b[57407u")
        terminal.expect("7+-8")
        terminal.send(b"\x1b[27u")
        terminal.expect("99%")
        terminal.send(b"\x1b[57414u")  # the keypad's Enter
        terminal.expect("11 loose")
