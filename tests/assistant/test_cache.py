import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from jeeves_tui.assistant import Assistant, cache
from tests.disk import contents


@dataclass(frozen=True)
class Guess:
    number: np.ndarray


def recall(inputs, otherwise):
    return cache.recall(Path("puzzle"), Guess, inputs, lambda: Guess(np.full(100, otherwise))).number[0]


def test_a_guess_is_made_once_for_its_inputs_and_edition(monkeypatch):
    assert [recall("a", 1), recall("a", 2), recall("b", 3)] == [1, 1, 3]
    monkeypatch.setattr(cache, "EDITION", cache.EDITION + 1)
    assert recall("a", 4) == 4


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes()[:-30]),
        lambda path: path.write_bytes(path.read_bytes().replace(np.int64(1).tobytes() * 9, np.int64(7).tobytes() * 9)),
        lambda path: path.write_bytes(path.read_bytes().replace(b"(100,)", b"(10,) ")),
        lambda path: path.write_bytes(bytes(path.stat().st_size)),
        lambda path: path.write_bytes(bytes(4)),
    ],
)
def test_a_damaged_entry_is_made_again(home, damage):
    recall("a", 1)
    damage(next(home.rglob("*.arrays")))
    assert [recall("a", 2), recall("a", 3)] == [2, 2]


def test_a_change_to_any_byte_is_noticed(home):
    recall("a", 0)
    path = next(home.rglob("*.arrays"))
    for at in [*range(140), -1]:
        content = bytearray(path.read_bytes())
        content[at] ^= 1
        path.write_bytes(content)
        assert recall("a", at + 2) == at + 2


@pytest.mark.parametrize("damage", [lambda content: content[: len(content) // 2], lambda content: content[::-1]])
def test_a_ruined_cache_gives_the_same_hints(small_session, home, damage):
    hints, picture = small_session.hints().hints, small_session.cut_out("A1")
    for path, content in contents(home / "cache").items():
        path.write_bytes(damage(content))
    again = Assistant.open("Small")
    assert again.hints().hints == hints
    assert np.array_equal(again.cut_out("A1"), picture)


def test_a_cache_that_cannot_be_written_only_costs_time(home):
    (home / "cache").write_text("a file in the way")
    assert [recall("a", 1), recall("a", 2)] == [1, 2]


def test_entries_long_unused_are_pruned(home):
    recall("old", 1)
    os.utime(next(home.rglob("*.arrays")), (0, 0))
    recall("new", 1)
    assert [recall("old", 2), recall("new", 2)] == [2, 1]
