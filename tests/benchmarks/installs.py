"""Install the last commit in each way that people do, run it outside the checkout, and compare the hints.

python tests/benchmarks/installs.py OLDEST_PYTHON NEWEST_PYTHON [--only WORD] [--keep FOLDER]

Needs git, tmux and a package index for pip. Exits 1 if any install fails, or if first hints differ between them.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
import tomllib
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
OPENCV = "opencv-python-headless"
PATIENCE = 300  # seconds for the demo to show a hint, on a busy machine with nothing compiled yet
PAINT = "from pathlib import Path; from jeeves_tui.demo import make_demo; make_demo(Path('photos'), 6, 9)"
VERSIONS = "import cv2, numpy, platform; print(platform.python_version(), cv2.__version__, numpy.__version__)"


class Failed(Exception):
    pass


def run(*command, cwd=None, env=None):
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=env, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise Failed(f"{shlex.join(done.args)}\n{done.stderr[-2000:]}")
    return done.stdout


def expect(holds, complaint):
    if not holds:
        raise Failed(complaint)


def floors(clone):
    """Each dependency at the lowest version that pyproject.toml allows."""
    needs = tomllib.loads((clone / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    return [need.replace(">=", "==") for need in needs if ">=" in need]


def play_demo(jeeves, work, env):
    """Open the demo in a real terminal, wait for a hint, and quit."""

    def tmux(*words):
        return run("tmux", "-u", "-S", work / "tmux", *words, cwd=work, env=env)

    def wait_for(words):
        deadline = time.monotonic() + PATIENCE
        while words not in (screen := tmux("capture-pane", "-p")):
            expect("exit status" not in screen and time.monotonic() < deadline, f"No '{words}' in:\n{screen}")
            time.sleep(0.5)

    line = f"{shlex.quote(str(jeeves))} demo; echo exit status $?; read line"
    tmux("new-session", "-d", "-x", 120, "-y", 40, "sh", "-c", line)
    try:
        wait_for("%  ━")  # a chance and its bar
        tmux("send-keys", "C-q")
        wait_for("exit status 0")
    finally:
        tmux("kill-server")


def try_install(work, python, wanted):
    """The versions that pip chose, and the first hints."""
    venv = work / "venv"
    run(python, "-m", "venv", "--clear", venv)
    python, jeeves = venv / "bin" / "python", venv / "bin" / "jeeves"
    run(python, "-m", "pip", "install", "--no-compile", *wanted, cwd=work)
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    env["JEEVES_HOME"] = str(venv / "home")

    def ask(*words):
        return json.loads(run(jeeves, *words, "--json", cwd=work, env=env))

    photos = work.parent / "photos"
    if not photos.exists():  # once, so that every install reads the same files
        run(python, "-c", PAINT, cwd=work.parent, env=env)
    pieces = ask("hint", photos / "box.jpg", photos / "pieces-01.jpg", "--grid", "6x9")["pieces"]
    hints = {piece["id"]: (piece["hints"][0]["row"], piece["hints"][0]["col"]) for piece in pieces}
    expect(len(set(hints.values())) == 54, f"The hints fill {len(set(hints.values()))} of 54 cells.")
    run(jeeves, "edges", "generate", venv / "edges.txt", "--size", "5x5", cwd=work, env=env)
    expect(ask("edges", "solve", venv / "edges.txt")["outcome"] == "solved", "The edge-matching puzzle is unsolved.")
    expect(ask("count", "3x2")["connected"] == "208", "The count for 3x2 is wrong.")
    expect(ask("count", "4x7")["exact"], "The count for 4x7, which needs the compiled loops, is not exact.")
    expect(not ask("count", "9x9", "--time-limit", 2)["exact"], "The count for 9x9 is no estimate.")
    play_demo(jeeves, work, env)
    return run(python, "-c", VERSIONS, cwd=work, env=env).split(), hints


def try_all(folder, oldest, newest, only):
    clone = Path(tempfile.mkdtemp(prefix="clone-", dir=folder))
    run("git", "clone", CHECKOUT, clone)
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", clone / "dist", clone)
    wheel, url = next((clone / "dist").glob("*.whl")), f"git+{clone.as_uri()}"
    installs = {
        "oldest-wheel-opencv5": (oldest, [wheel, f"{OPENCV}==5.*"]),
        "oldest-git-opencv4": (oldest, [url, f"{OPENCV}==4.*"]),
        "newest-wheel-opencv4": (newest, [wheel, f"{OPENCV}==4.*"]),
        "newest-git-opencv5": (newest, [url, f"{OPENCV}==5.*"]),
        "oldest-wheel-floors": (oldest, [wheel, *floors(clone)]),
    }
    first, passed = None, []
    for name in (name for name in installs if only in name):
        (folder / name).mkdir(exist_ok=True)
        try:
            versions, hints = try_install(folder / name, *installs[name])
            first = first or hints
            expect(hints == first, f"First hints differ: {sorted(hints.items() ^ first.items())}")
            print("{:22} ok: Python {}, OpenCV {}, NumPy {}".format(name, *versions), flush=True)
            passed.append(True)
        except Failed as failure:
            print(f"{name:22} FAILED: {failure}", flush=True)
            passed.append(False)
    return bool(passed) and all(passed)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("oldest", help="the command for the oldest supported Python")
    parser.add_argument("newest", help="and for the newest")
    parser.add_argument("--only", default="", help="just the installs with this word in their name")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the installs")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (args.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        sys.exit(0 if try_all(folder, args.oldest, args.newest, args.only) else 1)


if __name__ == "__main__":
    main()
