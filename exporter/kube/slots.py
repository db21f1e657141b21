"""Bounds how many pages are being fetched or held at once, without letting a hanging kind block the rest."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

HEALTHY_SLOTS = 8
RETRY_SLOTS = 4


class ListSlots:
    def __init__(self, patience: float) -> None:
        self._patience = patience
        # Kinds whose last page failed queue apart, so that many broken ones cost the healthy ones nothing.
        self._healthy = asyncio.Semaphore(HEALTHY_SLOTS)
        self._retrying = asyncio.Semaphore(RETRY_SLOTS)

    @asynccontextmanager
    async def hold(self, retrying: bool) -> AsyncIterator[Callable[[], None]]:
        """Waits for a slot, which passes on when patience runs out unless the yielded function was called by then."""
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
