"""One condition turns to a failure and stays there, while the object goes on saying Ready.

Such an object is `unknown`, as is one with a standing warning. Only its history tells the two apart: a warning was
there from the start, or came as a new condition in mild words. A listed part whose state is Failed needs no history.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from exporter.objects.digest import Change
from exporter.objects.facts import ObjectVersion
from exporter.objects.index import Index
from exporter.objects.managers import time_of_status
from exporter.objects.memory import Gap, Memory, ObjectMemory
from exporter.objects.records import Kind, Record
from exporter.objects.times import parse_time
from exporter.signals.rollouts.failed_entries import fields_with_a_failed_entry, may_list_a_failure
from exporter.signals.support.labels import LabelLimiter
from exporter.signals.support.metrics import OBJECT, Metric, Sample, object_labels
from exporter.signals.support.policy import SUSPECT_AFTER, Fault, Policy
from exporter.signals.support.signal import Scrape, Signal
from exporter.state import reasons, vocabulary
from exporter.state.cache import BoundedCache
from exporter.state.conditions import MAX_TYPES, as_list, latest_of_each_type, transition_time
from exporter.state.values import truth
from exporter.state.verdict import UNCONVERGED, State
from exporter.state.vocabulary import Meaning

FAILING_PART = Metric(
    "reconcile_object_failing_part_seconds",
    "gauge",
    (*OBJECT, "condition", "cause"),
    "How long one part of a suspect has been failing, while the rest of its status is good news. `condition` is a "
    "condition's type, or the status field that lists the part.",
)

MAX_LABELS_PER_KIND = 64
# What an operator has to warn of, it says within this of a creation or an edit.
_SETTLED_AFTER = 600.0
# The words for an attempt that failed. A warning says Missing, NotFound or Unsupported.
_FAILED = frozenset({"fail", "fails", "failed", "failing", "failure", "error", "errors", "errored", "err", "broken"})
# A test is run once, and its failure is left on show where the spec says to ignore it, as Flux does.
_ONE_OFF = frozenset({"test", "tests"})
_UNKNOWN, _CONVERGED = State.UNKNOWN, State.CONVERGED


class _Status(Struct):
    conditions: Any = None


class _Part(Struct, frozen=True, gc=False):
    """A condition that reports a fault, or the path of a status field that lists a failed part."""

    condition: str
    cause: str
    # False with a fault for its reason, as against a fault that is true, which some operators never clear.
    is_denial: bool
    says_failed: bool
    is_listed: bool = False


def _as_part(key: tuple[str, bool | None, str]) -> _Part | None:
    """`key` is a condition's type, whether it is true, and its cause."""
    name, is_true, cause = key
    terms = vocabulary.terms_of_condition_type(name)
    names_fault = vocabulary.meaning_of_condition_type(terms) is Meaning.FAULT
    is_denial = is_true is False and not names_fault and vocabulary.meaning_of(cause) is Meaning.FAULT
    is_history = vocabulary.tells_of_the_past(terms) or not _ONE_OFF.isdisjoint(terms)
    if is_history or not (is_denial or (is_true and names_fault)):
        return None
    return _Part(
        reasons.of_condition(name), cause, is_denial, vocabulary.has_any(cause if is_denial else name, _FAILED)
    )


_PARTS = BoundedCache(_as_part)
_CAUSES = BoundedCache(reasons.cause_of)
_decode_status = msgspec.json.Decoder(_Status).decode


class _PartNote(Struct):
    """A failing condition that was seen to turn, which the object alone may not show."""

    part: _Part
    since: float


