"""The phone hands photos over to a form on the laptop, such as the one for a new puzzle's box."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from jeeves_tui import phone_photos
from jeeves_tui.assistant import check_readable
from jeeves_tui.documents import Document
from jeeves_tui.errors import PhotoError
from jeeves_tui.web.task import Task, Upload, refusal_of
from jeeves_tui.wording import counted


class Handover(Task):
    def __init__(self, prompt: str, folder: Path, kind: str, arrived: Callable[[Path], object]) -> None:
        """`folder` and `kind` are as in `phone_photos`."""
        self._prompt, self._folder, self._kind, self._arrived, self._count = prompt, folder, kind, arrived, 0
        self.wants = "one" if kind == phone_photos.BOX else "several"

    def state(self) -> Document:
        said = f"The laptop has {counted(self._count, 'photo')}. Carry on there when you are done."
        return {"title": "New puzzle", "prompt": self._prompt, "said": said if self._count else ""}

    async def take(self, upload: Upload, from_page: bool) -> Document:
        photo = await asyncio.to_thread(phone_photos.keep, self._folder, self._kind, upload.name, upload.content)
        try:
            await asyncio.to_thread(check_readable, photo)
        except PhotoError as error:
            phone_photos.discard([photo])
            raise refusal_of(photo, error) from None
        self._count += 1
        self._arrived(photo)
        return {}
