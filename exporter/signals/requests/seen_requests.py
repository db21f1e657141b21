"""The API server may post a batch again. This tells a request that was counted before from a new one."""

import math

# The size of each half.
GENERATION = 100_000


class SeenRequests:
    """A bounded set of the audit IDs that have been counted. It holds two halves, and drops the older one when full."""

    def __init__(self) -> None:
        # A request from this time or before may have been seen and forgotten.
        self.forgotten_until = -math.inf
        self._young: set[int] = set()
        self._old: set[int] = set()
        self._young_until = self._old_until = -math.inf

    def __contains__(self, request_id: int) -> bool:
        return request_id in self._young or request_id in self._old

    def add(self, request_id: int, at: float) -> None:
        if len(self._young) >= GENERATION:
            self.forgotten_until = self._old_until
            self._old, self._old_until, self._young = self._young, self._young_until, set()
        self._young.add(request_id)
        self._young_until = max(self._young_until, at)
