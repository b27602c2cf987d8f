"""The line of keys at the foot of a screen."""

from textual.screen import Screen
from textual.widgets import Footer


class KeyFooter(Footer):
    """Made anew only if its keys change. Textual's is at each change of focus, with several layouts of the screen."""

    _keys: object = None

    def bindings_changed(self, screen: Screen) -> None:
        keys = [(one.binding, one.enabled, one.tooltip) for one in screen.active_bindings.values() if one.binding.show]
        if keys != self._keys:
            self._keys = keys if self.app.app_focus else None  # without the focus, Textual leaves the footer as it is
            super().bindings_changed(screen)
