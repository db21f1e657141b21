"""An object's current state does not show every stuck rollout. This is the interface of what finds the others."""

from collections.abc import Iterator

from msgspec import Struct

from exporter.objects.facts import Observer
from exporter.objects.records import Record
from exporter.state.verdict import Verdict


class Trouble(Struct, frozen=True, gc=False):
    """Says that an object counts as unconverged since this time, and gives the state and reason to report for it."""

    record: Record
    since: float
    verdict: Verdict


class TroubleFinder(Observer):
    """A helper of `RolloutAge` that gives an age to objects whose status gives them none, or too short a one."""

    def troubles(self, now: float) -> Iterator[Trouble]:
        """It must change no state. The caller leaves out what is silenced, or cannot be watched just now."""
        raise NotImplementedError
