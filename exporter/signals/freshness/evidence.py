"""What the sorts of evidence have in common."""

from collections.abc import Callable, Mapping

from exporter.objects.facts import Observer
from exporter.objects.records import Kind, Record

# The object, when its operator showed that it had seen a change, and how long that took if both ends were witnessed.
Answered = Callable[[Record, float, float | None], None]


class Evidence(Observer):
    def pending(self, kind: Kind) -> Mapping[Record, float]:
        """The current objects that are waiting for an answer, and since when."""
        raise NotImplementedError
