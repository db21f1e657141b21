"""Faults that an object's state hides: slow cycles, failure under good news, and hung runs. Twins must stay quiet."""

import json
from datetime import UTC, datetime, timedelta
from importlib.resources import files

import yaml

from tests.lab import kinds
from tests.lab.incidents.row import fires, row
from tests.lab.incidents.scripted import condition, now


def _cycle(stage, *steps):
    """Repeats the steps until the run ends. Each is an action, and the seconds to wait after it."""

    def turn():
        while True:
            for act, seconds in steps:
                act()
                stage.sleep(seconds)

    stage.spawn(turn)


def _sets_ready(operator, name, holds, reason):
    def act():
        obj = operator.resource.get(name)
        operator.ready(obj, conditions=[condition(obj, "Ready", holds, reason=reason)])

    return act


@row(fires("OperatorRolloutStuck", "Volume", "data", needs_history=True))
def attach_loop(stage):
    """A volume fails to attach again and again, and looks fine for a moment in between. longhorn/longhorn#5965"""
    volumes = stage.define("Volume")
    operator = stage.operator(volumes)
    operator.status(volumes.create("data", spec={"node": "a"}), state="attached", robustness="healthy")
    stage.wait_for_exporter()

    def reports(state, robustness):
        return lambda: operator.status("data", state=state, robustness=robustness)

    attaching, detaching = reports("attaching", "unknown"), reports("detaching", "faulted")
    _cycle(stage, (attaching, 12), (detaching, 12), (reports("detached", "unknown"), 0.1))


@row(fires("OperatorFlapping", "Bucket", "assets", needs_history=True))
def ready_flaps(stage):
    """Ready turns False and back with no edit. Another object's blinks at each reconcile, and a third is often edited.
    crossplane/terrajet#114"""
    buckets = stage.define("Bucket")
    operator = stage.operator(buckets)
    for name in ("assets", "blinking", "busy"):
        operator.ready(buckets.create(name, spec={"size": 0}))
    stage.wait_for_exporter()

    def edit():
        buckets.patch("busy", spec={"size": buckets.get("busy")["spec"]["size"] + 1})
        _sets_ready(operator, "busy", "False", "PodsNotReady")()

    for name, breaks, broken_for, fine_for in (
        ("assets", _sets_ready(operator, "assets", "False", "ReconcileError"), 4, 9),
        ("blinking", _sets_ready(operator, "blinking", "Unknown", "Progressing"), 8, 4),
        ("busy", edit, 10, 0.5),
    ):
        _cycle(stage, (breaks, broken_for), (_sets_ready(operator, name, "True", "Reconciled"), fine_for))


@row(fires("OperatorRolloutStuck", "Cluster", "main", form="part", severity="info", needs_history=True))
def archiving_broken(stage):
    """Log archiving fails for good under Ready. Another cluster has always warned of something that it lacks.
    cloudnative-pg/plugin-barman-cloud#842"""
    clusters = stage.define("Cluster")
    operator = stage.operator(clusters)

    def report(name, *part, reason):
        obj = operator.resource.get(name)
        operator.ready(obj, conditions=[condition(obj, "Ready"), condition(obj, *part, reason=reason)])

    for name in ("main", "unmonitored"):
        clusters.create(name, spec={"instances": 3})
    report("main", "ContinuousArchiving", "True", reason="ContinuousArchivingSuccess")
    report("unmonitored", "Metrics", "False", reason="PodMonitorKindMissing")
    stage.wait_for_exporter()
    report("main", "ContinuousArchiving", "False", reason="ContinuousArchivingFailing")


@row(fires("OperatorRolloutStuck", "Cluster", "etl"), lasting_age="reconcile_object_rollout_age_seconds")
def handler_retries(stage):
    """A kopf handler fails at each try, under a phase that reads as good news. Another object only has the record of
    a handler that nobody tries any more. dask/dask-kubernetes#740"""
    clusters = stage.define("Cluster")
    operator = stage.operator(clusters, "kopf")
    tries = iter(range(2, 10_000))

    def note(name, started, due):
        progress = {"started": started, "delayed": due.isoformat(), "retries": next(tries), "success": False}
        text = json.dumps(progress | {"failure": False, "message": "forbidden"})
        operator.resource.patch(name, metadata={"annotations": {"operator.example.com/create_components": text}})

    for name in ("etl", "leftover"):
        operator.status(clusters.create(name, spec={"workers": 1}), phase="Created")
    note("leftover", now(days_ago=9), datetime.now(UTC) - timedelta(days=8))
    stage.wait_for_exporter()
    started = now()
    stage.every(10, lambda: note("etl", started, datetime.now(UTC) + timedelta(seconds=10)))


@row(fires("OperatorRolloutStuck", "Cluster", "lifted"))
def lifted_fence(stage):
    """By CloudNativePG's profile, a fenced cluster is unready on purpose. One whose fence is now [] should be ready."""
    shipped = yaml.safe_load(files("exporter.state").joinpath("profiles.yaml").read_text())
    stage.profiles += [each | {"group": stage.group} for each in shipped if each["group"] == "postgresql.cnpg.io"]
    clusters = stage.define("Cluster")
    operator = stage.operator(clusters)
    for name in ("fenced", "lifted"):
        clusters.create(name, spec={"instances": 1}, metadata={"annotations": {"cnpg.io/fencedInstances": '["*"]'}})
        _sets_ready(operator, name, "False", "ClusterIsNotReady")()
    stage.wait_for_exporter()
    clusters.patch("lifted", metadata={"annotations": {"cnpg.io/fencedInstances": "[]"}})


@row(fires("OperatorRolloutStuck", "Backup", "hung"))
def backup_hangs(stage):
    """A backup's count stands still far longer than its siblings took. Two more are as long: the count of one moves,
    and the other has none. velero-io/velero#4904"""
    backups = stage.define("Backup")
    operator = stage.operator(backups)
    for day in ("monday", "tuesday", "wednesday"):
        operator.status(backups.create(day, spec={"ttl": "720h"}), phase="Completed", completionTimestamp=now())
    stage.wait_for_exporter()
    for name in ("hung", "large", "uncounted"):
        operator.status(backups.create(name, spec={"ttl": "720h"}), phase="InProgress")
    counts = iter(range(1, 10_000))
    operator.status("hung", progress={"itemsBackedUp": 412, "totalItems": 900})
    stage.every(5, lambda: operator.status("large", progress={"itemsBackedUp": next(counts), "totalItems": 10_000}))


@row(fires("OperatorRolloutStuck", "Workflow", "forgotten", needs_history=True))
def workers_gone(stage):
    """A workflow says Running after its only Pod has succeeded. So does one that waits at an approval, and one whose
    Pod is at work. argoproj/argo-workflows#12103"""
    workflows = stage.define("Workflow")
    operator = stage.operator(workflows)
    stage.wait_for_exporter()
    for name, step, phase in (
        ("forgotten", "Pod", "Succeeded"),
        ("gated", "Suspend", "Succeeded"),
        ("training", "Pod", "Running"),
    ):
        workflow = workflows.create(name, spec={"entrypoint": "main"})
        operator.status(workflow, phase="Running", progress="1/2", nodes={"last": {"type": step, "phase": "Running"}})
        pod = operator.own(workflow, kinds.POD, name, spec={"containers": [{"name": "main", "image": "step:1"}]})
        stage.builtin(kinds.POD, "kubelet").patch_status(pod, phase=phase)
