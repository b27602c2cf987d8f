from dataclasses import replace

import pytest

from jeeves_tui.assistant import Advice, Assistant, Hint
from tests.ui.player import playing


@pytest.fixture
def no_cells(monkeypatch):
    """Neighbours are known and cells are not, as while the grid is unknown."""
    solve = Assistant.hints

    def hints(assistant, state, progress):
        return replace(solve(assistant, state, progress=progress), hints={piece: [] for piece in state.pieces})

    monkeypatch.setattr(Assistant, "hints", hints)


async def test_enter_joins_and_follows_on_and_x_rules_out(meadow, no_cells):
    async with playing(meadow) as player:
        first = player.selection.other
        assert f"{first} fits at the top of A1" in player.headline
        assert f"{first} lies in photo A" in player.read("#others .near")
        await player.press("enter")
        assert player.state.joins == {("A1", first): True}
        assert player.selection.piece.id == first
        second = player.selection.other
        await player.press("x")
        assert player.state.tried[first, second] is False
        await player.press("u", "u")
        assert not player.state.joins
        assert (player.selection.piece.id, player.selection.other) == ("A1", first)
        await player.press("o", "left")
        assert "fits" in player.read("AnswerList")
        await player.press("enter", "enter")
        assert len(player.state.joins) == 1


async def test_a_vague_step_singles_out_no_piece(meadow, no_cells):
    Assistant.open(meadow).set_hint_step("part")
    async with playing(meadow) as player:
        await player.press("enter")
        assert "Which piece fits A1?" in player.status
        assert "%" not in player.read("HintList") + player.headline
        assert not player.selection.fitting.new
        await player.press("space", "space", "space", "enter")
        assert len(player.state.joins) == 1
        assert player.selection.step == "part"


async def test_placing_a_piece_places_what_was_joined_to_it(meadow):
    async with playing(meadow) as player:
        await player.press(":Switch between")
        other = player.selection.other
        await player.press(":Switch between", ":Join it")
        await player.fill(other.lower())
        await player.press("tab")
        assert player.app.screen.board.has_focus
        await player.press("enter")
        assert set(player.state.board.values()) == {"A1", other}
        assert not player.selection.piece.placed


async def test_a_hopeless_hint_is_not_given_and_enter_does_not_follow_it(meadow, monkeypatch):
    def hints(_, state, progress):
        return Advice(state, {piece: [Hint(0, 0, 90, 0.01)] for piece in state.pieces})

    monkeypatch.setattr(Assistant, "hints", hints)
    async with playing(meadow) as player:
        assert "cannot tell" in player.headline
        assert "Exact cell" not in player.read("HintList")
        await player.press("enter")
        assert not player.state.board
        await player.press(":What should")
        assert "would help" in " ".join(player.read("#note").split())
        await player.press("escape", "tab", "down", "enter")
        assert (player.state.pieces["A1"].placed, player.state.pieces["A1"].turn) == ((0, 0), None)
