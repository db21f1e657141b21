"""Bounds how many pages are being fetched or held at once, without letting a hanging kind block the rest."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

# How many pages may be in flight at once: for kinds whose last page succeeded, and for those whose last one failed.
HEALTHY_SLOTS = 8
RETRY_SLOTS = 4


class ListSlots:
    """A semaphore for list requests, in which a request that hangs for `patience` seconds gives up its slot."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        # Kinds whose last page failed queue apart, so that many broken ones cost the healthy ones nothing.
        self._healthy = asyncio.Semaphore(HEALTHY_SLOTS)
        self._retrying = asyncio.Semaphore(RETRY_SLOTS)

    @asynccontextmanager
    async def hold(self, retrying: bool) -> AsyncIterator[Callable[[], None]]:
        """Waits for a slot, and holds it for the block or until `patience` runs out.

        Call the yielded function once the response has arrived: the slot is then kept to the end of the block, since
        the page takes memory for that long.
        """
        slots = self._retrying if retrying else self._healthy
        await slots.acquire()
        held = True

        def release() -> None:
            nonlocal held
            if held:
                held = False
                slots.release()

        timer = asyncio.get_running_loop().call_later(self._patience, release)
        try:
            yield timer.cancel
        finally:
            timer.cancel()
            release()
