"""All of the exporter but its sockets: bytes of lists and watches go in, a scrape comes out, and time is simulated."""

import asyncio
import itertools
import time

import msgspec
from aiohttp.test_utils import make_mocked_request

from exporter.assembly import Assembly
from exporter.config import Config
from exporter.kube.events import EventReader, decode_item
from exporter.kube.model import Resource
from exporter.objects.intake import Intake
from exporter.state.judge import Judge
from exporter.state.profile import load_profiles
from exporter.web.exposition import build_registry
from exporter.web.server import build_app
from tests.bench.databases import OPERATOR, entry, stamp
from tests.lab import Kind, Scrape

START = 1_800_000_000.0

encode = msgspec.json.Encoder().encode
_versions = itertools.count(1)


class Rig:
    def __init__(self, config=None, profiles=()):
        self.now = START
        self.assembly = Assembly(config or Config(), Judge([*profiles, *load_profiles(())]), lambda: self.now)
        app = build_app(build_registry(self.assembly.collect, lambda: self.now), lambda: True)
        self._request = make_mocked_request("GET", "/metrics", app=app)
        self._route = asyncio.run(app.router.resolve(self._request))
        self._intakes = {}
        self._readers = {}

    def list(self, kind, objects=()):
        if kind not in self._intakes:
            resource = Resource(kind.group, kind.version, kind.plural, kind.name, kind.namespaced, "." in kind.group)
            self._intakes[kind] = Intake(self.assembly.index, resource, "")
            self._readers[kind] = EventReader(self._intakes[kind])
        intake = self._intakes[kind]
        intake.list_started()
        for obj in objects:
            intake.listed(decode_item(encode(obj)))
        intake.list_finished()
        intake.up()

    def break_watch(self, kind):
        """Until the kind is listed again."""
        self._intakes[kind].down("disconnected")

    def delay_watch(self, kind, seconds):
        """Until the kind is listed again."""
        self._intakes[kind].delayed(seconds)
        self._intakes[kind].down("behind")

    def feed(self, kind, chunk):
        self._readers[kind].feed(chunk)

    def send(self, kind, event, obj):
        self.feed(kind, line(event, obj))

    def wait(self, seconds):
        for _ in range(seconds):
            self.now += 1
            self.assembly.index.tick()

    def render(self):
        """The body that the daemon's own route answers with, not yet compressed."""
        return asyncio.run(self._route.handler(self._request)).body

    def scrape(self):
        """The second of two, since a new counter reads 0 once."""
        self.render()
        return Scrape(self.render().decode())


def line(event, obj):
    return encode({"type": event, "object": obj}) + b"\n"


def cpu_of(work):
    started = time.process_time()
    work()
    return time.process_time() - started


def custom_kind(number):
    return Kind("bench.example.com", "v1", f"Widget{number}", f"widget{number}s")


def widget(kind, name, *, spec=None, status=None, author="helm", at=START - 3600, owner=None, **metadata):
    """A small object, for what does not depend on size. `author` set its spec at the time `at`."""
    spec = spec or {"size": 1}
    entries = [entry(kind, author, at, {"spec": spec})]
    if status:
        entries.append(entry(kind, OPERATOR, START - 7200, {"status": status}) | {"subresource": "status"})
    if owner:
        reference = {key: owner[key] for key in ("apiVersion", "kind")} | {"controller": True}
        metadata["ownerReferences"] = [reference | {key: owner["metadata"][key] for key in ("name", "uid")}]
    identity = {"name": name, "namespace": "default", "uid": f"{kind.name}/{name}"}
    history = {"creationTimestamp": stamp(START - 9000), "generation": 1, "resourceVersion": str(next(_versions))}
    header = {"apiVersion": kind.api_version, "kind": kind.name}
    obj = header | {"metadata": identity | history | {"managedFields": entries} | metadata, "spec": spec}
    return obj | {"status": status} if status else obj


def ready(holds=True, at=START - 7200, generation=1):
    condition = {"lastTransitionTime": stamp(at), "status": str(holds), "type": "Ready"}
    return {"conditions": [condition], "observedGeneration": generation}
