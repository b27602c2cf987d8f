"""Sides that have names. Which are the two halves of one picture is read from how the names pair up."""

import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from string import ascii_lowercase
from typing import NamedTuple

from jeeves_tui.edge_puzzle.files.headings import QUOTED
from jeeves_tui.edge_puzzle.puzzle import FRAME, MOST_COLOURS, Name
from jeeves_tui.errors import InputError, one_line

LONGEST_NAME = 60  # characters: any longer is a sentence
MOST_SPELLINGS = 4 * MOST_COLOURS  # both halves of every picture, twice over: pairing more would be slow, and in vain
MOST_SPLITS = 30  # pairs of endings to try: the true one is shared by the most names, or with few names ties with some
FRAME_NAMES = ("0", "-", "frame", "border", "edge", "blank", "none", "grey", "gray")
# These only settle doubts, say which half is the head, and spare the user a note. Any other names do as well.
USUAL_HALVES = {
    tuple(pair.split("|"))
    for pairs in (
        "head|tail heads|tails top|bottom front|back upper|lower left|right h|t t|b +|- |-",
        "kopf|schwanz oben|unten tête|queue haut|bas cabeza|cola arriba|abajo testa|coda sopra|sotto kop|staart",
        "boven|onder",
    )
    for pair in pairs.split()
}
SLIPS = 1 / 8  # of the sides: if no more than these are neither half they are slips, and not a third kind of side

Parts = dict[str, tuple[str, str]]  # by spelling: the picture and the half


class Naming(NamedTuple):
    colours: dict[str, int]  # by spelling
    names: tuple[Name, ...]
    halves: bool


def read(sides: Sequence[tuple[int, str]], halves: bool | None, note: Callable[[str], None]) -> Naming:
    """Number the sides, each given with its line. `halves` is the rule, if the user has stated it."""
    places = {text: place for place, text in reversed(sides)}
    for text, place in places.items():
        if len(text) > LONGEST_NAME or re.fullmatch(r"#[A-Z/0]+[!?]?", text):
            raise InputError(f"Line {place}: '{text[:QUOTED]}' is not the name of a side.")
    if len(places) > MOST_SPELLINGS:
        raise _too_many()
    frame = next((name for name in FRAME_NAMES if name in map(_lower, places)), None)
    counts = Counter(text for _, text in sides if _lower(text) != frame)
    parts = None
    if halves is not False:
        parts = _by_case(counts, [text for _, text in sides]) or _by_words(counts, places, note)
    if parts:
        _note_lone_half(parts, places, note)
    elif halves:
        raise InputError("The names do not pair up as heads and tails. Write each as picture/half, such as owl/head.")
    elif halves is None and any(len(text) > 1 for text in counts):
        note("The names do not pair up as heads and tails, so a side matches the same name.")
    whole = {text: (_plain(text), "") for text in counts}
    colours = {text: FRAME for text in places if text not in counts} | _numbered(parts or whole, frame is None)
    if max(map(abs, colours.values())) >= MOST_COLOURS:
        raise _too_many()
    written = Counter(text for _, text in sides)
    spellings = {colours[text]: text for text, _ in reversed(written.most_common())}
    names = (
        Name(colour, *map(one_line, (text, *(parts or whole).get(text, (text, "")))))
        for colour, text in sorted(spellings.items())
    )
    return Naming(colours, tuple(names), bool(parts))


def _too_many() -> InputError:
    return InputError(f"The sides have too many names: a puzzle has up to {MOST_COLOURS - 1} colours or pictures.")


def _plain(text: str) -> str:
    """`owl / head`, `owl-head` and `owl (head)` are one name. A dash at either end is a sign."""
    text = re.sub(r"[()\[\]]", " ", text).strip() or text
    return re.sub(r"(?<=\w)[-\s/\\_:.,|]+(?=\w)|\s*[/\\:|]\s*|\s+", " ", text).strip() or text


def _lower(text: str) -> str:
    """Of the same length, so that a place in it is a place in the text."""
    return "".join(letter.lower()[0] for letter in text)


def _paired(parts: Parts, counts: Counter[str]) -> float:
    """The share of the sides whose picture has both halves."""
    halves = _halves_of_each(parts)
    return sum(counts[text] for text, (picture, _) in parts.items() if halves[_lower(picture)] == 2) / counts.total()


def _halves_of_each(parts: Parts) -> Counter[str]:
    return Counter(picture for picture, _ in _keys(parts))


def _keys(parts: Parts) -> set[tuple[str, str]]:
    return {(_lower(picture), _lower(half)) for picture, half in parts.values()}


def _by_case(counts: Counter[str], sides: Sequence[str]) -> Parts | None:
    """`A` matches `a`. But a capital that only starts each line was put there by the editor."""
    capitals = [at for at, text in enumerate(sides) if text in counts and text.isupper()]
    if not all(len(text) == 1 and text.isalpha() for text in counts) or all(at % 4 == 0 for at in capitals):
        return None
    if not 1 / 4 <= len(capitals) / counts.total() <= 3 / 4:  # the inner borders take as many of each
        return None
    return {text: (text.upper(), "+" if text.isupper() else "-") for text in counts}


