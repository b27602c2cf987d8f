"""Streams that are missing, full or gone, and Ctrl+C."""

import os
import signal
import subprocess
from pathlib import Path

import pytest

from tests.terminal.terminal import HOME_SCREEN, JEEVES, after, opened, termios

full_disk = pytest.mark.skipif(not Path("/dev/full").exists(), reason="There is no /dev/full.")
ANSWERS = ["edges", "generate"]


def refusal(*arguments, shell):
    with opened(*arguments, shell=shell) as terminal:
        assert terminal.status() == 2
    (line,) = terminal.output.decode().strip().split("\n")
    return line


@pytest.mark.parametrize(("command", "redirection"), [("", "</dev/null"), ("demo", "<&-"), ("edges play", ">&-")])
def test_the_app_needs_a_terminal_both_ways(command, redirection):
    assert "needs a terminal" in refusal(*command.split(), shell="{} " + redirection)


def test_the_app_draws_wherever_errors_go():
    with opened(shell="{} 2>&-") as terminal:
        terminal.expect(HOME_SCREEN)
        terminal.send(b"q")
        assert terminal.status() == 0


@pytest.mark.parametrize(
    ("command", "redirection"), [pytest.param("list --json", ">/dev/full", marks=full_disk), ("--help", ">&-")]
)
def test_an_answer_that_cannot_be_written_is_one_line(command, redirection):
    assert "Cannot write to standard output" in refusal(*command.split(), shell="{} " + redirection)


@pytest.mark.parametrize("redirection", [pytest.param("2>/dev/full", marks=full_disk), "2>&-"])
def test_lost_notes_change_neither_the_answer_nor_the_status(redirection):
    with opened("no-such-command", shell="{} " + redirection) as terminal:
        assert (terminal.status(), terminal.output) == (2, b"")
    with opened(*ANSWERS, shell="{} " + redirection) as terminal:
        assert terminal.status() == 0
        assert terminal.output


def test_a_closed_input_is_no_yes(small_session):
    assert "--yes" in refusal("delete", "Small", shell="{} <&-")


@pytest.mark.parametrize("command", [ANSWERS, ["--help"]])
def test_a_closed_pipe_ends_the_command_quietly(command):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*JEEVES, *command], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_the_app_ends_when_the_terminal_hangs_up_with_no_signal():
    with opened(shell="trap '' HUP; {}") as terminal:
        terminal.expect(HOME_SCREEN)
        terminal.hang_up()
        assert terminal.status() == 129


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_the_terminal_as_it_was(number):
    with opened() as terminal:
        terminal.expect(HOME_SCREEN)
        terminal.process.send_signal(number)
        assert terminal.status() == 128 + number
        assert b"\x1b[?1049l" in terminal.output
        assert termios.tcgetattr(terminal.ours)[3] & termios.ECHO


SLOW_IMPORT = """
import os, sys, time
def wait():
    os.write(1, b"loading")
    for _ in range(6000):
        time.sleep(0.01)
class Finalised:
    def __del__(self):
        wait()
def plainly():
    wait()
def as_compiled_modules_do():
    try:
        wait()
    except KeyboardInterrupt:
        raise ImportError("initialization failed") from None
def in_a_finaliser():
    Finalised()
    wait()
class Finder:
    def find_spec(self, name, *_):
        if name == {!r}:
            {}()
sys.meta_path.insert(0, Finder())
"""


@pytest.mark.parametrize(
    ("module", "how"), [("typer", "plainly"), ("numpy", "as_compiled_modules_do"), ("numpy", "in_a_finaliser")]
)
def test_ctrl_c_in_the_first_moments_is_quiet(module, how):
    with opened(command=after(SLOW_IMPORT.format(module, how))) as terminal:
        terminal.expect("loading")
        terminal.send(b"\x03")
        assert terminal.status() == 130
    assert b"Traceback" not in terminal.output
