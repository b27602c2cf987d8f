import doctest
from math import comb, factorial
from pathlib import Path

import networkx as nx
import pytest

from jeeves_tui.counting import exact, graphs
from jeeves_tui.counting.board import Board
from jeeves_tui.counting.methods import components
from jeeves_tui.errors import InputError
from tests.counting import brute_force, reference


def test_the_example_in_the_manual():
    manual = Path(__file__).parents[2] / "docs" / "counting.md"
    failed, tried = doctest.testfile(str(manual), module_relative=False, encoding="utf-8")
    assert tried and not failed


def test_the_largest_graphs():
    assert graphs.by_extra_islands(nx.complete_graph(64)) == [factorial(64)]
    assert graphs.by_extra_islands(nx.cycle_graph(64))[0] == 64 * 2**62
    assert graphs.from_seeds(nx.path_graph(64), [20]) == comb(63, 20)
    # The hub comes first or second, or after k + 1 leaves.
    assert graphs.by_extra_islands(nx.star_graph(63)) == [2 * factorial(63), *[factorial(63)] * 62]


def test_loops_and_repeated_edges_and_seeds_change_nothing():
    graph = nx.MultiGraph(["ab", "ab", "bc", "cc", "cd"])
    assert graphs.by_extra_islands(graph) == reference.by_extra_islands(graph) == [8, 16]
    assert graphs.from_seeds(graph, iter(["b", "b"])) == 3


def test_a_grid_graph_has_the_limits_of_a_board():
    strip = nx.relabel_nodes(nx.grid_2d_graph(2, 33), lambda node: (node[0] - 5, node[1] + 3))
    assert graphs.by_extra_islands(strip, cached=False) == exact.by_extra_islands(Board(2, 33))
    assert graphs.from_seeds(strip, [(-5, 4)], cached=False) == exact.from_seeds(Board(2, 33), [(0, 1)])


def test_a_graph_with_only_the_names_of_a_grid_is_not_taken_for_one():
    torus, cut = nx.grid_2d_graph(3, 3, periodic=True), nx.grid_2d_graph(3, 3)
    cut.remove_edge((0, 0), (0, 1))
    for graph in torus, cut:
        assert graphs.by_extra_islands(graph) == brute_force.by_extra_islands(graph)


@pytest.mark.parametrize(
    "graph, cause",
    [
        ([(0, 1)], "networkx graph"),
        (nx.Graph(), "no nodes"),
        (nx.DiGraph([(0, 1)]), "directed"),
        (nx.empty_graph(2), "not connected"),
        (nx.path_graph(65), "65 nodes"),
        (nx.grid_2d_graph(20, 25), "500 nodes"),
        (nx.path_graph(7000), "7,000 nodes"),
    ],
)
def test_bad_graphs_are_refused(graph, cause):
    for count in graphs.by_extra_islands, graphs.ordering_polynomial, lambda g: graphs.from_seeds(g, list(g)[:1]):
        with pytest.raises(InputError, match=cause):
            count(graph)


@pytest.mark.parametrize("seeds, cause", [([], "at least one"), ([9], "seed 9 is not"), ([[0]], "is not a node")])
def test_bad_seeds_are_refused(seeds, cause):
    with pytest.raises(InputError, match=cause):
        graphs.from_seeds(nx.path_graph(3), seeds)


def test_a_graph_that_would_fill_the_memory_is_refused(monkeypatch):
    monkeypatch.setattr(components, "MOST_TERMS", 10_000)
    with pytest.raises(InputError, match="too many parts"):
        graphs.by_extra_islands(nx.random_regular_graph(4, 60, seed=1))
