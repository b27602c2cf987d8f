"""SciPy's packages, each imported at its first use: together they would add half a second to every start."""

from importlib import import_module
from threading import Lock
from types import ModuleType

_importing = Lock()  # they import each other, so two threads could each meet one half made


def __getattr__(name: str) -> ModuleType:
    if name.startswith("_"):
        raise AttributeError(name)
    with _importing:
        globals()[name] = package = import_module(f"scipy.{name}")
    return package
