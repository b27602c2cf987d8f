"""Pieces drawn joined: a group that belongs together, or the block in the user's hands with a new piece going in."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from jeeves_tui.assistant.advice import Advice
from jeeves_tui.assistant.assistant import Assistant
from jeeves_tui.assistant.pictures import CROP_SIDE
from jeeves_tui.assistant.questions.drawing import MARKER
from jeeves_tui.assistant.questions.neighbours import Lead, Neighbours
from jeeves_tui.hint import Hint, Join
from jeeves_tui.session.state import Piece
from jeeves_tui.vision.pieces.shape import read_shapes
from jeeves_tui.vision.pixels import resized

CELL, LONGEST = 120, 420  # pixels across a drawn piece at most, and along all of them but for the tabs
TAB_ROOM = 0.45  # of a cell, round each piece, for the tabs that stick out
SEAM = 0.92  # of its true size a piece is drawn, so that the cuts show at a dozen pixels a piece
SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2  # clockwise from the top left
MOST_DRAWN, MOST_BUILT = 100, 12  # pieces nearest the join: of a block, and of what is placed
CHEQUER = 0.85, 0.62  # brightness of the pieces in turn, by which plain ones can be counted where no cut shows
ASIDE = 0.5  # widths from the middle of a block, within which a place is on no side of it
RING = 1 / 60  # of the picture's longer side


@dataclass(frozen=True)
class Fitting:
    """How a block lies in the user's hands, which stays the same from one join to the next."""

    laid: tuple[tuple[str, Hint], ...]  # nearest the join first
    new: tuple[str, ...]  # the piece to fit and any joined to it; none where only the side is told
    way: float  # clockwise degrees from up, in which the first piece's side faces
    side: float  # the same from the middle of the block to the new piece

    @property
    def against(self) -> str:
        return self.laid[0][0]

    @property
    def turn(self) -> float:
        """Of the new piece, from how it lies."""
        return dict(self.laid)[self.new[0]].turn


def fitting(neighbours: Neighbours, piece: str, facing: float, lead: Lead | None) -> Fitting:
    """The smaller of two blocks goes into the larger, and any into what is placed."""
    advice, pieces, other = neighbours.advice, neighbours.state.pieces, lead.other if lead else None
    if lead and neighbours.holds_more(lead.other, piece):
        piece, other, facing = lead.other, piece, lead.join.other_facing
    new = neighbours.cluster(other) if other else []
    links = {piece: [(other, _seen_from(lead, piece))]} if lead and other else {}
    cells, turns = {piece: 0j}, {piece: -facing}
    for name in (found := [piece]):
        for mate, join in [*links.get(name, ()), *advice.neighbours(name)]:
            built = pieces[name].placed and mate in pieces and pieces[mate].placed and len(found) < MOST_BUILT
            if mate not in cells and (built or neighbours.are_joined(name, mate) or (name, mate) == (piece, other)):
                quarters = round((join.facing + turns[name]) / 90)
                cells[mate], turns[mate] = cells[name] - 1j ** (quarters + 1), 90 * quarters + 180 - join.other_facing
                found.append(mate)
    if posed := advice.as_joined(found, -facing):
        turns |= {name: turn for name, (_, turn) in posed.items()}
    first = piece if pieces[piece].placed else neighbours.first_joined(found)
    spin = (pieces[first].turn or 0) - turns[first]
    spin = spin if posed else 90 * round(spin / 90)
    spun = {name: cells[name] * 1j ** round(spin / 90) for name in found[:MOST_DRAWN]}
    laid = tuple(
        (name, Hint(round(at.imag), round(at.real), (turns[name] + spin) % 360, 1)) for name, at in spun.items()
    )
    middles = {name: complex(*outline.mean(0)) for name, (outline, _) in posed.items()} or cells
    out = middles.get(other or "", -1j) - np.mean([at for name, at in middles.items() if name not in new])
    side = np.degrees(np.angle(out)) + 90 if abs(out) > ASIDE else 0
    return Fitting(laid, tuple(name for name in new if name in spun), spin % 360, float(side + spin) % 360)


def _seen_from(lead: Lead, piece: str) -> Join:
    join = lead.join
    return join if piece == lead.piece else join._replace(facing=join.other_facing, other_facing=join.facing)


