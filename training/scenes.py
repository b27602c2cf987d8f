"""Practice scenes: pieces on a table, with the maps that the network should answer."""

import cv2
import numpy as np
from numpy.random import Generator

from training.cuts import Die
from training.surfaces import artwork, clouds, colour, noise, tint
from training.tables import cluttered_table, skin, table_top

SIZE = 160  # pixels a side
CROP = 128  # pixels a side, of the part of a scene that the network is shown
DRAWN = 2 * SIZE  # drawn twice as large, so that rims can be thinner than a pixel
BUILT_FROM = 4  # pieces: a joined block of this many is part of the built puzzle


def _filled(outlines: list[np.ndarray], shift: np.ndarray | float = 0) -> np.ndarray:
    mask = np.zeros((DRAWN, DRAWN), np.uint8)
    for outline in outlines:
        cv2.fillPoly(mask, [np.int32((outline + shift) * 16)], 1, cv2.LINE_8, 4)
    return mask


def _group(rng: Generator, die: Die, joined: bool) -> list[np.ndarray]:
    """One piece, or a ragged block of a few, or a part of the built puzzle."""
    if not joined:
        return die.cut(1, 1)
    if rng.random() < 0.45:
        return die.cut(*[(1, 9), (2, 9), (5, 6), (5, 6)][rng.integers(4)])
    outlines, cells = die.cut(3, 3), [4]
    for _ in range(rng.choice([1, 1, 2, 3, 4, 5, 7])):
        steps = [np.abs(np.subtract(np.divmod(cells, 3), [[cell // 3], [cell % 3]])).sum(0).min() for cell in range(9)]
        cells.append(rng.choice(np.flatnonzero(np.equal(steps, 1))))
    return [outlines[cell] for cell in cells]


def _scatter(rng: Generator, side: float) -> list[list[np.ndarray]]:
    """Groups of outlines that do not overlap, many of them pushed up against another."""
    die, taken = Die(rng), np.zeros((DRAWN, DRAWN), np.uint8)
    groups: list[list[np.ndarray]] = []
    touching, joined = rng.choice([0, 0.3, 0.9]), rng.choice([0, 0.25], p=[0.72, 0.28])
    tilt = np.eye(2) + rng.normal(0, 0.05, (2, 2))
    for number in range(int(rng.uniform(0.15, 0.9) * (DRAWN / side) ** 2) + 2):
        angle = rng.uniform(0, 2 * np.pi)
        pose = side * np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]) @ tilt
        group = [outline @ pose for outline in _group(rng, die, rng.random() < joined * (4 if number == 0 else 1))]
        points = np.vstack([np.vstack([one, (one + np.roll(one, 1, 0)) / 2, 0.5 * one[::8]]) for one in group])

        def clear(spot: np.ndarray, points: np.ndarray = points, taken: np.ndarray = taken) -> bool:
            x, y = np.clip(points + spot, 0, DRAWN - 1).astype(int).T
            return not taken[y, x].any()

        spot = next((spot for spot in rng.uniform(0, DRAWN, (12, 2)) if clear(spot)), None)
        if spot is None:
            continue
        if groups and rng.random() < touching:
            way = min((other[0].mean(0) - spot for other in groups), key=np.linalg.norm)
            for _ in range(int(np.linalg.norm(way))):
                if not clear(spot + way / np.linalg.norm(way)):
                    break
                spot = spot + way / np.linalg.norm(way)
        groups.append([outline + spot for outline in group])
        taken |= _filled(groups[-1])
    return groups


def _soft(mask: np.ndarray, blur: float) -> np.ndarray:
    return cv2.GaussianBlur(mask.astype(np.float32), (0, 0), max(blur, 0.3))[..., None]


def _with_border(rng: Generator, art: np.ndarray, outline: np.ndarray, ink: np.ndarray) -> np.ndarray:
    """A band of one colour along the longest straight stretch, as where the picture has a printed frame."""
    steps = np.linalg.norm(np.diff(outline, axis=0), axis=1)
    ends, width = np.int32(outline[steps.argmax() :][:2]), min(steps.max(), *art.shape[:2]) * rng.uniform(0.1, 0.35)
    if width < 5:
        return art
    return cv2.line(np.array(art, np.float32, order="C"), *ends.tolist(), ink.tolist(), round(width))


def _print_faces(rng: Generator, groups: list, table: np.ndarray, prints: list[np.ndarray]) -> np.ndarray:
    """Each group's part of a picture. Some are nearly the table's own colour, all over or in patches."""
    faces = np.zeros_like(table)
    chosen, alike = rng.choice(len(prints), rng.integers(1, 6)), rng.choice([0, 0.2, 0.7], p=[0.6, 0.3, 0.1])
    ground, inks = np.median(table[::16, ::16], axis=(0, 1)), rng.permutation(3)
    backs = rng.choice([0, 0.3, 1], p=[0.85, 0.1, 0.05])
    back = tint(rng, (0.05, 0.65), (0, 0.4), 0.35) * (1 + rng.uniform(0, 0.06) * noise(rng, DRAWN, DRAWN / 3))
    border = colour(rng) if rng.random() < 0.25 else None
    for group in groups:
        own = _filled(group)
        x, y, w, h = cv2.boundingRect(own)
        if not w:
            continue
        art = np.rot90(prints[rng.choice(chosen)], rng.integers(4))[..., inks]
        top, left = rng.integers(DRAWN - h + 1), rng.integers(DRAWN - w + 1)
        art = art[top : top + h, left : left + w] * rng.uniform(0.7, 1.15)
        if rng.random() < alike:
            anchor = art[rng.integers(h), rng.integers(w)]
            art = ground * rng.uniform(0.85, 1.15) + rng.normal(0, 0.02, 3) + (art - anchor) * rng.uniform(0.1, 1)
        if border is not None and rng.random() < 0.6:
            art = _with_border(rng, art, group[0] - (x, y), border)
        if rng.random() < backs:
            art = back[y : y + h, x : x + w]
        np.copyto(faces[y : y + h, x : x + w], art, "unsafe", own[y : y + h, x : x + w, None] > 0)
    return np.clip(faces, 0, 1)


def _with_finger(rng: Generator, image: np.ndarray, tip: np.ndarray, heading: np.ndarray, side: float) -> np.ndarray:
    """A finger that reaches `tip` from outside the scene, with its shadow."""
    radius, drawn = rng.uniform(0.2, 0.42) * side, np.zeros((DRAWN, DRAWN), np.uint8)
    start, end = (np.int32(tip + heading * reach).tolist() for reach in (radius, 2 * DRAWN))
    cv2.line(drawn, start, end, 1, int(2 * radius))
    depth = np.minimum(cv2.distanceTransform(drawn, cv2.DIST_L2, 3) / radius, 1)[..., None]
    finger = skin(rng, DRAWN) * (1 - rng.uniform(0.1, 0.5) * (1 - depth) ** 2)
    nail = np.zeros_like(drawn)
    cv2.line(nail, start, np.int32(tip + heading * 1.5 * radius).tolist(), 1, int(1.3 * radius))
    finger += (1 - finger) * rng.uniform(-0.2, 0.35) * _soft(nail, 1)
    image = image * (1 - rng.uniform(0.1, 0.5) * _soft(drawn, 0.06 * side))
    return (image + _soft(drawn, 0.8) * (finger - image)).astype(np.float32)


def _fingertip(rng: Generator, outline: np.ndarray, overlap: float) -> tuple[np.ndarray, np.ndarray]:
    """A place this many pixels within a piece's edge, and the way out from it."""
    spot = outline[rng.integers(len(outline))]
    heading = (spot - outline.mean(0)) / np.linalg.norm(spot - outline.mean(0))
    return spot - heading * overlap, heading


def _lit(rng: Generator, image: np.ndarray) -> np.ndarray:
    """Uneven light, the hard shadow of a hand or phone, and glare."""
    image = image * np.exp(rng.uniform(0, 0.2) * noise(rng, DRAWN, 1))
    if rng.random() < 0.35:
        shade = _soft(noise(rng, DRAWN, rng.uniform(0, 2))[..., 0] > rng.uniform(0, 0.8), rng.lognormal(1.5, 0.9) % 30)
        image = image * (1 - shade * np.clip(rng.uniform(0.15, 0.75) + rng.normal(0, 0.04, 3), 0, 0.85))
    if rng.random() < 0.3:
        image = image + (1 - image) * rng.uniform(0, 0.5) * np.clip(noise(rng, DRAWN, 2), 0, 1)
    if rng.random() < 0.12:
        image = image + (1 - image) * rng.uniform(0.3, 0.85) * np.clip(noise(rng, DRAWN, 3) - 0.7, 0, 1)
    return image.astype(np.float32)


def paint_scene(rng: Generator, prints: list[np.ndarray]) -> np.ndarray:
    """(SIZE, SIZE, 6) bytes: red, green and blue, then the face, core and built maps."""
    side = 2 * float(np.clip(rng.lognormal(np.log(41), 0.36), 14, 100))
    image = cluttered_table(rng, DRAWN)
    groups = _scatter(rng, side) if rng.random() < 0.96 else []
    held = bool(groups) and rng.random() < 0.06
    if held:
        groups = [min(groups, key=lambda group: np.linalg.norm(group[0].mean(0) - SIZE))]
        image = cv2.GaussianBlur(image, (0, 0), rng.uniform(0.3, 4))  # the table is out of focus
        for _ in range(rng.integers(1, 4)):
            image = _with_finger(rng, image, *_fingertip(rng, groups[0][0], rng.uniform(0, 1) * side), side)
    outlines = [outline for group in groups for outline in group]
    face, cuts = _filled(outlines), np.zeros((DRAWN, DRAWN), np.uint8)
    cv2.polylines(cuts, [np.int32(outline * 16) for outline in outlines], True, 1, 1, cv2.LINE_8, 4)
    from_cut = np.minimum(cv2.distanceTransform(1 - cuts, cv2.DIST_L2, 5), side)
    faces = _print_faces(rng, groups, image, prints)

    edge = rng.normal(0, 0.022 * side, 2) * (rng.random() < 0.8)
    body = face | _filled(outlines, edge) | _filled(outlines, edge / 2)
    for _ in range(rng.choice(3, p=[0.12, 0.68, 0.2])):
        fall = rng.normal(0, rng.choice([0.025, 0.06, 0.11]) * side, 2)
        cast = body | _filled(outlines, fall) | _filled(outlines, fall / 2)
        depth = np.clip(rng.uniform(0.1, 0.7) + rng.normal(0, 0.035, 3), 0, 0.9).astype(np.float32)
        image *= 1 - depth * _soft(cast, rng.uniform(0.005, 0.06) * side)
    image *= 1 - rng.uniform(0, 0.5) * _soft(body, rng.uniform(0.005, 0.025) * side)
    cardboard = np.array([(0.55, 0.47, 0.38), (0.5, 0.5, 0.5), (0.3, 0.4, 0.55), 0.6 * colour(rng)], np.float32)
    image += body[..., None] * (rng.choice(cardboard) * rng.uniform(0.15, 1.4) - image)

    # The die rounds the rim, which darkens it and catches the light on one side.
    height = 1 - np.exp(-from_cut / (rng.uniform(0.006, 0.025) * side))
    slope = np.tensordot(rng.normal(0, 1, 2), np.gradient(height), 1)[..., None]
    faces *= 1 - rng.uniform(0, 0.55) * (1 - height[..., None])
    gleam = np.clip(slope * rng.uniform(0, 2.5) * (1 + 0.5 * clouds(rng, DRAWN, 0.9)), -0.6, 0.8)
    faces += np.where(gleam > 0, gleam * (1 - faces) * (rng.random() < 0.7), gleam * faces)
    if rng.random() < 0.25:
        faces += (1 - faces) * rng.uniform(0, 0.6) * np.clip(noise(rng, DRAWN, rng.uniform(2, 9)), 0, 1)
    image = np.where(face[..., None] > 0, faces, image)
    if held and rng.random() < 0.7:  # the face goes on under the thumb
        image = _with_finger(rng, image, *_fingertip(rng, groups[0][0], rng.uniform(0, 0.25) * side), side)
    image = _lit(rng, image)

    built = _filled([outline for group in groups if len(group) >= BUILT_FROM for outline in group])
    core = face * (from_cut > max(2.2, 0.035 * side)) * (1 - built)
    layers = [image, np.dstack([face, core, built]).astype(np.float32)]
    small = np.dstack([cv2.resize(layer, (SIZE, SIZE), interpolation=cv2.INTER_AREA) for layer in layers])
    return np.uint8(np.clip(small, 0, 1) * 255 + 0.5)


def paint_scenes(seed: int, count: int) -> np.ndarray:
    rng = np.random.default_rng(seed)
    # Some prints are like tables, so that no texture alone says which is which.
    prints = [(artwork if rng.random() < 0.94 else table_top)(rng, DRAWN) for _ in range(12 + count // 8)]
    return np.array([paint_scene(rng, prints) for _ in range(count)])


def photographed(rng: Generator, scene: np.ndarray) -> np.ndarray:
    """The scene through a random camera, as floats from 0 to 1."""
    scene = np.rot90(scene[:: rng.choice([1, -1])], rng.integers(4))
    image = scene[..., rng.permutation(3) if rng.random() < 0.4 else [0, 1, 2]] / np.float32(255)
    if rng.random() < 0.45:
        image = cv2.GaussianBlur(image, (0, 0), rng.uniform(0.3, 1.2))
    if rng.random() < 0.25:
        image += rng.uniform(0, 1) * (image - cv2.GaussianBlur(image, (0, 0), 1.2))
    image = cv2.pow(np.clip(image, 0, 1), rng.lognormal(0, 0.2))
    image = cv2.transform(image, np.diag(rng.lognormal(rng.normal(-0.08, 0.2), 0.06, 3)))
    image += rng.uniform(0, 0.14) ** 2 * rng.standard_normal((*image.shape[:2], 1), np.float32)
    pixels = np.uint8(np.clip(image, 0, 1) * 255)
    if rng.random() < 0.4:
        pixels = cv2.imdecode(cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 98))])[1], 1)
    return np.dstack([pixels, scene[..., 3:]]) / np.float32(255)
