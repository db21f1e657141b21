"""Prometheus's `for`, inside the exporter: a condition is a fault only once it has held for its alert's wait."""

from collections.abc import Hashable

from msgspec import Struct


class _Episode(Struct, gc=False):
    """One unbroken time for which one alert's condition has held."""

    since: float
    # The last evaluation at which it held.
    until: float
    # It was there as soon as it could be seen, so it may have begun at any time before.
    began_unseen: bool
    # It has been seen to hold for the whole wait, so Prometheus's alert is firing.
    has_fired: bool = False

    @property
    def is_fault(self) -> bool:
        return self.has_fired or self.began_unseen


class WaitTracker:
    """Remembers since when each alert's condition has held. An alert is any hashable key."""

    def __init__(self, bridge: float) -> None:
        self._bridge = bridge
        self._episodes: dict[Hashable, _Episode] = {}

    def has_fired(self, alert: Hashable) -> bool:
        return alert in self._episodes and self._episodes[alert].has_fired

    def since(self, alert: Hashable) -> float:
        return self._episodes[alert].since

    def note_holding(self, alert: Hashable, now: float, wait: float, *, is_warming_up: bool) -> bool:
        """Notes that the alert's condition holds now. Returns whether that makes it a fault."""
        episode = self._episodes.setdefault(alert, _Episode(now, now, is_warming_up))
        episode.until = now
        episode.has_fired |= now - episode.since >= wait
        return episode.is_fault

    def end_evaluation(self, now: float) -> None:
        """Forgets the conditions that did not hold this time. Like its alert, a fault rides out a short gap."""
        self._episodes = {
            alert: episode
            for alert, episode in self._episodes.items()
            if now - episode.until <= (self._bridge if episode.is_fault else 0)
        }
