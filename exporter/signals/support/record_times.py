"""What most signals need to remember: since when each of some objects has been in trouble."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain, zip_longest

from exporter.objects.facts import Observer
from exporter.objects.records import Kind, Record, Stream
from exporter.signals.support.sorted_times import SortedTimes, TimeOrder

# A table is kept in order from when it has this many entries, until it is empty.
LARGE = 500


class RecordTimes(Observer):
    """A timestamp for each of some records, such as when it began to wait. Any other number will do as well.

    Return it from the signal's `helpers`, and it drops deleted records by itself.
    """

    def __init__(self) -> None:
        self._by_stream: defaultdict[Stream, dict[Record, float]] = defaultdict(dict)
        self._orders: dict[Stream, TimeOrder] = {}

    def get(self, record: Record) -> float | None:
        return self._by_stream.get(record.stream, {}).get(record)

    def put(self, record: Record, value: float) -> None:
        table, order = self._by_stream[record.stream], self._orders.get(record.stream)
        if order is None:
            table[record] = value
            if len(table) >= LARGE:
                self._orders[record.stream] = TimeOrder(table)
        elif (earlier := table.get(record)) != value:
            if earlier is not None:
                order.remove(record)
            table[record] = value
            order.add(record)

    def pop(self, record: Record) -> float | None:
        table = self._by_stream[record.stream]
        if record not in table:
            return None
        if (order := self._orders.get(record.stream)) is not None:
            order.remove(record)
            if len(table) == 1:
                del self._orders[record.stream]
        return table.pop(record)

    def current(self, kind: Kind) -> Mapping[Record, float]:
        """The entries of one kind, less those whose watch is down: they may be out of date."""
        streams = kind.live_streams()
        tables = [self._by_stream.get(stream, {}) for stream in streams]
        if len(streams) == 1 and streams[0] in self._orders:
            return SortedTimes(tables[0], self._orders[streams[0]])
        return tables[0] if len(tables) == 1 else {record: n for table in tables for record, n in table.items()}

    def newest(self) -> Iterator[Record]:
        """All its records: from each watch in turn, so that no large kind comes before the rest, and newest first."""
        rounds = zip_longest(*(reversed(table) for table in self._by_stream.values() if table))
        return filter(None, chain.from_iterable(rounds))

    def forgotten(self, record: Record) -> None:
        self.pop(record)

    def stream_closed(self, stream: Stream) -> None:
        self._by_stream.pop(stream, None)
        self._orders.pop(stream, None)
