"""Paint the photos of a puzzle that is built but for its plainest pieces: the lid, the puzzle and the loose pieces."""

import cv2
import numpy as np

from jeeves_tui.demo import cut_pieces, middle_of
from jeeves_tui.demo.brush import noise

WIDTH = 3000  # pixels across the puzzle, as when it nearly fills a phone's photo
CARDBOARD = np.float32([150, 128, 105])
TABLES = {"felt": (35, 75, 50), "paper": (226, 224, 218), "wood": (155, 108, 68), "slate": (88, 100, 122)}
SQUARE = np.float32([(0, 0), (1, 0), (1, 1), (0, 1)])
PLAY = 0.004  # cells that a joined piece shifts in its place
STRAYS = 6  # loose pieces lying in one big gap, and as many around the puzzle


def table_top(kind, width, height, rng):
    grain = 1 + 0.04 * noise(rng, (height, width), width // 4, height // 4, 1)
    if kind == "wood":
        grain += 0.2 * noise(rng, (height, width), 4, 90, 3)
    return grain[..., None] * np.float32(TABLES[kind])


def lay(scene, picture, pieces, cell, light):
    """Draw (outline, pose) pieces, with their shadows, cardboard sides and pressed rims. `light` is a direction."""
    height, width = scene.shape[:2]
    depth = 0.022 * cell
    for layer in ("shadow", "side", "face"):
        shade = np.zeros((height, width), np.float32) if layer == "shadow" else None
        for outline, pose in pieces:
            placed = outline @ pose[:, :2].T + pose[:, 2]
            left, top = np.maximum(placed.min(0) - 6 * depth, 0).astype(int)
            right, bottom = np.minimum(placed.max(0) + 6 * depth, (width, height)).astype(int)
            patch = scene[top:bottom, left:right]
            drawn = np.zeros((3 * (bottom - top), 3 * (right - left)), np.uint8)
            shift = light * depth * {"shadow": 2, "side": 0.5, "face": 0}[layer]
            cv2.fillPoly(drawn, [np.int32(((placed + shift - (left, top)) * 3 + 1) * 16)], 255, cv2.LINE_8, 4)
            size = patch.shape[1::-1]
            cover = cv2.resize(cv2.erode(drawn, None), size, interpolation=cv2.INTER_AREA) / np.float32(255)
            if layer == "shadow":
                shade[top:bottom, left:right] += cover
            elif layer == "side":
                patch += cover[..., None] * (0.8 * CARDBOARD - patch)
            else:
                face = cv2.warpAffine(
                    picture, pose - [[0, 0, left], [0, 0, top]], size, borderMode=cv2.BORDER_REPLICATE
                )
                soft = cv2.GaussianBlur(cover, (0, 0), depth / 2)
                down, across = np.gradient(soft)
                gleam = 40 * np.maximum(light[0] * across + light[1] * down, 0)
                patch += cover[..., None] * (face * (0.55 + 0.45 * soft[..., None]) + gleam[..., None] - patch)
        if layer == "shadow":
            scene *= 1 - 0.45 * cv2.GaussianBlur(np.minimum(shade, 1), (0, 0), depth)[..., None]


def shoot(scene, slant, turn, rng):
    """The scene through a hand-held camera, and the homography to the photo."""
    frame = SQUARE * scene.shape[1::-1]
    seen = (frame + rng.uniform(-slant, slant, (4, 2)) * frame[2]) @ cv2.getRotationMatrix2D((0, 0), turn, 1)[:, :2].T
    seen -= seen.min(0)
    camera = cv2.getPerspectiveTransform(np.float32(frame), np.float32(seen))
    photo = cv2.warpPerspective(scene, camera, np.int32(seen.max(0)).tolist(), borderMode=cv2.BORDER_REPLICATE)
    photo *= (rng.uniform(0.8, 1) + 0.12 * noise(rng, photo.shape, 2, 2, 1))[..., None]
    photo += (0.2 * np.clip(noise(rng, photo.shape, 4, 3, 1) - 0.3, 0, 1))[..., None] * (255 - photo)
    warmth = rng.uniform(-0.05, 0.12)
    photo = cv2.transform(photo, np.diag([1 + warmth, 1, 1 - warmth]) + rng.normal(0, 0.015, (3, 3)))
    photo = cv2.GaussianBlur(photo, (0, 0), rng.uniform(0.9, 1.5))
    photo += 3 * rng.standard_normal(photo.shape, np.float32)
    tones = np.uint8(255 * np.linspace(0, 1, 256) ** rng.uniform(0.85, 1.15))
    return cv2.LUT(np.clip(photo, 0, 255).astype(np.uint8), tones), camera


def lid_photo(picture, trim, rng):
    top, bottom, left, right = np.int32(rng.uniform(0, trim, 4) * np.repeat(picture.shape[:2], 2))
    art = picture[top : len(picture) - bottom, left : picture.shape[1] - right]
    art = cv2.resize(art, None, fx=0.6, fy=0.6, interpolation=cv2.INTER_AREA)
    grey = art.mean(2, keepdims=True)
    art = np.clip(grey + rng.uniform(0.85, 1.2) * (art - grey), 0, 255).astype(np.uint8)
    size = np.array(art.shape[1::-1])
    spot = rng.choice([0.03, 0.8], 2)
    cv2.rectangle(
        art, np.int32(spot * size).tolist(), np.int32((np.add(spot, (0.17, 0.12))) * size).tolist(), (20, 70, 150), -1
    )
    cv2.putText(art, "1000", np.int32((np.add(spot, (0.02, 0.09))) * size).tolist(), 0, 3, (255, 255, 255), 6)
    lid = cv2.copyMakeBorder(art, *[120] * 4, cv2.BORDER_CONSTANT, value=(235, 232, 225))
    photo, camera = shoot(np.float32(lid), 0.05, 0, rng)
    return photo, cv2.perspectiveTransform(np.float64(SQUARE * size + 120)[None], camera)[0]


def plainest(picture, rows, cols, count, scattered, rng):
    """Which cells are left: one gap grown through the plainest cells, or gaps dotted among them."""
    small = cv2.resize(picture, (cols * 12, rows * 12), interpolation=cv2.INTER_AREA)
    busy = small.reshape(rows, 12, cols, 12, 3).std((1, 3)).mean(2)
    left = np.zeros((rows, cols), bool)
    if scattered:
        left.flat[rng.choice(np.argsort(busy, axis=None)[: 5 * count // 2], count, replace=False)] = True
        return left
    busy = cv2.GaussianBlur(busy, (0, 0), 1)
    left.flat[cv2.GaussianBlur(busy, (0, 0), 3).argmin()] = True
    while left.sum() < count:
        beside = cv2.dilate(np.uint8(left), cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))) > left
        left.flat[np.where(beside, busy, np.inf).argmin()] = True
    return left


def posed(outline, spot, degrees):
    pose = cv2.getRotationMatrix2D(middle_of(outline).tolist(), degrees, 1)
    pose[:, 2] += spot - middle_of(outline)
    return outline, pose


def paint(source, rows, cols, table, scattered, seed, count=100, trim=0.02):
    """The photos and the answers, as arrays by name."""
    rng = np.random.default_rng(seed)
    cell = min(WIDTH // cols, 96)
    width, height = cols * cell, rows * cell
    scale = min(source.shape[1] / width, len(source) / height)
    source = source[: int(height * scale), : int(width * scale)]
    picture = np.float32(cv2.resize(source, (width, height), interpolation=cv2.INTER_AREA))
    outlines, left = cut_pieces(width, height, rows, cols, seed), plainest(picture, rows, cols, count, scattered, rng)
    box, corners = lid_photo(picture, trim, rng)
    cells = rng.permutation(np.argwhere(left))
    loose = [outlines[row, col] for row, col in cells]

    margin, angle = 3 * cell, rng.uniform(0, 2 * np.pi)
    light = np.array([np.cos(angle), np.sin(angle)]) * 1.2
    scene = table_top(table, width + 2 * margin, height + 2 * margin, rng)
    pieces = [
        posed(outline, middle_of(outline) + margin + rng.normal(0, PLAY * cell, 2), 0)
        for at, outline in outlines.items()
        if not left[at]
    ]
    room = cv2.erode(np.uint8(left), np.ones((3, 3), np.uint8))
    spots = [(rng.uniform(0, cols), rng.choice([-1.1, rows + 1.1])) for _ in range(STRAYS)]
    while room.any() and len(spots) < 2 * STRAYS:
        row, col = rng.choice(np.argwhere(room)).tolist()
        cv2.circle(room, (col, row), 2, 0, -1)
        spots.append(np.array([col, row]) + rng.uniform(0.2, 0.8, 2))
    pieces += [
        posed(one, np.multiply(spot, cell) + margin, rng.uniform(0, 360))
        for one, spot in zip(loose, spots, strict=False)
    ]
    lay(scene, picture, pieces, cell, light)
    standing, camera = shoot(scene, 0.05, 90 * rng.integers(4) + rng.uniform(-12, 12), rng)
    to_grid = np.linalg.inv(camera @ [[cell, 0, margin], [0, cell, margin], [0, 0, 1]])

    across = int(np.sqrt(count * 1.4)) + 1
    spots = (np.c_[np.arange(count) % across, np.arange(count) // across] + 1) * 2.1 * cell
    scene = table_top(table, *np.int32(spots.max(0) + 2.1 * cell).tolist(), rng)
    lay(scene, picture, [posed(*pair, rng.uniform(0, 360)) for pair in zip(loose, spots, strict=True)], cell, light)
    tray, camera = shoot(scene, 0.02, 0, rng)
    return {
        "box": box,
        "corners": corners,
        "standing": standing,
        "to_grid": to_grid,
        "left": left,
        "tray": tray,
        "spots": cv2.perspectiveTransform(spots[None], camera)[0],
        "cells": cells,
    }
