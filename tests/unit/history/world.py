"""A cluster in a dictionary, and an exporter with a real store that can be killed and started again."""

import asyncio
import itertools

from msgspec import convert

from exporter.config import Config
from exporter.findings.evaluator import FindingEvaluator
from exporter.history.database import Retention
from exporter.history.keeper import History
from exporter.history.model import FindingFilter, ObjectName
from tests.bench.databases import OPERATOR, entry, stamp
from tests.bench.rig import START, Rig, custom_kind
from tests.lab import kinds

WIDGET = custom_kind(0)


class World:
    def __init__(self, folder, retention=None, **config):
        self.now, self.rig, self.history = START, None, None
        self._folder, self._retention = folder, retention or Retention()
        self.configure(**config)
        self._objects = {WIDGET: {}, kinds.SERVICE: {}, kinds.SERVICE_ACCOUNT: {}}
        self._entries = {}
        self._numbers = itertools.count(1)
        self.put("default", kind=kinds.SERVICE_ACCOUNT)

    def configure(self, **config):
        """For the next start."""
        self._config = convert(config, Config)

    def put(self, name, *, kind=WIDGET, by=None, owner=None, annotations=None, **parts):
        """Sets the spec or the status, as the API server would."""
        before = self._objects[kind].get(name)
        metadata = {"name": name, "namespace": "shop", "uid": f"uid-{next(self._numbers)}", "generation": 1}
        obj = (before or {"metadata": metadata | {"creationTimestamp": stamp(self.now)}}) | parts
        metadata = obj["metadata"] = obj["metadata"] | {"resourceVersion": str(next(self._numbers))}
        metadata["generation"] += bool(before) and "spec" in parts
        entries = self._entries.setdefault(metadata["uid"], {})
        for part, content in parts.items():
            manager = by or (OPERATOR if part == "status" or owner else "helm")
            subresource = {"subresource": "status"} if part == "status" else {}
            entries[part] = entry(kind, manager, self.now, {part: content}) | subresource
        metadata["managedFields"] = list(entries.values())
        if annotations is not None:
            metadata["annotations"] = annotations
        if owner:
            uid = self._objects[WIDGET][owner]["metadata"]["uid"]
            reference = {"apiVersion": WIDGET.api_version, "kind": WIDGET.name, "name": owner, "uid": uid}
            metadata["ownerReferences"] = [reference]
        self._objects[kind][name] = obj
        self._send(kind, "MODIFIED" if before else "ADDED", obj)

    def delete(self, name, kind=WIDGET):
        self._send(kind, "DELETED", self._objects[kind].pop(name))

    def start(self, *, blind_to=()):
        rig = self.rig = Rig(self._config)
        rig.now = self.now
        self.evaluator = FindingEvaluator(rig.assembly.collect, lambda: rig.now, self._config.thresholds)
        self.history = History(rig.assembly, self.evaluator, self._folder, self._retention)
        asyncio.run(self.history.step())
        asyncio.run(self.history.opened())
        for kind in self._objects:
            if kind in blind_to:
                rig.list(kind)
                rig.break_watch(kind)
            else:
                self.relist(kind)
        self.wait(1)
        return self

    def relist(self, kind):
        self.rig.list(kind, self._objects[kind].values())

    def kill(self):
        """Nothing more is written. Only the lock goes, as the kernel would see to."""
        self.history._store.close()
        self.rig = self.history = None

    def restart(self, after=20):
        self.kill()
        self.wait(after)
        self.start()

    def wait(self, seconds, step=10):
        """A running exporter does the daemon's round after each step."""
        while seconds > 0:
            self.now, seconds = self.now + min(step, seconds), seconds - step
            if self.rig:
                self.rig.now = self.now
                self.rig.assembly.index.tick()
                self.history.check_store()
                self.evaluator.evaluate(ready=True)
                self.history.recorder.review()
                asyncio.run(self.history.step())
                assert not self.rig.assembly.index.observer_errors.counts

    def values(self, metric):
        """By the object's name."""
        return {each.labels[3]: each.value for each in self.rig.assembly.collect() if each.metric.name == metric}

    def findings(self, **wanted):
        return asyncio.run(self.history.findings(FindingFilter(**wanted))).findings

    def timeline(self, name):
        return asyncio.run(self.history.timeline(ObjectName(WIDGET.group, WIDGET.name, "shop", name)))

    def _send(self, kind, event, obj):
        if self.rig:
            self.rig.now = self.now
            self.rig.send(kind, event, obj)
