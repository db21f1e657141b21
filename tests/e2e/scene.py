"""Real writes on the real API server, taken into an index at once and under a clock that the test moves.

The server's answer to a write is the object that a watch would deliver, so managedFields and generations are genuine,
and hours pass without waiting.
"""

import json
import time

import pytest

from exporter.assembly import Assembly
from exporter.config import Config
from exporter.config.validation import validate
from exporter.kube.events import decode_item
from exporter.kube.model import Resource
from exporter.objects.intake import Intake
from exporter.state.judge import Judge
from exporter.state.profile import load_profiles
from tests.lab import programs

GROUP = "scenes.example.com"
names_who_scales = pytest.mark.skipif(
    programs.kubernetes_minor() < 29, reason="older servers may record no manager for a custom resource's /scale"
)

_WRITES = {"create", "patch", "patch_status", "put", "apply", "scale"}


class Watched:
    """A lab resource whose writes reach the scene's index, unless the scene is `away`."""

    def __init__(self, scene, resource):
        self._scene = scene
        self._resource = resource
        self.kind = resource.kind

    def by(self, manager):
        return Watched(self._scene, self._resource.by(manager))

    def within(self, namespace):
        return Watched(self._scene, self._resource.within(namespace))

    def delete(self, name):
        self._resource.delete(name)
        left = self._resource.find(name)
        if left is None:
            self._scene.gone(self.kind, self._resource.namespace if self.kind.namespaced else None, name)
        else:
            self._scene.saw(self.kind, left)

    def __getattr__(self, verb):
        method = getattr(self._resource, verb)

        def write(target, **fields):
            answer = method(target, **fields)
            self._scene.saw(self.kind, self._resource.get(target) if verb == "scale" else answer)
            return answer

        return write if verb in _WRITES else method


class Scene:
    def __init__(self, client, name):
        self.client = client
        self.namespace = client.namespace(name)
        self.now = time.time()
        self.away = False
        self.held = None
        self._resources = {}
        self._objects = {}
        self.restart()

    def define(self, name, *, status=True, **options):
        """Scenes share their CRDs, since the server delays writes to a new one: one name, one set of options."""
        resource = self.client.define(name, GROUP, status=status, **options)
        return self._watch(resource.kind, custom=True, status_subresource=status)

    def built_in(self, kind):
        return self._watch(kind, custom=False)

    def restart(self, order=list, **config):
        """A new exporter, which knows only what a list tells it."""
        settings = validate(config, Config)
        self.assembly = Assembly(settings, Judge(load_profiles(settings.profiles)), lambda: self.now)
        self.index = self.assembly.index
        self.streams = {kind: Intake(self.index, resource, "") for kind, resource in self._resources.items()}
        self.relist(*order(self.streams))

    def relist(self, *kinds):
        self.away = False
        for kind in kinds or self.streams:
            stream = self.streams[kind]
            stream.list_started()
            for (of_kind, *_), obj in self._objects.items():
                if of_kind == kind:
                    stream.listed(_item(obj))
            stream.list_finished()
            stream.up()

    def wait(self, seconds):
        """The index gets its tick each second, or each minute of a long wait."""
        while seconds > 0:
            step = min(seconds, 1 if seconds <= 120 else 60)
            self.now, seconds = self.now + step, seconds - step
            self.index.tick()

    def series(self, name, *by, **labels):
        """The matching samples' values, keyed by the labels `by`."""
        found = {}
        for sample in self.assembly.read():
            has = dict(zip(sample.metric.labels, sample.labels, strict=True))
            if sample.metric.name == name and labels.items() <= has.items():
                key = has[by[0]] if len(by) == 1 else tuple(has[label] for label in by)
                assert key not in found, f"{by} does not tell the series of {name} apart"
                found[key] = sample.value
        return found

    def value(self, name, **labels):
        return self.series(name, **labels).get(())

    def saw(self, kind, obj):
        metadata = obj["metadata"]
        key = (kind, metadata.get("namespace"), metadata["name"])
        before, self._objects[key] = self._objects.get(key), obj
        if before is None:
            self._deliver(self.streams[kind].added, obj)
        elif before["metadata"]["resourceVersion"] != metadata["resourceVersion"]:
            self._deliver(self.streams[kind].modified, obj)

    def gone(self, kind, namespace, name):
        last = self._objects.pop((kind, namespace, name))
        version = self.client.resource(kind, namespace).snapshot(limit=1)[1]
        self._deliver(self.streams[kind].deleted, last | {"metadata": last["metadata"] | {"resourceVersion": version}})

    def _deliver(self, handler, obj):
        self.now += 0.001
        if self.held is not None:
            self.held.append(lambda: handler(_item(obj)))
        elif not self.away:
            handler(_item(obj))

    def _watch(self, kind, **traits):
        resource = Resource(kind.group, kind.version, kind.plural, kind.name, kind.namespaced, **traits)
        self._resources[kind] = resource
        self.streams[kind] = Intake(self.index, resource, "")
        self.relist(kind)
        return Watched(self, self.client.by("user").resource(kind, self.namespace))


def owned_by(owner, controller=True):
    """A child's metadata."""
    reference = {"apiVersion": owner["apiVersion"], "kind": owner["kind"], "controller": controller}
    return {"ownerReferences": [reference | {key: owner["metadata"][key] for key in ("name", "uid")}]}


def stamp(seconds):
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def ready(status="True", at=None, **more):
    return {"type": "Ready", "status": status, "lastTransitionTime": stamp(at or 1_700_000_000), **more}


def _item(obj):
    return decode_item(json.dumps(obj, separators=(",", ":")).encode())
