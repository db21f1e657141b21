"""Turns the signals' samples into a Prometheus scrape."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from prometheus_client import CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.core import Metric as MetricFamily
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from exporter.signals.support.metrics import Distribution, Labels, Metric, Sample

# Prometheus looks back no further for the sample that a rate starts from.
_STALE_AFTER = 300.0

_spell_number: Callable[[object], str] = floatToGoString


class SignalCollector(Collector):
    """A counter that is new since the last scrape reads 0 once, or `rate()` would miss its first increase."""

    def __init__(self, read: Callable[[], Sequence[Sample]], clock: Callable[[], float]) -> None:
        self._read = read
        self._clock = clock
        self._last_scrape: float | None = None
        self._known: dict[Metric, set[Labels]] = {}

    def collect(self) -> Iterator[MetricFamily]:
        for metric, samples in self.take().items():
            yield _family(metric, samples)

    def take(self) -> Mapping[Metric, Sequence[Sample]]:
        now = self._clock()
        is_followed = self._last_scrape is not None and now - self._last_scrape < _STALE_AFTER
        by_metric: defaultdict[Metric, list[Sample]] = defaultdict(list)
        for sample in self._read():
            by_metric[sample.metric].append(sample)
        known, self._known, self._last_scrape = self._known, {}, now
        for metric, samples in by_metric.items():
            if metric.type != "gauge" and metric.starts_at_zero:
                self._known[metric] = {sample.labels for sample in samples}
                if is_followed:
                    before = known.get(metric, ())
                    samples[:] = [sample if sample.labels in before else _zeroed(sample) for sample in samples]
        return by_metric


class Registry(CollectorRegistry):
    def __init__(self, signals: SignalCollector) -> None:
        super().__init__()
        self.register(signals)
        self._signals = signals
        self._process = ProcessCollector(registry=self)
        # For each series of the last scrape, its line up to the value.
        self._spellings: dict[Metric, dict[Labels, str]] = {}

    def render(self) -> bytes:
        """What `generate_latest` gives. Most of its time goes into labels, so it is asked to spell only new series."""
        before, self._spellings = self._spellings, {}
        lines = []
        for metric, samples in self._signals.take().items():
            if metric.type == "histogram":
                lines += _lines(metric, samples)
                continue
            known = before.get(metric, {})
            new = [sample for sample in samples if sample.labels not in known]
            help_line, type_line, *spelt = _lines(metric, new)
            known.update({sample.labels: line.rpartition(" ")[0] for sample, line in zip(new, spelt, strict=True)})
            spellings = self._spellings[metric] = {}
            lines += (help_line, type_line)
            for sample in samples:
                spelling = spellings[sample.labels] = known[sample.labels]
                lines.append(f"{spelling} {_spell_number(sample.value)}")
        return "\n".join([*lines, ""]).encode() + generate_latest(self._process)


class _OneFamily(Collector):
    def __init__(self, family: MetricFamily) -> None:
        self._family = family

    def collect(self) -> Iterator[MetricFamily]:
        yield self._family


def build_registry(read: Callable[[], Sequence[Sample]], clock: Callable[[], float]) -> Registry:
    return Registry(SignalCollector(read, clock))


def _lines(metric: Metric, samples: Sequence[Sample]) -> list[str]:
    return generate_latest(_OneFamily(_family(metric, samples))).decode().split("\n")[:-1]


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
