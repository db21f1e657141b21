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
from exporter.web.scrapers import Scraper, ScraperHistory

_spell_number: Callable[[object], str] = floatToGoString


class SignalCollector(Collector):
    """Gives each scraper the signals' samples, with a 0 for every counter that is new since its own last scrape.

    A counter first appears with its first event. Without that 0, `rate()` would miss the first increase.
    """

    def __init__(self, collect: Callable[[], Sequence[Sample]], clock: Callable[[], float]) -> None:
        self._collect = collect
        self._clock = clock
        self._scrapes = 0
        self._scrapers = ScraperHistory()
        # For each counter's series, the number of the first scrape that had it.
        self._first_scrapes: dict[Metric, dict[Labels, int]] = {}

    def collect(self) -> Iterator[MetricFamily]:
        for metric, samples in self.samples_for(Scraper()).items():
            yield _family(metric, samples)

    def samples_for(self, scraper: Scraper) -> Mapping[Metric, Sequence[Sample]]:
        number = self._scrapes = self._scrapes + 1
        previous = self._scrapers.note(scraper, number, self._clock())
        by_metric: defaultdict[Metric, list[Sample]] = defaultdict(list)
        for sample in self._collect():
            by_metric[sample.metric].append(sample)
        for metric, samples in by_metric.items():
            if metric.type != "gauge" and metric.starts_at_zero:
                # A metric that is absent keeps its entry: a signal that failed once must not come back with zeros.
                known = self._first_scrapes.get(metric, {})
                first = self._first_scrapes[metric] = {each.labels: known.get(each.labels, number) for each in samples}
                # To a scraper with no recent scrape everything is new, and zeros would fake a burst.
                if previous is not None:
                    samples[:] = [each if first[each.labels] <= previous else _zeroed(each) for each in samples]
        return by_metric


class Registry(CollectorRegistry):
    """The signals' metrics and the process's own, with a faster way to write them out as text."""

    def __init__(self, signals: SignalCollector) -> None:
        super().__init__()
        self.register(signals)
        self._signals = signals
        self._process = ProcessCollector(registry=self)
        # For each series of the last scrape, its line up to the value.
        self._spellings: dict[Metric, dict[Labels, str]] = {}

    def render(self, scraper: Scraper) -> bytes:
        """The text that `generate_latest` would give. That is slow on labels, so it is asked only about new series."""
        before, self._spellings = self._spellings, {}
        lines = []
        for metric, samples in self._signals.samples_for(scraper).items():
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
    """A collector of one ready-made metric family, since `generate_latest` takes only collectors."""

    def __init__(self, family: MetricFamily) -> None:
        self._family = family

    def collect(self) -> Iterator[MetricFamily]:
        yield self._family


def build_registry(collect: Callable[[], Sequence[Sample]], clock: Callable[[], float]) -> Registry:
    return Registry(SignalCollector(collect, clock))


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
