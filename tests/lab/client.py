"""A small synchronous API client, safe to share between threads. Objects are plain dicts."""

import contextlib
import json
from dataclasses import dataclass, replace
from urllib.parse import urlencode

import urllib3

from tests.lab import kinds
from tests.lab.kinds import Kind
from tests.lab.waiting import LabError, wait_for

MERGE_PATCH = "application/merge-patch+json"
APPLY_PATCH = "application/apply-patch+yaml"
ANYTHING = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}

# A read gets 429 and Retry-After while the watch cache of its kind starts, as it does for each new CRD.
_WAIT_OUT_429 = urllib3.Retry(total=30, connect=False, read=False, other=0, raise_on_status=False)


class _WaitOut503(urllib3.Retry):
    """On a busy server, a new CRD's storage may be rebuilt under a write, which is then turned away unread."""

    RETRY_AFTER_STATUS_CODES = frozenset({503})


_WAIT_OUT_503 = _WaitOut503(total=10, connect=False, read=False, other=0, allowed_methods=None, raise_on_status=False)


class ApiError(LabError):
    def __init__(self, code, message):
        super().__init__(f"{code}: {message}")
        self.code = code


@dataclass(frozen=True)
class Client:
    """One user of one API server, writing as one field manager."""

    url: str
    token: str
    manager: str
    pool: urllib3.PoolManager

    def by(self, manager):
        return replace(self, manager=manager)

    def resource(self, kind, namespace="default"):
        return Resource(self, kind, namespace)

    def send(self, method, path, body=None, *, content_type="application/json", stream=False, **query):
        """The raw response to a request that succeeded. No write that was read is retried, so counts stay exact."""
        if method in ("POST", "PUT", "PATCH"):
            query["fieldManager"] = self.manager
        query = {name: value for name, value in query.items() if value is not None}
        response = self.pool.request(
            method,
            self.url + path + (f"?{urlencode(query)}" if query else ""),
            body=None if body is None else json.dumps(body).encode(),
            headers={"Authorization": f"Bearer {self.token}", "Content-Type": content_type},
            preload_content=not stream,
            retries=_WAIT_OUT_429 if method == "GET" else _WAIT_OUT_503,
            timeout=urllib3.Timeout(connect=30, read=None if stream else 90),
        )
        if response.status >= 400:
            raise ApiError(response.status, f"{method} {path}: {response.data.decode()[:1000]}")
        return response

    def request(self, method, path, body=None, **options):
        return self.send(method, path, body, **options).json()

    def serves(self, path):
        try:
            self.send("GET", path)
        except (ApiError, urllib3.exceptions.HTTPError):
            return False
        return True

    def define(self, name, group, *, status=True, scale=False, namespaced=True, schema=ANYTHING, versions=("v1",)):
        """Create or change a CRD, and wait until it is served. The first of `versions` is stored."""
        kind = Kind(group, versions[0], name, f"{name.lower()}s", namespaced)
        subresources = {"status": {}} if status else {}
        if scale:
            subresources["scale"] = {"specReplicasPath": ".spec.replicas", "statusReplicasPath": ".status.replicas"}
        common = {"served": True, "schema": {"openAPIV3Schema": schema}, "subresources": subresources}
        spec = {
            "group": group,
            "scope": "Namespaced" if namespaced else "Cluster",
            "names": {"kind": name, "plural": kind.plural},
            "versions": [{"name": version, "storage": version == kind.version, **common} for version in versions],
        }
        crds, crd_name = self.resource(kinds.CRD), f"{kind.plural}.{group}"
        existing = crds.find(crd_name)
        # Even an unchanged apply can make the server rebuild the kind's storage, and answer 503 meanwhile.
        if existing is None or existing["spec"]["versions"] != spec["versions"]:
            crds.apply(crd_name, spec=spec)
        for version in versions:
            path = replace(kind, version=version).path()
            wait_for(lambda path=path: self.serves(f"{path}?limit=1"), what=f"{path} to be served")
        return self.resource(kind)

    def namespace(self, name):
        """Make sure that a namespace exists, and return its name."""
        self.resource(kinds.NAMESPACE).apply(name)
        return name


