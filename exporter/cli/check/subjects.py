"""Remembers every custom resource that was in scope, also once a test has deleted it, and what was done to it."""

import math
from collections import deque
from collections.abc import Iterator

import msgspec

from exporter.cli.check.leave_out import annotated_faults
from exporter.cli.check.quiet import REPEATS, REPEATS_BESIDE_COMMAND, Act, Activity, Disturbance, Repeats
from exporter.cli.check.result import Failure, name_of
from exporter.cli.check.settings import Settings
from exporter.config.annotations import EVERY_FAULT, may_ask_for_silence
from exporter.config.suspects import Fault
from exporter.objects.authorship import ByOperator, child_created, child_written
from exporter.objects.digest import WASTE, Change
from exporter.objects.facts import Event, ObjectVersion, Observer, Part, Write
from exporter.objects.managers import UNKNOWN_MANAGER, is_kubectl_or_kubernetes
from exporter.objects.records import LEASE, Record
from exporter.signals.children.retirement import has_generated_name
from exporter.signals.freshness.child_events import stored_later
from exporter.signals.freshness.evidence import is_nudge
from exporter.signals.hot_objects import MAX_FIELDS_PER_WRITE
from exporter.signals.support.policy import Policy
from exporter.signals.support.timing import PROMPT_REACTION
from exporter.state.verdict import UNCONVERGED, State, Verdict

# Each kind has its own watch, so a write can arrive this long before the event that called for it.
_REORDERING = 1.0
_MAX_OWNER_DEPTH = 8


class Subject:
    """One custom resource, under whose name its children's troubles are reported too."""

    def __init__(self, record: Record, activity: Activity) -> None:
        self.record = record
        self.activity = activity
        self.is_gone = False
        self.has_settled = False
        # The verdict of its last unconverged status. Unlike a record's, it names the deciding field.
        self.setback: Verdict | None = None
        # The resourceVersions of its last edit that was seen, and of the last work on it or its children.
        self.edit_version = self.work_version = "0"
        # Since its last edit.
        self.relapses = 0
        self.own_state = record.own_verdict.state
        # The last event of its own, or of a child's, that an operator rightly reacts to.
        self.prompted_at = -math.inf
        self.loop: tuple[Disturbance, Repeats] | None = None

        # The rest is the gate's.
        self.waiting_for: Failure | None = None
        self.waiting_since = 0.0
        self.waited_until = -math.inf
        # Why it need not converge, or why nobody can tell whether it has.
        self.excuse: str | None = None
        # What it still owed when it was deleted.
        self.left_owing: Failure | None = None
        self.was_quiet = False
        self.failure: Failure | None = None

    @property
    def was_edited(self) -> bool:
        return self.edit_version != "0"

    @property
    def edit_is_unanswered(self) -> bool:
        return stored_later(self.edit_version, self.work_version)

    def worked_on(self, version: str) -> None:
        if stored_later(version, self.work_version):
            self.work_version = version


