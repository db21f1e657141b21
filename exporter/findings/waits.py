"""Prometheus's `for`, inside the exporter: a condition is a fault only once it has held for its alert's wait."""

from msgspec import Struct

from exporter.objects.memory import Gap
from exporter.signals.support.metrics import Labels

# An alert's name, its form, and the values of the labels in its rule's `identity`.
AlertKey = tuple[str, str, Labels]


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


WaitsNote = list[tuple[AlertKey, _Episode]]


class WaitTracker:
    """Remembers since when each alert's condition has held."""

    def __init__(self, bridge: float) -> None:
        self.bridge = bridge
        self._episodes: dict[AlertKey, _Episode] = {}
        # The alerts from before a restart whose conditions have not held since, and until when they are waited for.
        self._awaited: set[AlertKey] = set()
        self._awaited_until = 0.0

    def has_fired(self, alert: AlertKey) -> bool:
        return alert in self._episodes and self._episodes[alert].has_fired

    def since(self, alert: AlertKey) -> float:
        return self._episodes[alert].since

    def note_holding(self, alert: AlertKey, now: float, wait: float, *, is_warming_up: bool) -> bool:
        """Notes that the alert's condition holds now. Returns whether that makes it a fault."""
        episode = self._episodes.setdefault(alert, _Episode(now, now, is_warming_up))
        episode.until = now
        self._awaited.discard(alert)
        episode.has_fired |= now - episode.since >= wait
        return episode.is_fault

    def end_evaluation(self, now: float) -> None:
        """Forgets the conditions that did not hold this time. Like its alert, a fault rides out a short gap."""
        if now > self._awaited_until:
            self._awaited.clear()
        self._episodes = {
            alert: episode
            for alert, episode in self._episodes.items()
            if alert in self._awaited or now - episode.until <= (self.bridge if episode.is_fault else 0)
        }

    def save(self) -> WaitsNote:
        return list(self._episodes.items())

    def restore(self, episodes: WaitsNote, gap: Gap, warm_up: float) -> None:
        """A wait runs through a brief gap. After a long one, only a fault that is still there goes on."""
        kept = {alert: episode for alert, episode in episodes if gap.is_brief or episode.is_fault}
        self._episodes = kept
        self._awaited, self._awaited_until = set(kept), gap.ended + warm_up
