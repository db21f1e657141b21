"""Memory over a long run in which objects, children, namespaces, managers and fields all come and go."""

import gc
import itertools
import multiprocessing
import os
import string
from collections import deque
from concurrent.futures import ProcessPoolExecutor

from tests.bench.databases import OPERATOR, stamp
from tests.bench.figures import Figure, require
from tests.bench.rig import Rig, custom_kind, ready, widget
from tests.bench.usage import resident_mib
from tests.lab.kinds import SERVICE

ALIVE = 1000
# Slow enough that the warm-up outlasts all that the exporter remembers for an hour.
EVENTS_A_SECOND = 80

_KIND = custom_kind(0)
_AS_LETTERS = str.maketrans(string.digits, string.ascii_lowercase[:10])


def run(events=1_000_000):
    # In a process of its own, whose heap no other benchmark has stretched.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        warm, end = pool.submit(measure, events).result()
    yield Figure(f"resident after {events // 2:,} events", warm, "MiB")
    yield Figure(f"growth from there to {events:,} events", end - warm, "MiB", at_most=2)


def measure(events):
    rig, resident = Rig(), []
    rig.list(_KIND)
    rig.list(SERVICE)
    stream = _events(rig)
    for _ in range(2):
        for number in range(events // 2):
            rig.send(*next(stream))
            if number % EVENTS_A_SECOND == 0:
                rig.wait(1)
            if number % (EVENTS_A_SECOND * 120) == 0:
                rig.render()
        gc.collect()
        resident.append(resident_mib(os.getpid()))
    require("events", rig.scrape().total("reconcile_exporter_watch_events_total"), events)
    return resident


def _events(rig):
    alive = deque()
    for number in itertools.count():
        word = str(number).translate(_AS_LETTERS)
        name, author, rival = f"w-{word}", f"author-{word}", f"rival-{word}"
        place = {"namespace": f"ns-{number // 10}", "creationTimestamp": stamp(rig.now), "labels": {word: "yes"}}

        def version(value, manager, generation, status, name=name, word=word, place=place):
            traits = {"author": manager, "at": rig.now, "generation": generation, "status": status}
            return widget(_KIND, name, spec={"size": value, word: 1}, **traits, **place)

        owner = version(1, author, 1, None)
        child = widget(SERVICE, name, author=OPERATOR, owner=owner, **place)
        yield _KIND, "ADDED", owner
        yield SERVICE, "ADDED", child
        yield _KIND, "MODIFIED", version(1, author, 1, ready(number % 2 == 0, rig.now) | {word: 1})
        yield _KIND, "MODIFIED", version(1, author, 1, ready(number % 2 == 0, rig.now + 1) | {word: 1})
        yield _KIND, "MODIFIED", version(2, rival, 2, ready())
        yield _KIND, "MODIFIED", (last := version(1, author, 3, ready()))
        yield SERVICE, "DELETED", child
        alive.append(last)
        if len(alive) > ALIVE:
            yield _KIND, "DELETED", alive.popleft()
