"""The phone hands photos over to a form on the laptop, such as the one for a new puzzle's box."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from jeeves_tui.assistant import check_readable
from jeeves_tui.documents import Document
from jeeves_tui.web.task import Task
from jeeves_tui.wording import counted


class Handover(Task):
    def __init__(self, prompt: str, several: bool, arrived: Callable[[Path], object]) -> None:
        self._prompt, self._arrived, self._count = prompt, arrived, 0
        self.wants = "several" if several else "one"

    def state(self) -> Document:
        said = f"The laptop has {counted(self._count, 'photo')}. Carry on there when you are done."
        return {"title": "New puzzle", "prompt": self._prompt, "said": said if self._count else ""}

    async def take(self, photo: Path, with_hints: bool) -> Document:
        await asyncio.to_thread(check_readable, photo)
        self._count += 1
        self._arrived(photo)
        return {}
