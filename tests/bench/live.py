"""CPU an event on one live stream, for the exporter and for readers that do nothing."""

import contextlib
import re
import signal
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.bench import databases
from tests.bench.databases import DATABASE, DEPLOY_TOOL, OPERATOR
from tests.bench.figures import Figure, require
from tests.bench.rig import encode
from tests.bench.usage import cpu_seconds
from tests.lab import ControlPlane, Exporter, Process, wait_for

WRITES_A_SECOND = 290
_WRITERS = 8


def run(objects=1000, warm_up=1000, events=6000):
    with ControlPlane() as plane, contextlib.ExitStack() as stack:
        resource = plane.client().define(DATABASE.name, DATABASE.group).within(None)
        fleet = [databases.database(number, time.time()) for number in range(objects)]
        for namespace in {obj["metadata"]["namespace"] for obj in fleet}:
            plane.client().namespace(namespace)
        plane.etcd.load(DATABASE, fleet)
        _, version = wait_for(resource.snapshot, lambda snapshot: len(snapshot[0]) == objects)
        readers = {
            "exporter": _Exporter(plane, stack),
            "kubectl": _Kubectl(plane, stack, objects),
            **{name: _Script(plane, stack, name, version) for name in ("official", "floor", "gathering")},
        }
        writer = _Writer(resource, fleet, warm_up + events)

        def cpu_after(count):
            writer.write(count)
            for name, reader in reversed(readers.items()):
                what = f"{name} to get every event"
                wait_for(reader.events, lambda got: got == writer.written.total(), interval=0.5, what=what)
            return {name: cpu_seconds(reader.process.pid) for name, reader in readers.items()}

        before, after = cpu_after(warm_up), cpu_after(events)
        scrape = readers["exporter"].exporter.scrape()
        for (manager, part), count in writer.written.items():
            counted = scrape.total("reconcile_writes_total", manager=manager, part=part, change="content")
            require(f"{part} writes by {manager}", counted, count)

    cost = {name: (after[name] - before[name]) / events * 1e6 for name in readers}
    yield Figure("mean size of an object", writer.bytes // writer.written.total(), "B")
    yield Figure("writes a second", writer.rate)
    yield Figure("kubectl get --watch -o name", cost["kubectl"], "µs")
    yield Figure("official Python client", cost["official"], "µs")
    yield Figure("do-nothing floor", cost["floor"], "µs")
    yield Figure("do-nothing floor, gathering its reads as the exporter does", cost["gathering"], "µs")
    yield Figure("exporter, every signal on", cost["exporter"], "µs")
    yield Figure("exporter / kubectl", cost["exporter"] / cost["kubectl"], "x", at_most=0.45)
    yield Figure("exporter / floor (aim: 1.5)", cost["exporter"] / cost["floor"], "x", at_most=2)


class _Writer:
    def __init__(self, resource, fleet, count):
        self._resource = resource
        self._turns = databases.turns(fleet, count)
        self._batch = len(fleet) // databases.WRITES_A_ROLLOUT
        self.written = Counter()
        self.bytes = self.rate = 0

    def write(self, count):
        """Several at a time, to keep the pace on a busy machine; never two to one object."""
        started = time.monotonic()
        with ThreadPoolExecutor(_WRITERS) as pool:
            for first in range(0, count, self._batch):
                numbers = range(first, min(first + self._batch, count))
                due = [started + number / WRITES_A_SECOND for number in numbers]
                for manager, part, size in pool.map(self._write_one, due, self._turns):
                    self.written[manager, part] += 1
                    self.bytes += size
        self.rate = count / (time.monotonic() - started)

    def _write_one(self, due, turn):
        time.sleep(max(due - time.monotonic(), 0))
        obj, step = turn
        part, patch = databases.next_write(obj, step, time.time())
        if part == "spec":
            obj |= self._resource.by(DEPLOY_TOOL).patch(obj, spec=patch)
        else:
            obj |= self._resource.by(OPERATOR).patch_status(obj, **patch)
        return DEPLOY_TOOL if part == "spec" else OPERATOR, part, len(encode(obj))


class _Exporter:
    def __init__(self, plane, stack):
        self.exporter = stack.enter_context(Exporter(plane.kubeconfig()))
        self.process = self.exporter.process

    def events(self):
        return self.exporter.scrape().total("reconcile_writes_total", kind=DATABASE.name)


class _Kubectl:
    def __init__(self, plane, stack, objects):
        command = [*plane.kubectl_command(), "get", DATABASE.plural, "--all-namespaces", "--watch", "-o", "name"]
        self.process = stack.enter_context(Process(command, plane.directory / "kubectl.log"))
        self._listed = objects
        self.process.wait_until(lambda: self.events() == 0)

    def events(self):
        return self.process.log.count(f".{DATABASE.group}/") - self._listed


class _Script:
    def __init__(self, plane, stack, name, version):
        script = Path(__file__).with_name("readers.py")
        command = [sys.executable, "-P", script, name, plane.kubeconfig(), DATABASE.path(), version]
        self.process = stack.enter_context(Process(command, plane.directory / f"{name}.log"))
        self.process.wait_until(self._reports)

    def events(self):
        earlier = len(self._reports())
        self.process.send_signal(signal.SIGUSR1)
        self.process.wait_until(lambda: len(self._reports()) > earlier)
        return int(self._reports()[-1])

    def _reports(self):
        return re.findall(r"events (\d+)\n", self.process.log)
