from dataclasses import replace

from jeeves_tui.assistant import Assistant, Region
from jeeves_tui.hint import Hint
from tests.retakes import GAPS, nearly_built, retake
from tests.ui.player import playing


async def test_a_wrong_merge_is_parted_and_merged_again_and_a_false_piece_removed(meadow, small_demo, tmp_path):
    async with playing(meadow) as player:
        assert not player.can("Part a wrong")
        await player.press(":Add photos")
        await player.fill(retake(small_demo.photos[0], tmp_path))
        await player.press("enter")
        assert "seen before" in player.status
        piece = player.selection.piece
        assert f"now {piece.newest.id}" in player.read("#piece")
        await player.press(":Part a wrong")
        assert "[b]again.jpg" in player.read("OptionList")
        await player.press("enter")
        assert piece.newest.id in player.state.pieces
        await player.press(":Merge it")
        await player.fill("A12")
        assert "both in photo A" in player.read("Problem")
        await player.press("ctrl+u")
        await player.fill(piece.newest.id)
        assert player.state.pieces[piece.id] == piece
        removed = list(player.state.pieces)[-2]
        await player.press(":Find a piece")
        await player.fill(removed)
        await player.press(":Remove it")
        assert removed not in player.state.pieces
        assert player.selection.piece.id == list(player.state.pieces)[-1]


async def test_cells_are_marked_and_a_gaps_sides_entered(meadow):
    async with playing(meadow) as player:
        await player.press(":Mark a rect")
        await player.fill("1", "1-4")
        await player.press("enter")
        assert player.state.marks == {(0, col): "built" for col in range(4)}
        assert "4 of 12" in player.read("#tally")
        await player.press("tab", "shift+up", "shift+left")
        assert not player.can("Enter the framed")
        await player.press("down", ":Enter the framed", "up", "right", "right", "enter")
        assert player.state.sides == {((1, 0), 0): "tab", ((1, 0), 1): "blank"}
        assert ": ↑tab →blank" in player.read("#cell")
        await player.press("u")
        assert player.state.sides == {}


async def test_a_photo_of_the_puzzle_so_far_is_offered_before_it_counts(tmp_path):
    _, photo = nearly_built(tmp_path)
    async with playing("Built") as player:
        await player.command("Preview what")
        await player.press("enter")
        assert "one photo" in player.read("Problem")
        await player.fill(photo)
        assert "45 cells marked as built" in player.read("#findings")
        assert Assistant.open("Built").state.marks == {}
        await player.press("enter")
        assert (len(player.state.marks), GAPS & set(player.state.marks)) == (45, set())
        await player.press("u")
        assert (player.state.marks, player.state.built_photos) == ({}, ())


async def test_the_region_the_warnings_and_the_refitted_art_are_shown(meadow, monkeypatch):
    hints, corners = Assistant.hints, ((0, 0), (90, 0), (90, 60), (0, 60))
    doubts = {
        "hints": {"A1": [Hint(0, 1, 0, 0.4)]},
        "regions": {"A1": Region(0, 1, 2, 3, 0.85)},
        "notes": ("Try [b]4x3.",),
        "corners": corners,
    }
    monkeypatch.setattr(Assistant, "hints", lambda *args, **more: replace(hints(*args, **more), **doubts))
    async with playing(meadow) as player:
        await player.press(":Switch")
        assert "Probably in rows 1-3," in player.read("HintList")
        assert "Try [b]4x3." in player.read("#alarm")
        assert player.app.screen.live.art.shape == (60, 90, 3)


async def test_delete_moves_on_to_a_loose_piece_and_spares_the_placed_ones(meadow):
    assistant = Assistant.open(meadow)
    homes = {piece: (hints[0][:2], None) for piece, hints in assistant.hints().hints.items()}
    assistant.place_group({piece: home for piece, home in homes.items() if piece not in ("A3", "A9")})
    async with playing(meadow) as player:
        await player.press(":Find a piece")
        await player.fill("A3")
        await player.press(":Remove it")
        assert player.selection.piece.id == "A9"
        await player.press(":Remove it", ":Remove it")
        assert (len(player.state.pieces), len(player.state.board)) == (10, 10)
        assert "is placed" in player.status


async def test_delete_spares_a_piece_that_has_not_been_drawn_yet(meadow):
    async with playing(meadow) as player:
        player.app.screen.action_remove_piece()
        player.app.screen.action_remove_piece()
        assert len(player.state.pieces) == 11
