"""Objects that wait on purpose. Each stands beside a faulty twin that looks almost the same, and only that may fire.

No profile applies to any of them.
"""

from tests.lab.incidents.row import fires, row
from tests.lab.incidents.scripted import condition, now


def _stuck(kind, name):
    return fires("OperatorRolloutStuck", kind, name)


def _report(operator, obj, *conditions, **status):
    """Writes a status. Each condition is (type, status, reason), and may have a message after those."""
    listed = [
        condition(obj, type_, holds, **dict(zip(("reason", "message"), why, strict=False)))
        for type_, holds, *why in conditions
    ]
    return operator.status(obj, **status, **({"conditions": listed} if listed else {}))


@row(_stuck("InstallPlan", "approved"))
def awaits_approval(stage):
    """An upgrade waits for a person. Another was approved, and still says that it waits. argoproj/argo-cd#25923"""
    subscriptions, plans = stage.define("Subscription"), stage.define("InstallPlan")
    stage.wait_for_exporter()
    subscription = subscriptions.create("mesh", spec={"installPlanApproval": "Manual"})
    pending = ("InstallPlanPending", "True", "RequiresApproval")
    _report(stage.operator(subscriptions), subscription, pending, state="UpgradePending")
    operator = stage.operator(plans)
    for name, approved in (("held", False), ("approved", True)):
        operator.status(plans.create(name, spec={"approval": "Manual", "approved": approved}), phase="RequiresApproval")


@row(_stuck("Rollout", "stalled"))
def canary_gate(stage):
    """A canary rests at a gate, and its application's sync with it. Another stops at no gate. argoproj/argo-cd#25054"""
    rollouts, applications = stage.define("Rollout"), stage.define("Application")
    operator = stage.operator(rollouts)
    stage.wait_for_exporter()
    partly = {"replicas": 5, "readyReplicas": 5, "updatedReplicas": 1}
    gated, stalled = (rollouts.create(name, spec={"replicas": 5}) for name in ("gated", "stalled"))
    unhealthy = ("Healthy", "False")
    at_gate = {"phase": "Paused", "message": "CanaryPauseStep"}
    _report(operator, gated, unhealthy, ("Paused", "True", "RolloutPaused"), **at_gate, **partly)
    _report(operator, stalled, unhealthy, ("Paused", "False", "RolloutPaused"), phase="Progressing", **partly)
    application = applications.create("shop", spec={"path": "shop"})
    stage.operator(applications).status(
        application, health={"status": "Suspended"}, operationState={"phase": "Running"}
    )


@row(fires("OperatorUnresponsive", "VirtualMachine", "unseen", evidence="generation"))
def boot_generation(stage):
    """A machine keeps the generation that it booted with, and answers an edit in desiredGeneration. For another
    machine neither moves. kubevirt/kubevirt#9232"""
    machines = stage.define("VirtualMachine")
    operator = stage.operator(machines)
    for name in ("seen", "unseen"):
        operator.ready(machines.create(name, spec={"memory": "1Gi"}), desiredGeneration=1)
    stage.wait_for_exporter()
    for name in ("seen", "unseen"):
        machines.patch(name, spec={"memory": "2Gi"})
    operator.status("seen", desiredGeneration=2)


@row(_stuck("CredentialsRequest", "ours"))
def not_for_here(stage):
    """A request for another cloud is ignored and never provisioned. One for this cloud is not provisioned either."""
    requests = stage.define("CredentialsRequest")
    operator = stage.operator(requests)
    stage.wait_for_exporter()
    foreign, ours = (requests.create(name, spec={"cloud": name}) for name in ("foreign", "ours"))
    _report(operator, foreign, ("Ignored", "True", "InfrastructureMismatch"), provisioned=False)
    operator.status(ours, provisioned=False)


@row(_stuck("BackupTarget", "offsite"), _stuck("Snapshot", "wanted"))
def not_configured(stage):
    """A default backup target has no URL, and a removed snapshot is not ready to use. Their twins should be usable."""
    targets, snapshots = stage.define("BackupTarget"), stage.define("Snapshot")
    stage.wait_for_exporter()
    for name, url in (("default", ""), ("offsite", "s3://backups")):
        target = targets.create(name, spec={"backupTargetURL": url})
        _report(stage.operator(targets), target, ("Unavailable", "True", "Unavailable"), available=False)
    for name, removed in (("removed", True), ("wanted", False)):
        snapshot = snapshots.create(name, spec={"volume": "data"})
        stage.operator(snapshots).status(snapshot, readyToUse=False, markRemoved=removed)


@row(_stuck("Backup", "broken"))
def before_first_run(stage):
    """A weekly backup is not complete until its first Sunday. Another says the same, but that its run failed."""
    backups = stage.define("Backup")
    operator = stage.operator(backups)
    stage.wait_for_exporter()
    for name, message in (("weekly", "Scheduled"), ("broken", "Failed")):
        backup = backups.create(name, spec={"schedule": {"cron": "0 1 * * 0"}})
        _report(operator, backup, ("Complete", "False", "CronJobScheduled", message))


@row(fires("OperatorFinalizerStuck", "NodeClaim", "overdue"))
def protected_drain(stage):
    """A node drains within the day that its spec allows. Another was allowed a second.
    aws/karpenter-provider-aws#6977"""
    claims = stage.define("NodeClaim")
    operator = stage.operator(claims)
    held = {"finalizers": [f"{stage.group}/termination"]}
    for name, grace in (("protected", "24h"), ("overdue", "1s")):
        operator.ready(operator.resource.create(name, metadata=held, spec={"terminationGracePeriod": grace}))
    stage.wait_for_exporter()
    for name in ("protected", "overdue"):
        claims.delete(name)


@row(_stuck("Workload", "misdirected"))
def batch_queue(stage):
    """Kueue's workloads are queued, held, preempted, deactivated or over. One names a queue that does not exist."""
    workloads = stage.define("Workload")
    operator = stage.operator(workloads)
    stage.wait_for_exporter()
    queued = ("QuotaReserved", "False", "Pending", "insufficient unused quota for cpu")
    statuses = {
        "queued": [queued],
        "held": [("QuotaReserved", "False", "Inadmissible", "ClusterQueue main is inactive")],
        "preempted": [queued, ("Evicted", "True", "Preempted"), ("Requeued", "True", "Preempted")],
        "deactivated": [("Admitted", "False", "NoReservation"), ("Evicted", "True", "Deactivated")],
        "failed": [("Admitted", "True", "Admitted"), ("Finished", "True", "Failed")],
        "misdirected": [("QuotaReserved", "False", "Inadmissible", "LocalQueue batch doesn't exist")],
    }
    for name, conditions in statuses.items():
        workload = workloads.create(name, spec={"queueName": "batch", "active": name != "deactivated"})
        _report(operator, workload, *conditions)


@row(_stuck("TaskRun", "released"))
def held_runs(stage):
    """Tekton's runs are held back, short of quota, at work or cancelled. One was released, and is still pending."""
    runs = stage.define("TaskRun")
    operator = stage.operator(runs)
    stage.wait_for_exporter()
    for name, wish, reason in (
        ("held", "TaskRunPending", "TaskRunPending"),
        ("crowded", "", "ExceededResourceQuota"),
        ("working", "", "Running"),
        ("released", "", "TaskRunPending"),
    ):
        _report(operator, runs.create(name, spec={"status": wish}), ("Succeeded", "Unknown", reason))
    cancelled = runs.create("cancelled", spec={"status": "TaskRunCancelled"})
    _report(operator, cancelled, ("Succeeded", "False", "TaskRunCancelled"), completionTime=now())
