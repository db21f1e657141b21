"""Events a second from memory: the exporter with every signal on, and the official client only decoding."""

import copy

from kubernetes.watch import Watch

from tests.bench import databases
from tests.bench.databases import DATABASE
from tests.bench.figures import Figure, require
from tests.bench.rig import START, Rig, cpu_of, line

EVENTS_A_SECOND = 290


def record(objects, events):
    """A fleet as first listed, and for each second the lines of the watch that follows."""
    fleet = [databases.database(number, START) for number in range(objects)]
    listed, lines = copy.deepcopy(fleet), []
    for number, (obj, step) in enumerate(databases.turns(fleet, events)):
        now = START + number // EVENTS_A_SECOND
        databases.store(obj, *databases.next_write(obj, step, now), now)
        lines.append(line("MODIFIED", obj))
    return listed, [lines[at : at + EVENTS_A_SECOND] for at in range(0, events, EVENTS_A_SECOND)]


def run(objects=1000, events=30_000):
    listed, seconds = record(objects, events)
    rig, watch = Rig(), Watch()
    rig.list(DATABASE, listed)
    ours = official = 0.0
    # Turn by turn, so that both meet the same load on the machine.
    for lines in seconds:
        chunk = b"".join(lines)
        ours += cpu_of(lambda chunk=chunk: (rig.feed(DATABASE, chunk), rig.wait(1)))
        official += cpu_of(lambda lines=lines: _decode(watch, lines))
    require("attributed writes", rig.scrape().total("reconcile_writes_total", change="content"), events)
    require("unattributed writes", rig.scrape().total("reconcile_writes_total", manager="unknown"), 0)
    yield Figure("official Python client, decoding only", events / official, "/s")
    yield Figure("exporter, every signal on", events / ours, "/s")
    yield Figure("exporter / official client", official / ours, "x")


def _decode(watch, lines):
    """What `Watch.stream` does with each line that it has read for a custom resource."""
    for text in lines:
        watch.unmarshal_event(text.decode(), "object")
