import networkx as nx
import pytest

from jeeves_tui.counting import cache, exact, graphs
from jeeves_tui.counting.board import Board

BOARD, COUNTS = Board(3, 2), [208, 424, 88]


def no_work(doing, done):
    pytest.fail("counted again")


def test_a_count_is_made_once_however_the_board_is_turned():
    exact.by_extra_islands(BOARD)
    assert exact.by_extra_islands(Board(2, 3), no_work) == COUNTS
    assert exact.from_seeds(BOARD, [(0, 0)]) == exact.from_seeds(Board(2, 3), [(1, 2)], no_work) == 24
    assert exact.from_seeds(BOARD, [(1, 0)]) == 56


def test_a_graph_is_counted_once():
    assert graphs.by_extra_islands(nx.path_graph(4)) == graphs.by_extra_islands(nx.path_graph(4), no_work) == [8, 16]
    assert graphs.from_seeds(nx.path_graph(4), [1]) == 3


def test_the_cache_can_be_turned_off(home):
    exact.by_extra_islands(BOARD, cached=False)
    assert not list(home.iterdir())
    exact.by_extra_islands(BOARD)
    shares = []
    assert exact.by_extra_islands(BOARD, lambda doing, done: shares.append(done), cached=False) == COUNTS
    assert shares


@pytest.mark.parametrize(
    "damage", [lambda kept: b"", lambda kept: kept[:-1], lambda kept: kept[:-1] + b"9", lambda kept: b"\xff\x00\n\xfe"]
)
def test_a_damaged_file_is_replaced(damage, home):
    exact.by_extra_islands(BOARD)
    (file,) = (home / "cache" / "counts").iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert exact.by_extra_islands(BOARD) == exact.by_extra_islands(BOARD, no_work) == COUNTS


def test_the_answer_to_another_question_is_not_believed(home):
    exact.by_extra_islands(BOARD)
    exact.by_extra_islands(Board(2, 2))
    one, other = (home / "cache" / "counts").iterdir()
    one.write_bytes(other.read_bytes())
    assert [exact.by_extra_islands(board) for board in (BOARD, Board(2, 2))] == [COUNTS, [16, 8]]


def test_a_cache_that_cannot_be_written_is_harmless(home):
    (home / "cache").write_text("a file where the folder should be")
    assert exact.by_extra_islands(BOARD) == COUNTS


def test_a_count_of_thousands_of_digits_is_kept():
    cache.remembered("huge", lambda: [10**5000])
    assert cache.remembered("huge", list) == [10**5000]
