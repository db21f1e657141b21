"""The audit signals on an index that the test feeds, under a clock that it moves: for lateness, gaps and volume."""

import json

from exporter.assembly import Assembly
from exporter.config import Config
from exporter.config.validation import validate
from exporter.kube.events import decode_item
from exporter.kube.model import Resource
from exporter.objects.intake import Intake
from exporter.operators.directory import Operator
from exporter.signals.requests.api_requests import ApiRequests
from exporter.signals.requests.batch import split
from exporter.signals.requests.feed import AuditFeed
from exporter.signals.requests.lasting_refusals import LastingRefusals
from exporter.signals.requests.noop_writes import NoopWrites
from exporter.state.judge import Judge
from exporter.state.profile import load_profiles
from tests.unit.signals.requests.events import GROUP, event, event_list, stamp


class Rig:
    """Each ServiceAccount in `ops` is an operator, but for those whose names start with `stranger`."""

    def __init__(self, **config):
        self.now = 1_800_000_000.0
        # How far the API server's clock is ahead.
        self.skew = 0.0
        self.unsent = []
        self.annotations = {}
        self.assembly = assembly = Assembly(validate(config, Config), Judge(load_profiles(())), lambda: self.now)
        self.feed = AuditFeed(assembly.index)
        for signal in (ApiRequests, LastingRefusals, NoopWrites):
            assembly.add(signal(assembly.index, assembly.policy, self, self.feed))
        self.watch = Intake(assembly.index, Resource(GROUP, "v1", "widgets", "Widget", True), "")
        self._objects = {}
        self.relist("a")
        self.wait(1)

    def of_user(self, username):
        name = username.rpartition(":")[2]
        return None if name.startswith("stranger") else Operator("ops", name)

    known_operator_of = of_user

    def relist(self, *new):
        self._objects |= {name: {} for name in new}
        self.watch.list_started()
        for name in self._objects:
            self.watch.listed(self.item(name))
        self.watch.list_finished()
        self.watch.up()

    def noop(self, user="one", name="a", **options):
        self.unsent.append(event("patch", at=self.now + self.skew, user=user, name=name, **options))
        self.now += 0.01

    def change(self, user="one", name="a", *, manager=None, logged=True, delivered=True):
        """Returns what the watch delivers."""
        manager = manager or user
        count = self._objects[name].get(manager, (0,))[0] + 1
        self._objects[name][manager] = (count, stamp(self.now + self.skew)[:19] + "Z")
        if logged:
            self.noop(user, name, query=f"fieldManager={manager}")
        item = self.item(name)
        if delivered:
            self.deliver(item)
        return item

    def deliver(self, item):
        self.watch.modified(item)
        self.watch.contact()

    def item(self, name):
        writers = self._objects[name]
        entries = [
            {"manager": manager, "operation": "Update", "time": time, "fieldsV1": {"f:spec": {f"f:{manager}": {}}}}
            for manager, (_, time) in writers.items()
        ]
        metadata = {"name": name, "namespace": "shop", "uid": name, "managedFields": entries}
        metadata["annotations"] = self.annotations.get(name, {})
        spec = {manager: count for manager, (count, _) in writers.items()}
        return decode_item(json.dumps({"metadata": metadata, "spec": spec}).encode())

    def post(self, *events):
        self.post_body(event_list(*events))

    def post_body(self, body):
        for raw in list(split(body)):
            if raw is not None:
                self.feed.take(raw)

    def flush(self):
        self.post(*self.unsent)
        self.unsent = []

    def wait(self, seconds):
        for _ in range(seconds):
            self.now += 1
            self.assembly.index.tick()

    def settle(self):
        """Posts what is unsent, lets the watch close cleanly, and returns the no-op writes by operator."""
        self.flush()
        self.wait(8)
        self.watch.contact()
        return {name: count for name, count in self.series("reconcile_noop_writes_total", "operator").items() if count}

    def outcomes(self):
        return {key: n for key, n in self.series("reconcile_exporter_audit_writes_total", "result").items() if n}

    def series(self, name, *by):
        found = {}
        for sample in self.assembly.read():
            if sample.metric.name == name:
                labels = dict(zip(sample.metric.labels, sample.labels, strict=True))
                key = labels[by[0]] if len(by) == 1 else tuple(labels[label] for label in by)
                assert key not in found
                found[key] = sample.value
        return found
