"""What holds for every signal: a scrape changes nothing, and a failure stays with the signal that failed."""

import itertools
import logging

import pytest

from exporter.config import Config
from exporter.config.suspects import Caps
from exporter.objects.facts import Observer
from exporter.signals.support.metrics import KIND, Metric
from exporter.signals.support.signal import Signal
from tests.bench.rig import Rig, custom_kind, ready, widget
from tests.bench.suspects import misbehave

WIDGET = custom_kind(0)
SEEN = Metric("seen", "gauge", KIND, "Help.")


class OftenScraped(Rig):
    def feed(self, kind, chunk):
        super().feed(kind, chunk)
        self.assembly.collect()


def test_an_exporter_that_is_scraped_after_every_event_ends_up_like_one_that_never_was(monkeypatch):
    scrapes = []
    for make in (Rig, OftenScraped):
        monkeypatch.setattr("tests.bench.rig._versions", itertools.count(1))
        rig = make(Config(suspects=Caps(per_kind=2, in_all=2)))
        rig.list(WIDGET)
        misbehave(rig, [WIDGET], 3)
        # Each in turn is the oldest suspect, with a reason of its own: more than the label has room for.
        for number in range(80):
            status = {"conditions": [{"type": f"Part{number}Failed", "status": "True"}]}
            rig.send(WIDGET, "ADDED", widget(WIDGET, f"failing-{number}", status=status))
        # One loop overtakes the two that were exported, by less than their head start.
        for second in range(40):
            for name, writes in (("hot-0", 4), ("hot-1", 4), ("hot-2", 5 if second > 20 else 1)):
                for turn in range(writes):
                    rig.send(WIDGET, "MODIFIED", widget(WIDGET, name, status=ready() | {"n": second * 9 + turn}))
            rig.wait(1)
        scrapes.append({(each.metric.name, each.labels): each.value for each in rig.assembly.collect()})
    assert scrapes[0] == scrapes[1]
    looping = {labels[-1] for name, labels in scrapes[0] if name == "reconcile_object_writes_total"}
    assert looping == {"hot-0", "hot-1"}


def test_a_scrape_is_no_tick():
    class Clock(Observer):
        ticks = 0

        def tick(self, now):
            self.ticks += 1

    rig, clock = Rig(), Clock()
    rig.assembly.index.attach(clock)
    rig.scrape()
    assert clock.ticks == 0


def with_broken_signal(hook):
    """A rig with one more signal, first in line, that raises in this hook while its `broken` is set."""

    def fail(self, *_):
        if self.broken:
            raise KeyError("a secret value")

    def collect(self, scrape):
        yield SEEN.sample(("g", "K"), 1)
        if hook == "collect":
            fail(self)

    name = f"BrokenIn{hook.title().replace('_', '')}"
    rig = Rig()
    signal = type(name, (Signal,), {hook: fail, "collect": collect, "broken": True})(rig.assembly.index, None)
    rig.assembly.add(signal)
    return rig, signal, f"broken_in_{hook}"


def play(rig):
    rig.list(WIDGET, [widget(WIDGET, "a", status=ready())])
    rig.send(WIDGET, "ADDED", widget(WIDGET, "b"))
    rig.send(WIDGET, "MODIFIED", widget(WIDGET, "b", spec={"size": 2}))
    rig.send(WIDGET, "DELETED", widget(WIDGET, "b"))
    rig.wait(2)
    return rig.scrape()


@pytest.mark.parametrize("hook", ["sighted", "created", "written", "deleted", "judged", "forgotten", "tick", "collect"])
def test_a_signal_that_raises_costs_only_its_own_series(hook, caplog):
    rig, signal, name = with_broken_signal(hook)
    with caplog.at_level(logging.ERROR):
        scrape = play(rig)

    def others(scrape):
        return [each for each in scrape.samples if each.name.startswith("reconcile_") and "signal" not in each.labels]

    assert others(scrape) == others(play(Rig()))
    assert [each.labels["signal"] for each in scrape.series("reconcile_exporter_signal_up") if not each.value] == [name]
    assert (scrape.total("reconcile_exporter_signal_errors_total", signal=name) > 0) == (hook != "collect")
    # One odd event leaves the signal's other verdicts standing. Without its ticks they would go stale.
    assert (scrape.value("seen") is None) == (hook in ("tick", "collect"))
    (line,) = caplog.messages
    assert f"The signal {name} failed in {hook}" in line
    assert "KeyError at " in line
    assert "secret" not in line

    signal.broken = False
    rig.wait(60)
    assert rig.scrape().value("reconcile_exporter_signal_up", signal=name) == rig.scrape().value("seen") == 1


@pytest.mark.parametrize(("labels", "value"), [(("only one",), 1), (("g", "K"), None)])
def test_a_malformed_sample_fails_its_own_signal(labels, value):
    class Mislabelled(Signal):
        def collect(self, scrape):
            yield SEEN.sample(labels, value)

    rig = Rig()
    rig.assembly.add(Mislabelled(rig.assembly.index, None))
    assert rig.scrape().value("reconcile_exporter_signal_up", signal="mislabelled") == 0
