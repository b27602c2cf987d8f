import networkx as nx
import numpy as np
import pytest

from jeeves_tui.matching.grid.sides.loops import believable_pairs, connected

SIZE = 8
TRUE = {(4 * n + 1, 4 * (n + 1) + 3) for n in range(SIZE**2) if (n + 1) % SIZE}
TRUE |= {(4 * n + 2, 4 * (n + SIZE)) for n in range(SIZE**2 - SIZE)}
TRUE |= {(b, a) for a, b in TRUE}


def strangers():
    rng = np.random.default_rng(0)
    return rng.integers(4 * SIZE**2, size=(4 * SIZE**2, 6)), rng.uniform(2, 20, (4 * SIZE**2, 6))


def test_true_mates_are_picked_out_from_strangers_that_fit_nearly_as_well():
    mates, ratios = strangers()
    for side, mate in TRUE:
        mates[side, 3], ratios[side, 3] = mate, 18
    found = set(map(tuple, believable_pairs(mates, ratios, SIZE**2).tolist()))
    assert len(found & TRUE) > 0.9 * max(len(TRUE), len(found))


def test_strangers_alone_close_no_believable_loops():
    assert len(believable_pairs(*strangers(), SIZE**2)) == 0


@pytest.mark.parametrize("links", [0, 1, 60, 120, 400])
def test_connected_groups_are_those_of_the_graph(links):
    pairs = np.random.default_rng(links).integers(200, size=(links, 2))
    groups = sorted(map(sorted, nx.connected_components(nx.Graph(pairs.tolist()))))
    assert [group.tolist() for group in connected(pairs)] == groups
