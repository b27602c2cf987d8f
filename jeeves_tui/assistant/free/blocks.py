"""Part a photo's blocks by the pieces of a free cut that the session has."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from jeeves_tui.assistant.analysis import recall_cutouts
from jeeves_tui.assistant.photo_files import Outlined, find_outlines, outlined
from jeeves_tui.matching.free.evidence import FreeEvidence
from jeeves_tui.matching.reidentify.blocks import part_block
from jeeves_tui.matching.rows import concatenated
from jeeves_tui.progress import Progress, stretch, unwatched
from jeeves_tui.session.album import Album
from jeeves_tui.session.state import State
from jeeves_tui.vision.outline import as_points
from jeeves_tui.vision.pieces.wholes import large_things, painted_out

# Takes a photo and what the finder made of it.
Parter = Callable[[np.ndarray, Outlined, Progress], Outlined]


def parter_for(album: Album, state: State) -> Parter | None:
    return partial(_with_blocks, album, state) if state.cut == "free" and len(state.pieces) > 1 else None


def _with_blocks(album: Album, state: State, photo: np.ndarray, found: Outlined, progress: Progress) -> Outlined:
    if not (things := large_things(photo, found.outlines)):
        return found
    cutouts, firsts = recall_cutouts(album, state.photos, unwatched), [one.first for one in state.pieces.values()]
    known = concatenated([cutouts[seen.photo][seen.outline : seen.outline + 1] for seen in firsts])
    evidence = FreeEvidence.of_pieces(known, np.zeros(len(known), int), len(known))
    blocks, pieces, joins = [], list[np.ndarray](), list[tuple[int, int]]()
    for done, thing in enumerate(things):
        tick = partial(stretch(progress, done / len(things), done / len(things)), "Looking for joined pieces")
        if parted := part_block(photo, thing, evidence, tick):
            blocks.append(thing)
            joins += [(len(pieces) + one, len(pieces) + other) for one, other in parted[1]]
            pieces += list(as_points(parted[0]))
    if not blocks:
        return found
    # Blocks mislead the finder about the size of the loose pieces.
    loose = find_outlines(painted_out(photo, blocks), stretch(progress, 1, 1))
    first = len(loose.saved)
    joins = [(first + one, first + other) for one, other in joins]
    return replace(loose, saved=loose.saved + outlined(pieces).saved, joins=joins)
