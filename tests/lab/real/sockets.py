"""Reads from /proc where a process listens and what it is connected to."""

import contextlib
import ipaddress
import sys


def socket_addresses(process):
    """The IP addresses that its open sockets are bound or connected to. `process` is its directory in /proc."""
    held = set()
    for descriptor in (process / "fd").iterdir():
        with contextlib.suppress(FileNotFoundError):  # It was closed meanwhile.
            held.add(str(descriptor.readlink()))
    tables = [table for name in ("tcp", "tcp6", "udp", "udp6") if (table := process / "net" / name).exists()]
    addresses = set()
    for columns in (line.split() for table in tables for line in table.read_text().splitlines()[1:]):
        if f"socket:[{columns[9]}]" in held:
            local, remote = _address(columns[1]), _address(columns[2])
            addresses |= {local} if remote.is_unspecified else {local, remote}
    return addresses


def _address(column):
    """The kernel prints ADDRESS:PORT in hexadecimal, the address as 32-bit words in the machine's byte order."""
    digits = column.partition(":")[0]
    words = (int(digits[start : start + 8], 16) for start in range(0, len(digits), 8))
    address = ipaddress.ip_address(b"".join(word.to_bytes(4, sys.byteorder) for word in words))
    return getattr(address, "ipv4_mapped", None) or address
