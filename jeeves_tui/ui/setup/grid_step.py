"""Give the grid, or the piece count and then one of the grids that it may stand for."""

from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Input, Label, OptionList

from jeeves_tui.assistant import Grid, likely_grids, parse_grid, read_count, suits, too_small
from jeeves_tui.errors import InputError
from jeeves_tui.ui.setup import help_pages
from jeeves_tui.ui.setup.flow import Framing, Step
from jeeves_tui.ui.widgets.dialogs import Problem
from jeeves_tui.ui.widgets.picture import Picture

OFFERED = 4  # grids: with the free cut, the list fits a small window
COUNT_WILL_DO = "The count is enough: Jeeves finds the cut from your photos. Choose one only if you have counted."
HOW_TO_COUNT = (
    "Boxes round their counts. To be sure, count the border: rows down one side, columns along the top, corners "
    "included. You can correct it later."
)


class GridStep(Step):
    TITLE, ABOUT = "Grid", help_pages.GRID
    BINDINGS: ClassVar[list[BindingType]] = [Binding("up", "choose(-1)"), Binding("down", "choose(1)")]

    _grids: tuple[Grid | None, ...] = ()  # on offer, where None is a free cut

    def __init__(self, or_count: bool = False) -> None:
        """With `or_count`, the user may leave the grid for Jeeves to find."""
        super().__init__()
        self._or_count = or_count

    def compose(self) -> ComposeResult:
        yield Label("How many pieces does the box say? Or give rows x columns.", classes="ask")
        with Horizontal(classes="panes"):
            with Vertical(classes="form"):
                yield Input(placeholder="1000, or 27x38", id="grid", compact=True)
                grids = OptionList(id="grids")
                grids.can_focus = False  # the arrows choose while the field keeps the typing
                yield grids
                yield Label(id="doubts", markup=False)
                yield Label(COUNT_WILL_DO if self._or_count else HOW_TO_COUNT, classes="tip")
            yield Picture()

    def enter(self, framing: Framing) -> None:
        super().enter(framing)
        if framing.count or framing.grid:
            self.query_one(Input).value = str(framing.count or framing.grid)
        self.query_one(Picture).show(framing.flat())
        self._suggest()

    def grid(self) -> Grid | None:
        """The chosen grid, or None for a free cut. Raises a JeevesError if what is typed leads to neither."""
        return self._read()[self.query_one(OptionList).highlighted or 0]

    def count(self) -> int | None:
        """The piece count, if the cut is free or the user leaves the grid to be found from it."""
        if self.grid() is None:
            return read_count(self.query_one(Input).value)
        return None if self.query_one(OptionList).highlighted else self._open_count()

    def _open_count(self) -> int | None:
        return read_count(self.query_one(Input).value) if self._or_count else None

    def action_choose(self, by: int) -> None:
        grids = self.query_one(OptionList)
        if self._grids:
            grids.highlighted = ((grids.highlighted or 0) + by) % len(self._grids)

    def _read(self) -> list[Grid | None]:
        typed, shape = self.query_one(Input).value, self.framing.box.shape(self.framing.corners)
        if not typed.strip():
            raise InputError("Type the piece count from the box, or rows x columns.")
        if (count := read_count(typed)) is not None:
            grids = likely_grids(count, shape)
            return [*(grids[:1] if self._or_count else []), *grids[: OFFERED - self._or_count], None]
        grid = parse_grid(typed)
        swapped = Grid(grid.cols, grid.rows)
        return [grid, swapped] if suits(swapped, shape) and not suits(grid, shape) else [grid]

    @on(Input.Changed)
    def _suggest(self) -> None:
        self.screen.query_one(Problem).show("")
        try:
            self._grids = tuple(self._read())
        except InputError:  # half typed: Enter says what is wrong
            self._grids = ()
        grids = self.query_one(OptionList)
        entries = list(map(_entry, self._grids))
        if entries and self._grids[0] and self._open_count():
            entries[0] = Content.assemble(
                ("Let Jeeves find it", "bold"), f"  likely {'a free cut' if self.framing.outline else self._grids[0]}"
            )
        grids.set_options(entries)
        grids.display = bool(self._grids)
        grids.border_title = "Likely grids · ↑ ↓ choose" if len(self._grids) > 1 else None
        free = self.framing.cut == "free" and None in self._grids
        grids.highlighted = self._grids.index(None) if free else 0 if self._grids else None
        self._show()

    @on(OptionList.OptionHighlighted)
    def _show(self) -> None:
        picture, label = self.query_one(Picture), self.query_one("#doubts", Label)
        grid = self._grids[self.query_one(OptionList).highlighted or 0] if self._grids else None
        grid = (
            None if self.framing.outline and self._open_count() and not self.query_one(OptionList).highlighted else grid
        )
        picture.border_title = f"{grid.cols} across, {grid.rows} down" if grid else "The puzzle"
        lines = doubts(self.framing, grid) if grid else []
        label.update("\n".join(f"! {line}" for line in lines))
        label.display = bool(lines)


def doubts(framing: Framing, grid: Grid) -> list[str]:
    shape, swapped = framing.box.shape(framing.corners), Grid(grid.cols, grid.rows)
    if suits(grid, shape):
        return too_small(framing.corners, grid)
    mend = f"Rows come first: did you mean {swapped}?" if suits(swapped, shape) else "Check the grid and the corners."
    return [f"{grid} does not suit this picture's shape. {mend}", *too_small(framing.corners, grid)]


def _entry(grid: Grid | None) -> Content:
    if grid is None:
        return Content.assemble(("No rows and columns", "bold"), "  a free cut")
    return Content.assemble((f"{grid.rows:>3} rows x {grid.cols} columns", "bold"), f"  {grid.cells:,} pieces")
