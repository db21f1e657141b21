"""The fixed list of reasons. Every other reason is a condition type."""

import re

PAUSE_REQUESTED = "PauseRequested"
DELETING = "Deleting"
SUCCEEDED = "Succeeded"
FAILED = "Failed"
ENDED = "Ended"
# Only for a run that is simply running: the rollout alert leaves this reason out.
RUNNING = "Running"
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
    """Some operators put whole messages in a condition's type."""
    if condition_type == RUNNING:
        return RUNNING_CONDITION
    return condition_type if _CONDITION_TYPE.fullmatch(condition_type) else OTHER
