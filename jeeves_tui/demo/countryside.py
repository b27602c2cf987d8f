"""The demo's picture, painted from far to near: a summer evening's sky, mountains, a lake, fields and a meadow."""

import cv2
import numpy as np

from jeeves_tui.demo.brush import Canvas, mix, noise, ramp, rgb
from jeeves_tui.demo.landmarks import cottage, cypress, oak, sailing_boat, sheep, windmill

SEED = 1  # chosen by eye, for its clouds


HORIZON = 0.56  # picture heights from the top
PLAIN_TO, CLOUDS_FROM = 0.33, 0.43  # the same: three rows of ten and their tabs have only their shapes to go by


CROPS = ["8fb843", "e8c24e", "5f9c3e", "c9d05a", "d9a441", "74ad4a", "f0d868", "4c8a45", "b9793f"]
HAZE = rgb("d8c2b4")


def paint_countryside(width: int, height: int, seed: int = SEED, plain_sky: bool = False) -> np.ndarray:
    """Countryside under a wide evening sky, as (height, width, 3) RGB. It is composed for about 3:2."""
    canvas = Canvas(width, height, np.random.default_rng(seed))
    paint_sky(canvas, plain_sky)
    paint_land(canvas)
    return canvas.pixels


def paint_sky(canvas: Canvas, plain: bool) -> None:
    rows = round(HORIZON * canvas.scale) + 1
    x, y = canvas.x, canvas.y[:rows]
    blues = {0: "1f56a8", 0.16: "3f8bd2", 0.3: "8cc2e6", 0.4: "ecd6c4", 0.47: "ffc98f", HORIZON: "f9a070"}
    canvas.pixels[:rows] = ramp(y, blues)
    canvas.wash(rgb("6a58b0"), 0.36 * (x / canvas.width) ** 2 * np.ones_like(y))
    from_sun = np.hypot(x - 0.27 * canvas.width, y - 0.405)
    canvas.wash(rgb("ffe6a6"), 0.95 * np.exp(-from_sun / 0.17))
    _clouds(canvas, rows)
    if plain:
        clear = np.clip((CLOUDS_FROM - y) / (CLOUDS_FROM - PLAIN_TO), 0, 1)
        canvas.wash(rgb("5fa3dd"), clear**2 * (3 - 2 * clear) * np.ones_like(x))
    canvas.wash(rgb("fffbe6"), 1.25 * np.exp(-np.maximum(from_sun - 0.026, 0) / 0.014))
    _balloon(canvas, 0.70 * canvas.width, 0.19, 0.072, ["d8342c", "fff1d0", "f5a623", "fff1d0"])
    _balloon(canvas, 0.83 * canvas.width, 0.31, 0.034, ["11897f", "ffe27a"])
    _balloon(canvas, 0.55 * canvas.width, 0.33, 0.021, ["8a3ca0", "ffd0dc"])
    for _ in range(9):
        _swallow(canvas, canvas.rng.normal(0.33, 0.07) * canvas.width, canvas.rng.normal(0.37 if plain else 0.21, 0.04))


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


