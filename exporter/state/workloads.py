"""The built-in workloads, whose statuses are known exactly. Their controllers leave out a count that is zero."""

from collections.abc import Callable
from typing import Any

from exporter.state import clues, reasons, runs
from exporter.state.clues import NOTHING, Clue
from exporter.state.conditions import as_list, latest_of_each_type, transition_time
from exporter.state.intent import Intent, amount, partition_of
from exporter.state.values import count, dig, truth

# The clue, its time and its field.
Finding = tuple[Clue, str | None, tuple[str, ...]]

_CONDITIONS = ("status", "conditions")
_OUTDATED = clues.progressing(reasons.REPLICAS_OUTDATED, clues.SUMMARY)
_UNREADY = clues.progressing(reasons.REPLICAS_UNREADY, clues.SUMMARY)
_READY = clues.fine(reasons.REPLICAS_READY, clues.SUMMARY)
_EVERY_REPLICA = 2**31


def read_intent(kind: str, spec: Any) -> Intent:
    paused_by = next((("spec", key) for key in ("paused", "suspend") if truth(dig(spec, key))), ())
    replicas = count(dig(spec, "replicas"))
    if kind == "StatefulSet":
        on_delete = dig(spec, "updateStrategy", "type") == "OnDelete"
        return Intent(paused_by, replicas, 0 if on_delete else partition_of(spec, replicas))
    if kind == "Deployment" and dig(spec, "strategy", "type") != "Recreate":
        tolerance = amount(dig(spec, "strategy", "rollingUpdate", "maxUnavailable")) or (25, True)
        return Intent(paused_by, replicas, 0, *tolerance)
    if kind == "DaemonSet":
        rolling = dig(spec, "updateStrategy", "rollingUpdate")
        # One that surges must state a maxUnavailable of zero, and is no less likely to have a node down.
        limits = (amount(dig(rolling, key)) for key in ("maxUnavailable", "maxSurge"))
        tolerance = next((limit for limit in limits if limit and limit[0]), (1, False))
        # OnDelete daemons are usually left until their nodes are replaced.
        on_delete = dig(spec, "updateStrategy", "type") == "OnDelete"
        return Intent(paused_by, None, _EVERY_REPLICA if on_delete else 0, *tolerance)
    return Intent(paused_by, replicas)


def _number(status: dict[str, Any], key: str) -> int:
    return count(status.get(key)) or 0


def _conditions(status: dict[str, Any]) -> dict[str, dict[str, Any]]:
    return {condition["type"]: condition for condition in latest_of_each_type(as_list(status.get("conditions")))}


def _deployment(status: dict[str, Any], intent: Intent) -> Finding:
    wanted = 1 if intent.replicas is None else intent.replicas
    updated = _number(status, "updatedReplicas")
    outdated = updated < wanted or _number(status, "replicas") > updated
    if not outdated and _number(status, "availableReplicas") >= intent.needed_of(wanted):
        return _READY, None, ("status", "availableReplicas")
    conditions = _conditions(status)
    for name, bad in (("ReplicaFailure", True), ("Progressing", False)):
        if truth(dig(conditions, name, "status")) is bad:
            return clues.failing(name, clues.SUMMARY), transition_time(conditions[name]), _CONDITIONS
    # Progressing stays true from one rollout to the next, so its transition time would make this one far too old.
    since = transition_time(conditions["Available"]) if truth(dig(conditions, "Available", "status")) is False else None
    if outdated:
        return _OUTDATED, since, ("status", "updatedReplicas" if updated else "replicas")
    return _UNREADY, since, ("status", "unavailableReplicas")


def _stateful_set(status: dict[str, Any], intent: Intent) -> Finding:
    wanted = 1 if intent.replicas is None else intent.replicas
    if _number(status, "updatedReplicas") < wanted - intent.partition:
        return _OUTDATED, None, _present(status, "updatedReplicas", "updateRevision")
    if _number(status, "replicas") > wanted:
        return _OUTDATED, None, ("status", "replicas")
    ready = _number(status, "readyReplicas") >= wanted
    return _READY if ready else _UNREADY, None, _present(status, "readyReplicas", "replicas")


def _daemon_set(status: dict[str, Any], intent: Intent) -> Finding:
    wanted = _number(status, "desiredNumberScheduled")
    if _number(status, "updatedNumberScheduled") < wanted - intent.partition:
        return _OUTDATED, None, _present(status, "updatedNumberScheduled", "desiredNumberScheduled")
    ready = _number(status, "numberAvailable") >= intent.needed_of(wanted, round_up=True)
    return _READY if ready else _UNREADY, None, _present(status, "numberAvailable", "numberReady")


def _present(status: dict[str, Any], key: str, otherwise: str) -> tuple[str, ...]:
    """A field that is left out has no manager whose time could date the rollout."""
    return ("status", key if key in status else otherwise)


def _job(status: dict[str, Any], intent: Intent) -> Finding:
    conditions = _conditions(status)
    for name, clue in (("Failed", clues.FAILED), ("Complete", clues.SUCCEEDED)):
        if truth(dig(conditions, name, "status")):
            return clue, transition_time(conditions[name]), _CONDITIONS
    # `active` counts pending Pods too.
    running = _number(status, "ready" if "ready" in status else "active") > 0
    doomed = truth(dig(conditions, "FailureTarget", "status"))
    return runs.RUNNING if running and not doomed else _UNREADY, None, ("status", "startTime")


def _pod(status: dict[str, Any], intent: Intent) -> Finding:
    phase = status.get("phase")
    if phase == "Succeeded" or phase == "Failed":
        return clues.SUCCEEDED if phase == "Succeeded" else clues.FAILED, None, ("status", "phase")
    return NOTHING, None, ()


READERS: dict[tuple[str, str], Callable[[dict[str, Any], Intent], Finding]] = {
    ("apps", "Deployment"): _deployment,
    ("apps", "StatefulSet"): _stateful_set,
    ("apps", "DaemonSet"): _daemon_set,
    ("batch", "Job"): _job,
    ("", "Pod"): _pod,
}
