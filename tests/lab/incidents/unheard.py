"""Changes that go unanswered where no generation shows it, and their healthy twins."""

from tests.lab import kinds
from tests.lab.incidents.deployment import LEASE_NAME
from tests.lab.incidents.row import fires, row
from tests.lab.incidents.scripted import condition, name_of
from tests.lab.waiting import wait_for


def _annotate(resource, name, key, value):
    return resource.patch(name, metadata={"annotations": {f"{resource.kind.group}/{key}": value}})


@row(fires("OperatorUnresponsive", "Scaler", "consumer", evidence="pause", needs_history=True))
def unpause_ignored(stage):
    """An autoscaler reports that it is pinned, and never hears that the annotation has gone. kedacore/keda#4642"""
    scalers = stage.define("Scaler")
    operator = stage.operator(scalers)
    scaler = scalers.create("consumer", spec={"most": 9})
    operator.status(scaler, conditions=[condition(scaler, "Ready")])
    stage.wait_for_exporter()
    _annotate(scalers, "consumer", "paused-replicas", "2")
    operator.status(scaler, pausedReplicaCount=2)
    _annotate(scalers, "consumer", "paused-replicas", None)


@row()
def unpause_heard(stage):
    """Two pauses are lifted. One was acknowledged and is taken back; the other never showed in the status."""
    scalers = stage.define("Scaler")
    operator = stage.operator(scalers)
    for name in ("acknowledged", "unmentioned"):
        operator.status(scalers.create(name, spec={"most": 9}), phase="Running")
    stage.wait_for_exporter()
    for name, phase in (("acknowledged", "Paused"), ("unmentioned", "Running")):
        _annotate(scalers, name, "paused", "true")
        operator.status(name, phase=phase, target=3)
        _annotate(scalers, name, "paused", None)
        operator.status(name, phase="Running")


@row(fires("OperatorUnresponsive", "Queue", "orders", evidence="silence", needs_history=True))
def first_edit_lost(stage):
    """An operator built on kopf stops hearing, before the exporter has seen it answer any edit. nolar/kopf#955"""
    queues = stage.define("Queue")
    operator = stage.operator(queues, "kopf")
    operator.status(queues.create("orders", spec={"depth": 1}), phase="Running")
    _annotate(operator.resource, "orders", "last-handled-configuration", '{"spec":{"depth":1}}')
    stage.wait_for_exporter()
    queues.patch("orders", spec={"depth": 2})


def _evict_the_leader(stage, *, holds_a_lock):
    """An operator with no Lease and two Caches loses its Pod to an eviction, and a Ready one takes its place."""
    caches = stage.define("Cache")
    operator = stage.operator(caches)
    deployment = operator.deployment
    pods = stage.builtin(kinds.POD, "kubelet").within(deployment.namespace)
    first = pods.get(deployment.leader())
    deployment.lose_the_lease()
    stage.builtin(kinds.LEASE).within(deployment.namespace).delete(LEASE_NAME)
    if holds_a_lock:
        holder = {"apiVersion": "v1", "kind": "Pod", "name": name_of(first), "uid": first["metadata"]["uid"]}
        locks = operator.children(kinds.CONFIG_MAP).within(deployment.namespace)
        locks.create("cache-lock", metadata={"ownerReferences": [holder]})
    operator.ready(caches.create("counted", spec={"memory": "1Gi"}))
    operator.status(caches.create("uncounted", spec={"memory": "1Gi"}), phase="Running")
    stage.wait_for_exporter()
    pods.patch_status(first, phase="Failed", reason="Evicted", conditions=[condition(first, "Ready", "False")])
    wait_for(lambda: "Running" in [pod["status"]["phase"] for pod in pods.list()], interval=0.3, timeout=120)
    # Each kind has its own watch, and an edit must not overtake the eviction.
    stage.sleep(3)
    return caches


@row(
    fires("OperatorUnresponsive", "Cache", "counted", evidence="generation"),
    fires("OperatorUnresponsive", "Cache", "uncounted", evidence="silence", needs_history=True),
    operator="session-operator",
)
def evicted_leader(stage):
    """An evicted Pod still owns the lock, so nobody reads two edits. operator-framework/operator-sdk#1305"""
    caches = _evict_the_leader(stage, holds_a_lock=True)
    for name in ("counted", "uncounted"):
        caches.patch(name, spec={"memory": "2Gi"})


@row(fires("OperatorLeaderLost", form="lock", lock="cache-lock"), operator="session-operator")
def evicted_leader_idle(stage):
    """The same, and nobody edits anything. datashim-io/datashim#20"""
    _evict_the_leader(stage, holds_a_lock=True)


@row(operator="session-operator")
def evicted_without_lock(stage):
    """An operator with no leader election leaves an evicted Pod behind, and then an edit needs no answer."""
    _evict_the_leader(stage, holds_a_lock=False).patch("uncounted", spec={"description": "for sessions"})
