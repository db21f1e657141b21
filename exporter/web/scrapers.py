"""Tells the clients that scrape /metrics apart, so that each of two Prometheus replicas gets a counter's first zero."""

import asyncio
from typing import NamedTuple

# Prometheus looks back no further than this for the sample that a rate starts from.
_STALE_AFTER = 300.0
_MAX_SCRAPERS = 64


class Scraper(NamedTuple):
    """What can be told about the client of one scrape."""

    address: str | None = None
    user_agent: str | None = None
    # Prometheus keeps its connection open, so this tells apart two of them on one host, or behind one TCP proxy.
    connection: asyncio.BaseTransport | None = None

    def continues(self, earlier: "Scraper") -> bool:
        """Whether this may be the same client on a new connection."""
        has_left = earlier.connection is None or earlier.connection.is_closing()
        return has_left and (self.address, self.user_agent) == (earlier.address, earlier.user_agent)


class ScraperHistory:
    """The number and the time of each recent scraper's last scrape."""

    def __init__(self) -> None:
        # The most recent comes last.
        self._last: dict[Scraper, tuple[int, float]] = {}

    def note(self, scraper: Scraper, number: int, now: float) -> int | None:
        """Notes a scrape. Returns the number of that scraper's previous one, or None if it has made none lately."""
        recent = [(known, last) for known, last in self._last.items() if now - last[1] < _STALE_AFTER]
        self._last = dict(recent[-_MAX_SCRAPERS:])
        same = scraper if scraper in self._last else next(filter(scraper.continues, reversed(self._last)), None)
        previous = None if same is None else self._last.pop(same)[0]
        self._last[scraper] = (number, now)
        return previous
