import json

import pytest

from jeeves_tui.cli import run


class Jeeves:
    """The command, run in this process."""

    def __init__(self, capsys):
        self.capsys = capsys

    def __call__(self, *arguments):
        status = run([str(one) for one in arguments])
        out, err = self.capsys.readouterr()
        assert status == 0, err
        return out

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json"))

    def refuses(self, *arguments):
        """The one line that a mistake gets."""
        status = run([str(one) for one in arguments])
        out, err = self.capsys.readouterr()
        assert (status, out, err.count("\n")) == (2, "", 1)
        return err


@pytest.fixture
def jeeves(capsys):
    return Jeeves(capsys)


@pytest.fixture
def puzzle(small_demo):
    """The small demo's grid and corners, as options."""
    return "--grid", "3 X 4", "--corners=" + ",".join(str(number) for point in small_demo.corners for number in point)
