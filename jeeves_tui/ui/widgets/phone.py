"""The phone's page in the app: turning it on and off, its code, and the sign that it is on."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, ClassVar, Protocol, cast

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, VerticalGroup
from textual.dom import DOMNode
from textual.widgets import Label, Static

from jeeves_tui.ui.widgets.dialogs import DialogScreen, Problem
from jeeves_tui.ui.widgets.lines import key_link

if TYPE_CHECKING:  # the web is imported only once it is asked for, so that the app opens sooner
    from jeeves_tui.web.server import Server
    from jeeves_tui.web.task import Task

SCAN = "Scan the code with your phone's camera, on the same Wi-Fi."
HELP = """\
[b]The phone as the camera[/]
The code opens a page that this computer serves, with no app and no internet. Whoever has the code can see and play \
this puzzle, until you turn it off or quit.

[b]If the page does not open[/]
Both must be on the same network. Guest and public Wi-Fi often keep devices apart: join the laptop to the phone's \
hotspot instead. Let Python through the firewall, for private networks, or else TCP port 8123. With a VPN or several \
networks, press [b $text-accent]a[/] for the next address. WSL2 needs its mirrored networking."""


class Phone:
    """Off until asked for. The screen in use says what it is wanted for."""

    def __init__(self, app: App[None]) -> None:
        self._app = app
        self._server: Server | None = None
        self._purpose: Callable[[], Task] | None = None

    @property
    def url(self) -> str:
        """Empty while it is off."""
        return self._server.url if self._server else ""

    @property
    def address(self) -> str:
        return self._server.address if self._server else ""

    def use_for(self, purpose: "Callable[[], Task] | None") -> None:
        self._purpose = purpose
        if self._server:
            from jeeves_tui.web.task import Task

            self._server.task.close()
            self._server.task = purpose() if purpose else Task()

    def finish_with(self, purpose: "Callable[[], Task] | None") -> None:
        """The next screen may have come before this one goes."""
        if purpose == self._purpose:
            self.use_for(None)

    async def turn_on(self, addresses: Sequence[str]) -> None:
        from jeeves_tui.web.server import Server

        if self._server is None:
            self._server = Server(self.put_code_away)
            self.use_for(self._purpose)
        try:
            await self._server.start(*addresses)
        finally:
            self._sign()

    async def turn_off(self) -> None:
        server, self._server = self._server, None
        if server:
            server.task.close()
            await server.stop()
            self._sign()

    def _sign(self) -> None:
        for screen in self._app.screen_stack:
            screen.query(PhoneSign).set(display=bool(self.url))

    def put_code_away(self) -> None:
        """Once a phone has come, both hands are on the puzzle."""
        if isinstance(self._app.screen, PhoneScreen):
            self._app.screen.dismiss()


class HasPhone(Protocol):
    phone: Phone


def phone_of(node: DOMNode) -> Phone:
    return cast(HasPhone, node.app).phone


class PhoneSign(Label):
    """In view only while the page is served. A click shows the code."""

    def __init__(self) -> None:
        super().__init__("Phone on")

    def on_mount(self) -> None:
        self.display = bool(phone_of(self).url)

    async def on_click(self) -> None:
        await self.app.run_action("phone")


class PhoneScreen(DialogScreen[None]):
    HELP = HELP
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,p", "back_out"),
        Binding("a", "next_address", "Use the next address"),
        Binding("o", "turn_off", "Turn the phone's page off"),
    ]

    def compose(self) -> ComposeResult:
        with HorizontalGroup(classes="dialog") as dialog:
            dialog.border_title = "Use your phone"
            yield Static(id="code")
            with VerticalGroup(id="beside-code"):
                yield Label(SCAN, id="how", markup=False)
                yield Label(id="url", markup=False)
                yield Problem()
                for key in ("Esc", "goes back, and leaves it on"), ("o", "turns it off"), ("F2", "if it won't open"):
                    yield Static(key_link(*key))
                yield Static(key_link("a", "tries another address"))

    def on_mount(self) -> None:
        if phone_of(self).address:
            self._show()
        else:
            self.call_next(self.action_next_address)

    async def action_next_address(self) -> None:
        from jeeves_tui.web.addresses import own_addresses

        phone, addresses = phone_of(self), own_addresses()
        after = addresses.index(phone.address) + 1 if phone.address in addresses else 0
        with self.complaining():
            await phone.turn_on(addresses[after:] + addresses[:after])
        self._show()

    async def action_turn_off(self) -> None:
        await phone_of(self).turn_off()
        self.dismiss()

    def _show(self) -> None:
        from jeeves_tui.web.addresses import ONLY_HERE, is_only_here
        from jeeves_tui.web.qr_code import qr_code

        phone = phone_of(self)
        self.query_one("#code", Static).update(qr_code(phone.url) if phone.url else "")
        self.query_one("#url", Label).update(phone.url)
        self.query_one("#how", Label).update(ONLY_HERE if phone.url and is_only_here(phone.address) else SCAN)
