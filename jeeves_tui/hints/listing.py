"""The Jigsaw Jeeves article's listing of matches, which counts from 0."""

from collections.abc import Iterable, Sequence

from jeeves_tui.hints.hint import Hint


def listing(hints: Iterable[Sequence[Hint]], cols: int) -> str:
    """Each piece is named by its place in reading order, `cols` to a row. A chance stands in for a missing score."""
    lines = []
    for number, ranked in enumerate(hints):
        lines.append(f"Cell {divmod(number, cols)} best matches:\n")
        for hint in ranked:
            lines.append(
                f"  -> ({hint.row}, {hint.col}) (score={hint.chance if hint.score is None else hint.score:.4f})\n"
            )
        lines.append("\n")
    return "".join(lines)
