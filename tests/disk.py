"""What is on the disk, for tests that nothing changed, and disks that really refuse."""

import os
import subprocess
import sys
from contextlib import contextmanager

import pytest


def contents(folder):
    """Every file under the folder, apart from locks."""
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != ".lock"}


@contextmanager
def small_disk(folder, megabytes):
    """Mount a disk on an empty folder, or skip the test where that is not allowed."""
    mount = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "tmpfs", folder]
    if sys.platform != "linux" or os.geteuid() or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("cannot mount a small disk")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def full(disk, but=0):
    """Leave only so many bytes free on a small disk."""
    space, ballast = os.statvfs(disk), disk / "ballast"
    ballast.write_bytes(bytes(space.f_bavail * space.f_frsize - but))
    try:
        yield
    finally:
        ballast.unlink()


@contextmanager
def read_only(disk):
    subprocess.run(["mount", "-o", "remount,ro", disk], check=True)
    try:
        yield
    finally:
        subprocess.run(["mount", "-o", "remount,rw", disk], check=True)


@contextmanager
def no_file_over(size):
    """The system refuses this process's writes past a size. Unlike a mount, it needs no privilege."""
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
