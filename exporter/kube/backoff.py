"""Spaces out retries, so that a thousand streams that failed together do not all return together."""

import random

from exporter.kube.timings import Timings


class Backoff:
    """Exponential backoff with jitter: each delay is 50 to 100% of a ceiling, which doubles up to a cap."""

    def __init__(self, timings: Timings) -> None:
        self._timings = timings
        self._ceiling = timings.first_retry

    def next_delay(self) -> float:
        delay = self._ceiling * random.uniform(0.5, 1)
        self._ceiling = min(self._ceiling * 2, self._timings.longest_retry)
        return delay

    def reset(self) -> None:
        self._ceiling = self._timings.first_retry
