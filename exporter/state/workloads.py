"""Judges Deployments, StatefulSets, DaemonSets, Jobs and Pods. Their statuses are known exactly, so none is guessed.

Their controllers leave out a count that is zero, so a missing count is read as 0.
"""

from collections.abc import Callable
from typing import Any

from exporter.state import reasons, runs
from exporter.state.conditions import Condition, as_list, latest_of_each_type
from exporter.state.evidence import (
    NO_EVIDENCE,
    RUN_FAILED,
    RUN_SUCCEEDED,
    SUMMARY,
    Evidence,
    converged,
    failing,
    progressing,
)
from exporter.state.intent import Intent, int_or_percent, partition_of
from exporter.state.values import count, dig, truth

# (the deciding evidence, the condition that dates it if any, the path of its field)
WorkloadReading = tuple[Evidence, Condition | None, tuple[str, ...]]

_CONDITIONS = ("status", "conditions")
_OUTDATED = progressing(reasons.REPLICAS_OUTDATED, SUMMARY)
_UNREADY = progressing(reasons.REPLICAS_UNREADY, SUMMARY)
_READY = converged(reasons.REPLICAS_READY, SUMMARY)
_EVERY_REPLICA = 2**31


def read_intent(kind: str, spec: Any) -> Intent:
    """The Intent of a built-in kind, with Kubernetes' defaults for what its spec leaves out."""
    paused_by = next((("spec", key) for key in ("paused", "suspend") if truth(dig(spec, key))), ())
    replicas = count(dig(spec, "replicas"))
    if kind == "StatefulSet":
        on_delete = dig(spec, "updateStrategy", "type") == "OnDelete"
        return Intent(paused_by, replicas, 0 if on_delete else partition_of(spec, replicas))
    if kind == "Deployment" and dig(spec, "strategy", "type") != "Recreate":
        tolerance = int_or_percent(dig(spec, "strategy", "rollingUpdate", "maxUnavailable")) or (25, True)
        return Intent(paused_by, replicas, 0, *tolerance)
    if kind == "DaemonSet":
        rolling = dig(spec, "updateStrategy", "rollingUpdate")
        # A DaemonSet with maxSurge must set maxUnavailable to 0, yet its nodes go down as often as any other's. So its
        # maxSurge serves as the tolerance.
        limits = (int_or_percent(dig(rolling, key)) for key in ("maxUnavailable", "maxSurge"))
        tolerance = next((limit for limit in limits if limit and limit[0]), (1, False))
        # With OnDelete, old Pods usually stay until their nodes are replaced, so all of them may be outdated.
        on_delete = dig(spec, "updateStrategy", "type") == "OnDelete"
        return Intent(paused_by, None, _EVERY_REPLICA if on_delete else 0, *tolerance)
    return Intent(paused_by, replicas)


def _number(status: dict[str, Any], key: str) -> int:
    return count(status.get(key)) or 0


def _conditions(status: dict[str, Any]) -> dict[str, dict[str, Any]]:
    return {condition["type"]: condition for condition in latest_of_each_type(as_list(status.get("conditions")))}


def _deployment(status: dict[str, Any], intent: Intent) -> WorkloadReading:
    wanted = 1 if intent.replicas is None else intent.replicas
    updated = _number(status, "updatedReplicas")
    outdated = updated < wanted or _number(status, "replicas") > updated
    if not outdated and _number(status, "availableReplicas") >= intent.needed_of(wanted):
        return _READY, None, ("status", "availableReplicas")
    conditions = _conditions(status)
    for name, bad in (("ReplicaFailure", True), ("Progressing", False)):
        if truth(dig(conditions, name, "status")) is bad:
            return failing(name, SUMMARY), conditions[name], _CONDITIONS
    # Progressing stays true from one rollout to the next, so its transition time would make this one far too old.
    dating = conditions["Available"] if truth(dig(conditions, "Available", "status")) is False else None
    if outdated:
        return _OUTDATED, dating, ("status", "updatedReplicas" if updated else "replicas")
    return _UNREADY, dating, ("status", "unavailableReplicas")


def _stateful_set(status: dict[str, Any], intent: Intent) -> WorkloadReading:
    wanted = 1 if intent.replicas is None else intent.replicas
    if _number(status, "updatedReplicas") < wanted - intent.partition:
        return _OUTDATED, None, _path_of_present(status, "updatedReplicas", "updateRevision")
    if _number(status, "replicas") > wanted:
        return _OUTDATED, None, ("status", "replicas")
    ready = _number(status, "readyReplicas") >= wanted
    return _READY if ready else _UNREADY, None, _path_of_present(status, "readyReplicas", "replicas")


def _daemon_set(status: dict[str, Any], intent: Intent) -> WorkloadReading:
    wanted = _number(status, "desiredNumberScheduled")
    if _number(status, "updatedNumberScheduled") < wanted - intent.partition:
        return _OUTDATED, None, _path_of_present(status, "updatedNumberScheduled", "desiredNumberScheduled")
    ready = _number(status, "numberAvailable") >= intent.needed_of(wanted, round_up=True)
    return _READY if ready else _UNREADY, None, _path_of_present(status, "numberAvailable", "numberReady")


def _path_of_present(status: dict[str, Any], key: str, otherwise: str) -> tuple[str, ...]:
    """The path of `key`, or of `otherwise` if it is absent: only a present field has a managedFields time."""
    return ("status", key if key in status else otherwise)


def _job(status: dict[str, Any], intent: Intent) -> WorkloadReading:
    conditions = _conditions(status)
    for name, evidence in (("Failed", RUN_FAILED), ("Complete", RUN_SUCCEEDED)):
        if truth(dig(conditions, name, "status")):
            return evidence, conditions[name], _CONDITIONS
    # `active` counts pending Pods too.
    running = _number(status, "ready" if "ready" in status else "active") > 0
    doomed = truth(dig(conditions, "FailureTarget", "status"))
    return runs.RUNNING if running and not doomed else _UNREADY, None, ("status", "startTime")


def _pod(status: dict[str, Any], intent: Intent) -> WorkloadReading:
    phase = status.get("phase")
    if phase == "Succeeded" or phase == "Failed":
        return RUN_SUCCEEDED if phase == "Succeeded" else RUN_FAILED, None, ("status", "phase")
    return NO_EVIDENCE, None, ()


READERS: dict[tuple[str, str], Callable[[dict[str, Any], Intent], WorkloadReading]] = {
    ("apps", "Deployment"): _deployment,
    ("apps", "StatefulSet"): _stateful_set,
    ("apps", "DaemonSet"): _daemon_set,
    ("batch", "Job"): _job,
    ("", "Pod"): _pod,
}
