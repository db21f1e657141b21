"""Some statuses show an unfinished rollout only in numbers. This compares the ready and updated with the wanted."""

import re
from typing import Final

from exporter.state import reasons
from exporter.state.evidence import IDLE, NO_EVIDENCE, STRONG, SUMMARY, WEAK, Evidence, converged, progressing
from exporter.state.intent import Intent
from exporter.state.verdict import State
from exporter.state.vocabulary import COUNTS

# The keys that lead to a field, such as ("status", "readyReplicas").
FieldPath = tuple[str, ...]
# The counts found in one status: {subject: {role: (highest number, its field)}}. The subject is what is counted, or ""
# for the object's own replicas. So `readyWorkers: 2` is {"workers": {"ready": (2, path)}}.
Counts = dict[str, dict[str, tuple[int, FieldPath]]]

# The roles that a count can have: wanted, ready, busy, unready and updated.
ROLES: Final = frozenset(COUNTS["own"])
SCALED_TO_ZERO: Final = Evidence(WEAK, State.CONVERGED, reasons.SCALED_TO_ZERO, idle=True)
SOME_UNREADY: Final = progressing(reasons.REPLICAS_UNREADY, SUMMARY)
# A tenth of a custom resource's replicas may be unready: among many, one is always restarting.
USUAL_INTENT: Final = Intent(tolerance=10, tolerance_in_percent=True)

_OUTDATED: Final = progressing(reasons.REPLICAS_OUTDATED, SUMMARY)
_UNREADY: Final = progressing(reasons.REPLICAS_UNREADY, STRONG)
_READY: Final = converged(reasons.REPLICAS_READY, WEAK)
_RATIO: Final = re.compile(r"([0-9]{1,9}) ?/ ?([0-9]{1,9})")


def role_of(words: list[str]) -> tuple[str, str] | None:
    """The subject and role of a key, given its words: ("workers", "ready") for readyWorkers. None if no count."""
    name = "".join(words)
    for role, names in COUNTS["own"].items():
        if name in names:
            return "", role
    for role, prefixes in COUNTS["prefixes"].items():
        if words[0] in prefixes and len(words) > 1 and words[-1].endswith("s"):
            return "".join(words[1:]), role
    return None


def record(counts: Counts, subject: str, role: str, value: object, path: FieldPath) -> None:
    """Adds a field's value to `counts`, if it is a number or a ratio such as "2/3"."""
    if type(value) is int and value >= 0:
        roles = counts.setdefault(subject, {})
        if role not in roles or (value, path) > roles[role]:
            roles[role] = value, path
    elif type(value) is str and (ratio := _RATIO.fullmatch(value)):
        record(counts, subject, "ready", int(ratio[1]), path)
        record(counts, subject, "wanted", int(ratio[2]), path)


def read(counts: Counts, intent: Intent) -> tuple[Evidence, FieldPath]:
    """The heaviest evidence among the counts, and the field that it comes from."""
    best: tuple[Evidence, FieldPath] = NO_EVIDENCE, ()
    for subject, roles in counts.items():
        found = _read_roles(roles, intent, own=not subject)
        if found[0].weight > best[0].weight or best[0] is NO_EVIDENCE:
            best = found
    return best


def _read_roles(roles: dict[str, tuple[int, FieldPath]], intent: Intent, own: bool) -> tuple[Evidence, FieldPath]:
    reported = roles["wanted"][0] if "wanted" in roles else None
    wanted_key = "".join(roles["wanted"][1][-1:]) if "wanted" in roles else ""
    # An autoscaler's desiredReplicas overrules the spec.
    by_spec = (
        own and intent.replicas is not None and not (intent.replicas and reported and wanted_key == "desiredReplicas")
    )
    wanted = intent.replicas if by_spec else reported
    if not wanted:
        if intent.replicas == 0:
            return SCALED_TO_ZERO, ("spec", "replicas")
        # A plain `replicas: 0` may only be a field that the operator never fills in.
        return IDLE if own and reported == 0 and wanted_key == "desiredReplicas" else NO_EVIDENCE, ()
    # An autoscaler may have overruled spec.replicas, so fewer are accepted if the status wants fewer.
    fewest = min(wanted, reported or wanted)
    if "updated" in roles:
        updated, path = roles["updated"]
        # An updated count of zero is no evidence: the operator may never fill that field in.
        if 0 < updated < fewest - intent.partition:
            return _OUTDATED, path
    if "ready" in roles:
        ready, path = roles["ready"]
        ready += roles["busy"][0] if "busy" in roles else 0
    elif "unready" in roles:
        # Go's omitempty drops `readyReplicas: 0`, so work the number out from the unready ones.
        unready, path = roles["unready"]
        ready = wanted - unready
    else:
        return NO_EVIDENCE, ()
    if ready >= intent.needed_of(wanted):
        return _READY, path
    if not own and wanted_key.startswith("total") and "".join(path[-1:]).startswith("available"):
        # totalAddresses and availableAddresses tell how much of a pool is in use.
        return NO_EVIDENCE, ()
    return SOME_UNREADY if own and 0 < ready < intent.needed_of(fewest) else _UNREADY, path
