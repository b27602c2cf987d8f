"""How should I sort? Into trays by edge, region, colour or shape, or into groups that join."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from jeeves_tui.assistant.advice import Advice
from jeeves_tui.assistant.assistant import Assistant
from jeeves_tui.assistant.hint_steps import Area, HintStep
from jeeves_tui.assistant.questions.board import areas, first_hints
from jeeves_tui.assistant.questions.doubt import chance_within, worth_showing
from jeeves_tui.assistant.questions.shapes import Pattern, patterns
from jeeves_tui.hint import PROBABLE, SURE, Hint
from jeeves_tui.progress import Progress, unwatched

Rgb = tuple[int, int, int]

FAMILIES: dict[str, Rgb] = {  # each with a swatch
    "Red": (205, 60, 55),
    "Orange": (235, 145, 55),
    "Yellow": (235, 210, 80),
    "Green": (85, 160, 75),
    "Blue": (80, 140, 215),
    "Purple": (145, 100, 190),
    "Pink": (235, 150, 180),
    "Brown": (135, 95, 60),
    "Dark green": (40, 90, 45),
    "Dark blue": (35, 60, 115),
    "White and cream": (240, 236, 222),
    "Grey": (140, 140, 140),
    "Near black": (45, 45, 50),
}
NAMES = list(FAMILIES)

HUE_ENDS = (14, 42, 68, 172, 255, 300, 345)  # degrees at which red, orange and so on to pink end; then red again
DARK = 0.22  # brightness, from 0 to 1, under which no hue shows on a table
DEEP = 0.5  # brightness that parts blues and greens in two: sky, water and leaves are most of most puzzles
DULL = 0.62  # brightness under which orange reads as brown, and yellow as brown or olive
LIGHT = 0.76  # brightness from which a colourless print is white
OLIVE = 52  # degrees of hue from which a dull yellow is green
COLOURLESS = 0.13  # saturation under which a print is white or grey
PALE = 0.33  # saturation under which a light red is pink, and a light orange or yellow is cream


STRAYS = "Not from this puzzle"
MOST_TRAYS = 12  # of regions: as many as fit round a table
SAMPLES = 8  # pixels along a piece's side that vote on its colour


Group = Mapping[str, Hint]

CELL = 160  # pixels across a drawn piece: about what its crop holds


def families(pixels: np.ndarray) -> np.ndarray:
    """The index into NAMES of each pixel of an RGB picture."""
    hue, saturation, brightness = np.moveaxis(cv2.cvtColor(pixels.astype(np.float32) / 255, cv2.COLOR_RGB2HSV), -1, 0)
    by_hue = np.searchsorted(HUE_ENDS, hue) % len(HUE_ENDS)
    warm = np.isin(by_hue, (NAMES.index("Orange"), NAMES.index("Yellow")))
    pale, dull = (saturation < PALE) & (brightness >= LIGHT), brightness < DULL
    green = (by_hue == NAMES.index("Green")) | (warm & dull & (hue >= OLIVE))
    exceptions = {
        "Near black": brightness < DARK,
        "White and cream": pale & (warm | (saturation < COLOURLESS)),
        "Grey": saturation < COLOURLESS,
        "Dark blue": (by_hue == NAMES.index("Blue")) & (brightness < DEEP),
        "Dark green": green & (brightness < DEEP),
        "Green": green,
        "Brown": warm & dull,
        "Pink": pale & (by_hue == NAMES.index("Red")),
    }
    return np.select(list(exceptions.values()), [NAMES.index(name) for name in exceptions], by_hue)


def commonest(indices: np.ndarray) -> str:
    """By a vote, since the mean of a red and green piece is a brown that it does not have."""
    return NAMES[np.bincount(indices.ravel(), minlength=1).argmax()]


@dataclass(frozen=True)
class Tray:
    name: str
    pieces: tuple[str, ...]
    area: Area | None = None
    swatch: Rgb | None = None
    sign: str = ""  # of a shape


def loose(advice: Advice) -> list[str]:
    """But for the strays."""
    return [name for name, piece in advice.state.pieces.items() if not (piece.placed or advice.is_stray(name))]


def trays(
    kind: str, assistant: Assistant, advice: Advice, step: HintStep, progress: Progress = unwatched
) -> list[Tray]:
    """One way to sort, and last the strays."""
    if kind == "regions":
        found = region_trays(advice, step, progress)
    elif kind == "colours":
        found = colour_trays(assistant, advice, progress)
    else:
        found = edge_trays(advice) if kind == "edges" else shape_trays(advice)
    strays = tuple(filter(advice.is_stray, advice.state.pieces))
    return found + [Tray(STRAYS, strays)] * bool(strays)


def to_work_on(assistant: Assistant, advice: Advice, progress: Progress = unwatched) -> dict[str, tuple[str, ...]]:
    """The pieces of every tray, by its name."""
    kinds = "edges", "colours", "regions", "shapes"
    found = (tray for kind in kinds for tray in trays(kind, assistant, advice, assistant.hint_step, progress))
    return with_corners(found)


def with_corners(some: Iterable[Tray]) -> dict[str, tuple[str, ...]]:
    """Whoever builds the edges wants those too."""
    held = {tray.name: tray.pieces for tray in some}
    return held | {"Edges": held.get("Corners", ()) + held["Edges"]} if "Edges" in held else held


def shape_trays(advice: Advice) -> list[Tray]:
    """Inner pieces by their tabs, then edges and corners. Shapes are there for anyone to see."""
    held: dict[Pattern, list[str]] = defaultdict(list)
    shapes = patterns(advice)
    for piece in filter(shapes.__contains__, loose(advice)):
        held[shapes[piece]].append(piece)
    return [Tray(pattern.name, tuple(held[pattern]), sign=pattern.sign) for pattern in sorted(held)]


def edge_trays(advice: Advice) -> list[Tray]:
    """Flat sides are there for anyone to see, so these give nothing away."""
    held: dict[str, list[str]] = {"Corners": [], "Edges": [], "Inner pieces": [], "Not known": []}
    hints, shapes, layout = first_hints(advice), patterns(advice), advice.layout
    gaps = filter(layout.is_open, np.ndindex(*advice.state.grid))
    most = max(map(layout.on_border, gaps), default=0) if layout.has_rows else 2  # a worn tab can pass for flat
    for piece in loose(advice):
        hint, shape = hints.get(piece), shapes.get(piece)
        flats = advice.layout.on_border(hint.spot) if hint else 0
        if shape and shape.flats <= 2 and not (hint and hint.chance >= SURE):  # a square tile's sides say nothing
            flats = shape.flats
        flats = min(flats, most)
        known = shape or advice.layout.has_rows or (hint and hint.chance >= PROBABLE)
        held[("Corners" if flats > 1 else "Edges" if flats else "Inner pieces") if known else "Not known"].append(piece)
    return [Tray(name, tuple(pieces)) for name, pieces in held.items() if pieces]


def region_trays(advice: Advice, step: HintStep, progress: Progress = unwatched) -> list[Tray]:
    """By neighbourhood where the step allows it and the trays are few enough, and otherwise by part."""
    by_part = step == "part" or len(set(areas(advice.state.grid, "neighbourhood").values())) > MOST_TRAYS
    size: HintStep = "part" if by_part else "neighbourhood"
    tiles, pieces = areas(advice.state.grid, size), loose(advice)
    held: dict[Area, list[str]] = {area: [] for area in sorted(set(tiles.values()), key=lambda one: next(iter(one)))}
    unsure = []
    for done, piece in enumerate(pieces):
        progress("Sorting", done / len(pieces))
        hints = worth_showing(advice, piece, advice.hints.get(piece, []), size)
        area = tiles[hints[0].row, hints[0].col] if hints else None
        if area and (hints[0].chance >= PROBABLE or chance_within(advice, piece, area) >= PROBABLE):
            held[area].append(piece)
        else:
            unsure.append(piece)
    trays = [Tray(advice.layout.name_area(area).capitalize(), tuple(own), area) for area, own in held.items()]
    return [tray for tray in (*trays, Tray("Could go anywhere", tuple(unsure))) if tray.pieces]


def colour_trays(assistant: Assistant, advice: Advice, progress: Progress = unwatched) -> list[Tray]:
    """Fullest first. A piece takes the box's colour at its hint, which no lamp or shadow on the table has tinted."""
    rows, cols = advice.state.grid
    art = families(assistant.box_picture((cols * SAMPLES, rows * SAMPLES), advice.corners))
    cells, hints, held = art.reshape(rows, SAMPLES, cols, SAMPLES), first_hints(advice), defaultdict(list)
    for done, name in enumerate(pieces := loose(advice)):
        progress("Sorting", done / len(pieces))
        if name in hints:
            held[commonest(cells[hints[name].row, :, hints[name].col])].append(name)
        else:
            own = assistant.cut_out(name, size=2 * SAMPLES)
            held[commonest(families(own[..., :3])[own[..., 3] > 127])].append(name)
    trays = [Tray(name, tuple(own), swatch=FAMILIES[name]) for name, own in held.items()]
    return sorted(trays, key=lambda tray: -len(tray.pieces))


def groups(advice: Advice) -> list[Group]:
    """Largest first. Groups, and the pieces in each, follow the photos' order, which says nothing of their places."""
    order = {piece: number for number, piece in enumerate(advice.state.pieces)}
    found = [{piece: group[piece] for piece in sorted(group, key=order.__getitem__)} for group in advice.groups()]
    return sorted(found, key=lambda group: (-len(group), order[next(iter(group))]))


def layout(group: Group) -> list[list[str | None]]:
    """The ids as the pieces lie when joined, with None for a hole."""
    at = {(hint.row, hint.col): piece for piece, hint in group.items()}
    rows, cols = (range(min(line), max(line) + 1) for line in zip(*at, strict=True))
    return [[at.get((row, col)) for col in cols] for row in rows]


def draw_apart(assistant: Assistant, pieces: Sequence[str]) -> np.ndarray:
    """RGBA of the pieces side by side, as they lie on the table."""
    across = int(np.ceil(np.sqrt(len(pieces))))
    canvas = np.zeros((-(-len(pieces) // across) * CELL, across * CELL, 4), np.uint8)
    for number, piece in enumerate(pieces):
        top, left = (CELL * place for place in divmod(number, across))
        canvas[top : top + CELL, left : left + CELL] = assistant.cut_out(piece, size=CELL)
    return canvas
