"""The user's choices about the box, before they are saved."""

from dataclasses import dataclass

from jeeves_tui.assistant import Grid
from jeeves_tui.assistant.box_photo import BoxPhoto, turn_corners, way_up_like
from jeeves_tui.session.grid import Corners, Point

OVERHANG = 0.08  # share of the photo by which a corner may lie outside it, where the lid cuts the picture off


@dataclass
class Framing:
    box: BoxPhoto
    corners: Corners
    grid: Grid | None = None
    quarters: int = 0  # clockwise turns so far
    nudged: bool = False  # the corners are the user's own, so no search may move them

    def move(self, corner: int, to: Point) -> None:
        """Raises a JeevesError, and moves nothing, if the corners would no longer frame a picture."""
        sides = self.box.width, self.box.height
        x, y = (min(max(at, -OVERHANG * side), (1 + OVERHANG) * side) for at, side in zip(to, sides, strict=True))
        a, b, c, d = ((x, y) if number == corner else old for number, old in enumerate(self.corners))
        self.corners, self.nudged = self.box.check((a, b, c, d)), True

    def take_whole(self) -> None:
        width, height = self.box.width, self.box.height
        whole = (0, 0), (width, 0), (width, height), (0, height)
        self.corners, self.nudged = self.box.check(way_up_like(whole, self.corners)), True

    def turn(self, quarters: int) -> None:
        self.corners = turn_corners(self.corners, quarters)
        self.quarters = (self.quarters + quarters) % 4
        if self.grid and quarters % 2:
            self.grid = Grid(self.grid.cols, self.grid.rows)
