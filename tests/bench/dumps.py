"""`report --from` on a dump of 1 GB, and `explain` on 600 large objects, each as one List."""

import json
import os
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

import yaml

from tests.bench.figures import Figure, require

_AT = "2026-03-01T12:00:00Z"
_EARLIER = "2026-03-01T10:00:00Z"
# In the place of an object's number, which is filled in after the object is serialised.
_NUMBER = "NUMBER"
# Few enough that the caps on suspects keep none out.
_STUCK = 3


def run(size=10**9, applications=600):
    with tempfile.TemporaryDirectory(prefix="reconcile-bench-") as folder:
        path = Path(folder) / "dump"
        yield from _report(path, "JSON", size)
        yield from _report(path, "YAML", size)
        yield from _explain(path, applications)


def _report(path, form, size):
    count = _write_list(path, form, resources=12, is_enough=lambda _, written: written >= size)
    output, peak, seconds = _measure("report", "--from", path, "-o", "json")
    report = json.loads(output)
    require("objects", sum(kind["objects"] or 0 for kind in report["kinds"]), count)
    require("faults", report["faults"], _STUCK)
    return _figures(f"report, {path.stat().st_size / 1e6:,.0f} MB of {form}, {count:,} objects", peak, seconds)


def _explain(path, applications):
    _write_list(path, "YAML", resources=2200, is_enough=lambda count, _: count >= applications)
    output, peak, seconds = _measure("explain", path, "-o", "json")
    require("lines", len(output.splitlines()), applications)
    return _figures(f"explain, {path.stat().st_size / 2**20:,.0f} MiB of YAML, {applications} objects", peak, seconds)


def _figures(what, peak, seconds):
    return Figure(f"{what}: peak memory", peak, "MiB", at_most=300), Figure(f"{what}: CPU time", seconds, "s")


def _application(resources, ready):
    """Like an Argo CD Application, it lists in its status all that it has deployed."""
    deployed = [
        {
            "group": "apps",
            "health": {"status": "Healthy"},
            "kind": "Deployment",
            "name": f"service-number-{number:04}",
            "namespace": "production-environment",
            "status": "Synced",
            "version": "v1",
        }
        for number in range(resources)
    ]
    managers = [
        {"manager": "helm", "time": _EARLIER, "fieldsV1": {"f:spec": {"f:path": {}}}},
        {"manager": "deployer", "subresource": "status", "time": _AT, "fieldsV1": {"f:status": {"f:resources": {}}}},
    ]
    metadata = {"name": f"app-{_NUMBER}", "namespace": "apps", "uid": f"uid-{_NUMBER}", "generation": 1}
    condition = {"type": "Ready", "status": str(ready), "lastTransitionTime": _EARLIER}
    return {
        "apiVersion": "example.com/v1",
        "kind": "Application",
        "metadata": metadata | {"creationTimestamp": _EARLIER, "resourceVersion": "7", "managedFields": managers},
        "spec": {"path": f"apps/{_NUMBER}"},
        "status": {"conditions": [condition], "resources": deployed},
    }


def _write_list(path, form, resources, is_enough):
    """Writes it as kubectl would, and returns the number of objects."""
    objects = [_application(resources, ready) for ready in (False, True)]
    if form == "JSON":
        start, between, end = '{\n    "apiVersion": "v1",\n    "items": [\n', ",\n", '\n    ],\n    "kind": "List"\n}\n'
        stuck, healthy = (textwrap.indent(json.dumps(each, indent=4), " " * 8) for each in objects)
    else:
        start, between, end = "apiVersion: v1\nitems:\n", "", "kind: List\n"
        stuck, healthy = (yaml.dump([each], Dumper=yaml.CSafeDumper) for each in objects)
    with path.open("w") as file:
        count, written = 0, file.write(start)
        while not is_enough(count, written):
            text = (stuck if count < _STUCK else healthy).replace(_NUMBER, str(count))
            written += file.write(between * bool(count) + text)
            count += 1
        file.write(end)
    return count


def _measure(*arguments):
    """The command's output, its peak resident memory in MiB, and its CPU seconds."""
    with subprocess.Popen([sys.executable, "-m", "exporter", *arguments], stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    return output, usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime
