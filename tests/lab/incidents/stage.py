"""What a row's script acts through: an API group, a namespace and threads of its own."""

import contextlib
import threading
import time
import traceback

from tests.lab.incidents.deployment import Deployment
from tests.lab.incidents.scripted import Operator
from tests.lab.incidents.tiers import TIERS
from tests.lab.waiting import LabError, wait_for

USER = "kubectl"


class _Over(BaseException):
    """The run has ended; unwinds a thread out of whatever it was waiting for."""


class Stage:
    def __init__(self, row, plane, exporter_watches):
        self.plane = plane
        self.group = row.group
        self.namespace = row.name
        self.user = plane.client(USER)
        self.failures = []
        self.cleanup = contextlib.ExitStack()
        # For the exporters' config file and for Prometheus, so they count only before `wait_for_exporter`.
        self.profiles, self.canaries, self.scrape_targets = [], [], []
        self.prepared = threading.Event()
        self.played = threading.Event()
        self._row = row
        self._exporter_watches = exporter_watches
        self._over = threading.Event()
        self._watches = set()
        self._checks = []

    def open(self):
        self.spawn(self._play)

    def close(self):
        self._over.set()
        for watch in list(self._watches):
            watch.stop()
        self.cleanup.close()

    def define(self, kind, **options):
        """A new kind in the row's group, as its user sees it."""
        return self.user.define(kind, self.group, **options).within(self.namespace)

    def builtin(self, kind, manager=USER):
        return self.user.by(manager).resource(kind, self.namespace)

    def operator(self, resource, manager="operator"):
        """Where the row names an operator, this deploys it, and it acts as its ServiceAccount. Else, as the admin."""
        row = self._row
        deployment = Deployment(self, row.operator_namespace, row.operator, resource.kind) if row.operator else None
        client = deployment.client if deployment else resource.client
        return Operator(self, client.by(manager).resource(resource.kind, resource.namespace), deployment)

    def canary(self, resource, name, field):
        """Have the exporters change this field of this object every five seconds."""
        kind = f"{resource.kind.name}.{resource.kind.group}"
        self.canaries.append(
            {"kind": kind, "namespace": self.namespace, "name": name, "field": field, "interval": "5s"}
        )

    def at_the_end(self, check):
        """`check(prometheus)` raises LabError if the row is wrong, and may return a line for the table. A decorator."""
        self._checks.append(check)

    def must_show(self, query, tiers=TIERS):
        """At the end, the query must give a series in each of these tiers."""

        @self.at_the_end
        def check(prometheus):
            def shown():
                return {series.labels["cluster"] for series in prometheus.query(query)}

            wait_for(shown, set(tiers).issubset, timeout=10, interval=1, what=f"{query} in {tiers}")

    def run_checks(self, prometheus):
        """Returns the lines for the table."""
        notes = []
        for check in self._checks:
            try:
                notes.append(check(prometheus))
            except LabError as error:
                self.failures.append(str(error))
        return list(filter(None, notes))

    def wait_for_exporter(self):
        """What a script does before this call is history that the exporter never saw."""
        self.prepared.set()
        while not self._exporter_watches.is_set():
            self.sleep(0.2)

    def clone(self, resource, original, count):
        """Store many copies of an object, managedFields and all, and return their names."""
        obj = resource.get(original)
        metadata = {name: value for name, value in obj["metadata"].items() if name != "uid"}
        names = [f"{original}-{number}" for number in range(count)]
        self.plane.etcd.load(resource.kind, (obj | {"metadata": metadata | {"name": name}} for name in names))
        return names

    def sleep(self, seconds):
        if self._over.wait(max(seconds, 0)):
            raise _Over

    def spawn(self, act):
        """Act in the background. An exception there makes the row wrong."""

        def guarded():
            try:
                act()
            except _Over:
                pass
            except Exception:
                if not self._over.is_set():
                    self.failures.append(traceback.format_exc(limit=-4))

        threading.Thread(target=guarded, name=self.namespace, daemon=True).start()

    def every(self, seconds, act):
        """Act now, and at this interval until the run ends."""
        self.in_turn(seconds, [None], lambda _: act())

    def in_turn(self, seconds, items, act):
        """Act on each item once in `seconds`, evenly spread, until the run ends."""

        def rounds():
            due = time.monotonic()
            while True:
                for item in items:
                    act(item)
                    # After a stall, carry on: catching up in a burst would be another behaviour than the row's.
                    due = max(due + seconds / len(items), time.monotonic())
                    self.sleep(due - time.monotonic())

        self.spawn(rounds)

    def follow(self, resource, act):
        """Act on each object that exists, and then on each one that is created or written."""

        def list_and_watch():
            while not self._over.is_set():
                objects, version = resource.snapshot()
                for obj in objects:
                    act(obj)
                with resource.watch(version) as events:
                    self._watches.add(events)
                    self.sleep(0)  # `close` may have come just too early to see this watch.
                    for event, obj in events:
                        if event in ("ADDED", "MODIFIED"):
                            act(obj)
                    self._watches.remove(events)

        self.spawn(list_and_watch)

    def _play(self):
        try:
            self.user.namespace(self.namespace)
            self._row.script(self)
        except Exception:
            self.failures.append(traceback.format_exc(limit=-4))
        finally:
            self.prepared.set()
            self.played.set()
