"""Get a session ready for the screen. This reads photos, so it runs in a thread."""

from collections.abc import Callable

from jeeves_tui.assistant import Assistant
from jeeves_tui.progress import Progress, stretch

Opener = Callable[[Progress], Assistant]


def with_pictures(opener: Opener, progress: Progress) -> Assistant:
    """The opened session, with its pictures at hand so that drawing never waits for a photo."""
    assistant = opener(stretch(progress, 0, 0.9))
    progress("Laying out the board", 0.9)
    assistant.box_picture()
    one_a_photo = {piece.newest.photo: piece for piece in assistant.state.pieces.values()}
    for done, piece in enumerate(one_a_photo.values()):
        progress("Laying out the pieces", 0.9 + 0.1 * done / len(one_a_photo))
        assistant.cut_out(piece)
    return assistant
