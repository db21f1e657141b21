from hypothesis import given
from hypothesis import strategies as st
from prometheus_client import generate_latest

from exporter.signals.support.metrics import Distribution, Metric
from exporter.web.exposition import build_registry
from exporter.web.scrapers import Scraper

LABELS = st.tuples(*[st.sampled_from(["", "a b", 'a"\\', "a\nb", "a\r\u2028é", "} 1"])] * 2)
NUMBERS = st.floats() | st.integers(0, 2**40)
VALUES = {
    Metric("level", "gauge", ("kind", "group"), "Two\nlines."): NUMBERS,
    Metric("writes_total", "counter", ("kind", "group"), "Help."): NUMBERS,
    Metric("wait_seconds", "histogram", ("kind", "group"), "Help."): st.just(Distribution({float("inf"): 2}, 3.0)),
}
SCRAPES = st.fixed_dictionaries({each: st.dictionaries(LABELS, values, max_size=3) for each, values in VALUES.items()})


@given(st.lists(SCRAPES, min_size=1, max_size=4))
def test_remembering_spellings_changes_no_byte_of_a_scrape(scrapes):
    samples = []
    plain, remembering = (build_registry(lambda: samples, lambda: 0.0) for _ in range(2))
    for scrape in scrapes:
        samples[:] = [metric.sample(*each) for metric, series in scrape.items() for each in series.items()]
        assert (
            remembering.render(Scraper()).split(b"# HELP process_")[0]
            == generate_latest(plain).split(b"# HELP process_")[0]
        )