@dataclass(frozen=True)
class Resource:
    """The objects of one kind in one namespace; `within(None)` lists and watches all namespaces.

    A `target` is a name, or an object, whose own namespace then counts. Keyword arguments are top-level fields.
    """

    client: Client
    kind: Kind
    namespace: str | None = "default"

    def by(self, manager):
        return replace(self, client=self.client.by(manager))

    def within(self, namespace):
        return replace(self, namespace=namespace)

    def manifest(self, name, *, metadata=None, **fields):
        identity = {"name": name} if name else {}
        if self.kind.namespaced:
            identity["namespace"] = self.namespace
        header = {"apiVersion": self.kind.api_version, "kind": self.kind.name}
        return {**header, "metadata": identity | (metadata or {}), **fields}

    def create(self, name, **fields):
        """With None for a name, give `metadata={"generateName": ...}`."""
        body = self.manifest(name, **fields)
        return self.client.request("POST", self.kind.path(body["metadata"].get("namespace")), body)

    def get(self, target):
        return self.client.request("GET", self._path(target))

    def find(self, target):
        """The object, or None."""
        try:
            return self.get(target)
        except ApiError as error:
            if error.code != 404:
                raise
            return None

    def list(self, **query):
        return self.snapshot(**query)[0]

    def snapshot(self, **query):
        """All objects, and the resourceVersion to watch them from."""
        answer = self.client.request("GET", self.kind.path(self.namespace), **query)
        header = {"apiVersion": self.kind.api_version, "kind": self.kind.name}  # Lists of built-ins leave these out.
        return [header | item for item in answer["items"]], answer["metadata"]["resourceVersion"]

    def patch(self, target, **fields):
        return self.client.request("PATCH", self._path(target), fields, content_type=MERGE_PATCH)

    def patch_status(self, target, /, **status):
        return self.client.request("PATCH", self._path(target, "status"), {"status": status}, content_type=MERGE_PATCH)

    def put(self, obj, *, subresource=None):
        return self.client.request("PUT", self._path(obj, subresource), obj)

    def apply(self, name, *, subresource=None, dry_run=False, **fields):
        """Server-side apply, taking over any field in conflict."""
        body = self.manifest(name, **fields)
        query = {"force": "true", "dryRun": "All" if dry_run else None}
        return self.client.request("PATCH", self._path(body, subresource), body, content_type=APPLY_PATCH, **query)

    def scale(self, target, replicas):
        body = {"spec": {"replicas": replicas}}
        return self.client.request("PATCH", self._path(target, "scale"), body, content_type=MERGE_PATCH)

    def delete(self, target, **options):
        """`options` are DeleteOptions, such as `gracePeriodSeconds=0`."""
        return self.client.request("DELETE", self._path(target), options or None)

    def watch(self, since=None, **query):
        """Events after the resourceVersion `since`, or from now on."""
        since = since or self.snapshot(limit=1)[1]
        path = self.kind.path(self.namespace)
        return Watch(self.client.send("GET", path, stream=True, watch="true", resourceVersion=since, **query))

    def _path(self, target, subresource=None):
        metadata = {"name": target} if isinstance(target, str) else target["metadata"]
        path = f"{self.kind.path(metadata.get('namespace', self.namespace))}/{metadata['name']}"
        return f"{path}/{subresource}" if subresource else path


class Watch:
    """Yields `(type, object)` until the server ends the stream or any thread calls `stop`."""

    def __init__(self, response):
        self._response = response
        self._stopped = False
        self._events = self._read()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._response.close()

    def __iter__(self):
        return self._events

    def __next__(self):
        return next(self._events)

    def stop(self):
        self._stopped = True
        with contextlib.suppress(OSError, RuntimeError, ValueError):  # It has already ended.
            self._response.shutdown()

    def _read(self):
        try:
            for line in self._response:
                event = json.loads(line)
                yield event["type"], event["object"]
        except urllib3.exceptions.HTTPError:
            if not self._stopped:
                raise
