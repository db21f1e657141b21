"""Scripted operators that run outside a cluster with no controllers, as they do under envtest."""

import itertools

from tests.lab import kinds
from tests.lab.gate.case import fails, passes
from tests.lab.incidents.scripted import condition, generation_of, now
from tests.lab.incidents.workloads import SERVICE_SPEC, workload

CONDITIONS = "status.conditions"
BY_OPERATOR = {"object": "a", "managers": ["operator"]}
# What kubebuilder makes of a status type that nobody filled in.
EMPTY_STATUS = {"type": "object", "properties": {"spec": {"type": "object"}, "status": {"type": "object"}}}


def start(stage, *names):
    """A Widget operator, under a check that is watching. Returns it and the widgets, which are Ready."""
    operator = stage.operator(stage.define("Widget"))
    stage.wait_for_exporter()
    return operator, *(operator.ready(create(stage, operator, name)) for name in names)


def create(stage, operator, name, **fields):
    return operator.resource.by(stage.user.manager).create(name, spec={"size": 1}, **fields)


def unready(operator, widget, reason):
    conditions = [condition(widget, "Ready", "False", reason=reason)]
    return operator.status(widget, observedGeneration=generation_of(widget), conditions=conditions)


@fails("not_converged", field=CONDITIONS, **BY_OPERATOR)
def never_ready(stage):
    """It answers, and never gets there. The check has no command."""
    operator = stage.operator(stage.define("Widget"))
    unready(operator, create(stage, operator, "a"), "Provisioning")


@fails("unanswered", field="observedGeneration", **BY_OPERATOR)
def ignored_edit(stage):
    """It answers the creation alone."""
    operator, widget = start(stage, "a")
    operator.resource.by("helm").patch(widget, spec={"size": 2})


@fails("no_status", object="a", field="status")
def no_status(stage):
    """It makes a child, and writes no status."""
    (operator,) = start(stage)
    operator.own(create(stage, operator, "a"), kinds.SERVICE, "a", spec=SERVICE_SPEC)


@fails("flapping", field=CONDITIONS, **BY_OPERATOR)
def flaps(stage):
    """Ready comes and goes every two seconds."""
    operator, widget = start(stage, "a")
    stage.in_turn(4, [operator.ready, lambda obj: unready(operator, obj, "ProbeFailed")], lambda act: act(widget))


@fails("finalizer_stuck", field="metadata.finalizers", **BY_OPERATOR)
def leaves_finalizer(stage):
    """It adds a finalizer that it never removes."""
    operator, widget = start(stage, "a")
    operator.resource.patch(widget, metadata={"finalizers": ["lab.test/cleanup"]})
    operator.resource.delete(widget)


@fails("child_missing", child="a-web", **BY_OPERATOR)
def loses_child(stage):
    """It does not watch its Service, which the test deletes."""
    operator, widget = start(stage, "a")
    operator.own(widget, kinds.SERVICE, "a-web", spec=SERVICE_SPEC)
    stage.sleep(2)
    stage.builtin(kinds.SERVICE).delete("a-web")


@fails("not_quiet", field="status.lastReconcileTime", **BY_OPERATOR)
def stamps_time(stage):
    """It stamps the time every three seconds."""
    operator, widget = start(stage, "a")
    stage.every(3, lambda: operator.status(widget, lastReconcileTime=now()))


@fails("not_quiet", child="a-config", field="data.nonce", **BY_OPERATOR)
def config_map_loop(stage):
    """It renders its ConfigMap differently each time."""
    operator, widget = start(stage, "a")
    turns = itertools.count()
    stage.every(1, lambda: operator.own(widget, kinds.CONFIG_MAP, "a-config", data={"nonce": f"n{next(turns)}"}))


@fails("noop_writes", object="a")
def writes_nothing(stage):
    """It sends the same status every two seconds. Only the API server's metrics show that."""
    operator, widget = start(stage, "a")
    stage.every(2, lambda: operator.ready(widget))


@fails("noop_writes", child="a-config", reads_audit_log=True, **BY_OPERATOR)
def writes_nothing_audited(stage):
    """It applies the same ConfigMap every two seconds, for one of two widgets."""
    operator, widget, _ = start(stage, "a", "b")
    stage.every(2, lambda: operator.own(widget, kinds.CONFIG_MAP, "a-config", data={"mode": "fast"}))


