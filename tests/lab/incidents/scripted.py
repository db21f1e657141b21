"""The parts that scripted operators are made of."""

from datetime import UTC, datetime, timedelta

from tests.lab.client import ApiError
from tests.lab.waiting import LabError, wait_for


def now(*, days_ago=0):
    return (datetime.now(UTC) - timedelta(days=days_ago)).strftime("%Y-%m-%dT%H:%M:%SZ")


def name_of(obj):
    return obj["metadata"]["name"]


def generation_of(obj):
    return obj["metadata"]["generation"]


def condition(obj, type_, status="True", **fields):
    """A condition for `obj` whose transition time moves only with its status, as the API conventions ask."""
    before = [each for each in obj.get("status", {}).get("conditions", []) if each["type"] == type_]
    since = before[0]["lastTransitionTime"] if before and before[0]["status"] == status else now()
    return {"type": type_, "status": status, "lastTransitionTime": since, **fields}


def refused(code, request):
    """Send a request that the API server must refuse with this code."""
    try:
        request()
    except ApiError as error:
        if error.code != code:
            raise
    else:
        raise LabError(f"a request that should get {code} was accepted")


def _wish(obj):
    """What the user asks for. Unlike the generation, it ignores status where there is no subresource."""
    content = {name: value for name, value in obj.items() if name not in ("metadata", "status")}
    return content, obj["metadata"].get("deletionTimestamp")


class Operator:
    """Watches one kind and writes as one field manager. `deployment` is None unless the row names an operator."""

    def __init__(self, stage, resource, deployment):
        self.resource = resource
        self.deployment = deployment
        self._stage = stage
        self._reconcile = None
        self._handled = {}
        self._hears = lambda obj: True

    def reconciles(self, reconcile):
        """From now on, call `reconcile` for each new object, edit and deletion. Also a decorator."""
        first, self._reconcile = self._reconcile is None, reconcile
        if first:
            self._stage.follow(self.resource.within(None), self._handle)
        return reconcile

    def goes_deaf(self, namespace=None):
        """The watch stays open, and nothing from this namespace, or from any, gets through."""
        self._hears = lambda obj: namespace is not None and obj["metadata"]["namespace"] != namespace

    def settle(self):
        """Wait until every object that it can hear of has been reconciled as it now stands."""

        def unanswered():
            heard = filter(self._hears, self.resource.within(None).list())
            return [name_of(obj) for obj in heard if self._handled.get(obj["metadata"]["uid"]) != _wish(obj)]

        wait_for(unanswered, lambda names: not names or self._stage.failures, interval=0.3, timeout=120)

    def status(self, target, /, **status):
        return self.resource.patch_status(target, **status)

    def ready(self, obj, **status):
        """The textbook answer: this generation is observed, and Ready."""
        conditions = [condition(obj, "Ready", reason="Reconciled")]
        return self.status(obj, **{"observedGeneration": generation_of(obj), "conditions": conditions} | status)

    def children(self, kind):
        return self.resource.client.resource(kind, self._stage.namespace)

    def own(self, owner, kind, name, *, metadata=None, **fields):
        """Apply a child of `owner`; with None for a name, create one with a generated name."""
        reference = {"apiVersion": owner["apiVersion"], "kind": owner["kind"], "name": name_of(owner)}
        reference |= {"uid": owner["metadata"]["uid"], "controller": True}
        metadata = {"ownerReferences": [reference]} | (metadata or {})
        if name is None:
            return self.children(kind).create(
                None, metadata=metadata | {"generateName": f"{name_of(owner)}-"}, **fields
            )
        return self.children(kind).apply(name, metadata=metadata, **fields)

    def _handle(self, obj):
        uid = obj["metadata"]["uid"]
        if self._hears(obj) and self._handled.get(uid) != _wish(obj):
            self._reconcile(obj)
            self._handled[uid] = _wish(obj)
