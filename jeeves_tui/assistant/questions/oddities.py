"""What is odd about a piece: it lies face down, its photo is a mirror image, or it has a twin."""

from jeeves_tui.assistant.advice import Advice
from jeeves_tui.session.state import Sighting


def is_face_down(advice: Advice, seen: Sighting) -> bool:
    if advice.solution is None or seen.photo >= len(advice.state.photos):
        return False
    number = sum(photo.pieces for photo in advice.state.photos[: seen.photo]) + seen.outline
    return bool(advice.solution.problem.by_piece.evidence.face_down[number : number + 1].any())


def is_mirrored(advice: Advice, photo: int) -> bool:
    first = Sighting(photo, 0)
    return advice.is_flipped(first) != is_face_down(advice, first)


def twin_of(advice: Advice, piece: str) -> str | None:
    twins = advice.solution.problem.by_piece.twins if advice.solution else {}
    ids = list(advice.state.pieces) if twins else []
    pairs = [(ids[one], ids[other]) for one, other in twins.items()]
    return next((pair[pair[0] == piece] for pair in pairs if piece in pair), None)
