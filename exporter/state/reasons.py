"""A verdict's reason becomes a metric label, so it is never free text: it is one of these, or a condition's type."""

import re
import sys

PAUSE_REQUESTED = "PauseRequested"
DELETING = "Deleting"
SUCCEEDED = "Succeeded"
FAILED = "Failed"
ENDED = "Ended"
# Only for a run-once object that is at work, which may take any time: the rollout alert skips this reason.
RUNNING = "Running"
# Stands for a condition of the type Running, so that the alert does not skip that too.
RUNNING_CONDITION = "RunningCondition"
PHASE = "Phase"
FLAG = "Flag"
ERROR_REPORTED = "ErrorReported"
REPLICAS_OUTDATED = "ReplicasOutdated"
REPLICAS_UNREADY = "ReplicasUnready"
REPLICAS_READY = "ReplicasReady"
SCALED_TO_ZERO = "ScaledToZero"
NO_CONTROLLER = "NoController"
GENERATION_LAG = "GenerationLag"
GENERATION_CURRENT = "GenerationCurrent"
CHILD_ROLLOUT = "ChildRollout"
PROFILE = "Profile"
NO_STATUS = "NoStatus"
NO_EVIDENCE = "NoEvidence"
NOT_YET_READY = "NotYetReady"
OTHER = "other"
# What an object waits for on purpose.
AWAITING_APPROVAL = "AwaitingApproval"
AWAITING_SCHEDULE = "AwaitingSchedule"
AWAITING_CONSUMER = "AwaitingConsumer"
QUEUED = "Queued"
ON_HOLD = "OnHold"
NO_TRAFFIC = "NoTraffic"
NOT_CONFIGURED = "NotConfigured"
NOT_APPLICABLE = "NotApplicable"

_CONDITION_TYPE = re.compile(r"[A-Za-z][A-Za-z0-9_./-]{0,62}")
_CAUSE = re.compile(r"(?=.*[a-z])[A-Z][A-Za-z0-9]{0,62}")


def of_condition(condition_type: str) -> str:
    """The reason for a condition's type. It is OTHER unless a plain name: some operators put whole messages there."""
    if condition_type == RUNNING:
        return RUNNING_CONDITION
    return condition_type if _CONDITION_TYPE.fullmatch(condition_type) else OTHER


def cause_of(reason: object) -> str:
    """A condition's reason if it is one CamelCase identifier, and else "": some operators put whole messages there."""
    return sys.intern(reason) if type(reason) is str and _CAUSE.fullmatch(reason) else ""
