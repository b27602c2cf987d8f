"""The share of a scrambled picture's tiles that each method puts right, as it is and 10% darker.

python tests/benchmarks/scrambled.py PICTURE [--grid 20x25] [--seed 0] [--method classic]
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image


def jeeves(*arguments):
    command = [sys.executable, "-m", "jeeves_tui", *map(str, arguments), "--json"]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)["pieces"]


def cell(answer):
    return answer["row"], answer["col"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("picture", type=Path)
    parser.add_argument("--grid", default="20x25")
    parser.add_argument("--seed", default=0)
    parser.add_argument("--method", action="append", choices=["default", "classic"])
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        plain, darker = Path(folder, "plain.png"), Path(folder, "darker.png")
        key = jeeves("scramble", args.picture, plain, "--grid", args.grid, "--seed", args.seed)
        Image.open(plain).point(lambda level: round(level * 0.9)).save(darker)
        for method in args.method or ["default", "classic"]:
            for photo in plain, darker:
                pieces = jeeves("hint", args.picture, photo, "--grid", args.grid, "--tiles", "--method", method)
                right = sum(cell(piece["hints"][0]) == cell(home) for piece, home in zip(pieces, key, strict=True))
                print(f"{method:8} {photo.stem:7} {right}/{len(key)} = {right / len(key):.1%}")


if __name__ == "__main__":
    main()
