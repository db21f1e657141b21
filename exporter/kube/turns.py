"""Shares the event loop among the watches, so that backlogs hold up neither each other nor a probe or a scrape."""

import asyncio

# How long the watches may work, all together, before the event loop gets to do anything else.
TURN_SECONDS = 0.01


class Turns:
    """A round-robin queue for the streams that have events to handle. While there is little to do, nobody waits."""

    def __init__(self) -> None:
        self._queue = asyncio.Lock()
        self._spent = 0.0

    @property
    def used_up(self) -> bool:
        """Whether a stream must `wait` before it handles more events."""
        return self._spent >= TURN_SECONDS

    @property
    def has_queue(self) -> bool:
        """Whether a `wait` may be a long one."""
        return self._queue.locked()

    def spend(self, seconds: float) -> None:
        self._spent += seconds

    async def wait(self) -> None:
        """Returns with a new turn, after every stream that asked earlier has had one."""
        async with self._queue:
            await asyncio.sleep(0)
            self._spent = 0.0
