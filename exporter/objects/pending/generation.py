"""An object's own word that it is behind: its observedGeneration lags."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from exporter.objects.digest import Change
from exporter.objects.facts import Observer, Part, Sighting, Write
from exporter.objects.ledger import Ledger
from exporter.objects.pending.evidence import Answered, Evidence
from exporter.objects.records import AT_REST, Kind, Record


class _Lag(Struct, gc=False):
    observed_generation: int
    witnessed: bool
    last_progress: float | None = None


class GenerationLag(Evidence):
    def __init__(self, answered: Answered) -> None:
        self._answered = answered
        self._since = Ledger()
        self._lags: dict[Record, _Lag] = {}

    def helpers(self) -> Sequence[Observer]:
        return (self._since,)

    def sighted(self, sighting: Sighting) -> None:
        record, start = sighting.record, sighting.lagging_since
        lag = self._lags.get(record)
        if (start is None and lag is None and sighting.witnessed) or not record.kind.custom:
            return
        observed = record.observed_generation
        if observed is None or record.verdict.state in AT_REST:
            self._drop(record)
            return

        if lag is not None and (start is None or observed > lag.observed_generation):
            waited = sighting.at - (self._drop(record) or sighting.at)
            if sighting.witnessed:
                self._answered(record, sighting.at, waited if lag.witnessed else None)
                # It has caught up with an earlier edit. Only the latest is known to be waiting.
                start = start and record.edited_at
            lag = None
        if start is None:
            if not sighting.witnessed and record.lag_counts:
                self._answered(record, record.edited_at, None)
        elif lag is None:
            self._lags[record] = _Lag(observed, sighting.witnessed and not sighting.first)
            self._since.put(record, start)

    def written(self, write: Write) -> None:
        lag = self._lags.get(write.record)
        if lag is not None and write.part is Part.STATUS and write.change is Change.CONTENT:
            lag.last_progress = write.at

    def last_progress(self, record: Record) -> float | None:
        """Some operators report a generation only once they are done with it, and show their work meanwhile."""
        lag = self._lags.get(record)
        return lag.last_progress if lag else None

    def forgotten(self, record: Record) -> None:
        self._lags.pop(record, None)

    def pending(self, kind: Kind) -> Mapping[Record, float]:
        return self._since.current(kind)

    def _drop(self, record: Record) -> float | None:
        self._lags.pop(record, None)
        return self._since.pop(record)
