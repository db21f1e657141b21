"""A number for each of some records, read only where the records are current."""

from collections import defaultdict
from collections.abc import Mapping

from exporter.objects.facts import Observer
from exporter.objects.records import Kind, Record, Stream


class RecordTimes(Observer):
    """Usually since when each has been waiting. As an observer, it lets go of records that are gone."""

    def __init__(self) -> None:
        self._by_stream: defaultdict[Stream, dict[Record, float]] = defaultdict(dict)

    def get(self, record: Record) -> float | None:
        return self._by_stream[record.stream].get(record)

    def put(self, record: Record, value: float) -> None:
        self._by_stream[record.stream][record] = value

    def pop(self, record: Record) -> float | None:
        return self._by_stream[record.stream].pop(record, None)

    def current(self, kind: Kind) -> Mapping[Record, float]:
        """Leaves out what a blind stream holds."""
        tables = [self._by_stream[stream] for stream in kind.live_streams()]
        return tables[0] if len(tables) == 1 else {record: n for table in tables for record, n in table.items()}

    def forgotten(self, record: Record) -> None:
        self.pop(record)

    def stream_closed(self, stream: Stream) -> None:
        self._by_stream.pop(stream, None)
