"""Where to listen: one address that only the local network reaches."""

from ipaddress import IPv4Address, IPv4Network

import ifaddr

from jeeves_tui.errors import InputError, one_line

LOOPBACK = "127.0.0.1"
# Home routers mostly hand out the first, and containers and virtual machines the last.
PRIVATE = [IPv4Network(one) for one in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
VIRTUAL = "docker", "br", "vir", "veth", "vmnet", "vbox", "tun", "utun", "wg", "hyper-v"  # how their names begin
ONLY_HERE = "Only this computer can open that address. For a phone, join its Wi-Fi or its hotspot."


def own_addresses() -> list[str]:
    """This computer's private ones, with the one that a phone most likely reaches first, and lastly the loopback."""
    found = {
        ip.ip: (adapter.nice_name.lower().startswith(VIRTUAL), rank)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        for rank, network in enumerate(PRIVATE)
        if isinstance(ip.ip, str) and IPv4Address(ip.ip) in network
    }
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