class FailingParts(Signal):
    """Exports for how long a condition that turned bad has stayed so, in objects that still report success."""

    metrics = (FAILING_PART,)

    def __init__(self, index: Index, policy: Policy) -> None:
        super().__init__(index, policy)
        self._failing: dict[Record, tuple[_Part, float]] = {}
        self._labels: defaultdict[Kind, LabelLimiter] = defaultdict(lambda: LabelLimiter(MAX_LABELS_PER_KIND))
        # Within one event: the record that has just stopped being converged.
        self._was_converged: Record | None = None

    def judged(self, record: Record, before: State | None) -> None:
        if before is _CONVERGED and record.own_verdict.state is _UNKNOWN and record.kind.custom:
            self._was_converged = record

    def sighted(self, seen: ObjectVersion) -> None:
        record = seen.record
        if self._failing and record in self._failing and self._still_fails(seen):
            return
        if record.own_verdict.state is not _UNKNOWN or not record.kind.custom:
            return
        has_turned = self._was_converged is record and _changed_an_existing_condition(seen)
        self._was_converged = None
        status = bytes(seen.item.parts.get("status", b""))
        is_news = seen.status_change.change is Change.CONTENT
        if not (has_turned or b'"False"' in status or (is_news and may_list_a_failure(status))):
            return
        for part, since in _parts_of(seen):
            # This much shows in the object itself, so it outlasts a restart.
            is_late = part.is_denial and part.says_failed and (since or 0) - record.created_at > _SETTLED_AFTER
            is_witnessed = has_turned and (part.says_failed or seen.at - record.edited_at > _SETTLED_AFTER)
            if (is_late or is_witnessed or part.is_listed) and _fails_under_good_news(seen, part):
                self._begin(record, part, since if since and not is_witnessed else seen.at)
                return

    def forgotten(self, record: Record) -> None:
        self._failing.pop(record, None)
        self._was_converged = None

    def tick(self, now: float) -> None:
        for kind, labels in self._labels.items():
            parts = (part for record, (part, _) in self._failing.items() if record.kind is kind)
            labels.review(now, (word for part in parts for word in (part.condition, part.cause)))

    def kind_closed(self, kind: Kind) -> None:
        self._labels.pop(kind, None)

    def collect(self, scrape: Scrape) -> Iterator[Sample]:
        starts: defaultdict[Kind, dict[Record, float]] = defaultdict(dict)
        for record, (part, since) in self._failing.items():
            is_silenced = self.policy.silences(Fault.ROLLOUT, record, cause=part.cause)
            if record.stream.live and not is_silenced and not self._gives_way(record, scrape.now):
                starts[record.kind][record] = since
        for record, age in scrape.oldest(Fault.ROLLOUT, starts):
            part, labels = self._failing[record][0], self._labels[record.kind]
            details = labels.label_for(part.condition), labels.label_for(part.cause)
            yield FAILING_PART.sample((*object_labels(record), *details), age)

    def _gives_way(self, record: Record, now: float) -> bool:
        """To a rollout age of its own or of its owner, and to an owner that reports a failing part too."""
        if any(now - (each.unconverged_since or now) >= SUSPECT_AFTER for each in (record, *record.owners)):
            return True
        return any(owner in self._failing and record not in owner.owners for owner in record.owners)

    def _begin(self, record: Record, part: _Part, since: float) -> None:
        self._failing[record] = part, since
        self._labels[record.kind].admit(part.condition)
        self._labels[record.kind].admit(part.cause)

    def _still_fails(self, seen: ObjectVersion) -> bool:
        """Forgets the object if not. Its Ready may blink meanwhile."""
        record, state = seen.record, seen.record.own_verdict.state
        known, since = self._failing.pop(record)
        if state is _UNKNOWN or state in UNCONVERGED:
            for part, _ in _parts_of(seen):
                if part.condition == known.condition:
                    self._begin(record, part, since)
        return record in self._failing

    def memories(self) -> Sequence[Memory]:
        return (ObjectMemory("failing_parts", _PartNote, lambda: reversed(self._failing), self._save, self._restore),)

    def _save(self, record: Record) -> _PartNote | None:
        return _PartNote(*self._failing[record]) if record in self._failing else None

    def _restore(self, record: Record, note: _PartNote, gap: Gap) -> None:
        # An object whose part has been mended is converged again.
        if record.own_verdict.state is _UNKNOWN and gap.hides_little_of(record):
            self._begin(record, note.part, note.since)


def _changed_an_existing_condition(seen: ObjectVersion) -> bool:
    """A new condition in mild words may be a warning that an upgrade of the operator has brought."""
    keys = {change.field.key for change in seen.status_change.fields if "conditions" in change.field.path}
    return "status" in keys and "type" not in keys


def _parts_of(seen: ObjectVersion) -> Iterator[tuple[_Part, float | None]]:
    """The conditions that report a fault, each with its transition time, and then the lists that do."""
    status = bytes(seen.item.parts.get("status", b""))
    if seen.record.intent is None or not status.startswith(b"{"):
        return
    conditions = latest_of_each_type(as_list(_decode_status(status).conditions))
    for condition in conditions if len(conditions) <= MAX_TYPES else ():
        reason = condition.get("reason")
        part = _PARTS[condition["type"], truth(condition.get("status")), _CAUSES[reason] if type(reason) is str else ""]
        if part and condition.get("severity") != "Info":
            yield part, parse_time(transition_time(condition), seen.at)
    for key in fields_with_a_failed_entry(status):
        written = None if seen.witnessed else time_of_status(seen.item.metadata.managed_fields, seen.at)
        yield _Part(f"status.{key}", "", is_denial=False, says_failed=True, is_listed=True), written


def _fails_under_good_news(seen: ObjectVersion, part: _Part) -> bool:
    """Asks the kind's judge, which knows what a profile ignores, and what is only advice or out of date."""
    record = seen.record
    if record.intent is None:
        return False
    clues = record.kind.judge.clues(record.intent, msgspec.json.decode(seen.item.parts["status"]), record.generation)
    return any(clue.state is _CONVERGED for clue in clues) and any(
        (clue.condition or ".".join(clue.field[:2])) == part.condition
        and clue.state is State.FAILING
        and not clue.outdated
        for clue in clues
    )
