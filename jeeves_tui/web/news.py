"""What the page says has happened. Photos that were chosen together are one piece of news."""

import re

from jeeves_tui.assistant import Added, State, say_added
from jeeves_tui.wording import letter

FROM_A_PHONE = re.compile(r"phone-[\d.-]+\.[a-z]+")  # as `phone_photos` names them


class News:
    def __init__(self) -> None:
        self.said = ""
        self.problems: list[str] = []  # with the latest batch
        self._batch: str | None = None
        self._added: list[Added] = []

    @property
    def notes(self) -> list[str]:
        """On what was left out of the latest batch."""
        return [note for added in self._added for note in added.sentences[1:]]

    def say(self, sentence: str) -> None:
        self.said, self.problems = sentence, []

    def expect(self, batch: str) -> bool:
        """Whether it is a new one."""
        if new := batch != self._batch or not batch:
            self.said, self.problems, self._batch, self._added = "", [], batch, []
        return new

    def add(self, added: Added) -> None:
        self._added.append(added)
        self.said = "" if added.piece and len(self._added) == 1 else say_added(self._added)


def by_letter(sentence: str, state: State) -> str:
    """Photos go by their letters, as on the page's buttons."""
    letters = {photo.name: f"photo {letter(number)}" for number, photo in enumerate(state.photos)}
    told = FROM_A_PHONE.sub(lambda name: letters.get(name[0], "the photo"), sentence)
    for name, called in letters.items():
        told = re.sub(rf"(?<!\S){re.escape(name)}(?![^\s:,.])", called, told) if "." in name and name in told else told
    return re.sub(r"(^|\. )(photo|the photo)", lambda start: start[1] + start[2].capitalize(), told)
