import re

import pytest
from PIL import Image
from textual.content import Content

from jeeves_tui.assistant import Assistant
from jeeves_tui.assistant.questions import showing
from jeeves_tui.assistant.questions.board import first_hints
from jeeves_tui.ui.questions import QUESTIONS
from tests.ui.player import playing, until


@pytest.fixture
def assistant(meadow):
    return Assistant.open(meadow)


@pytest.fixture
def homes(assistant):
    return {piece: (hint.row, hint.col) for piece, hint in first_hints(assistant.hints()).items()}


def note(player):
    return " ".join(player.read("#note").split())


def listed(player):
    return re.findall(r"A\d+", player.read("AnswerList"))


async def test_a_pieces_photo_opens_full_size(meadow, assistant, monkeypatch):
    opened = []
    async with playing(meadow) as player:
        monkeypatch.setattr(showing, "launch", lambda path: False)
        await player.press(":Open its photo")
        await until(lambda: "No picture viewer" in player.status)
        monkeypatch.setattr(showing, "launch", lambda path: opened.append(path) or True)
        await player.press(":Open its photo")
        await until(lambda: "Opened photo A" in player.status)
    with Image.open(opened[0]) as picture:
        assert picture.size == assistant.photo(0).shape[1::-1]


async def test_pick_a_gap_and_fill_it(meadow, assistant, homes):
    assistant.set_hint_step("candidates")
    async with playing(meadow) as player:
        await player.press("f")
        assert player.app.screen.gap == (0, 0)
        assert len(listed(player)) == 4
        assert "%" not in player.read("AnswerList") + note(player)

        await player.pilot.click("#inset", offset=(15, 5))
        await player.settle()
        assert player.app.screen.gap == (1, 1)
        await player.press("right", "space")
        best = listed(player)[0]
        assert homes[best] == (1, 2)
        assert "%" in player.read("AnswerList")

        await player.press("enter")
        assert player.state.board == {(1, 2): best}
        await player.press("f")
        assert f"holds {best}" in note(player)


async def test_what_next_keeps_to_the_step_and_reveals_one_piece_at_a_time(meadow, assistant, homes):
    assistant.set_hint_step("part")
    async with playing(meadow) as player:
        await player.press(":What should")
        assert re.fullmatch(r"A\d+ is a corner: (left|right) half\.", note(player))
        await player.press("space", "space", "space")
        row, col = homes[listed(player)[0]]
        assert f"row {row + 1}, column {col + 1}" in note(player)
        assert player.read("AnswerList").count("row") == 1

        await player.press("up")
        assert "most promising region" in note(player)
        assert "row" not in player.read("AnswerList")
        second = listed(player)[1]
        await player.press("down", "down", "enter")
        assert player.selection.piece.id == second
        assert not player.state.board


async def test_sort_into_trays_and_export_one(meadow, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "meadow-corners.jpg").write_text("mine")
    async with playing(meadow) as player:
        await player.press("o")
        assert re.search(r"Corners +4\b.*Edges +6\b", player.read("AnswerList"), re.DOTALL)
        await player.press("x", "enter")
        assert "Replace meadow-corners.jpg?" in player.read(".ask")
        await player.press("n", "ctrl+u")
        await player.fill("[b]corners.png")
        assert "Saved" in player.status

        await player.pilot.click("Tab#colours")
        await player.settle()
        assert "green" in player.read("AnswerList").lower()
    assert (tmp_path / "meadow-corners.jpg").read_text() == "mine"
    with Image.open(tmp_path / "[b]corners.png") as picture:
        assert picture.format == "PNG"


async def test_a_group_is_placed_at_once_but_only_after_its_cells_are_shown(meadow, assistant, homes):
    assistant.set_hint_step("candidates")
    assistant.remove("A4")  # so that the puzzle is not finished
    del homes["A4"]
    async with playing(meadow) as player:
        await player.press("o", "left", "left", "enter")
        assert "not been shown" in player.status
        assert not player.state.board
        await player.press("space", "enter")
        assert player.state.board == {cell: piece for piece, cell in homes.items()}
        await player.press("o")
        assert "Every piece in the photos is placed" in note(player)
    assistant.undo()
    assert not assistant.state.board


async def test_a_wrong_piece_is_flagged_and_taken_back(meadow, assistant, homes):
    at = {cell: piece for piece, cell in homes.items()}
    assistant.set_hint_step("part")
    assistant.place(at[0, 0], (2, 3))
    async with playing(meadow) as player:
        await player.press(":Did I go")
        assert note(player) == f"{at[0, 0]} looks wrong at row 3, column 4. Better: left half."
        assert "row 1, column 1" not in player.read("AnswerList")
        await player.press("t")
        assert not player.state.board
        await player.press(":Did I go")
        assert "No piece is placed yet" in note(player)


async def test_a_cell_that_no_piece_fits_is_flagged(meadow, assistant, homes):
    assistant.remove("A4")
    async with playing(meadow) as player:
        await player.press(":Did I go")
        assert "No loose piece fits" in note(player)
        await player.press("enter")
        assert player.selection.cursor == homes["A4"]


async def test_every_question_has_help_and_an_answer_without_pieces(meadow, assistant):
    for piece in list(assistant.state.pieces):
        assistant.remove(piece)
    async with playing(meadow) as player:
        for question in QUESTIONS.values():
            await player.press(f":{question.ASKS}")
            assert re.search("no pieces yet|No piece is placed", note(player))
            assert "Go back to the puzzle" in Content.from_markup(player.app.screen.HELP).plain
            await player.press("escape")
