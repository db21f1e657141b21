"""A verdict's reason becomes a metric label, so it is never free text: it is one of these, or a condition's type."""

import re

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
GENERATION_LAG = "GenerationLag"
GENERATION_CURRENT = "GenerationCurrent"
CHILD_ROLLOUT = "ChildRollout"
PROFILE = "Profile"
NO_STATUS = "NoStatus"
NO_EVIDENCE = "NoEvidence"
OTHER = "other"

_CONDITION_TYPE = re.compile(r"[A-Za-z][A-Za-z0-9_./-]{0,62}")


def of_condition(condition_type: str) -> str:
    """The reason for a condition's type. It is OTHER unless a plain name: some operators put whole messages there."""
    if condition_type == RUNNING:
        return RUNNING_CONDITION
    return condition_type if _CONDITION_TYPE.fullmatch(condition_type) else OTHER
