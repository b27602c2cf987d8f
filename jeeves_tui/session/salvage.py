"""Pick what can still be read out of a session file and its spare, when neither is whole."""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from jeeves_tui.errors import JeevesError
from jeeves_tui.hint import Spot, cell_at
from jeeves_tui.session import events
from jeeves_tui.session.album import OUTLINES, Album
from jeeves_tui.session.grid import MOST_CELLS, Corners, Grid, check_corners, check_count, check_grid
from jeeves_tui.session.record import Record, Settings, now
from jeeves_tui.session.rules import play
from jeeves_tui.session.state import State

ANY_CORNERS = ((0, 0), (1000, 0), (1000, 1000), (0, 1000))

_HEAD: dict[str, Any] = {
    "name": events.Text,
    "settings": Settings,
    "box": events.KeptFile | None,
    "grid": Grid | None,
    "count": int,
    "corners": Corners | None,
    "position": int,
}
_CHECKS: dict[str, Callable[[Any], object]] = {"grid": check_grid, "count": check_count, "corners": check_corners}
_EVENT = re.compile(rb'\{"do":(?:[^{}"\n]|"(?:[^"\\\n]|\\.)*+")*+\}')
# What comes just before an event where none is missing.
_JOINT = re.compile(rb'(?:\},|\}\],\n+\[|"opening":\[|(?:\}|"opening":\[)\],"position":\d+,"steps":\[\n+\[)\Z')
_LONGEST_JOINT = 60  # bytes
_AN_EVENT: TypeAdapter[events.Event] = TypeAdapter(events.Event)


class _Scrap(NamedTuple):
    event: events.Event
    end: int  # in the file
    joint: bytes | None  # None if events may be missing before it


class Salvage(NamedTuple):
    record: Record
    guessed: list[str]  # the parts of the head that had to be made up


def salvage(copies: Sequence[bytes], album: Album, name: str) -> Salvage | None:
    """The most that the copies still tell, or None if that is no puzzle."""
    scraps = _pooled([_scraps(content) for content in copies])
    head = {key: value for content in reversed(copies) for key, value in _head(content).items()}
    named = {getattr(scrap.event, key, None) for scrap in scraps.values() for key in ("file", "outlines")}
    unnamed = album.names() - named - {head.get("box")}
    outlines = {one for one in unnamed if one.endswith(OUTLINES)}
    photos = unnamed - outlines
    if "box" not in head:
        # Where the corners are lost too, an album with no photo to spare tells that there was no box.
        if not head.get("corners", photos or not named & album.names()):
            head["box"] = None
        elif len(photos) == 1 and not outlines:
            head["box"] = photos.pop()
    if "box" not in head or not (scraps or "grid" in head):
        return None
    guessed = []
    if not head.get("grid") and "count" not in head:
        guessed.append("grid")
        head |= _guessed_size(head, scraps)
    if head["box"] and not head.get("corners"):
        guessed.append("corners")
    corners = head["box"] and (head.get("corners") or ANY_CORNERS)
    head = {"name": name, "saved": now(), "grid": None} | head | {"corners": corners}
    if head["grid"]:
        head.pop("count", None)

    gaps = [at for at, scrap in scraps.items() if scrap.joint is None]
    if outlines:  # a photo's event is lost, and the letters of those after it depend on where it stood
        lost = _photo_event(album, *photos, *outlines) if len(photos) == len(outlines) == 1 else None
        if lost and len(gaps) <= 1:
            at = gaps[0] - 1 if gaps else max(map(len, copies))
            scraps = dict(sorted((scraps | {at: _Scrap(lost, at, None)}).items()))
        elif gaps:
            scraps = {at: one for at, one in scraps.items() if at < gaps[0] or type(one.event) is not events.AddPhoto}
    return Salvage(_replayed(head, scraps, copies), guessed)


