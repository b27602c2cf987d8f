"""Boards without loops, whose orders the hook length formula counts at any size."""

from math import factorial, prod

from jeeves_tui.counting.board import Board


def comb(rows, cols):
    """A spine along the top, with a tooth down every other column."""
    return Board(rows, cols, frozenset((row, col) for row in range(1, rows) for col in range(1, cols, 2)))


def orders_from(board, seed):
    """n! over the product of the sizes of all the branches."""
    return factorial(len(board.cells)) // prod(_branches(board, seed)[1].values())


def connected_orders(board):
    """Moving the first piece one step changes the size of only two branches."""
    root, pieces = board.cells[0], len(board.cells)
    parents, sizes = _branches(board, root)
    orders = {root: orders_from(board, root)}
    for cell, parent in list(parents.items())[1:]:
        orders[cell] = orders[parent] * sizes[cell] // (pieces - sizes[cell])
    return sum(orders.values())


def _branches(board, root):
    parents, reached = {root: None}, [root]
    for cell in reached:
        fresh = [near for near in board.neighbours(cell) if near not in parents]
        parents |= dict.fromkeys(fresh, cell)
        reached += fresh
    sizes = dict.fromkeys(reached, 1)
    for cell in reversed(reached[1:]):
        sizes[parents[cell]] += sizes[cell]
    return parents, sizes
