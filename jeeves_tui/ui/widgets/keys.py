"""Keys: a screen's table of them, the arrows, and the line of them at its foot."""

from collections.abc import Sequence
from typing import NamedTuple

from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Footer

KEY_NAMES = {"plus": "+", "minus": "-", "escape": "Esc"}
STRIDE = 5  # cells that Shift and an arrow move
ARROWS = [("up", -1, 0), ("down", 1, 0), ("left", 0, -1), ("right", 0, 1)]
CURSOR_KEYS: list[BindingType] = [
    Binding(f"{shift}{key}", f"step({down * cells}, {across * cells})", show=False)
    for key, down, across in ARROWS
    for shift, cells in [("", 1), ("shift+", STRIDE)]
]


def key_table(*rows: tuple[str, str], width: int = 12) -> str:
    """Keys and what they do, for a page of help."""
    return "\n".join(f"[b $text-accent]{key:<{width}}[/]{does}" for key, does in rows)


class Key(NamedTuple):
    keys: str
    action: str
    title: str
    footer: str = ""

    @property
    def name(self) -> str:
        first = self.keys.split(",")[0]
        return KEY_NAMES.get(first, first.capitalize() if len(first) > 1 else first)


def bindings(keys: Sequence[Key]) -> list[BindingType]:
    return [
        *(
            Binding(
                one.keys,
                one.action,
                one.footer or one.title,
                show=bool(one.footer),
                tooltip=one.title,
                key_display=one.name,
            )
            for one in keys
        ),
        Binding("q", "app.quit", "Quit", show=False),
    ]


class KeyFooter(Footer):
    """Made anew only if its keys change. Textual's is at each change of focus, with several layouts of the screen."""

    _keys: object = None

    def bindings_changed(self, screen: Screen) -> None:
        keys = [(one.binding, one.enabled, one.tooltip) for one in screen.active_bindings.values() if one.binding.show]
        if keys != self._keys:
            self._keys = keys if self.app.app_focus else None  # without the focus, Textual leaves the footer as it is
            super().bindings_changed(screen)