def _scraps(content: bytes) -> dict[int, _Scrap]:
    """By where each starts."""
    scraps: dict[int, _Scrap] = {}
    end = 0
    for match in _EVENT.finditer(content):
        with suppress(ValueError):
            event, start = _AN_EVENT.validate_json(match[0]), match.start()
            joint = _JOINT.search(content[max(start - _LONGEST_JOINT, 0) : start])
            follows = joint and (len(joint[0]) == start - end + 1 if joint[0].startswith(b"}") else not scraps)
            end = match.end()
            scraps[start] = _Scrap(event, end, joint[0] if joint and follows else None)
    return scraps


def _pooled(found: list[dict[int, _Scrap]]) -> dict[int, _Scrap]:
    """The fullest copy's, with its gaps filled from a copy whose bytes line up with it."""
    best, *others = sorted(found, key=len, reverse=True)
    for other in others:
        alike = [best[at].event == other[at].event for at in best.keys() & other.keys()]
        if sum(alike) > len(alike) / 2:
            best = other | best | {at: one for at, one in other.items() if at in best and best[at].joint is None}
    return dict(sorted(best.items()))


def _head(content: bytes) -> dict[str, Any]:
    text = content.partition(b'{"do":')[0].decode(errors="replace")
    head: dict[str, Any] = {}
    for key, kind in _HEAD.items():
        with suppress(ValueError, JeevesError, RecursionError):
            within = content.decode(errors="replace") if key == "position" else text
            raw, _ = json.JSONDecoder().raw_decode(within.partition(f'"{key}":')[2].lstrip())
            value = TypeAdapter(kind).validate_python(raw)
            head[key] = _CHECKS[key](value) if key in _CHECKS and value is not None else value
    return head


def _guessed_size(head: dict[str, Any], scraps: dict[int, _Scrap]) -> dict[str, Any]:
    """With no box and no move that names a cell, the pieces can show the grid again."""
    least = _least_grid(scraps)
    if head["box"] or ("grid" not in head and least.cells > 1):
        return {"grid": least}
    pieces = sum(one.event.pieces for one in scraps.values() if type(one.event) is events.AddPhoto)
    return {"count": min(max(pieces, 1), MOST_CELLS)}


def _least_grid(scraps: dict[int, _Scrap]) -> Grid:
    cells: list[Spot] = [(0, 0)]
    for event, *_ in scraps.values():
        cells += event.cells if isinstance(event, events.MarkCells) else [getattr(event, "cell", (0, 0))]
    with suppress(JeevesError):
        return check_grid(Grid(*(max(line) + 1 for line in zip(*map(cell_at, cells), strict=True))))
    return Grid(100, 100)


def _photo_event(album: Album, file: str, outlines: str) -> events.AddPhoto | None:
    with suppress(JeevesError, ValueError, TypeError):
        return events.AddPhoto(file=file, name=file, outlines=outlines, pieces=len(json.loads(album.read(outlines))))
    return None


def _replayed(head: dict[str, Any], scraps: dict[int, _Scrap], copies: Sequence[bytes]) -> Record:
    """The record of those events that the rules still allow."""
    state = State.new(head["box"], head["grid"], head["corners"], head.get("count"))
    position = head.pop("position", None)
    opening_ends = next((at for content in copies if (at := content.find(b'"steps":[')) > 0), 0)
    steps: list[list[events.Event]] = [[]]  # the opening first
    standing = None
    for at, (event, _, joint) in scraps.items():
        if joint and joint.endswith(b"\n\n["):
            standing = len(steps)
        if at > opening_ends and joint != b"}," and not (joint or b"").endswith(b'"opening":['):
            steps.append([])
        with suppress(JeevesError):
            state = play(state, [event])
            steps[-1].append(event)
    if standing is None:
        standing = len(steps) if position is None else max(position, 0) + 1
    moves = tuple(tuple(step) for step in steps[1:] if step)
    return Record(**head, opening=tuple(steps[0]), steps=moves, position=sum(map(bool, steps[1:standing])))
