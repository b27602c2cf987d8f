import cv2
import numpy as np
import pytest

from jeeves_tui.vision.box.art import find_art
from jeeves_tui.vision.box.quads import frame
from jeeves_tui.vision.pixels import flatten

WIDTH, HEIGHT = 600, 400
ROWS, COLS = 20, 30
WHITE, BLACK, BLUE = (240, 240, 236), (20, 20, 22), (30, 60, 150)
GENTLE = [(170, 150), (640, 135), (655, 455), (160, 450)]
STEEP = [(250, 170), (610, 235), (650, 450), (130, 385)]


def mottle(width: int, height: int, seed: int = 0) -> np.ndarray:
    rng = np.random.default_rng(seed)
    layers = [rng.normal(0, 28, (height // size + 2, width // size + 2, 3)) for size in (70, 20, 6)]
    total = 110 + sum(cv2.resize(layer, (width, height), interpolation=cv2.INTER_CUBIC) for layer in layers)
    return total.clip(0, 255).astype(np.uint8)


def landscape(sky: tuple[int, int, int] = (150, 190, 240)) -> np.ndarray:
    """A plain sky above a ruler-straight horizon, and a tower with straight walls."""
    art = mottle(WIDTH, HEIGHT)
    art[:150] = sky
    art[60:330, 380:480] = mottle(100, 270, seed=1) // 2
    return art


def table(kind: str) -> np.ndarray:
    rng = np.random.default_rng(2)
    if kind == "wood":
        grain = cv2.resize(rng.normal(0, 14, (200, 4)), (800, 600), interpolation=cv2.INTER_CUBIC)
        return (grain[..., None] + (150, 100, 60)).clip(0, 255).astype(np.uint8)
    top = mottle(800, 600, seed=3)
    for _ in range(12):
        thing = cv2.boxPoints((rng.uniform(0, 700, 2).tolist(), rng.uniform(30, 300, 2).tolist(), rng.uniform(0, 90)))
        cv2.fillPoly(top, [np.int32(thing)], rng.uniform(0, 255, 3).tolist(), cv2.LINE_AA)
    return top


def photograph(art, corners, borders=((45, WHITE),), on="wood", badge=False, glare=0.0) -> np.ndarray:
    """The art at those corners, inside borders given from the innermost outward as (width, colour)."""
    lid, rim = art.copy(), sum(width for width, _ in borders)
    for width, colour in borders:
        lid = cv2.copyMakeBorder(lid, *[width] * 4, cv2.BORDER_CONSTANT, value=colour)
    if badge:
        cv2.circle(lid, (rim + WIDTH - 25, rim + HEIGHT - 20), 75, (200, 30, 40), -1)
        cv2.putText(lid, "1000 pieces", (rim, rim - 12), cv2.FONT_HERSHEY_SIMPLEX, 1, BLUE, 2)
    view = cv2.getPerspectiveTransform(np.float32(frame(art) + rim - 0.5), np.float32(corners) - 0.5)
    cover = cv2.warpPerspective(np.ones(lid.shape, np.float32), view, (800, 600))
    photo = cv2.warpPerspective(lid, view, (800, 600), borderMode=cv2.BORDER_REPLICATE) * cover
    photo += table(on) * (1 - cover)
    y, x = np.mgrid[:600, :800]
    photo += (255 - photo) * glare * np.exp(-((x - 300) ** 2 + (y - 160) ** 2) / 110**2)[..., None]
    return (photo + np.random.default_rng(4).normal(0, 1.5, photo.shape)).clip(0, 255).astype(np.uint8)


def test_flattening_the_whole_image_changes_nothing():
    art = mottle(90, 60)
    assert np.array_equal(flatten(art, frame(art), 90, 60), art)


@pytest.mark.parametrize("factor", [2, 3, 10])
def test_shrinking_averages_each_block(factor):
    noise = np.random.default_rng(0).integers(0, 256, (300, 420, 3), np.uint8)
    blocks = noise.reshape(300 // factor, factor, 420 // factor, factor, 3).mean(axis=(1, 3))
    assert np.abs(flatten(noise, frame(noise), 420 // factor, 300 // factor) - blocks).max() <= 1.5


def test_fine_stripes_do_not_alias_at_an_angle():
    stripes = np.zeros((600, 800, 3), np.uint8)
    stripes[:, ::3] = 255
    assert np.abs(flatten(stripes, np.array(STEEP), 31, 19) - 85.0).max() < 12


def test_the_margin_shows_the_surroundings_then_repeats_the_edge():
    photo = mottle(90, 60)
    flat = flatten(photo, np.array([(10, 2), (80, 2), (80, 50), (10, 50)]), 70, 48, margin=(4, 5))
    assert np.array_equal(flat, np.pad(photo, ((3, 0), (0, 0), (0, 0)), "edge")[:58, 6:84])


def test_flattening_undoes_perspective():
    art = cv2.GaussianBlur(mottle(WIDTH, HEIGHT), (0, 0), 3)
    flat = flatten(photograph(art, STEEP), np.array(STEEP), 150, 100)
    assert np.abs(flat - cv2.resize(art, (150, 100), interpolation=cv2.INTER_AREA).astype(int)).mean() < 2


LIDS = {
    "white border": (landscape(), GENTLE, {}),
    "steep among clutter": (landscape(), STEEP, {"on": "clutter"}),
    "badge and glare": (landscape(), GENTLE, {"badge": True, "glare": 0.7}),
    "keyline and mount": (landscape(), GENTLE, {"borders": ((8, WHITE), (35, BLUE), (40, WHITE))}),
    "dark on dark": (landscape() // 5, GENTLE, {"borders": ((45, BLACK),)}),
    "pale sky on white": (landscape(sky=(228, 234, 242)), GENTLE, {}),
    "printed to the edge": (landscape(), GENTLE, {"borders": ()}),
    "a corner off the photo": (landscape(), [(-25, 110), (690, 40), (735, 520), (25, 585)], {}),
}


@pytest.mark.parametrize("name", LIDS)
def test_finds_the_art_on_a_lid(name):
    art, corners, options = LIDS[name]
    assert np.abs(find_art(photograph(art, corners, **options), ROWS, COLS) - corners).max() < 2


def test_a_large_photo_gives_corners_in_its_own_pixels():
    photo = cv2.resize(photograph(landscape(), GENTLE), None, fx=4, fy=4, interpolation=cv2.INTER_CUBIC)
    assert np.abs(find_art(photo, ROWS, COLS) - 4 * np.array(GENTLE)).max() < 3


def test_art_that_runs_off_the_photo_ends_at_its_edge():
    photo = photograph(landscape(), [(60, 50), (840, 50), (840, 570), (60, 570)])
    assert np.abs(find_art(photo, ROWS, COLS) - [(60, 50), (800, 50), (800, 570), (60, 570)]).max() < 2


@pytest.mark.parametrize("turns", [1, 3])
def test_art_on_its_side_starts_at_the_sky(turns):
    photo = np.rot90(photograph(landscape(), GENTLE), turns)
    flat = flatten(photo, find_art(photo, ROWS, COLS), 60, 40)
    assert np.abs(flat - flatten(landscape(), frame(landscape()), 60, 40).astype(int)).mean() < 4


def test_oblong_cells_do_not_turn_the_art():
    art = mottle(440, 400)
    assert np.array_equal(find_art(art, 12, 10), frame(art))


BARE = {
    "horizon and tower": landscape(),
    "texture": mottle(WIDTH, HEIGHT),
    "blank": np.full((HEIGHT, WIDTH, 3), 200, np.uint8),
    "stripes": np.repeat(np.repeat(mottle(1, 8), 50, axis=0), WIDTH, axis=1),
    "tiles": np.kron(np.random.default_rng(0).integers(0, 256, (8, 12, 3), np.uint8), np.ones((50, 50, 1), np.uint8)),
    "tiny": mottle(3, 2),
}


@pytest.mark.parametrize("name", BARE)
def test_takes_the_whole_of_a_bare_picture(name):
    assert np.array_equal(find_art(BARE[name], ROWS, COLS), frame(BARE[name]))
