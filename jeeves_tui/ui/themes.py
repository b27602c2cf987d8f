"""The dark theme and the light one, and which of them the user last had."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from textual.theme import Theme

from jeeves_tui import storage

EVENING = Theme(
    name="evening",
    primary="#7fb4e6",
    secondary="#b79ce8",
    accent="#ffcd46",
    success="#8fcf72",
    warning="#f2a65a",
    error="#f2788a",
    foreground="#e8e4da",
    background="#14171f",
    surface="#1c212c",
    panel="#272e3d",
    variables={
        "footer-key-foreground": "#ffcd46",
        "block-cursor-background": "#34507a",
        "frame": "#465066",
        "focused-field": "#7fb4e6 25%",
    },
)
MORNING = Theme(
    name="morning",
    dark=False,
    primary="#2f6cab",
    secondary="#7654b8",
    accent="#b86e00",
    success="#3f8a2c",
    warning="#c2601a",
    error="#c0304a",
    foreground="#2a2822",
    background="#faf7f0",
    surface="#f1ece0",
    panel="#e4ddcc",
    variables={
        "footer-key-foreground": "#854d00",
        "block-cursor-background": "#c6dbf2",
        "block-cursor-foreground": "#1b1a16",
        "frame": "#b5ac96",
        "focused-field": "#2f6cab 25%",
    },
)

# The 256 colours have no dark or pale tints, so those would merge or turn garish. They do have 24 greys.
EVENING_256 = replace(
    EVENING,
    foreground="#e4e4e4",
    background="#121212",
    surface="#262626",
    panel="#3a3a3a",
    variables=EVENING.variables
    | {"block-cursor-background": "#005f87", "frame": "#585858", "focused-field": "#00005f"},
)
MORNING_256 = replace(
    MORNING,
    foreground="#262626",
    background="#ffffff",
    surface="#eeeeee",
    panel="#d0d0d0",
    variables=MORNING.variables
    | {"block-cursor-background": "#afd7ff", "frame": "#a8a8a8", "focused-field": "#afd7ff"},
)


def themes_for(colour_system: str | None) -> tuple[Theme, Theme]:
    return (EVENING_256, MORNING_256) if colour_system == "256" else (EVENING, MORNING)


def recall_theme() -> str:
    with suppress(OSError):
        if _file().read_bytes().strip() == MORNING.name.encode():
            return MORNING.name
    return EVENING.name


def keep_theme(name: str) -> None:
    with storage.trying_to("write in", storage.data_folder()):
        storage.data_folder().mkdir(parents=True, exist_ok=True)
    storage.write(_file(), f"{name}\n".encode())


def _file() -> Path:
    return storage.data_folder() / "theme"
