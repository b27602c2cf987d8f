"""Serve the phone's page without the app."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from jeeves_tui.cli.options import Json, Name, open_named
from jeeves_tui.cli.terminal import say, say_json, warn

if TYPE_CHECKING:
    from jeeves_tui.assistant import Assistant, Update

commands = typer.Typer()


@commands.command()
def phone(
    name: Name,
    host: Annotated[str | None, typer.Option(metavar="ADDRESS", help="One private address of this computer.")] = None,
    port: Annotated[int | None, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free one.")] = None,
    json: Json = False,
) -> None:
    """Serve the phone's page until Ctrl+C."""
    import asyncio

    asyncio.run(_serve(open_named(name), host, port, json))


async def _serve(assistant: "Assistant", host: str | None, port: int | None, json: bool) -> None:
    import asyncio

    from rich.console import Console

    from jeeves_tui.assistant import Live
    from jeeves_tui.web.addresses import ONLY_HERE, is_only_here, own_addresses
    from jeeves_tui.web.play import Play
    from jeeves_tui.web.qr_code import qr_code
    from jeeves_tui.web.server import Server

    live, server = Live(assistant), Server()
    server.task = Play(live)
    await server.start(*own_addresses() if host is None else [host], port=port)
    try:
        if host is None and is_only_here(server.address):
            warn([ONLY_HERE])
        if json:
            say_json({"url": server.url})
        else:
            if sys.stdout.isatty():
                Console(no_color=False).print(qr_code(server.url))
            say([f"Open {server.url} on a phone on the same Wi-Fi. Ctrl+C stops."])
        live.subscribe(_tell)
        live.start()
        await asyncio.Event().wait()
    finally:
        live.close()
        await server.stop()


def _tell(update: "Update") -> None:
    from jeeves_tui.assistant import Notice, PhotosAdded

    if isinstance(update, Notice):
        warn([update.text])
    elif isinstance(update, PhotosAdded):
        warn(update.added.sentences)