@fails("fight", object="a", child="a", field="spec.replicas", managers=["autoscaler", "operator"])
def fights(stage):
    """It and an autoscaler want different numbers of replicas."""
    operator, widget = start(stage, "a")
    sides = [
        lambda: operator.own(widget, kinds.DEPLOYMENT, "a", spec=workload("a", replicas=1)),
        lambda: stage.builtin(kinds.DEPLOYMENT, "autoscaler").patch("a", spec={"replicas": 3}),
    ]
    stage.in_turn(3, sides, lambda act: act())


@fails("not_quiet", field="status.conditions[].lastTransitionTime", **BY_OPERATOR)
def cleans_up_a_loop(stage):
    """The command installs a CRD, whose operator restamps a condition, and removes it again."""
    stage.wait_for_exporter()
    operator = stage.operator(stage.define("Widget"))
    widget = create(stage, operator, "a")
    for _ in range(20):
        operator.ready(widget)
        stage.sleep(1.1)
    stage.builtin(kinds.CRD).delete(f"widgets.{stage.group}")


@passes
def cleans_up(stage):
    """The command installs a CRD, sees an object through its life, and removes the CRD again."""
    stage.wait_for_exporter()
    operator = stage.operator(stage.define("Widget"))
    widget = operator.ready(create(stage, operator, "a"))
    stage.sleep(5)
    operator.ready(operator.resource.by("helm").patch(widget, spec={"size": 2}))
    stage.sleep(2)
    stage.builtin(kinds.CRD).delete(f"widgets.{stage.group}")


@passes
def textbook(stage):
    """It takes a while, answers an edit, remakes a child and lets go of a finalizer. Nothing runs its workloads."""
    (operator,) = start(stage)
    widget = unready(operator, create(stage, operator, "a"), "Provisioning")
    for kind in (kinds.DEPLOYMENT, kinds.STATEFUL_SET):
        operator.own(widget, kind, "a", spec=workload("a"))
    operator.own(widget, kinds.SERVICE, "a-web", spec=SERVICE_SPEC)
    operator.ready(operator.resource.by("helm").patch(widget, spec={"size": 2}))
    honest = unready(operator, create(stage, operator, "honest"), "DeploymentNotReady")
    operator.own(honest, kinds.DEPLOYMENT, "honest", spec=workload("honest"))
    leaving = operator.ready(create(stage, operator, "leaving", metadata={"finalizers": ["lab.test/cleanup"]}))
    slow = unready(operator, create(stage, operator, "slow"), "Provisioning")
    operator.resource.delete(leaving)
    stage.builtin(kinds.SERVICE).delete("a-web")

    @stage.spawn
    def after_the_command():
        stage.sleep(4)
        operator.own(widget, kinds.SERVICE, "a-web", spec=SERVICE_SPEC)
        operator.resource.patch(leaving, metadata={"finalizers": None})
        operator.ready(slow)
        stage.sleep(2)
        operator.status(slow, endpoint="slow.lab.test")


@passes
def heartbeats(stage):
    """A heartbeat every three seconds, a sync time every ten, and a Lease every two."""
    operator, beating, synced = start(stage, "beating", "synced")
    stage.every(3, lambda: operator.ready(beating, conditions=[condition(beating, "Ready", lastHeartbeatTime=now())]))
    stage.every(10, lambda: operator.status(synced, lastSyncTime=now()))
    stage.every(2, lambda: operator.own(beating, kinds.LEASE, "leader", spec={"renewTime": f"{now()[:-1]}.000000Z"}))


@passes
def waits_on_purpose(stage):
    """Objects wait for a person, are suspended, have no status by design, or are broken and annotated."""
    operator = stage.operator(stage.define("Widget"))
    unready(operator, create(stage, operator, "gated"), "AwaitingApproval")
    operator.resource.create("suspended", spec={"suspend": True})
    stage.define("Setting", status=False).create("plain", spec={})
    stage.define("Template", schema=EMPTY_STATUS).create("scaffold", spec={})
    for name, faults in (("sabotaged", "true"), ("invalid", "flapping, rollout")):
        widget = create(stage, operator, name, metadata={"annotations": {"reconcile-exporter/silence": faults}})
        unready(operator, widget, "InvalidSpec")
