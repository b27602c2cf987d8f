"""Advice that is the same on every machine, for tests that compare whole screens."""

from jeeves_tui.assistant import Advice, Assistant, Hint

CHANCES = 0.8, 0.15, 0.04


def fix_advice(monkeypatch, shift=0, turn=90):
    """The nth loose piece is hinted at the nth open cell, or `shift` cells on."""

    def hints(assistant, state, progress):
        rows, cols = state.grid
        gaps = [(row, col) for row in range(rows) for col in range(cols)]
        gaps = [cell for cell in gaps if cell not in state.board and cell not in state.marks]
        loose = [piece for piece in state.pieces.values() if not piece.placed]
        advice = {}
        for number, piece in enumerate(loose):
            cells = [cell for cell in gaps[number + shift :] + gaps[: number + shift] if cell not in piece.rejected]
            advice[piece.id] = [Hint(*cell, turn, chance) for cell, chance in zip(cells, CHANCES, strict=False)]
        return Advice(state, advice)

    monkeypatch.setattr(Assistant, "hints", hints)
