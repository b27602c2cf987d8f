"""How the edge-matching screens say things."""

from textual.content import Content

from jeeves_tui.edge_puzzle.game import Game
from jeeves_tui.edge_puzzle.puzzle import BOTTOM, LEFT, RIGHT, TOP, Puzzle


def title(screen: str, puzzle: Puzzle) -> Content:
    turning, frame = "turning" if puzzle.turns else "no turning", " · frame rule" if puzzle.frame else ""
    rules = f"  {puzzle.rows}x{puzzle.cols} · {turning}{frame}"
    return Content.assemble(("Jeeves  ", "bold $text-accent"), (screen, "bold"), rules)


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def rounded(number: float) -> str:
    for size, name in ((1e12, "trillion"), (1e9, "billion"), (1e6, "million")):
        if number >= size:
            return f"{number / size:.1f} {name}"
    return f"{number:,.0f}"


def clashing_borders(game: Game) -> int:
    """Two neighbours that disagree make one clash."""

    def border(cell: int, side: int) -> tuple[int, int]:
        row, col = divmod(cell, game.puzzle.cols)
        return 2 * row + (side == BOTTOM) - (side == TOP), 2 * col + (side == RIGHT) - (side == LEFT)

    return len({border(*clash) for clash in game.clashes})


def verdict(game: Game) -> str:
    clashes, left = clashing_borders(game), game.board.count(None)
    found = f"{counted(clashes, 'clash', 'clashes')}, marked ✗." if clashes else "No clashes so far."
    return f"{found} {counted(left, 'piece')} to go." if left else found
