"""Every action has a key that reaches us on a Mac and in VS Code."""

import importlib
import pkgutil
import re
from collections import defaultdict

import pytest
from textual import events
from textual.binding import Binding
from textual.dom import DOMNode
from textual.keys import key_to_character
from textual.widgets import Input

from jeeves_tui import ui
from jeeves_tui.ui.app import JeevesApp
from tests.ui.player import playing

# All but these are in doubt: a Mac has no Delete, Home or Page Up, and both it and VS Code keep many keys with Ctrl.
SAFE = re.compile(r"(shift\+)?(up|down|left|right|tab)|enter|escape|space|backspace|f[2478]|ctrl\+[cot]")
ALSO_BY_ARROWS = {"AnswerList": {"page(-1)", "page(1)", "go(0)", "last"}}
SAME = {"quit_or_copy": "quit"}


def typed(key):
    return key in ("slash", "minus") or ((key_to_character(key) or "\0").isprintable() and "+" not in key)


def ours():
    for module in pkgutil.walk_packages(ui.__path__, "jeeves_tui.ui."):
        if module.name != "jeeves_tui.ui.driver":  # which Windows cannot import
            for thing in vars(importlib.import_module(module.name)).values():
                if isinstance(thing, type) and issubclass(thing, DOMNode) and thing.__module__ == module.name:
                    yield thing


def keys_by_action(node):
    keys = defaultdict(list)
    for binding in Binding.make_bindings(vars(node).get("BINDINGS", [])):
        if binding.action not in ALSO_BY_ARROWS.get(node.__name__, ()):
            keys[SAME.get(binding.action, binding.action)].append(binding.key)
    return keys


def test_every_action_has_a_safe_key():
    actions = {(node.__name__, action): keys for node in ours() for action, keys in keys_by_action(node).items()}
    assert len(actions) > 150
    assert not {name for name, keys in actions.items() if not any(SAFE.fullmatch(key) or typed(key) for key in keys)}


def test_no_help_names_a_key_that_is_taken():
    for node in ours():
        assert not re.search(r"F1|Ctrl\+[PQ]|Ctrl and an arrow", str(node.HELP)), node


# One for each kind of dialog with a field.
ROUTES = [":Find", ":Mark a rect", ":Add photos,ctrl+o", ":Watch", ":Go to the home,n", ":Go to the home,m,n"]


@pytest.mark.parametrize("route", ROUTES)
async def test_a_text_field_leaves_every_action_a_safe_key(small_session, route):
    async with playing("Small") as player:
        await player.press(*route.split(","))
        screen = player.app.screen
        screen.query(Input).first().focus()
        await player.settle()
        mine = [kind for node in screen.focused.ancestors for kind in type(node).__mro__]
        for kind in (kind for kind in mine if kind.__module__.startswith("jeeves_tui")):
            for action, keys in keys_by_action(kind).items():
                assert any(SAFE.fullmatch(key) and not typed(key) for key in keys), (kind, action)
        await player.press("f2")
        assert player.app.screen is not screen
        await player.press("f2", "end", "question_mark", "colon")
        assert screen.focused.value.endswith("?:")


async def test_ctrl_c_copies_selected_text_and_else_quits():
    async with playing() as player:
        await player.press("i", "a", "shift+left", "ctrl+c")
        assert (player.app.clipboard, player.app.return_code) == ("a", None)
        await player.press("end")
        await player.pilot.press("ctrl+c")
    assert player.app.return_code == 0


@pytest.mark.parametrize(("name", "sign", "key"), [("add", None, "plus"), ("decimal", ",", "comma")])
async def test_the_keypad_presses_the_main_keys(name, sign, key):
    async with JeevesApp().run_test() as pilot:
        await pilot.app.on_event(event := events.Key(name, sign))
        assert event.key == key
