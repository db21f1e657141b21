"""A DNS lookup that hangs must not delay the exit, as it would in asyncio's thread pool."""

import socket

from aiohttp.abc import AbstractResolver, ResolveResult

from exporter.common.threads import in_daemon_thread


class DaemonResolver(AbstractResolver):
    """An aiohttp resolver that calls `getaddrinfo` in a daemon thread."""

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        found = await in_daemon_thread(lambda: socket.getaddrinfo(host, port, family, socket.SOCK_STREAM))
        flags = socket.AI_NUMERICHOST | socket.AI_NUMERICSERV
        return [
            ResolveResult(hostname=host, host=str(address[0]), port=port, family=kind, proto=protocol, flags=flags)
            for kind, _, protocol, _, address in found
        ]

    async def close(self) -> None:
        """There is nothing to release."""
