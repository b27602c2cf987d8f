"""A round puzzle with a free cut, in the app."""

from jeeves_tui.assistant import Assistant, list_sessions
from jeeves_tui.ui.questions.so_far import SoFarScreen
from tests.ui.player import playing


async def test_it_is_played_to_the_end(round_session):
    async with playing("Round") as player:
        assert "on the rim" in player.headline
        await player.press("x")
        assert player.status.startswith("Ruled out square")
        await player.press("u", *["enter"] * 4)
        assert len(player.state.board) == 4
        await player.press("f", "enter")
        assert len(player.state.board) == 5
        await player.press("n", *["enter"] * 25)
        assert isinstance(player.app.screen, SoFarScreen)


async def test_a_gentle_hint_is_tried_by_pointing_at_its_square(round_session):
    round_session.set_hint_step("part")
    async with playing("Round", size=(160, 48)) as player:
        piece = player.selection.piece.id
        hint = player.selection.advice.hints[piece][0]
        assert "square" not in player.headline
        await player.pilot.click("Board", player.on_board(hint[:2]))
        await player.settle()
        await player.press("enter")
        assert player.state.board == {hint.spot: piece}


async def test_setup_shows_the_outline_and_takes_the_users_word_for_it_and_the_cut(round_demo):
    async with playing() as player:
        await player.press("n")
        await player.fill(round_demo.box)
        framing = player.app.screen.framing
        assert framing.shape_name == "as found"
        await player.press("o", "o")
        assert not framing.outline
        await player.press("o", "enter")
        await player.paste("30")
        await player.press("up", "enter")
        await player.fill("", "")
    (state,) = (Assistant.open(one.name).state for one in list_sessions())
    assert (state.cut, state.cut_given, state.count, state.outline) == ("free", True, 30, framing.traced)


async def test_the_correction_screen_turns_a_grid_into_a_free_cut_and_leaves_one_as_it_is(small_session):
    async with playing("Small") as player:
        await player.press(":Correct the grid", "enter")
        await player.paste("12")
        await player.press("up", "enter")
        state = player.state
        assert state.cut == "free"
        await player.press("enter", ":Correct the grid", "enter", "enter")
        assert len(player.state.board) == 1
        assert "as they were" in player.status


async def test_with_no_box_it_is_joined_to_the_end(bare_round_session):
    async with playing("Bare") as player:
        assert "fits" in player.headline
        await player.press(*["enter"] * 29)
        assert isinstance(player.app.screen, SoFarScreen)
