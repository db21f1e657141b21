"""The little of Prometheus that the rules need inside the exporter: the latest samples, and their counters' rates."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from exporter.objects.memory import Gap
from exporter.signals.support.metrics import Distribution, Labels, Metric, Sample

# The shortest time that a rate is taken over. Over less, a write every two seconds could pass for a loop.
SHORTEST_SPAN = 10.0


class Series(NamedTuple):
    """One series and a number about it, like an element of a PromQL instant vector."""

    labels: dict[str, str]
    value: float

    def on(self, names: Labels) -> Labels:
        """The values of these labels, to match or group by."""
        return tuple(self.labels[name] for name in names)


class Window(NamedTuple):
    """How far back a counter is remembered, and in how many steps."""

    seconds: float
    steps: int = 10


class _Point(NamedTuple):
    """A counter's value at one time."""

    at: float
    value: float


# By metric, each counter's labels and its earlier points: their times, and how much lower it was then than now.
PastNote = dict[str, list[tuple[Labels, list[tuple[float, float]]]]]


class SampleHistory:
    """Holds the latest value of every series, and a short past of the counters that `windows` names."""

    def __init__(self, windows: Mapping[Metric, Window]) -> None:
        # The time of the latest samples.
        self.at = 0.0
        self._windows = windows
        self._latest: Mapping[Metric, dict[Labels, float]] = {}
        self._infos: dict[Metric, dict[Labels, str]] = {}
        self._past: dict[Metric, dict[Labels, list[_Point]]] = {metric: {} for metric in windows}
        # The points from before a restart, for the series that have not appeared yet.
        self._restored: dict[tuple[str, Labels], list[tuple[float, float]]] = {}

    def set_windows(self, windows: Mapping[Metric, Window]) -> None:
        self._windows = windows
        self._past = {metric: self._past.get(metric, {}) for metric in windows}

    def add(self, samples: Iterable[Sample], now: float) -> None:
        latest: defaultdict[Metric, dict[Labels, float]] = defaultdict(dict)
        for sample in samples:
            if not isinstance(sample.value, Distribution):
                latest[sample.metric][sample.labels] = sample.value
        # A signal that fails once yields nothing. Its counters must not come back as new ones that began at 0.
        for metric in self._windows.keys() & latest.keys():
            self._past[metric] = {
                labels: self._extended(metric, labels, _Point(now, value)) for labels, value in latest[metric].items()
            }
        self._latest, self._infos, self.at = latest, {}, now

    def values(self, metric: Metric) -> Mapping[Labels, float]:
        """The latest values, by their label values."""
        return self._latest.get(metric, {})

    def info(self, metric: Metric) -> Mapping[Labels, str]:
        """For a metric whose last label tells something of the others: that label's value, by theirs."""
        if metric not in self._infos:
            self._infos[metric] = {labels[:-1]: labels[-1] for labels in self.values(metric)}
        return self._infos[metric]

    def series(self, metric: Metric) -> Iterator[Series]:
        """The latest values, with their labels by name."""
        for labels, value in self.values(metric).items():
            yield _series(metric, labels, value)

    def increases(self, metric: Metric) -> Iterator[Series]:
        """As PromQL's `increase`: within the window, or since the series appeared."""
        for labels, value in self.values(metric).items():
            yield _series(metric, labels, value - self._past[metric][labels][0].value)

    def changes(self, metric: Metric) -> Iterator[Series]:
        """As PromQL's `changes`: in how many of the window's steps the counter rose, by whatever amount."""
        for labels, value in self.values(metric).items():
            values = [*(point.value for point in self._past[metric][labels]), value]
            yield _series(metric, labels, sum(before != after for before, after in pairwise(values)))

    def rates(self, metric: Metric) -> Iterator[Series]:
        """As PromQL's `rate`, but over the time watched where that is less than the window.

        A series that is too young to have one is left out.
        """
        shortest = min(SHORTEST_SPAN, self._windows[metric].seconds / 2)
        for labels, value in self.values(metric).items():
            first = self._past[metric][labels][0]
            if (span := self.at - first.at) and span >= shortest:
                yield _series(metric, labels, (value - first.value) / span)

    def save(self, metrics: Iterable[Metric]) -> PastNote:
        """The past of those of these counters that have risen within their window."""
        return {
            metric.name: [
                (labels, [(point.at, value - point.value) for point in (*points, _Point(self.at, value))])
                for labels, value in self.values(metric).items()
                if (points := self._past[metric][labels])[0].value < value
            ]
            for metric in metrics
        }

    def restore(self, past: PastNote, gap: Gap) -> None:
        """A brief gap is cut out, so that it lowers no rate."""
        for name, series in past.items() if gap.is_brief else ():
            for labels, points in series:
                shift = gap.ended - points[-1][0]
                self._restored[name, labels] = [(at + shift, below) for at, below in points]

    def _extended(self, metric: Metric, labels: Labels, point: _Point) -> list[_Point]:
        points, window = self._past[metric].get(labels), self._windows[metric]
        if self._restored and (earlier := self._restored.pop((metric.name, labels), None)):
            recent = [_Point(at, point.value - below) for at, below in earlier if point.at - at <= window.seconds]
            return recent or [point]
        if points is None:
            return [_Point(self.at, 0.0)] if metric.starts_at_zero and self.at else [point]
        if point.value < self.values(metric).get(labels, points[-1].value):
            # The counter was reset.
            return [point]
        if point.at - points[-1].at >= window.seconds / window.steps:
            points.append(point)
            while point.at - points[0].at > window.seconds:
                del points[0]
        return points


def _series(metric: Metric, labels: Labels, value: float) -> Series:
    return Series(dict(zip(metric.labels, labels, strict=True)), value)


def sum_by(names: Labels, vector: Iterable[Series]) -> dict[Labels, float]:
    """As PromQL's `sum by`."""
    sums: defaultdict[Labels, float] = defaultdict(float)
    for series in vector:
        sums[series.on(names)] += series.value
    return dict(sums)
