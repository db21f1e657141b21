"""Chooses the proxy for an address as Go's net/http does, and so kubectl. Python's own rules know no CIDRs."""

import ipaddress
import os
from ipaddress import IPv4Address, IPv6Address

from yarl import URL

from exporter.common.errors import UserError

SOCKS_SCHEMES = ("socks5", "socks5h")


def checked_proxy(text: str, what: str) -> str:
    """The proxy's URL. `what` names the setting in the error, which does not quote the URL: it may hold a password."""
    try:
        url = URL(text)
    except ValueError:
        url = URL()
    if url.scheme not in ("http", "https", *SOCKS_SCHEMES) or not url.host:
        raise UserError(f"{what} must be an http://, https:// or socks5:// address")
    return str(url)


def proxy_from_environment(address: str) -> str | None:
    """The proxy that HTTPS_PROXY, HTTP_PROXY and NO_PROXY choose for an address, or None to connect directly."""
    url = URL(address)
    name = f"{url.scheme.upper()}_PROXY"
    proxy = _variable(name)
    if not proxy or _is_exempt(url.raw_host or "", str(url.port)):
        return None
    return checked_proxy(proxy if "://" in proxy else f"http://{proxy}", name)


def _variable(name: str) -> str:
    return (os.environ.get(name) or os.environ.get(name.lower(), "")).strip()


def _is_exempt(host: str, port: str) -> bool:
    ip = _ip_address(host)
    if host == "localhost" or (ip and ip.is_loopback):
        return True
    entries = (entry.strip() for entry in _variable("NO_PROXY").lower().split(","))
    return any(_matches(entry, ip or host, port) for entry in entries)


def _matches(entry: str, host: IPv4Address | IPv6Address | str, port: str) -> bool:
    """Whether one entry of NO_PROXY covers the host. Names are never resolved, so a CIDR covers only addresses."""
    if entry == "*":
        return True
    if "/" in entry:
        try:
            return not isinstance(host, str) and host in ipaddress.ip_network(entry, strict=False)
        except ValueError:
            return False  # Go ignores an entry that it cannot read.
    # A bare IPv6 address has colons but no port.
    if entry.count(":") == 1 or "]:" in entry:
        entry, _, wanted_port = entry.rpartition(":")
        if wanted_port not in ("", port):
            return False
        entry = entry.strip("[]")
    if not isinstance(host, str):
        return _ip_address(entry) == host
    if entry.startswith((".", "*.")):
        return host.endswith(entry.removeprefix("*"))
    return bool(entry) and (host == entry or host.endswith(f".{entry}"))


def _ip_address(text: str) -> IPv4Address | IPv6Address | None:
    try:
        ip = ipaddress.ip_address(text)
    except ValueError:
        return None
    return (ip.ipv4_mapped or ip) if isinstance(ip, IPv6Address) else ip
