import asyncio

import ifaddr
import pytest
from aiohttp import ClientSession

from jeeves_tui.web import addresses, server

WINDOWS = {
    "VMware Virtual Ethernet Adapter for VMnet8": "192.168.80.1",
    "VirtualBox Host-Only Ethernet Adapter": "192.168.56.1",
    "Hyper-V Virtual Ethernet Adapter": "172.22.48.1",
    "WireGuard Tunnel": "192.168.9.2",
    "Broadcom 802.11ac Network Adapter": "10.0.0.23",
}
MACOS = {"lo0": "127.0.0.1", "bridge100": "192.168.64.1", "utun4": "10.8.0.6", "en0": "172.20.10.2"}
WSL2 = {"lo": "10.255.255.254", "docker0": "172.17.0.1", "eth0": "172.22.55.7"}
LINUX = {"br-1f2e": "192.168.16.1", "br0": "10.1.1.5", "wlp3s0": "192.168.1.20", "tun0": "10.8.0.2"}


@pytest.mark.parametrize(
    ("adapters", "routed", "wanted"),
    [
        (WINDOWS, "10.0.0.23", "10.0.0.23"),
        (WINDOWS, "192.168.9.2", "10.0.0.23"),
        (WINDOWS, None, "10.0.0.23"),
        (MACOS, "172.20.10.2", "172.20.10.2"),
        (MACOS, "10.8.0.6", "172.20.10.2"),
        (WSL2, "172.22.55.7", "172.22.55.7"),
        (LINUX, "10.1.1.5", "10.1.1.5"),
        (LINUX, "10.8.0.2", "192.168.1.20"),
        ({"eth0": "8.8.8.8"}, "8.8.8.8", "127.0.0.1"),
    ],
)
def test_the_address_that_a_phone_reaches_comes_first(monkeypatch, adapters, routed, wanted):
    found = [
        ifaddr.Adapter("", name, [ifaddr.IP(("fe80::1", 0, 1), 64, name), ifaddr.IP(address, 24, name)])
        for name, address in adapters.items()
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
    monkeypatch.setattr(addresses, "routed_address", lambda: routed)
    assert addresses.own_addresses()[0] == wanted


async def test_the_next_address_is_tried_and_a_closed_listener_opened_again(monkeypatch):
    def loopback_only(address):
        if address[0] != "127.0.0.1":
            raise OSError(99, "Cannot assign requested address")
        return create(address)

    create, serving = server.socket.create_server, server.Server()
    monkeypatch.setattr(server.socket, "create_server", loopback_only)
    monkeypatch.setattr(server, "LISTENING", 0.01)
    await serving.start("192.168.1.20", "127.0.0.1", port=0)
    assert serving.address == "127.0.0.1"
    for site in serving._runner.sites:
        await site.stop()
    await asyncio.sleep(0.2)
    async with ClientSession() as client:
        assert (await client.get(serving.url)).status == 200
    await serving.stop()
