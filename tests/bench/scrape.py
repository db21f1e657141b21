"""CPU for one compressed scrape of a large fleet with every cap on suspects full, however the fleet is doing."""

import statistics
import zlib

from exporter.config import Config
from exporter.signals.support.policy import Caps
from tests.bench.databases import stamp
from tests.bench.figures import Figure, require
from tests.bench.rig import START, Rig, cpu_of, custom_kind, ready, widget
from tests.bench.suspects import SUSPECT_METRICS, misbehave

DEFAULT_CAPS = Caps()
FLEETS = {
    "healthy": {"status": ready()},
    "all pending and unconverged": {"status": ready(), "generation": 2},
    "all without a status": {},
}


def run(objects=200_000, caps=DEFAULT_CAPS):
    for name, traits in FLEETS.items():
        rig = troubled_rig(objects, traits, caps)
        first = cpu_of(lambda rig=rig: zlib.compress(rig.render()))
        scrape = rig.scrape()
        for metric in SUSPECT_METRICS:
            require(f"series of {metric}", len(scrape.series(metric)), caps.in_all)
        costs = [_scrape_after_changes(rig, traits, turn) for turn in range(7)]
        yield Figure(f"{objects:,} objects, {name}", statistics.median(costs) * 1e3, "ms", at_most=50)
        yield Figure("  its first scrape, in which every series is new", first * 1e3, "ms", at_most=150)
    yield Figure("series in a scrape", len(scrape.samples))


def troubled_rig(objects, traits, caps):
    rig = Rig(Config(suspects=caps))
    fleet, *others = kinds = [custom_kind(number) for number in range(caps.in_all // caps.per_kind + 1)]
    rig.list(fleet, (widget(fleet, f"w-{number}", **_aged(number, traits)) for number in range(objects)))
    for kind in others:
        rig.list(kind)
    misbehave(rig, kinds, caps.per_kind + 1)
    return rig


def _aged(number, traits):
    """Each is older than those listed before it, which is the hardest order in which to find the oldest."""
    at = START - 600 - number / 100
    return {"at": at, **(traits or {"creationTimestamp": stamp(at)})}


def _scrape_after_changes(rig, traits, turn):
    """An object comes and another goes, so that nothing worked out for the last scrape still holds."""
    fleet = custom_kind(0)
    size = rig.assembly.index.kinds[fleet.group, fleet.name].size
    rig.send(fleet, "ADDED", widget(fleet, f"new-{turn}", creationTimestamp=stamp(rig.now), at=rig.now, **traits))
    rig.send(fleet, "DELETED", widget(fleet, f"w-{turn}"))
    require("objects", rig.assembly.index.kinds[fleet.group, fleet.name].size, size)
    rig.wait(1)
    return cpu_of(lambda: zlib.compress(rig.render()))
