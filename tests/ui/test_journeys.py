from functools import partial

import numpy as np

from jeeves_tui import demo
from jeeves_tui.assistant import Assistant
from jeeves_tui.ui.home.screen import HomeScreen
from tests.ui.fixed import fix_advice
from tests.ui.player import playing


async def test_place_reject_undo_quit_and_resume(small_demo, warm_cache):
    Assistant.create("[red]Gran's", small_demo.box, small_demo.photos, (3, 4), small_demo.corners)
    async with playing("[red]Gran's") as player:
        assert "[red]Gran's" in player.read("#title")

        placed, first = player.selection.piece.id, player.selection.cursor
        await player.press("enter")
        tried, second = player.selection.piece.id, player.selection.cursor
        await player.press("x")
        assert "You ruled it out there" in player.headline
        await player.press("down", "enter", "u")
        state, hints = player.state, player.selection.advice.hints
        undone = player.selection.piece.id
        assert state.board == {first: placed}
        assert state.pieces[tried].rejected == {second}
        await player.pilot.press("q")
    assert player.app.return_code == 0

    async with playing() as player:
        assert "[red]Gran's" in player.read("OptionList")
        assert "1 of 12 placed" in player.read("OptionList")
        await player.press("enter")
        assert (player.state, player.selection.advice.hints) == (state, hints)
        await player.press("r")
        assert set(player.state.board.values()) == {placed, undone}


async def test_following_the_demos_hints_finishes_it(small_demo, warm_cache, monkeypatch):
    monkeypatch.setattr(demo, "make_demo", partial(demo.make_demo, rows=3, cols=4))
    async with playing(demo="grid") as player:
        await player.press(*["enter"] * 12)
        assert "All 12 pieces are in" in player.read("#cheer")
        await player.press("enter")
        assert "12 of 12 placed" in player.read("#tally")
        assert "·" not in player.read("Board")
        assistant = player.app.screen.assistant
        for piece in player.state.pieces.values():
            x, y = assistant.outline(piece.newest).mean(0)
            answer = min(small_demo.answers, key=lambda answer: np.hypot(answer.x - x, answer.y - y))
            assert piece.placed == (answer.row, answer.col)
        await player.press(":Go to the home")
        assert "12 of 12 placed" in player.read("OptionList")


async def test_place_at_any_cell_and_take_back(meadow):
    async with playing(meadow) as player:
        await player.press("tab", "shift+up", "shift+left", "right", "enter")
        assert player.state.board == {(0, 1): "A1"}
        assert player.selection.piece.id != "A1"

        await player.press("tab", "shift+up", "shift+left", "right", "enter")
        assert "A1 is already at row 1, column 2" in player.status
        await player.press(":Take back")
        assert player.state.board == {}
        assert player.selection.piece.id == "A1"


async def test_a_lesser_hint_is_placed_with_its_turn(meadow, monkeypatch):
    fix_advice(monkeypatch)
    async with playing(meadow) as player:
        hint = player.selection.hints[1]
        await player.press("right")
        assert f"▸2  row {hint.row + 1}, column {hint.col + 1}" in player.read("HintList")
        await player.press("enter")
        piece = player.state.pieces["A1"]
        assert (piece.placed, piece.turn) == ((hint.row, hint.col), hint.turn % 360)


async def test_find_a_piece(meadow):
    async with playing(meadow) as player:
        await player.press(":Find a piece")
        await player.fill("[/b]")
        assert "'[/b]' is not a piece" in player.read("Problem")
        await player.press("ctrl+u")
        await player.fill("a12")
        assert "A12 lies in photo" in player.read("#table .near")


async def test_photos_can_be_added_later_and_bad_ones_change_nothing(small_demo, warm_cache, tmp_path):
    Assistant.create("Bare", small_demo.box, [], (3, 4), small_demo.corners)
    empty = demo.save_photo(tmp_path / "empty.jpg", demo.bare_table(400, 300))
    async with playing("Bare") as player:
        await player.press("down", "right", "n", "enter")
        assert "no pieces yet" in player.status
        await player.press(":Add photos")
        for path, message in [("missing.jpg", "Cannot read missing.jpg"), (empty, "Found no pieces")]:
            await player.fill(path)
            assert message in player.read("Problem")
            assert Assistant.open("Bare").state.photos == ()
            await player.press("ctrl+u")
        await player.fill(small_demo.photos[0])
        await player.press("enter")
        assert "12 pieces" in player.status
        assert player.selection.hints
        await player.press("u")
        assert "No pieces yet" in player.headline


async def test_a_session_past_recovery_is_listed_and_does_not_open(meadow):
    folder = Assistant.open(meadow).folder
    for path in folder.glob("*.json"):
        path.write_text("{")
    async with playing(str(folder)) as player:
        assert isinstance(player.app.screen, HomeScreen)
        assert "✗" in player.read("Problem")
        assert "✗" in player.read("OptionList")
