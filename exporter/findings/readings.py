"""The latest samples, and enough of their counters' past to give rates."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from exporter.signals.support.metrics import Distribution, Labels, Metric, Sample

# Over less, a write every two seconds could pass for a loop.
SHORTEST_SPAN = 10.0
_POINTS_PER_WINDOW = 10


class Row(NamedTuple):
    labels: dict[str, str]
    value: float

    def on(self, names: Labels) -> Labels:
        return tuple(self.labels[name] for name in names)


class _Point(NamedTuple):
    at: float
    value: float


class Readings:
    """`windows` names the counters to follow, and over how many seconds."""

    def __init__(self, windows: Mapping[Metric, float]) -> None:
        self.at = 0.0
        self._windows = windows
        self._latest: Mapping[Metric, dict[Labels, float]] = {}
        self._past: dict[Metric, dict[Labels, list[_Point]]] = {metric: {} for metric in windows}

    def take(self, samples: Iterable[Sample], now: float) -> None:
        latest: defaultdict[Metric, dict[Labels, float]] = defaultdict(dict)
        for sample in samples:
            if not isinstance(sample.value, Distribution):
                latest[sample.metric][sample.labels] = sample.value
        for metric in self._windows:
            self._past[metric] = {
                labels: self._extended(metric, labels, _Point(now, value)) for labels, value in latest[metric].items()
            }
        self._latest, self.at = latest, now

    def values(self, metric: Metric) -> Mapping[Labels, float]:
        return self._latest.get(metric, {})

    def rows(self, metric: Metric) -> Iterator[Row]:
        for labels, value in self.values(metric).items():
            yield _row(metric, labels, value)

    def increases(self, metric: Metric) -> Iterator[Row]:
        """Within the window, or since the series was first read."""
        for labels, value in self.values(metric).items():
            yield _row(metric, labels, value - self._past[metric][labels][0].value)

    def rates(self, metric: Metric) -> Iterator[Row]:
        """Over the same time. A series too young to have one is left out."""
        for labels, value in self.values(metric).items():
            first = self._past[metric][labels][0]
            if self.at - first.at >= SHORTEST_SPAN:
                yield _row(metric, labels, (value - first.value) / (self.at - first.at))

    def _extended(self, metric: Metric, labels: Labels, point: _Point) -> list[_Point]:
        points, window = self._past[metric].get(labels), self._windows[metric]
        if points is None:
            return [_Point(self.at, 0.0)] if metric.starts_at_zero and self.at else [point]
        if point.value < self._latest[metric][labels]:
            return [point]
        if point.at - points[-1].at >= window / _POINTS_PER_WINDOW:
            points.append(point)
            while point.at - points[0].at > window:
                del points[0]
        return points


def _row(metric: Metric, labels: Labels, value: float) -> Row:
    return Row(dict(zip(metric.labels, labels, strict=True)), value)


def summed(rows: Iterable[Row], by: Labels) -> dict[Labels, float]:
    sums: defaultdict[Labels, float] = defaultdict(float)
    for row in rows:
        sums[row.on(by)] += row.value
    return dict(sums)
