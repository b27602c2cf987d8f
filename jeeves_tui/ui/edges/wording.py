"""How the edge-matching screens say things."""

from textual.content import Content

from jeeves_tui.edge_puzzle.game import Game
from jeeves_tui.edge_puzzle.puzzle import BOTTOM, FRAME, LEFT, RIGHT, TOP, Laid, Puzzle
from jeeves_tui.ui.edges.motifs import motifs
from jeeves_tui.ui.edges.piece_art import Scale
from jeeves_tui.wording import counted


def title(screen: str, puzzle: Puzzle) -> Content:
    turning, frame = "turning" if puzzle.turns else "no turning", " · frame rule" if puzzle.frame else ""
    rules = f"  {puzzle.rows}x{puzzle.cols} · {turning}{frame}"
    if puzzle.halves:  # first, since a narrow window cuts the end off
        rules = rules.replace("·", "heads and tails ·", 1)
    return Content.assemble(("Jeeves  ", "bold $text-accent"), (screen, "bold"), rules)


def welcome(puzzle: Puzzle) -> str:
    if puzzle.halves:
        return "Lay the cards so that each half meets its other half. Drag, or use Enter."
    if puzzle.frame:
        grey = motifs(puzzle)[FRAME].symbol if FRAME in puzzle.colours else FRAME
        return f"Match touching sides, with grey {grey} all round the outside. Drag, or use Enter."
    return "Fill the frame on the left so that touching sides match. Drag, or use Enter."


def sides_named(puzzle: Puzzle, laid: Laid, scale: Scale) -> Content:
    """A piece's sides in full, each beside any symbol that stands for it at this scale."""
    parts = [Content.styled(f"Piece {puzzle.label(laid[0])}", "bold")]
    for arrow, colour in zip("↑→↓←", puzzle.sides(laid), strict=True):
        motif = motifs(puzzle, scale.room, scale.lines)[colour]
        chip = f" {arrow} " if motif.words else f"{arrow} {motif.symbol}", f"bold {motif.ink.hex} on {motif.paint.hex}"
        parts.append(Content.assemble(chip, f" {puzzle.name(colour).text}"))
    return Content("  ").join(parts)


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
    found = f"{clashes} {'clash' if clashes == 1 else 'clashes'}, marked ✗." if clashes else "No clashes so far."
    return f"{found} {counted(left, 'piece')} to go." if left else found
