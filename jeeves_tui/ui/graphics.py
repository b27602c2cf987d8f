"""True images, in the terminals that have Kitty graphics or Sixel."""

import logging
import os
import struct
import sys
from pathlib import Path

from textual.widget import Widget

from jeeves_tui.errors import InputError
from jeeves_tui.ui.terminal import OUTPUT, Abilities, redirected, replies

PROTOCOLS = ("auto", "kitty", "sixel", "blocks")


def find_graphics() -> type[Widget] | None:
    """The widget for true images, or None for half blocks. It asks the terminal, so call it before making the app."""
    protocol = os.environ.get("JEEVES_IMAGES", "").strip().lower() or "auto"
    if protocol not in PROTOCOLS:
        raise InputError(f"JEEVES_IMAGES must be {', '.join(PROTOCOLS[:-1])} or {PROTOCOLS[-1]}.")
    # tmux claims Sixel whether or not the terminal outside it has any.
    if protocol == "blocks" or (protocol == "auto" and ("TMUX" in os.environ or not sys.stdout.isatty())):
        return None
    if sys.platform == "win32":
        return _on_windows(protocol)
    if sys.stdout.isatty():
        abilities = replies.ask()
        protocol = _best(abilities) if protocol == "auto" else protocol
        if cell := _cell_size() or abilities.cell:
            os.environ["TEXTUAL_CELL_WIDTH"], os.environ["TEXTUAL_CELL_HEIGHT"] = map(str, cell)
        if protocol == "kitty" or abilities.kitty:
            os.environ["COLORTERM"] = "truecolor"  # Kitty's text colour is the image's number, and SSH drops COLORTERM
    if protocol == "blocks":
        return None
    # If it sees a terminal, the import asks again, and leaves half of a late reply to be read as keys.
    with Path(os.devnull).open("wb") as nowhere, redirected(OUTPUT, nowhere.fileno()):
        return _widget(protocol)


def _best(abilities: Abilities) -> str:
    if abilities.sixel:  # first, since Konsole and WezTerm have Kitty graphics without the part that we need
        return "sixel"
    return "kitty" if abilities.kitty and "NO_COLOR" not in os.environ else "blocks"


def _cell_size() -> tuple[int, int] | None:
    """Its width and height in pixels, if the system knows them."""
    import fcntl
    import termios

    rows, cols, width, height = struct.unpack("4H", fcntl.ioctl(OUTPUT, termios.TIOCGWINSZ, bytes(8)))
    return (width // cols, height // rows) if 0 < cols <= width and 0 < rows <= height else None


def _on_windows(protocol: str) -> type[Widget] | None:
    """A console cannot be read as a file, so the library does the asking."""
    logging.getLogger("textual_image").setLevel(logging.ERROR)  # or a silent terminal gets a traceback
    try:
        from textual_image import renderable

        if protocol == "auto":
            protocol = {renderable.SixelImage: "sixel", renderable.TGPImage: "kitty"}.get(renderable.Image, "blocks")
        if protocol == "kitty":
            os.environ["COLORTERM"] = "truecolor"
        return _widget(protocol)
    except Exception:  # the import fails in its own way on each odd terminal, such as 0x0
        return None


def _widget(protocol: str) -> type[Widget] | None:
    from textual_image import widget

    widgets: dict[str, type[Widget]] = {"sixel": widget.SixelImage, "kitty": widget.TGPImage}
    return widgets.get(protocol)
