"""Small objects, and the ways in which tools pack them."""

import io
import json
import tarfile
import zipfile
from datetime import UTC, datetime

import yaml

# The time of the dumps in these tests.
T0 = datetime(2026, 3, 1, 12, tzinfo=UTC).timestamp()


def ago(seconds):
    return datetime.fromtimestamp(T0 - seconds, UTC).isoformat().replace("+00:00", "Z")


def thing(kind, name, api="v1", namespace="shop", metadata=(), **parts):
    own = {"name": name, "uid": f"{kind}-{name}", "resourceVersion": "5", "creationTimestamp": ago(86_400)}
    own |= {"namespace": namespace} if namespace else {}
    return {"apiVersion": api, "kind": kind, "metadata": own | dict(metadata), **parts}


def widget(name, ready="True", since=7200, reason="ReconcileError", api="example.com/v1", namespace="shop", **metadata):
    condition = {"type": "Ready", "status": ready, "lastTransitionTime": ago(since)}
    status = {"conditions": [condition | ({} if ready == "True" else {"reason": reason})]}
    return thing("Widget", name, api, namespace, {"generation": 1} | metadata, spec={"size": 1}, status=status)


def listed(*items, kind="List", api="v1"):
    return {"apiVersion": api, "items": list(items), "kind": kind, "metadata": {"resourceVersion": ""}}


def untyped(found):
    return {key: value for key, value in found.items() if key not in ("apiVersion", "kind")}


def as_yaml(value):
    return yaml.dump(json.loads(json.dumps(value)), Dumper=yaml.CSafeDumper)


def as_json(value):
    return json.dumps(value, indent=4) + "\n"


def _bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def folder(path, files):
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(_bytes(content))
    return path


def tar(files, compression="gz", links=()):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=f"w:{compression}") as archive:
        for name, target in dict(links).items():
            link = tarfile.TarInfo(name)
            link.type, link.linkname = tarfile.SYMTYPE, str(target)
            archive.addfile(link)
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(_bytes(content))
            archive.addfile(member, io.BytesIO(_bytes(content)))
    return packed.getvalue()


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


RBAC = "rbac.authorization.k8s.io/v1"
ACCOUNT = "system:serviceaccount:ops:robot"


def deployment(ready=1):
    template = {"spec": {"serviceAccountName": "robot", "containers": [{"name": "main", "image": "widgets:1"}]}}
    status = {"observedGeneration": 1} | ({"readyReplicas": ready} if ready else {})
    return thing("Deployment", "widget-operator", "apps/v1", "ops", spec={"template": template}, status=status)


def rights():
    rules = [{"apiGroups": ["example.com"], "resources": ["widgets", "widgets/status"], "verbs": ["*"]}]
    subjects = [{"kind": "ServiceAccount", "namespace": "ops", "name": "robot"}]
    reference = {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "widgets"}
    return [
        thing("ClusterRole", "widgets", RBAC, "", rules=rules),
        thing("ClusterRoleBinding", "widgets", RBAC, "", subjects=subjects, roleRef=reference),
    ]


def operator_pod(ready="True"):
    owner = {"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "widget-operator-5d4f8b7c9", "controller": True}
    metadata = {"ownerReferences": [owner], "labels": {"pod-template-hash": "5d4f8b7c9"}}
    status = {"phase": "Running", "conditions": [{"type": "Ready", "status": ready}]}
    return thing("Pod", "widget-operator-5d4f8b7c9-xxxxx", namespace="ops", metadata=metadata, status=status)


def faults(report):
    return [
        (each["alert"], each["operator"], each["subject"]) for each in report["suspects"] if each["standing"] == "fault"
    ]
