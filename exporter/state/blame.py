"""A tenant's typo is not the operator's fault. This tells whether a status puts its trouble down to the object."""

from exporter.state import vocabulary
from exporter.state.conditions import Condition
from exporter.state.phrases import Wording
from exporter.state.statements import Claim, Statement
from exporter.state.values import canonical
from exporter.state.verdict import UNCONVERGED


def points_at_object(statements: list[Statement], deciding: Condition | None, kind: str) -> bool:
    """Whether the spec is said to be invalid, or what it refers to missing or unready, and nothing else is blamed."""
    wordings = [
        wording
        for claim, message, condition, _ in statements
        if condition is None or condition is deciding or _is_bad_news(claim, condition)
        for wording in (claim.wording, message)
    ]
    if any(wording.outside_fault for wording in wordings):
        return False
    if any(wording.broken_reference for wording in wordings):
        return True
    # Under ReconcileError, "not found" may as well be about something that the operator should have made.
    is_unclear = any(wording.vague_fault or wording.missing_child for wording in wordings)
    return not is_unclear and any(_blames(each, kind) for each in wordings)


def _is_bad_news(claim: Claim, condition: Condition) -> bool:
    """A step that is Unknown has not been reached, so its reason is a consequence: NodeNotFound after LaunchFailed."""
    status = canonical(condition.get("status"))
    return status != "unknown" and (claim.evidence.state in UNCONVERGED or (status == "false" and claim.is_unfamiliar))


def _blames(wording: Wording, kind: str) -> bool:
    referent = wording.unready_referent
    # "Cluster main is not ready" on a Cluster, and "ClusterPolicy is not ready" on a ClusterPolicy, name the object.
    is_itself = " ".join(vocabulary.words(kind)).endswith((referent, referent.rpartition(" ")[0] or referent))
    return wording.object_fault or (bool(referent) and not is_itself)
