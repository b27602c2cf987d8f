"""True images, in the terminals that have Kitty graphics or Sixel."""

import logging
import os
import sys

from textual.widget import Widget

from jeeves_tui.errors import InputError

WAYS = ("auto", "kitty", "sixel", "blocks")


def find_graphics() -> type[Widget] | None:
    """The widget for true images, or None for half blocks. This asks the terminal, so call it before the app starts."""
    way = os.environ.get("JEEVES_IMAGES", "").strip().lower() or "auto"
    if way not in WAYS:
        raise InputError(f"JEEVES_IMAGES must be {', '.join(WAYS[:-1])} or {WAYS[-1]}.")
    # tmux claims Sixel whether or not the terminal outside it has any.
    if way == "blocks" or (way == "auto" and ("TMUX" in os.environ or not sys.stdout.isatty())):
        return None
    logging.getLogger("textual_image").setLevel(logging.ERROR)  # or a silent terminal gets a traceback
    try:
        from textual_image import renderable, widget
    except Exception:  # the import probes the terminal, and fails in its own way on each odd one, such as 0x0
        return None
    if way == "auto":
        way = {renderable.SixelImage: "sixel", renderable.TGPImage: "kitty"}.get(renderable.Image, "blocks")
    widgets: dict[str, type[Widget]] = {"sixel": widget.SixelImage, "kitty": widget.TGPImage}
    return widgets.get(way)