def _by_words(counts: Counter[str], places: dict[str, int], note: Callable[[str], None]) -> Parts | None:
    """The best two endings or beginnings, or else halves that are called differently for each picture."""
    splits = [*_by_affixes(counts, 1), *_by_affixes(counts, -1)]
    best = max(splits, key=lambda parts: _merit(parts, counts), default={})
    strays = [text for text in counts if text not in best]
    usual = _usual(best)
    # The inner borders take half of the sides even of a 2x2, and each border takes both halves of a picture.
    paired = bool(best) and _paired(best, counts) >= 1 / 2
    likely = (usual and not strays) or (paired and (usual or list(_halves_of_each(best).values()).count(2) > 1))
    halves = " and ".join(f"'{half}'" for half in _halves(best))
    if likely and not strays:
        if not usual:
            note(f"{halves} are read as heads and tails. If not, turn halves off.")
        return best
    if parts := _by_picture(counts):
        note("Each picture's two names are read as heads and tails. If not, turn halves off.")
        return parts
    if likely and (usual or sum(counts[text] for text in strays) <= SLIPS * counts.total()):
        raise InputError(f"Line {places[strays[0]]}: '{strays[0][:QUOTED]}' is neither half. The others are {halves}.")
    return None


def _merit(parts: Parts, counts: Counter[str]) -> tuple[bool, bool, float]:
    """Usual halves first, even with slips. Then a split of every name, and then the one that pairs the most."""
    covered, paired = sum(counts[text] for text in parts) / counts.total(), _paired(parts, counts)
    return _usual(parts) and covered >= 1 - SLIPS, covered == 1 and paired >= 1 / 2, paired


def _halves(parts: Parts) -> list[str]:
    return list({_lower(half): half for _, half in parts.values()}.values())


def _usual(parts: Parts) -> bool:
    return _usual_head({half for _, half in _keys(parts)}) is not None


def _usual_head(halves: set[str]) -> str | None:
    """The head, if these are a usual pair. Words that both have, as in `top of` and `bottom of`, make no difference."""

    def own(half: str, other: str) -> str:
        return " ".join(word for word in half.split() if word not in other.split())

    pairs = itertools.permutations(halves) if len(halves) == 2 else ()
    return next((head for head, tail in pairs if (own(head, tail), own(tail, head)) in USUAL_HALVES), None)


def _by_affixes(counts: Counter[str], way: int) -> Iterator[Parts]:
    """A split for each likely pair of endings, or with a `way` of -1 beginnings. It leaves out names with neither."""
    plain = {text: _plain(text)[::way] for text in counts}
    endings: Counter[tuple[str, ...]] = Counter()
    for one, other in itertools.combinations(sorted(set(map(_lower, plain.values()))), 2):
        if shared := len(_shared_start([one, other])):
            endings[one[shared:], other[shared:]] += 1
    for pair, _ in endings.most_common(MOST_SPLITS):
        cuts = {
            text: len(name) - len(ending)
            for text, name in plain.items()
            for ending in sorted(pair, key=len)
            if _lower(name).endswith(ending) and len(ending) < len(name)
        }
        # Words that every picture ends in, such as the ` t` of `owl top` and `owl tail`, belong to the halves.
        tail = _shared_start([_lower(plain[text][:cut])[::-1] for text, cut in cuts.items()])
        back = tail.rfind(" ") + 1
        yield {
            text: (plain[text][: cut - back][::way].strip(), plain[text][cut - back :][::way].strip())
            for text, cut in cuts.items()
        }


def _shared_start(texts: Sequence[str]) -> str:
    columns = itertools.takewhile(lambda letters: len(set(letters)) == 1, zip(*texts, strict=False))
    return "".join(letters[0] for letters in columns)


def _by_picture(counts: Counter[str]) -> Parts | None:
    """As in owl/head, owl/tail, car/front and car/back."""
    words = {text: _plain(text).rpartition(" ") for text in counts}
    parts = {text: (picture, half) for text, (picture, _, half) in words.items()}
    halves = _halves_of_each(parts)
    return parts if parts and all(halves) and max(halves.values()) == 2 and _paired(parts, counts) > 1 / 2 else None


def _note_lone_half(parts: Parts, places: dict[str, int], note: Callable[[str], None]) -> None:
    halves = _halves_of_each(parts)
    if lone := next((text for text, (picture, _) in parts.items() if halves[_lower(picture)] == 1), None):
        note(f"Line {places[lone]}: '{lone}' has no other half, so it can only face outwards. Check its spelling.")


def _numbered(parts: Parts, a_may_be_frame: bool) -> dict[str, int]:
    """In the order of the alphabet, so that the order of a file's lines and columns makes no difference."""
    keys = _keys(parts)
    if a_may_be_frame and keys <= {(letter, "") for letter in ascii_lowercase}:  # as in Eternity II
        return {text: ascii_lowercase.index(_lower(picture)) for text, (picture, _) in parts.items()}
    pictures = sorted({picture for picture, _ in keys})
    shared = {half for _, half in keys}
    numbers = {}
    for picture, half in keys:
        halves = shared if len(shared) <= 2 else {other for of, other in keys if of == picture}
        numbers[picture, half] = (pictures.index(picture) + 1) * (1 if half == _head(halves) else -1)
    return {text: numbers[_lower(picture), _lower(half)] for text, (picture, half) in parts.items()}


def _head(halves: set[str]) -> str:
    return _usual_head(halves) or min(halves)
