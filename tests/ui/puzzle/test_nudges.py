import pytest

from jeeves_tui.assistant import Advice, Assistant, Grid, Hint
from tests.ui.fixed import fix_advice
from tests.ui.player import playing, until


@pytest.mark.parametrize("step", ["part", "neighbourhood"])
async def test_not_a_pixel_depends_on_the_cell_or_the_turn(meadow, monkeypatch, step):
    Assistant.open(meadow).set_hint_step(step)
    async with playing(meadow) as player:
        await player.press(":Show or hide")
        screens = []
        for row, turn in [(1, 0), (1, 0), (2, 90)]:
            hints = {piece: [Hint(row, 0, turn, 0.9)] for piece in player.state.pieces}
            monkeypatch.setattr(Assistant, "hints", lambda _, state, progress, hints=hints: Advice(state, hints))
            await player.press("s")
            screens.append([list(line) for line in player.screenful()])
        assert screens[1] == screens[2]


async def test_a_hint_is_revealed_in_steps_for_one_piece_and_the_start_is_saved(meadow, monkeypatch):
    fix_advice(monkeypatch)
    async with playing(meadow) as player:
        await player.press(":Set how much", "home", "down", "enter")
        assert "Left half" in player.read("HintList")
        assert "col" not in player.headline
        await player.press("space", "space")
        assert "row 1, column 1" in player.read("HintList")
        assert "%" not in player.read("HintList") + player.headline
        assert "as it lies" in player.read("#piece")
        await player.press("space")
        assert "a quarter turn clockwise" in player.headline
        assert "upright" in player.read("#piece")
        await player.press("down")
        assert player.selection.step == "part"
    assert Assistant.open(meadow).hint_step == "part"


async def test_at_a_vague_step_a_move_asks_for_its_cell(meadow, monkeypatch):
    fix_advice(monkeypatch)
    Assistant.open(meadow).set_hint_step("part")
    async with playing(meadow) as player:
        before = player.state
        await player.press("x")
        assert "Where did you try A1?" in player.status
        await player.press("enter", "enter")
        assert "Where did A1 go?" in player.status
        assert player.state is before
        await player.press("down", "down", "enter")
        assert player.state.board == {(2, 1): "A1"}


async def test_changed_hints_are_reported_only_as_far_as_the_step_goes(meadow, monkeypatch):
    fix_advice(monkeypatch)
    async with playing(meadow) as player:
        await player.press("x")
        await player.press("down", ":See which")
        assert "row 1, column 1 → row 1, column 2" in player.read("OptionList")
        await player.press("enter")
        assert player.selection.piece.id == "A1"
        await player.press(":Set how much", "home", "down", "enter", "u")
        assert not player.can("See which")


@pytest.mark.parametrize("undone", ["in another window", "while closed"])
async def test_a_piece_that_takes_an_undone_ones_id_is_not_revealed(small_demo, close_up, other_close_up, undone):
    mine = Assistant.create("Mine", small_demo.box, [], Grid(3, 4), small_demo.corners)
    mine.set_hint_step("part")
    mine.table([close_up])

    def swap():
        mine.undo()
        mine.table([other_close_up])

    async with playing("Mine") as player:
        await player.press("space", "space", "space")
        assert (player.selection.piece.id, player.selection.step) == ("A1", "exact")
        if undone == "in another window":
            swap()
            await until(lambda: player.selection.state.photos == mine.state.photos)
        assert player.selection.step == ("exact" if undone == "while closed" else "part")
    if undone == "while closed":
        async with playing("Mine") as player:
            assert player.selection.step == "exact"
        swap()
    async with playing("Mine") as player:
        assert (player.selection.piece.id, player.selection.step) == ("A1", "part")
