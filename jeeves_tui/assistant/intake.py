"""Take in the user's files: the box, and photos of pieces, several at a time."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Event
from typing import TypeVar

import cv2
import numpy as np

from jeeves_tui.errors import InputError, PhotoError
from jeeves_tui.hints.batches import share_cores
from jeeves_tui.progress import Progress, Stopped
from jeeves_tui.session.grid import Corners, Grid, check_corners
from jeeves_tui.storage import trying_to
from jeeves_tui.vision.box import find_art
from jeeves_tui.vision.finder import find_pieces
from jeeves_tui.vision.photo import check_photo

AT_ONCE = 2  # photos: each takes hundreds of megabytes while it is searched
HEARTBEAT = 0.1  # seconds between reports of progress, which is also how soon a stop is noticed
LEAST_ON_PHOTO = 0.25  # share of the art: with less, the corners were measured on some other photo
MOST_BYTES = 1_000_000_000  # above an uncompressed photo of the most pixels that Jeeves reads
PHOTO_SUFFIXES = {".jpg", ".jpeg", ".png", ".heic", ".heif", ".webp", ".tif", ".tiff"}
TENTHS = 10  # outlines are saved in tenths of a pixel

Photo = TypeVar("Photo")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Found:
    """The pieces in a photo, as they are saved, so that a resumed session gives the same hints."""

    saved: list[list[int]]
    notes: Sequence[str] = ()

    @property
    def outlines(self) -> list[np.ndarray]:
        """Each as (n, 2) x, y in the photo's pixels."""
        return [np.array(outline, float).reshape(-1, 2) / TENTHS for outline in self.saved]


def is_photo(path: Path) -> bool:
    """By its name. Hidden files are not: sync tools copy under such names, and macOS keeps notes in them."""
    return path.suffix.lower() in PHOTO_SUFFIXES and not path.name.startswith(".")


def check_file(path: Path) -> None:
    """Refuse what cannot be a photo, before any time is spent on the others."""
    with trying_to("read", path):
        size = path.stat().st_size
    if not path.is_file():
        raise PhotoError(f"{path} is not a file.")
    if size > MOST_BYTES:
        raise PhotoError(f"{path} is too large: the limit is {MOST_BYTES // 1_000_000:,} MB.")


def check_files(paths: Iterable[Path]) -> None:
    """The same, and by each file's header too: the last photo's fault should not wait for all those before it."""
    for path in paths:
        check_file(path)
        check_photo(path)


def as_found(outlines: Iterable[np.ndarray], notes: Sequence[str] = ()) -> Found:
    return Found([np.rint(outline * TENTHS).astype(int).ravel().tolist() for outline in outlines], notes)


def search(photo: np.ndarray, progress: Progress) -> Found:
    finds = find_pieces(photo, progress)
    return as_found(finds.outlines, finds.notes)


def no_pieces(path: Path, notes: Sequence[str]) -> PhotoError:
    """The finder's notes say why, where it knows."""
    advice = " ".join(notes) or "Lay them face up and apart, on a plain surface."
    return PhotoError(f"Found no pieces in {path}. {advice}")


def art_corners(box: np.ndarray, grid: Grid, given: Corners | None) -> Corners:
    """Where the art lies on the box photo: as the user says, or else as it is found."""
    height, width = box.shape[:2]
    if given is None:
        try:
            return check_corners(find_art(box, *grid))
        except InputError:
            raise PhotoError(f"Found no picture on the box photo, which is {width}x{height} pixels.") from None
    corners = check_corners(given)
    art = np.array(corners, np.float32)
    shared, _ = cv2.intersectConvexConvex(art, np.array(whole(box), np.float32))
    if shared < LEAST_ON_PHOTO * cv2.contourArea(art):
        raise InputError(f"The corners lie mostly outside the box photo, which is {width}x{height} pixels.")
    return corners


def beside_art(
    box: np.ndarray, grid: Grid, given: Corners | None, work: Callable[[Progress], Result], progress: Progress
) -> tuple[Corners, Result]:
    """The art's corners, and the result of some work that is done while they are sought."""
    if given:
        return art_corners(box, grid, given), work(progress)
    with ThreadPoolExecutor(1) as pool:
        corners = pool.submit(art_corners, box, grid, None)

        def tell(doing: str, done: float) -> None:
            if corners.done():
                corners.result()  # a useless box photo is refused without waiting for the work
            progress(doing, done)

        result = work(tell)
        return corners.result(), result


def whole(picture: np.ndarray) -> Corners:
    """The corners of a picture that is all art."""
    height, width = picture.shape[:2]
    return (0, 0), (width, 0), (width, height), (0, height)


def each_photo(photos: Sequence[Photo], work: Callable[[Photo, Progress], Result], progress: Progress) -> list[Result]:
    """The work's results in order. `progress` is only ever called from the calling thread."""
    share_cores()
    shares = [0.0] * len(photos)
    giving_up = Event()

    def report(number: int, doing: str, done: float) -> None:
        if giving_up.is_set():
            raise Stopped
        shares[number] = done

    def run(number: int) -> Result:
        report(number, "", 0)
        result = work(photos[number], partial(report, number))
        shares[number] = 1
        return result

    with ThreadPoolExecutor(AT_ONCE) as pool:
        try:
            jobs = [pool.submit(run, number) for number in range(len(photos))]
            waiting = set(jobs)
            while waiting:
                doing = f"Reading photo {len(jobs) - len(waiting) + 1} of {len(jobs)}"
                progress(doing, sum(shares) / len(jobs))
                finished, waiting = wait(waiting, HEARTBEAT, FIRST_EXCEPTION)
                for job in sorted(finished, key=jobs.index):
                    job.result()
            return [job.result() for job in jobs]
        finally:
            giving_up.set()