class JoinedPictures:
    """Keeps the pieces that it has drawn, since a block gains one at a time."""

    def __init__(self, assistant: Assistant) -> None:
        self._assistant = assistant
        self._tile = lru_cache(2 * MOST_DRAWN)(self._draw_tile)

    def of_fitting(self, advice: Advice, fitted: Fitting) -> np.ndarray:
        return self.of_group(advice, dict(fitted.laid), fitted.new, None if fitted.new else fitted.way)

    def of_group(
        self, advice: Advice, group: Mapping[str, Hint], ringed: Collection[str] = (), way: float | None = None
    ) -> np.ndarray:
        """RGBA, with a spot beyond the first piece if a `way` is given."""
        tiles, boxes = self._laid(advice, group)
        towards = np.array([np.sin(np.radians(way or 0)), -np.cos(np.radians(way or 0))])
        spot = next(iter(boxes.values())).mean(0) + 0.9 * towards * (way is not None)
        corners = np.vstack([*boxes.values(), spot - 0.4, spot + 0.4])
        cell = min(CELL, LONGEST / np.ptp(corners, axis=0).max())
        ring = round(RING * cell * np.ptp(corners, axis=0).max())
        origin = corners.min(0) - ring / cell
        width, height = (np.ptp(corners, axis=0) * cell + 2 * ring + 3).astype(int).tolist()
        canvas, fresh = np.zeros((height, width, 4), np.uint8), np.zeros((height, width), np.uint8)
        for name, box in boxes.items():
            (left, top), (right, bottom) = np.rint((box - origin) * cell).astype(int).tolist()
            tile, window = resized(tiles[name], right - left, bottom - top), np.s_[top:bottom, left:right]
            own = (tile[..., 3] > 127).view(np.uint8)
            if name in ringed:
                fresh[window] |= own
            elif ringed or way is not None:
                shade = CHEQUER[advice.layout.has_rows and (group[name].row + group[name].col) % 2]
                tile = cv2.multiply(tile, (shade, shade, shade, 1))
            cv2.copyTo(tile, own, canvas[window])
        pen = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * ring + 1,) * 2)
        canvas[cv2.dilate(fresh, pen) > fresh] = *MARKER, 255
        if way is not None:
            cv2.circle(canvas, ((spot - origin) * cell).astype(int).tolist(), round(0.3 * cell), (*MARKER, 255), -1)
        return canvas

    def _laid(self, advice: Advice, group: Mapping[str, Hint]) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
        """Each piece's picture, and its top left and bottom right in widths of a piece."""
        state, tiles, boxes, shapes = self._assistant.state, {}, {}, []
        posed = advice.as_joined(list(group), next(iter(group.values())).turn)
        for name in posed or group:
            piece, turn = state.piece(name), posed[name][1] if posed else group[name].turn
            photo = state.photos[piece.newest.photo].outlines, advice.is_flipped(piece.newest)
            tiles[name], shape = self._tile(Piece((piece.newest,)), *photo, round(turn) % 360, not posed)
            shapes.append(shape)
        for name, (outline, _) in posed.items():
            middle, radius = cv2.minEnclosingCircle(outline.astype(np.float32))
            boxes[name] = middle + radius * SEAM * np.array([[-1], [1]])
        shape = np.mean(shapes, 0) / np.mean(shapes)
        for name in () if posed else group:
            boxes[name] = (np.array(group[name][1::-1]) + (0.5 + TAB_ROOM) * np.array([[-1], [1]])) * shape
        return tiles, boxes

    def _draw_tile(
        self, piece: Piece, _file: str, flipped: bool, turn: int, square: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        """With its width and height. On a grid it is fitted by its corners, since photos differ in scale and slant."""
        cut_out = self._assistant.cut_out(piece, turn)
        if not square:
            return cut_out, np.ones(2)
        outline = self._assistant.outline(piece.newest)
        corners = _upright_corners(outline[::-1] * (-1, 1) if flipped else outline, turn)
        fit = np.linalg.lstsq(np.c_[corners, np.ones(4)], (SQUARE * SEAM + 0.5 + TAB_ROOM) * CELL, rcond=None)[0].T
        return cv2.warpAffine(cut_out, fit, (round((1 + 2 * TAB_ROOM) * CELL),) * 2), (corners * SQUARE).sum(0)


def _upright_corners(outline: np.ndarray, turn: float) -> np.ndarray:
    """The corners in the piece's turned cut-out, which just holds its enclosing circle, from the top left."""
    middle, radius = cv2.minEnclosingCircle(outline.astype(np.float32))
    spun = (read_shapes([outline])[0].corners - middle) @ (1, 1j) * np.exp(1j * np.radians(turn))
    corners = np.c_[spun.real, spun.imag] * CROP_SIDE / (2 * int(radius) + 5) + CROP_SIDE / 2
    return np.roll(corners, -int(corners.sum(1).argmin()), axis=0)
