"""Signs that a deleted child was meant to go, although its owner's spec may not have changed."""

import re

from exporter.common.expiring_cache import ExpiringCache
from exporter.objects.digest import Change
from exporter.objects.facts import Observer, Part, Write
from exporter.objects.fields import Field
from exporter.objects.records import JOB, LEASE, POD, SERVICE_ACCOUNT, Record
from exporter.signals.support.timing import PROMPT_REACTION
from exporter.state.verdict import UNCONVERGED, State

SHORT_LIVED = frozenset({POD, JOB, LEASE, ("apps", "ReplicaSet")})
# How far from a deletion, on either side, the write that explains it may lie.
AROUND = 10.0
MAX_OWNERS = 10_000

# A hash or a timestamp: a long number, or five or more characters that mix digits in among letters.
_GENERATED_SUFFIX = re.compile(r"[-.](\d{6,}|(?=[a-z0-9]{5,}$)[a-z0-9]*\d[a-z]+\d[a-z0-9]*|[0-9a-f]{8,})$")
_NUMBERED = re.compile(r"(.*\D)(\d{1,9})")


def is_lasting(child: Record) -> bool:
    """Whether a child is of the sort that stays. Pods, finished runs and generated names are meant to come and go."""
    return not (child.kind.key in SHORT_LIVED or child.had_finished or has_generated_name(child))


def has_generated_name(record: Record) -> bool:
    return record.generated_name or _GENERATED_SUFFIX.search(record.name) is not None


def is_numbered(name: str) -> bool:
    return _NUMBERED.fullmatch(name) is not None


def is_default_account(record: Record) -> bool:
    """Namespaces are not watched, but each has the ServiceAccount `default` until it is deleted."""
    return record.name == "default" and record.kind.key == SERVICE_ACCOUNT


def is_in_mid_rollout(owner: Record, now: float) -> bool:
    """Children come and go during a rollout. An owner that only just turned progressing may be reacting to the loss."""
    return owner.own_verdict.state is State.PROGRESSING and now - (owner.unconverged_since or now) > PROMPT_REACTION


def was_scaled_to_zero(child: Record) -> bool:
    return child.intent is not None and child.intent.replicas == 0


def is_old_revision(child: Record) -> bool:
    """A numbered custom resource with a later one beside it. Numbered workloads are shards, which all stay."""
    match = _NUMBERED.fullmatch(child.name) if child.kind.custom else None
    if match is None:
        return False
    stem, number = match.groups()
    following = child.kind.find(child.namespace, stem + str(int(number) + 1).zfill(len(number)))
    return (
        following is not None and following.owner_links == child.owner_links and following.created_at > child.created_at
    )


class RetirementHints(Observer):
    """Remembers the writes to an owner, other than spec edits, after which it may want fewer children."""

    def __init__(self) -> None:
        self._latest: ExpiringCache[Record, float] = ExpiringCache(2 * AROUND, MAX_OWNERS)

    def came_around(self, owner: Record, at: float) -> bool:
        latest = self._latest.get(owner)
        return latest is not None and abs(latest - at) <= AROUND

    def written(self, write: Write) -> None:
        is_candidate = write.status_shrank or write.part is Part.METADATA
        if is_candidate and write.record.kind.custom and (_lists_fewer(write) or is_relabelling(write)):
            self._latest.put(write.record, write.at, write.at)

    def tick(self, now: float) -> None:
        self._latest.expire(now)


def _lists_fewer(write: Write) -> bool:
    """An owner that generates children from something outside its spec drops one from its status too."""
    if not write.status_shrank or write.record.verdict.state in UNCONVERGED:
        return False
    return any(_is_inventory(change.field) for change in write.fields)


def _is_inventory(field: Field) -> bool:
    return field.top == "status" and field.repeated and not field.path.startswith("status.conditions")


def is_relabelling(write: Write) -> bool:
    """Whether somebody other than the operator changed a label or an annotation, which can switch a feature off."""
    if write.change is not Change.CONTENT or write.manager in write.record.roles.status_writers:
        return False
    return any(change.field.path.startswith(("metadata.labels", "metadata.annotations")) for change in write.edits)
