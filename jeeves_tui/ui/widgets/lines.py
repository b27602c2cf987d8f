"""Columns that the lists of pieces and of hints share."""

from textual.content import Content

from jeeves_tui.ui.wording import say_chance

CELL_WIDTH = len("row 27, col 38 ")
METER_WIDTHS = range(5, 31)  # characters: a shorter bar says nothing, and a longer one no more
SURE, LIKELY = 0.9, 0.5  # chances from which a bar is green, or blue


def meter(share: float, width: int, colour: str = "$success") -> Content:
    full = round(share * width)
    return Content.assemble(("━" * full, colour), ("─" * (width - full), "$foreground 25%"))


def chance_columns(chance: float, room: int) -> Content:
    """A chance as a number, and as a bar too if there is room."""
    number = Content(f"{say_chance(chance):>4}")
    width = min(room - len(number) - 3, METER_WIDTHS[-1])
    colour = "$success" if chance >= SURE else "$primary" if chance >= LIKELY else "$warning"
    return number + "  " + meter(chance, width, colour) if width in METER_WIDTHS else number
