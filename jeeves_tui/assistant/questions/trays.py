"""How should I sort? Each way of sorting puts a loose piece in one tray at most."""

from collections import defaultdict
from dataclasses import dataclass

from jeeves_tui.assistant.advice import Advice
from jeeves_tui.assistant.assistant import Assistant
from jeeves_tui.assistant.hint_steps import Area, HintStep
from jeeves_tui.assistant.questions import colours
from jeeves_tui.assistant.questions.next_moves import LIKELY, areas, first_hints, flat_sides
from jeeves_tui.progress import Progress, unwatched

MOST_TRAYS = 12  # of regions: as many as fit round a table
SAMPLES = 8  # pixels along a piece's side that vote on its colour


@dataclass(frozen=True)
class Tray:
    name: str
    pieces: tuple[str, ...]
    area: Area | None = None
    swatch: colours.Rgb | None = None


def edge_trays(advice: Advice) -> list[Tray]:
    """Flat sides are there for anyone to see, so these give nothing away."""
    held: dict[str, list[str]] = {"Corners": [], "Edges": [], "Inner pieces": []}
    for piece, hint in first_hints(advice).items():
        flats = flat_sides(advice.state.grid, (hint.row, hint.col))
        held["Corners" if flats > 1 else "Edges" if flats else "Inner pieces"].append(piece)
    return [Tray(name, tuple(pieces)) for name, pieces in held.items() if pieces]


def region_trays(advice: Advice, step: HintStep, progress: Progress = unwatched) -> list[Tray]:
    """By neighbourhood where the step allows it and the trays are few enough, and otherwise by part."""
    tiles, hints = areas(advice.state.grid, "neighbourhood"), first_hints(advice)
    if step == "part" or len(set(tiles.values())) > MOST_TRAYS:
        tiles = areas(advice.state.grid, "part")
    held: dict[Area, list[str]] = {area: [] for area in sorted(set(tiles.values()), key=lambda one: next(iter(one)))}
    unsure = []
    for done, (piece, hint) in enumerate(hints.items()):
        progress("Sorting", done / len(hints))
        area = tiles[hint.row, hint.col]
        within = slice(area.rows.start, area.rows.stop), slice(area.cols.start, area.cols.stop)
        if hint.chance >= LIKELY or advice.heat(piece)[within].sum() >= LIKELY:
            held[area].append(piece)
        else:
            unsure.append(piece)
    trays = [Tray(area.words.capitalize(), tuple(pieces), area) for area, pieces in held.items()]
    return [tray for tray in (*trays, Tray("Could go anywhere", tuple(unsure))) if tray.pieces]


def colour_trays(assistant: Assistant, advice: Advice, progress: Progress = unwatched) -> list[Tray]:
    """Fullest first. A piece takes the box's colour at its hint, which no lamp or shadow on the table has tinted."""
    rows, cols = advice.state.grid
    art = colours.families(assistant.box_picture((cols * SAMPLES, rows * SAMPLES), advice.corners))
    cells, hints, held = art.reshape(rows, SAMPLES, cols, SAMPLES), first_hints(advice), defaultdict(list)
    for done, (name, piece) in enumerate(advice.state.pieces.items()):
        progress("Sorting", done / len(advice.state.pieces))
        if name in hints:
            held[colours.commonest(cells[hints[name].row, :, hints[name].col])].append(name)
        elif not piece.placed:
            own = assistant.cut_out(piece, size=2 * SAMPLES)
            held[colours.commonest(colours.families(own[..., :3])[own[..., 3] > 127])].append(name)
    trays = [Tray(name, tuple(pieces), swatch=colours.FAMILIES[name]) for name, pieces in held.items()]
    return sorted(trays, key=lambda tray: -len(tray.pieces))
