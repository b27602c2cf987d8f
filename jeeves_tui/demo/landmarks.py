"""Things that stand in the countryside. Each has its foot at (x, y), and the sun on its left."""

import numpy as np

from jeeves_tui.demo.brush import Canvas, mix, ramp, rgb

Part = tuple[str, list[tuple[float, float]]]  # a colour and a polygon, with y upwards


def _build(canvas: Canvas, x: float, y: float, size: float, parts: list[Part]) -> None:
    for colour, points in parts:
        canvas.shape(np.array(points) * (size, -size) + (x, y), rgb(colour))


def _block(colour: str, left: float, bottom: float, width: float, height: float) -> Part:
    return colour, [(left, bottom), (left + width, bottom), (left + width, bottom + height), (left, bottom + height)]


def cottage(canvas: Canvas, x: float, y: float, size: float) -> None:
    parts = [
        _block("fdf0d5", -1.1, 0, 1.5, 0.8),
        ("cdb8ae", [(0.4, 0), (1.1, 0.03), (1.1, 0.8), (0.75, 1.35), (0.4, 0.8)]),
        _block("9a5a44", -0.6, 1.2, 0.18, 0.42),
        ("cb5233", [(-1.22, 0.74), (0.42, 0.74), (0.77, 1.4), (-0.85, 1.4)]),
        ("8c3626", [(0.72, 1.4), (0.79, 1.4), (1.2, 0.76), (1.12, 0.76)]),
        _block("23608f", -0.47, 0, 0.26, 0.52),
    ]
    for left in (-0.9, 0.0, 0.65):
        parts += [_block("3b7f86", left - 0.08, 0.3, 0.36, 0.26), _block("ffd262", left, 0.3, 0.2, 0.26)]
    _build(canvas, x, y, size, parts)


def windmill(canvas: Canvas, x: float, y: float, size: float) -> None:
    tower: list[Part] = [
        ("fbecd2", [(-0.23, 0), (0.23, 0), (0.13, 0.8), (-0.13, 0.8)]),
        ("c9b0a8", [(0.08, 0), (0.23, 0), (0.13, 0.8), (0.045, 0.8)]),
        ("96382a", [(-0.17, 0.79), (0.17, 0.79), (0.11, 0.93), (0, 1.0), (-0.11, 0.93)]),
        _block("5b3a2a", -0.08, 0, 0.11, 0.18),
        _block("3c4a68", -0.05, 0.38, 0.06, 0.1),
    ]
    _build(canvas, x, y, size, tower)
    hub = np.array([x - 0.02 * size, y - 0.83 * size])
    for angle in 0.55 + np.arange(4) * np.pi / 2:
        axes = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]) * size
        canvas.shape(hub + np.array([(0.14, 0), (0.68, 0), (0.68, 0.15), (0.14, 0.11)]) @ axes, rgb("fff6e4"))
        for out in np.linspace(0.14, 0.68, 7):
            canvas.stroke(hub + np.array([(out, 0), (out, 0.1 + 0.07 * out)]) @ axes, rgb("8a6244"), 0.001)
        canvas.stroke([hub, hub + 0.7 * axes[0]], rgb("55362a"), 0.018 * size)


def sailing_boat(canvas: Canvas, x: float, y: float, size: float) -> None:
    parts: list[Part] = [
        ("7c2f2a", [(-0.3, 0), (0.28, 0), (0.42, 0.12), (-0.38, 0.12)]),
        ("fffaf0", [(-0.34, 0.18), (0, 0.18), (0, 1)]),
        ("e2543a", [(0.05, 0.17), (0.38, 0.17), (0.05, 0.85)]),
    ]
    _build(canvas, x, y, size, parts)


def sheep(canvas: Canvas, x: float, y: float, size: float) -> None:
    facing = canvas.rng.choice([-1, 1])
    canvas.dab(x + 0.4 * size, y, 1.2 * size, rgb("4f8838"), 0.2)
    for leg in (-0.5, 0.5):
        canvas.stroke([(x + leg * size, y), (x + leg * size, y - size)], rgb("33292a"), 0.16 * size)
    canvas.dab(x, y - 0.9 * size, size, rgb("d9d0c8"), 0.62)
    canvas.dab(x - 0.1 * size, y - 1.05 * size, 0.85 * size, rgb("fffaee"), 0.56)
    canvas.dab(x + facing * size, y - 0.95 * size, 0.3 * size, rgb("33292a"), 1.25)


def cypress(canvas: Canvas, x: float, y: float, size: float) -> None:
    for up, side, luck in canvas.rng.uniform((0, -1, -0.2), (1, 1, 0.2), (260, 3)):
        half = 0.13 * np.sin(np.pi * (0.16 + 0.84 * up)) ** 0.8
        colour = mix(rgb("173d2e"), rgb("6b9440"), float(np.clip(0.3 - 0.42 * side + luck, 0, 1)))
        canvas.dab(x + side * half * size, y - up * size, 0.028 * size, colour, 2)


def oak(canvas: Canvas, x: float, y: float, size: float) -> None:
    rng = canvas.rng
    trunk: list[Part] = [
        ("4b3324", [(-0.09, -0.1), (0.1, -0.1), (0.045, 0.12), (0.035, 0.6), (-0.035, 0.6), (-0.045, 0.12)]),
        ("8a6238", [(-0.09, -0.1), (-0.05, -0.1), (-0.02, 0.12), (-0.02, 0.6), (-0.035, 0.6), (-0.045, 0.12)]),
        ("4b3324", [(0, 0.24), (0.26, 0.54), (0.24, 0.55), (0, 0.34), (-0.2, 0.55), (-0.23, 0.54)]),
    ]
    _build(canvas, x, y, size, trunk)
    greens = {-1: "14382a", -0.2: "2f6634", 0.5: "74a23c", 1.2: "dadc6c"}
    boughs = [(0, 0.7), (0.02, 0.92), (0.18, 0.84), (-0.17, 0.85), (0.29, 0.68), (-0.28, 0.68), (0.1, 0.7)]
    for across, up in [*boughs, (0.24, 0.53), (-0.23, 0.53), (-0.08, 0.62)]:
        middle = np.array([x + across * size, y - up * size])
        canvas.dab(middle[0], middle[1], 0.125 * size, rgb("1b432c"), 0.8)
        angle, out = rng.uniform(0, 2 * np.pi, 230), np.sqrt(rng.uniform(0, 1, 230))
        leaves = np.column_stack([np.cos(angle), 0.8 * np.sin(angle)]) * out[:, None]
        colours = ramp(leaves @ (-0.55, -0.9) + rng.normal(0, 0.2, 230) - across * 0.6, greens)
        for (left, top), colour in zip(middle + leaves * 0.155 * size, colours, strict=True):
            canvas.dab(left, top, 0.016 * size, colour, 0.75)
