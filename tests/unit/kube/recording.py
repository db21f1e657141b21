"""A sink that writes down what it is told, and a watcher on a thread of its own that feeds such sinks."""

import asyncio
import threading

import uvloop

from exporter.kube.client import ApiClient
from exporter.kube.clock import ServerClock
from exporter.kube.cluster import ClusterWatcher
from exporter.kube.credentials import load_credentials
from exporter.kube.selection import BUILT_INS, Selection
from exporter.kube.timings import Timings
from tests.lab import wait_for

QUICK = Timings(first_retry=0.05, longest_retry=0.3, settle=0.3, slot_patience=0.1, discovery_interval=0.2)
EVENTS = ("added", "modified", "deleted")


def until(read, accept=bool):
    return wait_for(read, accept, interval=0.02)


def only(*globs, **options):
    """A selection without the built-in kinds."""
    return Selection(include=globs, exclude=tuple(resource.name for resource in BUILT_INS), **options)


class Recorder:
    def __init__(self, resource=None, namespace=""):
        self.resource = resource
        self.namespace = namespace
        self.calls = []  # (method, item or reason or None), without `contact` and `delayed`
        self.contacts = 0
        self.delay = 0
        self.after = lambda method, argument: None

    def __getattr__(self, method):
        if method not in (*EVENTS, "list_started", "listed", "list_finished", "up", "down", "close"):
            raise AttributeError(method)

        def record(argument=None):
            self.calls.append((method, argument))
            self.after(method, argument)

        return record

    def __repr__(self):
        return f"Recorder({self.methods[-20:]}, reasons={self.reasons[-5:]})"

    def contact(self):
        self.contacts += 1

    def delayed(self, seconds):
        self.delay = seconds

    @property
    def methods(self):
        return [method for method, _ in list(self.calls)]

    def given(self, *methods):
        return [argument for method, argument in list(self.calls) if method in methods]

    def names(self, *methods):
        return [item.metadata.name for item in self.given(*methods)]

    @property
    def versions(self):
        return [item.metadata.resource_version for item in self.given(*EVENTS)]

    @property
    def reasons(self):
        return self.given("down")

    @property
    def is_up(self):
        return [method for method in self.methods if method in ("up", "down", "close")][-1:] == ["up"]

    @property
    def last_list(self):
        names = []
        for method, item in list(self.calls):
            if method == "list_started":
                names = []
            elif method == "listed":
                names.append(item.metadata.name)
        return names

    def wait_up(self):
        return until(lambda: self, lambda sink: sink.is_up)

    def wait_down(self, reason, times=1):
        return until(lambda: self, lambda sink: sink.reasons.count(reason) >= times)


class Watching:
    def __init__(self, kubeconfig, selection, timings=QUICK, prepare=lambda sink: None):
        self.sinks = []
        self.clock = ServerClock()
        self._prepare = prepare
        self._client = ApiClient(load_credentials(kubeconfig and str(kubeconfig), None, timings), self.clock, timings)
        self.watcher = ClusterWatcher(self._client, selection, self._open_sink)
        self._started = threading.Event()
        self._thread = threading.Thread(target=lambda: uvloop.run(self._run()), daemon=True)
        self._leaked = None

    def __enter__(self):
        self._thread.start()
        self._started.wait()
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._task.cancel)
        self._thread.join(30)
        assert self._leaked == set()
        assert self._task.cancelled()

    def sinks_of(self, kind):
        return [sink for sink in list(self.sinks) if sink.resource.kind == kind]

    def sink(self, kind, number=0):
        """The first, or a later, sink that is opened for a kind."""
        return until(lambda: self.sinks_of(kind)[number:])[0]

    def task_names(self):
        async def names():
            return [task.get_name() for task in asyncio.all_tasks()]

        return asyncio.run_coroutine_threadsafe(names(), self._loop).result()

    def _open_sink(self, resource, namespace):
        sink = Recorder(resource, namespace)
        self._prepare(sink)
        self.sinks.append(sink)
        return sink

    async def _run(self):
        self._loop = asyncio.get_running_loop()
        async with self._client:
            self._task = asyncio.create_task(self.watcher.run())
            self._started.set()
            await asyncio.wait([self._task])
        self._leaked = asyncio.all_tasks() - {asyncio.current_task()}