def paint_land(canvas: Canvas) -> None:
    _mountains(canvas, 0.1, "9a8fc0", "e8b9ae")
    _mountains(canvas, 0.05, "66769f", "b7a5b0")
    _lake(canvas)
    across = canvas.x[0] / canvas.width

    far = _ridge(across, [0.66, 0.665, 0.65, 0.59, 0.545, 0.53, 0.55])
    _fields(canvas, far, size=0.034, haze=0.3)
    for place, size in [(0.60, 0.014), (0.635, 0.018), (0.67, 0.013), (0.70, 0.016)]:
        cottage(canvas, *_on(canvas, far, place, 0.03), size)

    middle = _ridge(across, [0.63, 0.655, 0.70, 0.715, 0.685, 0.65, 0.66])
    _fields(canvas, middle, size=0.06, haze=0.08)
    windmill(canvas, *_on(canvas, middle, 0.85, 0.03), 0.15)

    near = _ridge(across, [0.80, 0.77, 0.765, 0.79, 0.82, 0.81, 0.78])
    _pasture(canvas, near)
    _lavender(canvas, near)
    for place, size in [(0.275, 0.10), (0.30, 0.125), (0.48, 0.09)]:
        cypress(canvas, *_on(canvas, near, place, 0.012), size)
    cottage(canvas, *_on(canvas, near, 0.385, 0.018), 0.058)
    for place, below in [(0.63, 0.03), (0.69, 0.05), (0.74, 0.025), (0.81, 0.055), (0.9, 0.04), (0.95, 0.07)]:
        sheep(canvas, *_on(canvas, near, place, below), 0.011 + 0.08 * below)

    oak(canvas, 0.085 * canvas.width, 0.87, 0.36)
    _meadow(canvas, _ridge(across, [0.86, 0.91, 0.97, 0.96, 0.92, 0.90, 0.885]))


def _ridge(across: np.ndarray, heights: list[float]) -> np.ndarray:
    """A smooth skyline through evenly spaced heights: one height for each column of pixels."""
    return np.polyval(np.polyfit(np.linspace(0, 1, len(heights)), heights, len(heights) - 1), across)


def _on(canvas: Canvas, ridge: np.ndarray, across: float, below: float) -> tuple[float, float]:
    column = int(np.clip(across, 0, 1) * (len(ridge) - 1))
    return across * canvas.width, float(ridge[column]) + below


def _under(canvas: Canvas, ridge: np.ndarray, bottom: float = 1) -> tuple[int, np.ndarray]:
    """The first row that a hill covers, and how far below its ridge each pixel is from there on."""
    top = int(ridge.min() * canvas.scale)
    return top, canvas.y[top : round(bottom * canvas.scale) + 1] - ridge.astype(np.float32)


def _mountains(canvas: Canvas, height: float, peak: str, foot: str) -> None:
    crags = noise(canvas.rng, (1, canvas.x.size), 7, 1, 6)[0]
    notch = 1 - 0.5 * np.exp(-(((canvas.x[0] / canvas.width - 0.27) / 0.12) ** 2))  # keeps the sun in view
    top, depth = _under(canvas, HORIZON - height * notch * (1.05 + 0.42 * np.tanh(crags)), HORIZON)
    rock = ramp(depth, {0: peak, height * 1.2: foot}) + 7 * noise(canvas.rng, depth.shape, 40, 3, 3)[..., None]
    canvas.wash(rock, depth * canvas.scale, top)


def _lake(canvas: Canvas) -> None:
    top = round(HORIZON * canvas.scale)
    rows = round(0.17 * canvas.scale)
    mirrored = canvas.pixels[top - 1 :: -1][: rows * 2 : 2].astype(np.float32)
    ripples = noise(canvas.rng, mirrored.shape, 22, 45, 2)
    water = mirrored * 0.62 + rgb("3f8fb8") * 0.38 + 9 * ripples[..., None]
    canvas.wash(water, np.ones_like(ripples), top)
    glitter = np.exp(-(((canvas.x - 0.27 * canvas.width) / 0.05) ** 2)) * (0.55 + ripples)
    canvas.wash(rgb("fff0c2"), glitter, top)
    sailing_boat(canvas, 0.37 * canvas.width, 0.615, 0.055)
    sailing_boat(canvas, 0.2 * canvas.width, 0.59, 0.03)


