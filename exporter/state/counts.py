"""Reads counts of replicas, or of anything else of which some are wanted and some are ready."""

import re
from typing import Final

from exporter.state import clues, reasons
from exporter.state.clues import NOTHING, STRONG, SUMMARY, WEAK, Clue
from exporter.state.intent import Intent
from exporter.state.vocabulary import COUNTS

Path = tuple[str, ...]
# By what is counted ("" for the object's own replicas), then by role: the highest number and its field.
Counts = dict[str, dict[str, tuple[int, Path]]]

ROLES: Final = frozenset(COUNTS["own"])
SCALED_TO_ZERO: Final = clues.fine(reasons.SCALED_TO_ZERO, WEAK)

_OUTDATED: Final = clues.progressing(reasons.REPLICAS_OUTDATED, SUMMARY)
_SOME_UNREADY: Final = clues.progressing(reasons.REPLICAS_UNREADY, SUMMARY)
_UNREADY: Final = clues.progressing(reasons.REPLICAS_UNREADY, STRONG)
_READY: Final = clues.fine(reasons.REPLICAS_READY, WEAK)
_RATIO: Final = re.compile(r"([0-9]{1,9}) ?/ ?([0-9]{1,9})")


def role_of(words: list[str]) -> tuple[str, str] | None:
    """What a key counts, and its role: readyWorkers is the ready ones among workers."""
    name = "".join(words)
    for role, names in COUNTS["own"].items():
        if name in names:
            return "", role
    for role, prefixes in COUNTS["prefixes"].items():
        if words[0] in prefixes and len(words) > 1 and words[-1].endswith("s"):
            return "".join(words[1:]), role
    return None


def note(counts: Counts, subject: str, role: str, value: object, path: Path) -> None:
    if type(value) is int and value >= 0:
        roles = counts.setdefault(subject, {})
        if role not in roles or (value, path) > roles[role]:
            roles[role] = value, path
    elif type(value) is str and (ratio := _RATIO.fullmatch(value)):
        note(counts, subject, "ready", int(ratio[1]), path)
        note(counts, subject, "wanted", int(ratio[2]), path)


def read(counts: Counts, intent: Intent) -> tuple[Clue, Path]:
    best: tuple[Clue, Path] = NOTHING, ()
    for subject, roles in counts.items():
        found = _read_roles(roles, intent, own=not subject)
        if found[0].weight > best[0].weight:
            best = found
    return best


def _read_roles(roles: dict[str, tuple[int, Path]], intent: Intent, own: bool) -> tuple[Clue, Path]:
    reported = roles["wanted"][0] if "wanted" in roles else None
    wanted = intent.replicas if own and intent.replicas is not None else reported
    if not wanted:
        return (SCALED_TO_ZERO, ("spec", "replicas")) if intent.replicas == 0 else (NOTHING, ())
    # An autoscaler may overrule the spec.
    fewest = min(wanted, reported or wanted)
    if "updated" in roles:
        updated, path = roles["updated"]
        # Zero may be a field that the operator never fills in.
        if 0 < updated < fewest - intent.partition:
            return _OUTDATED, path
    if "ready" in roles:
        ready, path = roles["ready"]
        ready += roles["busy"][0] if "busy" in roles else 0
    elif "unready" in roles:
        # Go leaves out a count of zero ready ones.
        unready, path = roles["unready"]
        ready = wanted - unready
    else:
        return NOTHING, ()
    if ready >= intent.needed_of(wanted):
        return _READY, path
    return _SOME_UNREADY if own and 0 < ready < intent.needed_of(fewest) else _UNREADY, path
