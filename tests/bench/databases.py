"""The custom resource that the benchmarks use: 2.4 KB, with three managers, and the writes of its life."""

import itertools
import time

from tests.lab import Kind

DATABASE = Kind("bench.example.com", "v1", "Database", "databases")
DEPLOY_TOOL = "argocd-controller"
OPERATOR = "database-operator"
NAMESPACES = 50
# An edit, the operator's start on it, its progress and its end.
WRITES_A_ROLLOUT = 4

_A_DAY = 86_400


def stamp(seconds):
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def database(number, now, kind=DATABASE):
    """A converged object as the API server holds it. Its name, and the values that follow from it, are its own."""
    name, namespace, made = f"orders-{number:06}", f"team-{number % NAMESPACES:02}", now - _A_DAY - number
    labels = {"app": "postgres", "app.kubernetes.io/instance": name}
    finalizers = [f"{kind.group}/cleanup"]
    spec = {
        "backup": {"destination": f"s3://backups/{namespace}/{name}", "schedule": "0 3 * * *"},
        "credentialsSecret": f"{name}-credentials",
        "image": _image(1),
        "replicas": 3,
        "resources": {"limits": {"memory": "4Gi"}, "requests": {"cpu": "500m", "memory": "2Gi"}},
        "storage": {"size": f"{10 + number % 90}Gi", "class": "ssd"},
    }
    status = {"endpoint": f"{name}.{namespace}.svc:5432", **_status(1, 3, made + 60, made + 30)}
    metadata = {
        "creationTimestamp": stamp(made),
        "finalizers": finalizers,
        "generation": 1,
        "labels": labels,
        "managedFields": [
            entry(kind, DEPLOY_TOOL, made, {"metadata": {"labels": labels}, "spec": spec}),
            entry(kind, OPERATOR, made + 1, {"metadata": {"finalizers": finalizers}}),
            entry(kind, OPERATOR, made + 60, {"status": status}) | {"subresource": "status"},
        ],
        "name": name,
        "namespace": namespace,
        "resourceVersion": str(number + 1),
        "uid": f"{number:08x}-5f0c-4b7e-9d21-{abs(hash(kind.name)) % 16**12:012x}",
    }
    return {"apiVersion": kind.api_version, "kind": kind.name, "metadata": metadata, "spec": spec, "status": status}


def entry(kind, manager, at, owned):
    fields = {f"f:{key}": _fields(value) for key, value in owned.items()}
    if "f:metadata" in fields:
        del fields["f:metadata"]["."]
    header = {"apiVersion": kind.api_version, "fieldsType": "FieldsV1", "fieldsV1": fields}
    return header | {"manager": manager, "operation": "Update", "time": stamp(at)}


def next_write(obj, step, now):
    """The part that an object's write number `step` goes to, and the merge patch of that part."""
    generation, stage = step // WRITES_A_ROLLOUT + 2, step % WRITES_A_ROLLOUT
    if stage == 0:
        return "spec", {"image": _image(generation)}
    ready, provisioned, _ = obj["status"]["conditions"]
    status = _status(generation, stage, now, now)
    status["conditions"][1]["lastTransitionTime"] = provisioned["lastTransitionTime"]
    if stage == 2:
        for condition in status["conditions"][::2]:
            condition["lastTransitionTime"] = ready["lastTransitionTime"]
    return "status", status


def turns(objects, count):
    """For each of `count` writes, the object and its step. Rollouts are staggered, so any stretch has the same mix."""
    steps = [0] * len(objects)
    rounds = ((turn, at) for turn in itertools.count() for at in range(len(objects)) if turn >= at % WRITES_A_ROLLOUT)
    for _, at in itertools.islice(rounds, count):
        yield objects[at], steps[at]
        steps[at] += 1


def store(obj, part, patch, now):
    """What the API server does with a write that sets only fields which its manager owns already."""
    metadata = obj["metadata"]
    obj[part] |= patch
    metadata["generation"] += part == "spec"
    metadata["managedFields"][0 if part == "spec" else 2]["time"] = stamp(now)
    metadata["resourceVersion"] = str(int(metadata["resourceVersion"]) + 1)


def _image(generation):
    return f"registry.example.com/postgres:16.{generation}"


def _status(generation, updated, now, provisioned_at):
    done = updated == 3
    reason = "Available" if done else "RollingUpdate"
    return {
        "conditions": [
            _condition("Ready", done, reason, f"{updated} of 3 instances are up to date", now, generation),
            _condition("Provisioned", True, "VolumesBound", "All volumes are bound", provisioned_at, generation),
            _condition("Progressing", not done, reason, f"Revision {generation}", now, generation),
        ],
        "observedGeneration": generation,
        "phase": "Running" if done else "Updating",
        "readyReplicas": 3 if done else 2,
        "updatedReplicas": updated,
    }


def _condition(name, holds, reason, message, at, generation):
    times = {"lastTransitionTime": stamp(at), "message": message, "observedGeneration": generation}
    return times | {"reason": reason, "status": str(holds), "type": name}


def _fields(value):
    if isinstance(value, dict):
        return {".": {}} | {f"f:{key}": _fields(member) for key, member in value.items()}
    if isinstance(value, list) and all(isinstance(member, str) for member in value):
        return {".": {}} | {f'v:"{member}"': {} for member in value}
    return {}
