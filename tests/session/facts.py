"""Sessions made of facts alone, with no real photos."""

from jeeves_tui.session import events, shelf
from jeeves_tui.session.album import encode_outlines, name_for
from jeeves_tui.session.grid import Grid
from jeeves_tui.session.record import Record, now

GRID = Grid(3, 4)
CORNERS = ((0, 0), (400, 0), (400, 300), (0, 300))
BOX = name_for(b"box", ".jpg")


def photo(label, pieces=4):
    """The event that adds a photo, and its files."""
    content, outlines = label.encode(), encode_outlines([[n, 0, 90, len(label), 0, 90] for n in range(pieces)])
    event = events.AddPhoto(
        file=name_for(content, ".jpg"), name=label, outlines=name_for(outlines, ".outlines.json"), pieces=pieces
    )
    return event, {event.file: lambda: content, event.outlines: lambda: outlines}


def record(name="Lake", **changes):
    """A 3x4 puzzle with pieces A1 to A4 and B1 to B4."""
    opening = photo("a")[0], photo("bb")[0]
    return Record(name=name, saved=now(), box=BOX, grid=GRID, corners=CORNERS, opening=opening, **changes)


def saved(name="Lake", **changes):
    return shelf.create(record(name, **changes), {BOX: lambda: b"box"} | photo("a")[1] | photo("bb")[1])


def any_event(rng):
    """An event of any kind, which the state may well refuse."""
    piece, other = (f"{rng.choice('ABC')}{rng.randint(1, 4)}" for _ in range(2))
    cell = rng.randrange(4), rng.randrange(4)
    return rng.choice(
        [
            *[events.Place(piece=piece, cell=cell, turn=rng.choice([None, 10, 350]))] * 6,
            *[events.Reject(piece=piece, cell=cell), events.Merge(piece=piece, other=other)] * 2,
            *[events.Lift(piece=piece), events.Part(sighting=piece)] * 2,
            events.Remove(piece=piece),
            events.MarkCells(cells=(cell,), mark=rng.choice(["built", "lost", "open"])),
            events.NoteSide(cell=cell, side=rng.randrange(4), shape=rng.choice(["tab", "blank", None])),
            events.TurnBox(quarters=rng.randint(1, 3)),
            events.SetGrid(grid=Grid(rng.randint(3, 4), 4)),
            events.SetCorners(corners=((rng.randrange(9), 0), *CORNERS[1:])),
            events.AddBuiltPhoto(file=BOX, name="built", to_grid=((1, 0, 2), (0, 1, 3), (0, 0, 1))),
            photo("ccc")[0],
        ]
    )
