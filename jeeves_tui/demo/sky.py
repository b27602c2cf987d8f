"""A summer evening's sky: the low sun, clouds, balloons and swallows."""

import cv2
import numpy as np

from jeeves_tui.demo.brush import Canvas, mix, noise, ramp, rgb

HORIZON = 0.56  # picture heights from the top


def paint_sky(canvas: Canvas) -> None:
    rows = round(HORIZON * canvas.scale) + 1
    x, y = canvas.x, canvas.y[:rows]
    blues = {0: "1f56a8", 0.16: "3f8bd2", 0.3: "8cc2e6", 0.4: "ecd6c4", 0.47: "ffc98f", HORIZON: "f9a070"}
    canvas.pixels[:rows] = ramp(y, blues)
    canvas.wash(rgb("6a58b0"), 0.36 * (x / canvas.width) ** 2 * np.ones_like(y))
    from_sun = np.hypot(x - 0.27 * canvas.width, y - 0.405)
    canvas.wash(rgb("ffe6a6"), 0.95 * np.exp(-from_sun / 0.17))
    _clouds(canvas, rows)
    canvas.wash(rgb("fffbe6"), 1.25 * np.exp(-np.maximum(from_sun - 0.026, 0) / 0.014))
    _balloon(canvas, 0.70 * canvas.width, 0.19, 0.072, ["d8342c", "fff1d0", "f5a623", "fff1d0"])
    _balloon(canvas, 0.83 * canvas.width, 0.31, 0.034, ["11897f", "ffe27a"])
    _balloon(canvas, 0.55 * canvas.width, 0.33, 0.021, ["8a3ca0", "ffd0dc"])
    for _ in range(9):
        _swallow(canvas, canvas.rng.normal(0.33, 0.07) * canvas.width, canvas.rng.normal(0.21, 0.04))


def _clouds(canvas: Canvas, rows: int) -> None:
    shape = (rows, canvas.pixels.shape[1])
    y = canvas.y[:rows]
    streaks = noise(canvas.rng, shape, 3, 11, 5)
    canvas.wash(ramp(y, {0: "cfe4fa", 0.3: "fff0e4", 0.5: "ffb9a0"}), (streaks + 0.15) * 0.3)
    # Rows are squeezed towards the horizon, so that far clouds are flatter than near ones.
    down = np.linspace(0, 1, rows)
    squeezed = (down * (1 + down) / 2 * (rows - 1)).astype(int)
    thickness = noise(canvas.rng, shape, 6, 5, 7)[squeezed]
    thickness -= np.quantile(thickness[::8, ::8], 0.68)
    soft = cv2.GaussianBlur(thickness, (0, 0), 0.004 * canvas.scale)
    step = max(1, round(0.012 * canvas.scale))
    lit = np.clip(0.66 + 1.0 * (np.vstack([soft[step:], soft[-step:]]) - soft) - 0.18 * soft, 0, 1)[..., None]
    shade = ramp(y, {0: "8fa3d4", 0.3: "b7a6cc", 0.5: "d98f98"})
    light = ramp(y, {0: "ffffff", 0.25: "fff6e6", 0.5: "ffe2ae"})
    cover = np.clip(thickness * 2.6, 0, 1)
    canvas.wash(shade + (light - shade) * np.minimum(lit * 1.25, 1), cover * (2 - cover) * 0.95)


def _balloon(canvas: Canvas, x: float, y: float, radius: float, stripes: list[str]) -> None:
    around = np.linspace(0, 2.2, 24)
    half = np.append(np.sin(around), 0.2) * radius
    height = y + np.append(-np.cos(around), 1.32) * radius
    for side in (-1, 1):
        ends = [(x + side * 0.2 * radius, y + 1.3 * radius), (x + side * 0.1 * radius, y + 1.56 * radius)]
        canvas.stroke(ends, rgb("4a3426"), 0.001)
    basket = np.array([(-0.13, 1.54), (0.13, 1.54), (0.1, 1.74), (-0.1, 1.74)])
    canvas.shape(basket * radius + (x, y), rgb("6e4526"))
    # Each gore is painted in four slivers, which shade it from the sun's side to the far one.
    seams = np.sin(np.linspace(-np.pi / 2, np.pi / 2, 37))
    for sliver, seam in enumerate(seams[:-1]):
        colour = mix(rgb(stripes[sliver // 4 % len(stripes)]), rgb("38285a"), 0.2 * max(0, seam + 0.5) ** 2)
        left, right = np.column_stack([x + half * seam, height]), np.column_stack([x + half, height])
        canvas.shape(np.vstack([left, right[::-1]]), colour)


def _swallow(canvas: Canvas, x: float, y: float) -> None:
    span, beat = canvas.rng.uniform(0.008, 0.015), canvas.rng.uniform(-0.6, -0.1)
    wings = np.array([(-1, beat), (-0.45, -0.5), (0, -0.1), (0.45, -0.55), (1, beat), (0.45, -0.4), (0, 0.15)])
    canvas.shape(np.vstack([wings, (-0.45, -0.35)]) * span + (x, y), rgb("2b2f4e"))
