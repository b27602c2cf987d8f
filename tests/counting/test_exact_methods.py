"""Every method against brute force, on seeded random graphs and boards."""

import random
from contextlib import suppress
from itertools import permutations
from math import factorial

import networkx as nx
import pytest

from jeeves_tui.counting import graphs
from jeeves_tui.counting.board import Board
from jeeves_tui.counting.methods import components, cores, covering, network, strips
from jeeves_tui.errors import InputError
from jeeves_tui.progress import unwatched
from tests.counting import brute_force, reference


def random_graph(chance, pieces):
    graph = nx.gnp_random_graph(pieces, chance.random() ** 2, chance)
    graph.add_edges_from((piece, chance.randrange(piece)) for piece in range(1, pieces))
    return graph


def random_board(chance, rows, cols, pieces):
    cells = [(row, col) for row in range(rows) for col in range(cols)]
    while True:
        with suppress(InputError):
            return Board(rows, cols, frozenset(chance.sample(cells, max(0, len(cells) - pieces))))


def some(chance, pieces):
    return chance.sample(list(pieces), chance.randint(1, min(3, len(pieces))))


def test_brute_force_agrees_with_listing_every_order():
    graph = random_graph(random.Random(3), 6)
    extra = [
        sum(set(order[:at]).isdisjoint(graph[order[at]]) for at in range(1, 6)) for order in permutations(range(6))
    ]
    assert brute_force.by_extra_islands(graph) == [extra.count(k) for k in range(max(extra) + 1)]


@pytest.mark.parametrize("compiled", [False, True])
def test_random_graphs(compiled, monkeypatch):
    if compiled:
        monkeypatch.setattr(covering, "MOST_PIECES", 0)
    chance = random.Random(1)
    for _ in range(60):
        graph = random_graph(chance, chance.randint(1, 9))
        seeds = some(chance, graph)
        assert graphs.by_extra_islands(graph, cached=False) == brute_force.by_extra_islands(graph), graph.edges
        assert graphs.from_seeds(graph, seeds, cached=False) == brute_force.from_seeds(graph, seeds), graph.edges


def test_the_reference_formula_on_random_graphs():
    chance = random.Random(2)
    for _ in range(40):
        graph = random_graph(chance, chance.randint(1, 8))
        assert reference.by_extra_islands(graph) == brute_force.by_extra_islands(graph), graph.edges
        assert reference.ordering_polynomial(graph) == graphs.ordering_polynomial(graph, cached=False), graph.edges


def test_random_boards_with_holes():
    chance = random.Random(4)
    for _ in range(60):
        board = random_board(chance, *chance.sample([chance.randint(1, 3), chance.randint(1, 5)], 2), 9)
        graph, seeds = brute_force.graph_of(board), some(chance, board.cells)
        every = [0, *brute_force.by_extra_islands(graph)]
        seeded = [brute_force.from_seeds(graph, seeds) // factorial(len(seeds))]
        for start, expected in ((), every), (seeds, seeded):
            assert covering.counts(network.of_board(board, start), unwatched) == expected, (board, start)
            assert components.counts(network.of_board(board, start), unwatched) == expected, (board, start)
            assert strips.Strip(board, start).counts(unwatched) == expected, (board, start)


def test_the_methods_agree_past_brute_force_on_several_cores(monkeypatch):
    monkeypatch.setattr(cores, "available", lambda: 3)
    monkeypatch.setattr(components, "LEAST_SHARE", 5)
    chance = random.Random(3)
    for _ in range(2):
        strip, square = random_board(chance, 3, 11, 29), random_board(chance, 5, 5, 21)
        for seeds in (), some(chance, strip.cells):
            found = components.counts(network.of_board(strip, seeds), unwatched)
            assert found == strips.Strip(strip, seeds).counts(unwatched), (strip, seeds)
        for seeds in (), some(chance, square.cells):
            pieces = network.of_board(square, seeds)
            assert components.counts(pieces, unwatched) == covering.counts(pieces, unwatched), (square, seeds)


def test_a_board_too_spread_out_to_slide_in_one_word():
    ring = Board(9, 9, frozenset((row, col) for row in range(1, 8) for col in range(1, 8)))
    pieces = network.of_board(ring)
    assert not pieces.slides
    assert components.counts(pieces, unwatched)[1] == 32 * 2**30  # any first piece, then either end but for the last