class Subjects(Observer):
    """Keeps a `Subject` for each custom resource, and tells its `Activity` of the writes."""

    def __init__(self, settings: Settings, policy: Policy) -> None:
        self.command_runs = False
        # When a custom resource was last created, edited or deleted, or changed its state.
        self.changed_at = -math.inf
        self.unmatched_globs = set(settings.ignore)
        self.bad_annotations: dict[str, None] = {}
        self._settings = settings
        self._policy = policy
        # By UID, since a change of its CRD gives an object a new record.
        self._subjects: dict[int, Subject] = {}
        self._left_out: dict[int, frozenset[Fault]] = {}
        # By namespace: when the command last did, or may have done, something there that operators react to.
        self._poked_at: dict[str, float] = {}
        self._uncounted: deque[tuple[float, Subject, Disturbance]] = deque()

    def __iter__(self) -> Iterator[Subject]:
        return iter(self._subjects.values())

    def of(self, record: Record) -> Subject | None:
        """The subject that a record is, or is a built-in child of."""
        return self._subjects.get(record.subject.uid)

    def left_out(self, record: Record, depth: int = _MAX_OWNER_DEPTH) -> frozenset[Fault]:
        """The faults that a flag or an annotation excuses, on the object itself or on an owner."""
        faults = self._left_out.get(record.uid, frozenset())
        return faults.union(*(self.left_out(owner, depth - 1) for owner in record.owners)) if depth else faults

    def excuses(self, fault: Fault, record: Record) -> bool:
        return fault in self.left_out(record) or self._policy.silences(fault, record.subject, record)

    def sighted(self, seen: ObjectVersion) -> None:
        record = seen.record
        if seen.first or record.uid in self._left_out or may_ask_for_silence(bytes(seen.item.metadata.annotations)):
            self._read_what_to_leave_out(seen)
        if not record.kind.custom:
            return
        subject = self._subjects.get(record.uid)
        if subject is None:
            activity = Activity(self._settings.quiet_for, self._policy.thresholds)
            subject = self._subjects[record.uid] = Subject(record, activity)
        if seen.first:
            subject.record, subject.is_gone, subject.prompted_at = record, False, seen.at
        state = record.own_verdict.state
        if state in UNCONVERGED and record.intent and seen.item.whole:
            status = msgspec.json.decode(seen.item.parts.get("status", b"null"))
            subject.setback = record.kind.judge.judge(
                record.intent, status, record.generation, False, record.lag_counts
            )
        if seen.first or state is not subject.own_state:
            self.changed_at = seen.at
        if subject.own_state is State.CONVERGED and state in UNCONVERGED:
            subject.relapses += 1
        subject.own_state = state
        # A test may be done with an object between two looks of the gate.
        subject.has_settled |= state in (State.CONVERGED, State.FINISHED)

    def created(self, event: Event) -> None:
        is_by_operator = child_created(event) is not ByOperator.NO
        writers = event.record.roles.owner_reference_writers
        self._came_or_went(event, Act.CREATION, min(writers, default=UNKNOWN_MANAGER) if is_by_operator else None)

    def deleted(self, event: Event) -> None:
        # A watch does not say who deleted an object.
        self._came_or_went(event, Act.DELETION, UNKNOWN_MANAGER)
        if event.record.kind.custom:
            self.changed_at = event.at

    def forgotten(self, record: Record) -> None:
        if record.kind.custom:
            self._subjects[record.uid].is_gone = True

    def written(self, write: Write) -> None:
        record = write.record
        subject = self.of(record)
        if record.kind.key == LEASE:
            return
        if subject is None:
            self._poke(write)
            return
        is_child = not record.kind.custom
        if is_child and write.part is Part.STATUS:
            subject.prompted_at = write.at
            return
        if not is_child and write.part is Part.SPEC and not write.touched_status:
            subject.edit_version, subject.relapses, self.changed_at = write.version, 0, write.at
        elif write.change not in (Change.TIMESTAMPS, Change.NONE) and not is_nudge(write):
            subject.worked_on(write.version)
        if self._is_a_request(write, subject):
            subject.prompted_at = write.at
            self._poke(write)
            if not is_child:
                subject.activity.edited()
            return
        self._disturb_by_fields(write, subject)

    def wrote_nothing(self, record: Record, manager: str, at: float) -> None:
        """Takes in a no-op write, which only the audit log tells of."""
        subject = self.of(record)
        is_silenced = self._policy.silences(Fault.HOT_LOOP, record.subject, record, manager)
        if subject and not is_silenced and not is_kubectl_or_kubernetes(manager):
            self._disturb(subject, record, Act.NOOP, None, manager or UNKNOWN_MANAGER, at)

    def tick(self, now: float) -> None:
        while self._uncounted and now - self._uncounted[0][0] >= _REORDERING:
            at, subject, what = self._uncounted.popleft()
            prompted_at = max(subject.prompted_at, self._poked_at.get(subject.record.namespace, -math.inf))
            if at - prompted_at > PROMPT_REACTION:
                needed = REPEATS_BESIDE_COMMAND if self.command_runs else REPEATS
                if (repeats := subject.activity.count(what, at, needed)) and subject.loop is None:
                    subject.loop = (what, repeats)

    def _is_a_request(self, write: Write, subject: Subject) -> bool:
        """Whether a person or a test may have made the write. Once the command has ended, there is no test."""
        if is_kubectl_or_kubernetes(write.manager):
            return True
        if not self.command_runs or write.part is Part.STATUS:
            return False
        if write.record.kind.custom:
            return write.part is Part.SPEC or write.manager not in write.record.roles.status_writers
        return child_written(write, subject.record) is not ByOperator.SURELY

    def _disturb_by_fields(self, write: Write, subject: Subject) -> None:
        record = write.record
        act = Act.WASTE if write.change in WASTE else Act.TIME if write.change is Change.TIMESTAMPS else Act.CONTENT
        tree = record.kind.tree
        unnamed = tree.managed_fields if write.change is Change.NONE else tree.root.member(write.part.value)
        fields = [change.field for change in write.fields[:MAX_FIELDS_PER_WRITE]] or [unnamed]
        # The first to make a loop names it. Times go last, unless they are all that the write changed.
        fields.sort(key=lambda field: not field.is_transition_time if act is Act.WASTE else field.timelike)
        for field in fields:
            if not self._policy.silences(Fault.HOT_LOOP, subject.record, record, write.manager, field):
                self._disturb(subject, record, act, field.path, write.manager, write.at)

    def _came_or_went(self, event: Event, act: Act, manager: str | None) -> None:
        record = event.record
        if record.kind.key == LEASE:
            return
        self._poke(event)
        for owner in record.owners:
            subject = self._subjects[owner.uid]
            subject.worked_on(event.version)
            if manager is not None and not self._policy.silences(Fault.THRASHING, owner, record):
                self._disturb(subject, record, act, None, manager, event.at)

    def _disturb(self, subject: Subject, target: Record, act: Act, field: str | None, manager: str, at: float) -> None:
        record = subject.record
        if (Fault.THRASHING if act in (Act.CREATION, Act.DELETION) else Fault.HOT_LOOP) in self.left_out(target):
            return
        child = None if target is record else name_of(target)
        if child and act in (Act.CREATION, Act.DELETION) and has_generated_name(target):
            child = msgspec.structs.replace(child, name="*")
        what = Disturbance(act, child, field, manager)
        # An operator may write as often as it likes on its way there.
        is_settled = record.deleted_at is None and (record.verdict.state not in UNCONVERGED or subject.excuse)
        if subject.activity.disturb(what, at) and is_settled:
            self._uncounted.append((at, subject, what))

    def _poke(self, event: Event) -> None:
        if self.command_runs:
            # A cluster-scoped object may concern any namespace, and the other way round.
            namespace = event.record.namespace
            for each in ("", namespace) if namespace or not event.record.kind.custom else ("", *self._poked_at):
                self._poked_at[each] = event.at

    def _read_what_to_leave_out(self, seen: ObjectVersion) -> None:
        record, annotations = seen.record, bytes(seen.item.metadata.annotations)
        faults: frozenset[Fault] = frozenset()
        if globs := {glob for glob in self._settings.ignore if glob.matches(record)}:
            self.unmatched_globs -= globs
            faults = EVERY_FAULT
        elif may_ask_for_silence(annotations):
            try:
                faults = annotated_faults(msgspec.json.decode(annotations, type=dict[str, str]), seen.at)
            except ValueError as error:
                self.bad_annotations[f"{name_of(record)} is not left out: {error}"] = None
        if faults:
            self._left_out[record.uid] = faults
        else:
            self._left_out.pop(record.uid, None)
