"""More events than the exporter can read: backlogs on many kinds, and then one kind with its CPU held low."""

import contextlib
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from tests.bench.figures import Figure, require
from tests.bench.rig import custom_kind, ready, widget
from tests.lab import ControlPlane, Exporter, wait_for

_PREFIX = "reconcile_exporter_watch"
# While it is held low, the exporter runs for the first of these, in seconds, and is stopped for the second.
_RUNS, _STOPPED = 0.01, 0.24
# The overload: objects with this many fields, all of which change, and the pause between two writes.
_OVERLOAD_FIELDS, _OVERLOAD_EVERY = 1000, 0.01


def run(kinds=30, each=300):
    with ControlPlane() as plane:
        names = [custom_kind(number) for number in range(kinds + 1)]
        with ThreadPoolExecutor(16) as pool:
            calm, *busy = pool.map(lambda kind: plane.client().define(kind.name, kind.group), names)
        for resource in busy:
            plane.etcd.load(resource.kind, (_version(resource.kind, number, 1) for number in range(each)))
        with Exporter(plane.kubeconfig()) as exporter:
            yield from _backlogs(plane, exporter, calm, [resource.kind for resource in busy], each)
            yield from _overload(plane, exporter, calm, busy[0].kind, each)


def _backlogs(plane, exporter, calm, busy, each):
    """Every object is edited once while the exporter is stopped."""
    exporter.process.send_signal(signal.SIGSTOP)
    for number in range(each):
        plane.etcd.write(*((kind, _version(kind, number, 2)) for kind in busy))
    exporter.process.send_signal(signal.SIGCONT)
    with _repeating(lambda: _seconds(lambda: exporter.get("/healthz")), every=0.05) as probes:
        calm.create("first", spec={})
        waited = _seconds(lambda: wait_for(lambda: _events(exporter.scrape(), calm.kind) == 1))
        edits = len(busy) * each
        wait_for(lambda: exporter.scrape().total("reconcile_writes_total"), lambda n: n == edits, interval=1)
    yield Figure(f"slowest /healthz, with {edits:,} events waiting in {len(busy)} kinds", max(probes), "s", at_most=0.5)
    yield Figure("until a scrape shows an event of a calm kind", waited, "s", at_most=3)


def _overload(plane, exporter, calm, kind, each):
    wait_for(lambda: _watch(exporter.scrape(), "up", kind))
    before, written = _events(exporter.scrape(), kind), []

    def write():
        written.append(time.monotonic())
        plane.etcd.write((kind, _version(kind, len(written) % each, len(written) + 2, _OVERLOAD_FIELDS)))

    def hold_back():
        exporter.process.send_signal(signal.SIGSTOP)
        time.sleep(_STOPPED)
        exporter.process.send_signal(signal.SIGCONT)

    with _repeating(write, every=_OVERLOAD_EVERY), _repeating(hold_back, every=_RUNS):
        scrape = wait_for(exporter.scrape, lambda scrape: not _watch(scrape, "up", kind), timeout=120, interval=3)
        true_delay = time.monotonic() - written[int(_events(scrape, kind) - before)]
    reasons = [sample.labels["reason"] for sample in scrape.series(f"{_PREFIX}_errors_total", kind=kind.name)]
    require("why it is down", reasons, ["behind"])
    require("the calm kind is up", _watch(scrape, "up", calm.kind), 1)
    require("the page says why", b"faster than the exporter reads" in exporter.get("/").data, True)
    yield Figure("true delay when a scrape first says blind", true_delay, "s", at_most=30)
    yield Figure("delay that it reports", _watch(scrape, "delay_seconds", kind), "s", at_least=15)
    took = _seconds(lambda: wait_for(lambda: _watch(exporter.scrape(), "up", kind), interval=0.5))
    yield Figure("until it is up again, with its CPU back", took, "s")


def _version(kind, number, revision, fields=32):
    """Straight into etcd, so with old times in managedFields: the delay has to be found by checkpoints."""
    return widget(kind, f"o{number}", spec={f"setting{n}": revision for n in range(fields)}, status=ready())


def _watch(scrape, name, kind):
    return scrape.value(f"{_PREFIX}_{name}", kind=kind.name)


def _events(scrape, kind):
    return scrape.total(f"{_PREFIX}_events_total", resource=kind.plural)


def _seconds(work):
    started = time.monotonic()
    work()
    return time.monotonic() - started


@contextlib.contextmanager
def _repeating(work, every):
    """Calls `work` on a thread for as long as the block runs, and yields the list of its results."""
    results, done = [], threading.Event()

    def repeat():
        results.append(work())
        while not done.wait(every):
            results.append(work())

    with ThreadPoolExecutor(1) as pool:
        repeating = pool.submit(repeat)
        try:
            yield results
        finally:
            done.set()
            repeating.result()
