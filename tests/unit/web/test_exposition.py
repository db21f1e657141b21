import math

import pytest
from prometheus_client import generate_latest

from exporter.signals.support.metrics import KIND, OBJECT, Distribution, Metric
from exporter.web.exposition import build_registry
from exporter.web.scrapers import Scraper
from tests.lab import Scrape

WRITES = Metric("writes_total", "counter", KIND, "Help.")
SUSPECT_WRITES = Metric("suspect_writes_total", "counter", OBJECT, "Help.")
TIMES = Metric("times_seconds", "histogram", KIND, "Help.")
AGE = Metric("age_seconds", "gauge", KIND, "Help.")


class Source:
    def __init__(self):
        self.samples, self.now = [], 0.0
        self._registry = build_registry(lambda: self.samples, lambda: self.now)

    def scrape(self, after=30):
        self.now += after
        return Scrape(generate_latest(self._registry).decode())

    def writes_for(self, scraper):
        self.now += 10
        return Scrape(self._registry.render(scraper).decode()).value("writes_total")


def one_of_each():
    return [
        WRITES.sample(("g", "K"), 7),
        TIMES.sample(("g", "K"), Distribution({1.0: 2, math.inf: 3}, 9.5)),
        SUSPECT_WRITES.sample(("g", "K", "ns", "a"), 500),
        AGE.sample(("g", "K"), 12),
    ]


def values(scrape):
    return [
        scrape.value(name) for name in ("writes_total", "times_seconds_count", "suspect_writes_total", "age_seconds")
    ]


def test_a_kinds_counter_that_appears_between_scrapes_reads_zero_once():
    source = Source()
    source.scrape()
    source.samples = one_of_each()
    assert values(source.scrape()) == [0, 0, 500, 12]
    assert values(source.scrape()) == [7, 3, 500, 12]


def test_with_no_recent_scrape_a_zero_would_fake_a_burst():
    first, late = Source(), Source()
    late.scrape()
    first.samples = late.samples = one_of_each()
    assert values(first.scrape()) == values(late.scrape(after=3600)) == [7, 3, 500, 12]


def test_names_stay_text():
    source = Source()
    hostile = 'a"} 1\nother_metric{x="\\'
    source.samples = [AGE.sample(("g", hostile), 1)]
    scrape = source.scrape()
    assert scrape.value("age_seconds", kind=hostile) == 1
    assert scrape.series("other_metric") == []


class Connection:
    closed = False

    def is_closing(self):
        return self.closed


def prometheus(address="10.0.0.1"):
    return Scraper(address, "Prometheus/2", Connection())


@pytest.mark.parametrize("other_address", ["10.0.0.1", "10.0.0.2"])
def test_each_of_two_scrapers_gets_the_zero(other_address):
    source, first, second = Source(), prometheus(), prometheus(other_address)
    for scraper in (first, second):
        source.writes_for(scraper)
    source.samples = one_of_each()
    assert [source.writes_for(scraper) for scraper in (first, first, second, first, second)] == [0, 7, 0, 7, 7]


def test_a_counter_whose_signal_failed_once_does_not_come_back_with_a_zero():
    source, regular = Source(), prometheus()
    seen = []
    for source.samples in (one_of_each(), [], one_of_each()):
        seen.append(source.writes_for(regular))
    assert seen == [7, None, 7]


def test_a_passing_client_takes_nobodys_zero():
    source, regular = Source(), prometheus()
    source.writes_for(regular)
    source.samples = one_of_each()
    assert source.writes_for(Scraper("10.0.0.1", "curl/8", Connection())) == 7
    assert source.writes_for(regular) == 0


def test_a_scraper_that_connects_anew_is_the_same_scraper():
    source, before = Source(), prometheus()
    source.writes_for(before)
    before.connection.closed = True
    source.samples = one_of_each()
    after = prometheus()
    assert [source.writes_for(after), source.writes_for(after)] == [0, 7]
