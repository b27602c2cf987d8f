"""Time a close-up sent to `jeeves phone` against `jeeves add` and `show`, in turns, as JPEG and as HEIC.

    python -m tests.benchmarks.phone NAME CLOSE_UP [--turns 3]

The photo is enlarged to 12 megapixels, with fresh grain each time so that nothing is cached. Each is undone again.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import cv2
import numpy as np
from PIL import Image

from jeeves_tui.vision.photo import read_photo

JEEVES = [sys.executable, "-m", "jeeves_tui"]
REST = 2  # seconds: about as long as scanning the code takes


def jeeves(*arguments):
    subprocess.run([*JEEVES, *map(str, arguments)], check=True, capture_output=True)


def by_commands(name, photo):
    started = time.perf_counter()
    jeeves("add", name, photo)
    jeeves("show", name, "--json")
    return time.perf_counter() - started


def by_phone(name, photo):
    """The first photo after the server has started, which is its slowest."""
    command = [*JEEVES, "phone", name, "--host=127.0.0.1", "--port=0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            url = json.loads(server.stdout.readline())["url"]
            time.sleep(REST)
            started = time.perf_counter()
            (piece,) = json.load(build_opener(ProxyHandler({})).open(url + "photos", photo.read_bytes()))["pieces"]
            assert piece["hints"]
            return time.perf_counter() - started
        finally:
            server.terminate()


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("name")
    parser.add_argument("close_up", type=Path)
    parser.add_argument("--turns", type=int, default=3)
    given, rng = parser.parse_args(), np.random.default_rng()
    pixels = read_photo(given.close_up)
    scale = (12e6 / pixels[..., 0].size) ** 0.5
    pixels = cv2.resize(pixels, None, fx=scale, fy=scale)
    with tempfile.TemporaryDirectory() as folder:
        for suffix, options in (".jpg", {}), (".heic", {"quality": 50, "enc_params": {"preset": "ultrafast"}}):
            photo, seconds = Path(folder) / f"close{suffix}", []
            for timed in [by_commands, by_phone] * given.turns:
                Image.fromarray(cv2.add(pixels, rng.integers(0, 4, pixels.shape, np.uint8))).save(photo, **options)
                seconds.append(timed(given.name, photo))
                jeeves("undo", given.name)
            commands, phone = np.median(seconds[::2]), np.median(seconds[1::2])
            print(f"{suffix}: add and show {commands:.2f} s, phone {phone:.2f} s, ratio {phone / commands:.2f}")


if __name__ == "__main__":
    main()
