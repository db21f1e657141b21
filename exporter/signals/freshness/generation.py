"""An object's own word that it is behind: its observedGeneration lags."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from exporter.common.expiring_cache import ExpiringCache
from exporter.objects.authorship import operator_created, operator_wrote
from exporter.objects.digest import Change
from exporter.objects.facts import Event, ObjectVersion, Observer, Part, Write
from exporter.objects.records import AT_REST, LEASE, Kind, Record
from exporter.signals.freshness.evidence import Answered, Evidence
from exporter.signals.freshness.ordering import SKEW, stored_later
from exporter.signals.support.record_times import RecordTimes

# The status of a built-in child is only hashed, so how it changed is unknown.
_NEWS = frozenset({Change.CONTENT, Change.UNKNOWN})


class _Lag(Struct, gc=False):
    observed_generation: int
    witnessed: bool
    last_progress: float | None = None


class GenerationLag(Evidence):
    def __init__(self, answered: Answered) -> None:
        self._answered = answered
        self._since = RecordTimes()
        self._lags: dict[Record, _Lag] = {}
        # By owner, the version of the operator's latest work on a child, which may arrive before the edit it serves.
        self._early_work: ExpiringCache[Record, str] = ExpiringCache(SKEW, limit=10_000)

    def helpers(self) -> Sequence[Observer]:
        return (self._since,)

    def sighted(self, seen: ObjectVersion) -> None:
        record, start = seen.record, seen.lagging_since
        lag = self._lags.get(record)
        if (start is None and lag is None and seen.witnessed) or not record.kind.custom:
            return
        observed = record.observed_generation
        if observed is None or record.verdict.state in AT_REST:
            self._drop(record)
            return

        if lag is not None and (start is None or observed > lag.observed_generation):
            waited = seen.at - (self._drop(record) or seen.at)
            if seen.witnessed:
                self._answered(record, seen.at, waited if lag.witnessed else None)
                # It has caught up with an earlier edit. Only the latest is known to be waiting.
                start = start and record.edited_at
            lag = None
        if start is None:
            if not seen.witnessed and record.lag_counts:
                self._answered(record, record.edited_at, None)
        elif lag is None:
            lag = self._lags[record] = _Lag(observed, seen.witnessed and not seen.first)
            work = self._early_work.get(record)
            if work is not None and stored_later(work, seen.item.metadata.resource_version):
                lag.last_progress = seen.at
            self._since.put(record, start)

    def written(self, write: Write) -> None:
        lag = self._lags.get(write.record)
        if lag is not None and write.part is Part.STATUS and write.change is Change.CONTENT:
            lag.last_progress = write.at
        if write.record.owner_links and write.change in _NEWS and write.record.kind.key != LEASE:
            for owner in write.record.owners:
                self._child_changed(owner, write, by_operator=operator_wrote(write, owner))

    def created(self, event: Event) -> None:
        for owner in event.record.owners:
            self._child_changed(owner, event, by_operator=operator_created(event.record))

    def deleted(self, event: Event) -> None:
        for owner in event.record.owners:
            self._child_changed(owner, event, by_operator=False)

    def tick(self, now: float) -> None:
        self._early_work.expire(now)

    def last_progress(self, record: Record) -> float | None:
        """Some operators report a generation only once they are done with it, and show their work meanwhile."""
        lag = self._lags.get(record)
        return lag.last_progress if lag else None

    def forgotten(self, record: Record) -> None:
        self._lags.pop(record, None)

    def pending(self, kind: Kind) -> Mapping[Record, float]:
        return self._since.current(kind)

    def _child_changed(self, owner: Record, event: Event, *, by_operator: bool) -> None:
        """Once the operator has set to work, it may be waiting for whatever its children do."""
        lag = self._lags.get(owner)
        if lag is None:
            if by_operator and owner.observed_generation is not None:
                self._early_work.put(owner, event.version, event.at)
        elif by_operator or lag.last_progress is not None:
            lag.last_progress = event.at

    def _drop(self, record: Record) -> float | None:
        self._lags.pop(record, None)
        return self._since.pop(record)
