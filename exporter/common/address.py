"""Parses the listen addresses that flags give, such as `:9741` or `[::1]:9741`."""

import re
from typing import NamedTuple, Self

_ADDRESS = re.compile(r"(?:\[(?P<ipv6>[0-9A-Fa-f:.]+)\]|(?P<host>(?:[\w-]{1,63}\.?)*+)):(?P<port>[0-9]{1,5})", re.ASCII)


class Address(NamedTuple):
    """A host and port to listen on."""

    # An empty host means all interfaces.
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> Self:
        match = _ADDRESS.fullmatch(text)
        if match is None or int(match["port"]) > 65535:
            raise ValueError("expected HOST:PORT or :PORT, such as 127.0.0.1:9741")
        return cls(match["ipv6"] or match["host"], int(match["port"]))

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"
