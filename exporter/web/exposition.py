"""Turns the signals' samples into a Prometheus scrape."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache

from prometheus_client import CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.core import Metric as MetricFamily
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from exporter.signals.support.metrics import Distribution, Labels, Metric, Sample
from exporter.web.scrapers import Scraper, ScraperHistory

_spell_as_go: Callable[[object], str] = floatToGoString
_NEEDS_ESCAPING = re.compile(r'[\\\n"]')
_ESCAPES = str.maketrans({"\\": r"\\", "\n": r"\n", '"': r"\""})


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
        """The text that `generate_latest` would give, in a fraction of its time."""
        before, self._spellings = self._spellings, {}
        lines = []
        for metric, samples in self._signals.samples_for(scraper).items():
            help_text = metric.help.replace("\\", r"\\").replace("\n", r"\n")
            lines.append(f"# HELP {metric.name} {help_text}\n# TYPE {metric.name} {metric.type}\n")
            known = before.get(metric, {})
            spellings = self._spellings[metric] = {}
            for sample in samples:
                labels, value = sample.labels, sample.value
                if isinstance(value, Distribution):
                    lines += _histogram_lines(metric, labels, value)
                else:
                    spelling = spellings[labels] = known.get(labels) or _spell_series(
                        metric.name, metric.labels, labels
                    )
                    lines.append(f"{spelling} {_spell_number(value)}\n")
        return "".join(lines).encode() + generate_latest(self._process)


def build_registry(collect: Callable[[], Sequence[Sample]], clock: Callable[[], float]) -> Registry:
    return Registry(SignalCollector(collect, clock))


def _spell_series(name: str, label_names: Labels, values: Labels) -> str:
    if _NEEDS_ESCAPING.search("".join(values)):
        values = tuple(value.translate(_ESCAPES) for value in values)
    return _template(name, label_names).format(*values)


@cache
def _template(name: str, label_names: Labels) -> str:
    """A series' name and labels, sorted, with a gap for each value."""
    pairs = ",".join(f'{label}="{{{label_names.index(label)}}}"' for label in sorted(label_names))
    return f"{name}{{{{{pairs}}}}}" if pairs else name


def _spell_number(value: float) -> str:
    # Go writes larger numbers with an exponent.
    return repr(float(value)) if 0 <= value < 1e6 else _spell_as_go(value)


def _histogram_lines(metric: Metric, labels: Labels, value: Distribution) -> Iterator[str]:
    for bound, count in value.buckets.items():
        series = _spell_series(f"{metric.name}_bucket", (*metric.labels, "le"), (*labels, _spell_bound(bound)))
        yield f"{series} {_spell_number(count)}\n"
    for suffix, number in (("_count", value.buckets[math.inf]), ("_sum", value.sum)):
        yield f"{_spell_series(metric.name + suffix, metric.labels, labels)} {_spell_number(number)}\n"


def _spell_bound(bound: float) -> str:
    return "+Inf" if bound == math.inf else str(bound)


def _zeroed(sample: Sample) -> Sample:
    value = sample.value
    zero = Distribution(dict.fromkeys(value.buckets, 0), 0.0) if isinstance(value, Distribution) else 0.0
    return sample.metric.sample(sample.labels, zero)


def _family(metric: Metric, samples: Sequence[Sample]) -> MetricFamily:
    if metric.type == "histogram":
        histogram = HistogramMetricFamily(metric.name, metric.help, labels=metric.labels)
        for sample in samples:
            if isinstance(sample.value, Distribution):
                buckets = [(_spell_bound(bound), count) for bound, count in sample.value.buckets.items()]
                histogram.add_metric(sample.labels, buckets, sample.value.sum)
        return histogram
    family_type = CounterMetricFamily if metric.type == "counter" else GaugeMetricFamily
    family = family_type(metric.name, metric.help, labels=metric.labels)
    for sample in samples:
        if not isinstance(sample.value, Distribution):
            family.add_metric(sample.labels, sample.value)
    return family
