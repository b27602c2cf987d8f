"""Getting a record back when session.json is damaged. Nothing is written until the damaged files have been kept."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from jeeves_tui import storage
from jeeves_tui.errors import SessionError, StorageError, one_line
from jeeves_tui.session.album import Album
from jeeves_tui.session.record import RECORD, SPARE, Damaged, Record, check_format, decode, read_record
from jeeves_tui.session.salvage import salvage
from jeeves_tui.wording import counted


@dataclass(frozen=True)
class Recovery:
    """What was got back from a damaged session."""

    folder: Path
    record: Record
    damaged: tuple[bytes, ...]  # the content of the files that a save would replace
    problem: str
    outcome: str
    unnamed: frozenset[str] = frozenset()  # files in the album that only lost moves can have named

    def keep_damaged(self) -> str:
        """Make way for a save, and say all that there is to say."""
        album = Album(self.folder)
        kept = {self.folder / f"damaged-{storage.digest(one)[:8]}.json": one for one in self.damaged if one}
        for path, content in kept.items():
            storage.write(path, content)
        photos = [album.set_aside(name) for name in sorted(self.unnamed)]
        said = [self.problem, self.outcome]
        if kept:
            said.append(f"What was there is kept beside it as {' and '.join(path.name for path in kept)}.")
        if any(photos):
            said.append("The photos of lost moves are beside it too, named damaged-*, to be added again.")
        return " ".join(said)


def recover(folder: Path, content: bytes, damage: Damaged, known: Record | None = None) -> Recovery:
    """From the spare, or else from the scraps of both files or the record that this process had, whichever has more."""
    spare = b""
    with suppress(Damaged, StorageError):
        spare = read_record(folder / SPARE)
        record = decode(spare, folder / SPARE)
        return Recovery(folder, record, (content,), str(damage), "Every move was recovered from its spare copy.")
    for copy in (content, spare):
        check_format(copy, folder / RECORD)
    album = Album(folder)
    found = salvage([content, spare], album, one_line(folder.name))
    guessed: list[str] = []
    if found and (known is None or len(found.record.steps) > len(known.steps)):
        known, guessed = found
    if known is None:
        raise SessionError(f"{damage} Neither it nor {SPARE} holds enough to recover, and both are left as they are.")
    outcome = f"Its spare copy is no better, but {counted(known.position, 'move')} could be recovered."
    outcome += " Others may be missing: check the board against your table."
    if guessed:
        outcome += f" The {' and '.join(guessed)} had to be guessed: correct that in the app."
    return Recovery(folder, known, (content, spare), str(damage), outcome, frozenset(album.names() - known.files()))
