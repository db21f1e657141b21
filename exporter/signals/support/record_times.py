"""What most signals need to remember: since when each of some objects has been in trouble."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain, zip_longest

from exporter.objects.facts import Observer
from exporter.objects.records import Kind, Record, Stream


class RecordTimes(Observer):
    """A timestamp for each of some records, such as when it began to wait. Any other number will do as well.

    Return it from the signal's `helpers`, and it drops deleted records by itself.
    """

    def __init__(self) -> None:
        self._by_stream: defaultdict[Stream, dict[Record, float]] = defaultdict(dict)

    def get(self, record: Record) -> float | None:
        return self._by_stream.get(record.stream, {}).get(record)

    def put(self, record: Record, value: float) -> None:
        self._by_stream[record.stream][record] = value

    def pop(self, record: Record) -> float | None:
        return self._by_stream[record.stream].pop(record, None)

    def current(self, kind: Kind) -> Mapping[Record, float]:
        """The entries of one kind, less those whose watch is down: they may be out of date."""
        tables = [self._by_stream.get(stream, {}) for stream in kind.live_streams()]
        return tables[0] if len(tables) == 1 else {record: n for table in tables for record, n in table.items()}

    def newest(self) -> Iterator[Record]:
        """All its records: from each watch in turn, so that no large kind comes before the rest, and newest first."""
        rounds = zip_longest(*(reversed(table) for table in self._by_stream.values() if table))
        return filter(None, chain.from_iterable(rounds))

    def forgotten(self, record: Record) -> None:
        self.pop(record)

    def stream_closed(self, stream: Stream) -> None:
        self._by_stream.pop(stream, None)
