"""Where to listen: one address that only the local network reaches."""

import re
import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network

import ifaddr

from jeeves_tui.errors import InputError, one_line

LOOPBACK = "127.0.0.1"
# Home routers mostly hand out the first, and containers and virtual machines the last.
PRIVATE = [IPv4Network(one) for one in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
# An adapter has a short name on Linux and macOS, and a description on Windows.
TUNNEL = re.compile(r"^(u?tun|tap|wg|ppp|ipsec|zt)|vpn|tunnel|wintun|tailscale|zerotier|nordlynx|cisco|pangp|forti")
VIRTUAL = re.compile(r"^(docker|br[-\d]|bridge|virbr|lx[cd]br|veth|vmnet|vbox)|virtual|vmware|hyper-v")
ELSEWHERE = "192.0.2.1", 9  # kept for examples, and so on no local network
ONLY_HERE = "Only this computer can open that address. For a phone, join its Wi-Fi or its hotspot."


def routed_address() -> str | None:
    """The one that the default route starts from. To connect a datagram socket sends nothing."""
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(ELSEWHERE)
        return str(probe.getsockname()[0])
    return None


def own_addresses() -> list[str]:
    """This computer's private ones, with the one that a phone most likely reaches first, and lastly the loopback."""
    routed, found = routed_address(), {}
    for adapter in ifaddr.get_adapters():
        name = adapter.nice_name.lower()
        for address in (ip.ip for ip in adapter.ips if isinstance(ip.ip, str)):
            for rank in (rank for rank, network in enumerate(PRIVATE) if IPv4Address(address) in network):
                # A VPN often has the default route, but the phone is not in it.
                found[address] = bool(TUNNEL.search(name)), address != routed, bool(VIRTUAL.search(name)), rank
    return [*sorted(found, key=found.__getitem__), LOOPBACK]


def check_address(typed: str) -> str:
    try:
        address = IPv4Address(LOOPBACK if typed.strip() == "localhost" else typed.strip())
    except ValueError:
        raise InputError(f"'{one_line(typed)}' is not an address such as 192.168.1.20.") from None
    if address.is_global or address.is_unspecified or address.is_multicast or address.is_reserved:
        raise InputError(f"{address} is not one private address, and Jeeves listens on no other.")
    return str(address)


def is_only_here(address: str) -> bool:
    return IPv4Address(address).is_loopback
