"""How far have I come? In words, and as a time-lapse of the picture filling in."""

from itertools import chain

import cv2
import numpy as np

from jeeves_tui.assistant.advice import Advice
from jeeves_tui.assistant.assistant import Assistant
from jeeves_tui.assistant.questions import drawing
from jeeves_tui.assistant.questions.tally import Tally
from jeeves_tui.progress import Progress
from jeeves_tui.wording import counted

FRAMES, SIDE = 60, 640  # at most; pixels: a few seconds, and small enough to send to a friend
UNBUILT = 0.15  # brightness


def on_resuming(assistant: Assistant) -> str:
    """Empty for a puzzle that is not begun, or is over."""
    tally, last = Tally.of(assistant.state), assistant.story().last_time
    if not tally.placed or tally.finished:
        return ""
    left = f"{counted(tally.cells - tally.placed - tally.lost, 'piece')} to go."
    return f"Last time you placed {last:,}. {left}" if last else left


def so_far(assistant: Assistant) -> list[str]:
    story, said = assistant.story(), []
    if story.sittings:
        hours, minutes = divmod(round(story.time.total_seconds() / 60), 60)
        time = f"{hours} h " * bool(hours) + f"{minutes} min"
        said.append(f"{'At least ' * (not story.whole)}{counted(story.sittings, 'sitting')}, and {time} at the table.")
    ways = (story.unaided, "on your own"), (story.hinted, "with a hint"), (story.unknown, "with no record of how")
    if placed := [f"{number:,} {how}" for number, how in ways if number]:
        said.append(f"Placed: {', '.join(placed)}.")
    return said or ["Nothing is placed yet."]


def time_lapse(assistant: Assistant, advice: Advice, progress: Progress) -> list[np.ndarray]:
    art, cells = (
        drawing.shrunk(assistant.box_picture(corners=advice.corners), SIDE),
        list(chain(*assistant.placing_order())),
    )
    frames, step = [drawing.faded(art, UNBUILT)], max(-(-len(cells) // FRAMES), 1)
    for first in range(0, len(cells), step):
        progress("Drawing", first / len(cells))
        built = drawing.covered(advice.layout, cells[first : first + step], art.shape[1::-1])
        frames.append(cv2.copyTo(art, built, frames[-1].copy()))
    return frames
