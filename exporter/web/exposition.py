"""Turns the signals' samples into a Prometheus scrape."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from prometheus_client import CollectorRegistry, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.core import Metric as MetricFamily
from prometheus_client.registry import Collector

from exporter.signals.support.metrics import Distribution, Labels, Metric, Sample

# Prometheus looks back no further for the sample that a rate starts from.
_STALE_AFTER = 300.0


class SignalCollector(Collector):
    """A counter that is new since the last scrape reads 0 once, or `rate()` would miss its first increase."""

    def __init__(self, read: Callable[[], Sequence[Sample]], clock: Callable[[], float]) -> None:
        self._read = read
        self._clock = clock
        self._last_scrape: float | None = None
        self._known: set[tuple[Metric, Labels]] = set()

    def collect(self) -> Iterator[MetricFamily]:
        now = self._clock()
        is_followed = self._last_scrape is not None and now - self._last_scrape < _STALE_AFTER
        known, self._known, self._last_scrape = self._known, set(), now
        by_metric: defaultdict[Metric, list[Sample]] = defaultdict(list)
        for sample in self._read():
            metric = sample.metric
            if metric.type != "gauge":
                self._known.add((metric, sample.labels))
                if is_followed and metric.starts_at_zero and (metric, sample.labels) not in known:
                    sample = _zeroed(sample)
            by_metric[metric].append(sample)
        for metric, samples in by_metric.items():
            yield _family(metric, samples)


def build_registry(read: Callable[[], Sequence[Sample]], clock: Callable[[], float]) -> CollectorRegistry:
    registry = CollectorRegistry()
    registry.register(SignalCollector(read, clock))
    ProcessCollector(registry=registry)
    return registry


def _zeroed(sample: Sample) -> Sample:
    value = sample.value
    zero = Distribution(dict.fromkeys(value.buckets, 0), 0.0) if isinstance(value, Distribution) else 0.0
    return sample.metric.sample(sample.labels, zero)


def _family(metric: Metric, samples: Sequence[Sample]) -> MetricFamily:
    if metric.type == "histogram":
        histogram = HistogramMetricFamily(metric.name, metric.help, labels=metric.labels)
        for sample in samples:
            if isinstance(sample.value, Distribution):
                buckets = [
                    ("+Inf" if bound == math.inf else str(bound), count)
                    for bound, count in sample.value.buckets.items()
                ]
                histogram.add_metric(sample.labels, buckets, sample.value.sum)
        return histogram
    family_type = CounterMetricFamily if metric.type == "counter" else GaugeMetricFamily
    family = family_type(metric.name, metric.help, labels=metric.labels)
    for sample in samples:
        if not isinstance(sample.value, Distribution):
            family.add_metric(sample.labels, sample.value)
    return family
