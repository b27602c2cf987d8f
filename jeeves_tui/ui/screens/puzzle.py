"""The puzzle in play: the board, the pieces, the hints and the moves."""

from typing import ClassVar

from textual.binding import BindingType

from jeeves_tui.ui.help_pages import PUZZLE_HELP
from jeeves_tui.ui.play.commands import bindings, key_help
from jeeves_tui.ui.play.errands import Errands
from jeeves_tui.ui.play.looking import Looking


class PuzzleScreen(Errands, Looking):
    HELP = PUZZLE_HELP.format(keys=key_help())
    AUTO_FOCUS = "PieceList"
    BINDINGS: ClassVar[list[BindingType]] = bindings()
