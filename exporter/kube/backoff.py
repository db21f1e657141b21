"""Waits that double, with jitter so that a thousand streams do not return together."""

import random

from exporter.kube.timings import Timings


class Backoff:
    def __init__(self, timings: Timings) -> None:
        self._timings = timings
        self._ceiling = timings.first_retry

    def next_delay(self) -> float:
        delay = self._ceiling * random.uniform(0.5, 1)
        self._ceiling = min(self._ceiling * 2, self._timings.longest_retry)
        return delay

    def reset(self) -> None:
        self._ceiling = self._timings.first_retry