def _fields(canvas: Canvas, ridge: np.ndarray, size: float, haze: float) -> None:
    """A hill of patchwork, in bands `size` deep with hedges between them."""
    rng = canvas.rng
    top, depth = _under(canvas, ridge, ridge.max() + 0.13)
    band = (np.maximum(depth, 0) / size).astype(int)
    along = (canvas.x + depth * np.where(band % 2, 1.7, -1.2)) / (size * 3.6) + band * 0.37
    field = (along + 8).astype(int) + band * 17
    crops = np.array([mix(rgb(code), HAZE, haze) for code in CROPS])
    sown = np.concatenate([rng.permutation(len(CROPS)) for _ in range(field.max() // len(CROPS) + 1)])
    furrows = np.sin(np.where(field % 2, along * 75, depth / size * 38).astype(np.float32))
    light = 1.06 - depth + 0.045 * furrows + 0.06 * noise(rng, depth.shape, 12, 4, 3)
    canvas.wash(crops[sown[field]] * light[..., None], depth * canvas.scale, top)
    for below in (0.002, size, 2 * size):
        for start in rng.uniform(0, 1, 7):
            for across in start + rng.normal(0, 0.022, 12):
                x, y = _on(canvas, ridge, across, below)
                radius = size * rng.uniform(0.07, 0.19)
                canvas.dab(x, y - radius / 2, radius, mix(rgb("27553a"), HAZE, haze), 1.1)
                canvas.dab(x - radius / 4, y - radius * 0.8, radius * 0.62, mix(rgb("5c8d3f"), HAZE, haze))


def _pasture(canvas: Canvas, ridge: np.ndarray) -> None:
    top, depth = _under(canvas, ridge)
    grass = ramp(depth + 0.022 * noise(canvas.rng, depth.shape, 9, 6, 5), {0: "b4cc55", 0.06: "74ad40", 0.2: "3d7d3a"})
    canvas.wash(grass, depth * canvas.scale, top)


def _lavender(canvas: Canvas, ridge: np.ndarray) -> None:
    """Rows of bushes that fan out from the cottage."""
    rng = canvas.rng
    for near in np.linspace(0.16, 1, 34) ** 1.5:
        for row in range(-5, 4):
            x, y = _on(canvas, ridge, 0.385 + row * (0.016 + 0.05 * near), 0.022 + 0.21 * near)
            radius = 0.007 + 0.027 * near
            canvas.dab(x, y, radius, rgb("463680"), 0.75)
            for dx, dy in rng.normal(0, 0.4 * radius, (9, 2)):
                bloom = mix(rgb("6f52bd"), rgb("cfaef2"), float(np.clip(0.45 - 0.5 * (dx + dy) / radius, 0, 1)))
                canvas.dab(x + dx, y + dy * 0.6 - radius * 0.3, radius * 0.17, bloom, 1.7)


def _meadow(canvas: Canvas, ridge: np.ndarray) -> None:
    rng = canvas.rng
    top, depth = _under(canvas, ridge)
    canvas.wash(ramp(depth, {0: "5d9136", 0.12: "24512e"}), depth * canvas.scale, top)
    for across, below, lean, light in rng.uniform(0, 1, (1500, 4)):
        x, y = _on(canvas, ridge, across, below * 0.16)
        blade = [(x, y), (x + (lean - 0.5) * 0.006, y - 0.016), (x + (lean - 0.5) * 0.02, y - 0.03)]
        canvas.stroke(blade, mix(rgb("2c6030"), rgb("b7cf5c"), light * (1 - below * 0.6)), 0.0014)
    flowers = [("e0301e", "2a1414")] * 3 + [("fffaf0", "f2b516"), ("ffd230", "b3701a"), ("5c86e8", "25307a")]
    for below in np.sort(rng.uniform(0, 0.15, 330)):
        x, y = _on(canvas, ridge, rng.uniform(), below - 0.012)
        petals, heart = flowers[rng.integers(len(flowers))]
        radius = (0.0028 + 0.036 * below) * rng.uniform(0.7, 1.25)
        for angle in np.arange(5) * 2 * np.pi / 5 + rng.uniform(0, 2):
            colour = rgb(petals) * rng.uniform(0.86, 1)
            canvas.dab(x + radius * np.cos(angle), y + radius * 0.8 * np.sin(angle), radius * 0.8, colour)
        canvas.dab(x, y, radius * 0.5, rgb(heart))
