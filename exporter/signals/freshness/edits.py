"""Evidence of an unanswered edit, for objects that report no observedGeneration.

Many edits rightly need no answer. So this learns, for each kind, which fields' edits have always been answered, and
takes silence as evidence only after an edit of those.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from exporter.common.budget import Holding
from exporter.config.canary import CANARY_MANAGER
from exporter.objects.authorship import ByOperator
from exporter.objects.digest import Change
from exporter.objects.facts import ObjectVersion, Part, Write
from exporter.objects.fields import Field
from exporter.objects.memory import Gap, KindMemory, Memory, ObjectMemory
from exporter.objects.records import Kind, Record
from exporter.signals.freshness.child_events import WATCH_SKEW, ChildEvent, ChildEvents, stored_later
from exporter.signals.freshness.evidence import Answered, Evidence, is_nudge
from exporter.signals.freshness.kopf import keeps_last_handled

# How many edits of some fields must have been answered before an answer to the next is expected.
ANSWERS_NEEDED = 2
# A write that comes later than this after an edit may have another cause, so the edit counts as unanswered.
ANSWER_WITHIN = 60.0
# Edits this close together may get one answer between them.
EDIT_BURST = 10.0
MAX_FIELD_SETS_PER_KIND = 512
MAX_DOUBTED_PER_KIND = 10_000
_SHARED_FIELD_SETS = 16

# The fields that one edit changed. An answer to two fields together says nothing about either alone.
FieldSet = frozenset[Field]


class _Edit(Struct, frozen=True, gc=False):
    """A spec edit that has had no answer yet."""

    fields: FieldSet
    at: float
    version: str
    # A hash of the changes that would take it back.
    undoing: int | None = None


class _EditNote(Struct):
    """An `_Edit` whose answer is expected."""

    paths: list[str]
    at: float


class _Lesson(Struct):
    """How the edits of some fields have fared."""

    paths: list[str]
    answers: int
    went_unanswered: bool


class _KindEdits(Holding):
    """One kind's unanswered edits, and what it has learnt about which edits get an answer."""

    def __init__(self) -> None:
        self._answers: dict[FieldSet, int] = {}
        # Edits of these fields have once gone unanswered, so silence after them proves nothing.
        self._unreliable: set[FieldSet] = set()
        # The edits that should be answered. Also by namespace and fields, oldest first.
        self.expected: dict[Record, _Edit] = {}
        self._alike: dict[tuple[str, FieldSet], dict[Record, None]] = {}
        # The edits that may or may not be answered, which are watched in order to learn. Also counted by fields.
        self.doubted: dict[Record, _Edit] = {}
        self._doubts: Counter[FieldSet] = Counter()
        # One instance of each recent set, since an upgrade edits the same fields of every object.
        self._shared: dict[FieldSet, FieldSet] = {}

    @property
    def size(self) -> int:
        return 200 * len(self.doubted) + 1000 * len(self._doubts)

    def shrink_to(self, size: int) -> None:
        """Drops the newest doubts, as if there had been no room for them."""
        while self.size > size:
            self._end_doubt(self.doubted.popitem()[1])
            self.shed += 1

    def shared(self, fields: FieldSet) -> FieldSet:
        if len(self._shared) >= _SHARED_FIELD_SETS:
            self._shared.clear()
        return self._shared.setdefault(fields, fields)

    def open(self, record: Record, edit: _Edit) -> None:
        if record in self.expected:
            return
        if (earlier := self.doubted.get(record)) is not None:
            if edit.at - earlier.at < EDIT_BURST:
                self.close(record)
                edit = _Edit(self.shared(earlier.fields | edit.fields), earlier.at, edit.version)
            else:
                self._learn_from_silence(record)
        if self._is_reliable(edit.fields) or (
            edit.fields not in self._unreliable
            and (any(self._is_reliable(frozenset({field})) for field in edit.fields) or keeps_last_handled(record))
        ):
            self.expect(record, edit)
        else:
            self._doubt(record, edit)

    def find(self, record: Record) -> _Edit | None:
        return self.expected.get(record) or self.doubted.get(record)

    def close(self, record: Record) -> None:
        if (edit := self.doubted.pop(record, None)) is not None:
            self._end_doubt(edit)
        elif (edit := self.expected.pop(record, None)) is not None:
            alike = self._alike[record.namespace, edit.fields]
            del alike[record]
            if not alike:
                del self._alike[record.namespace, edit.fields]

    def learn_from_answer(self, namespace: str, edit: _Edit) -> None:
        if edit.fields in self._answers or len(self._answers) < MAX_FIELD_SETS_PER_KIND:
            self._answers[edit.fields] = self._answers.get(edit.fields, 0) + 1
        # The operator's watch works in this namespace, so it has seen the earlier edits of these fields too.
        while (alike := self._alike.get((namespace, edit.fields))) is not None:
            earlier = next(iter(alike))
            passed_over = self.expected[earlier]
            if passed_over.at > edit.at:
                break
            self.close(earlier)
            self._doubt(earlier, passed_over)

    def learn_from_slow_handler(self, fields: FieldSet) -> None:
        self._answers.pop(fields, None)

    def is_answered_promptly(self, fields: FieldSet) -> bool:
        return self._answers.get(fields, 0) >= ANSWERS_NEEDED

    def were_answered(self, fields: FieldSet) -> bool | None:
        return fields not in self._unreliable if fields in self._answers else None

    def lessons(self) -> list[_Lesson]:
        return [_Lesson(_paths(fields), count, fields in self._unreliable) for fields, count in self._answers.items()]

    def relearn(self, fields: FieldSet, lesson: _Lesson) -> None:
        self._answers.setdefault(fields, lesson.answers)
        if lesson.went_unanswered:
            self._unreliable.add(fields)

    def expect(self, record: Record, edit: _Edit) -> None:
        self.expected[record] = edit
        self._alike.setdefault((record.namespace, edit.fields), {})[record] = None

    def expire(self, now: float) -> None:
        for record in [record for record, edit in self.doubted.items() if now - edit.at > ANSWER_WITHIN]:
            self._learn_from_silence(record)

    def _is_reliable(self, fields: FieldSet) -> bool:
        return (
            self._answers.get(fields, 0) >= ANSWERS_NEEDED
            and fields not in self._unreliable
            and fields not in self._doubts
        )

    def _doubt(self, record: Record, edit: _Edit) -> None:
        if len(self.doubted) < MAX_DOUBTED_PER_KIND:
            self.doubted[record] = edit
            self._doubts[edit.fields] += 1
        else:
            self.shed += 1

    def _end_doubt(self, edit: _Edit) -> None:
        self._doubts[edit.fields] -= 1
        if not self._doubts[edit.fields]:
            del self._doubts[edit.fields]

    def _learn_from_silence(self, record: Record) -> None:
        fields = self.doubted[record].fields
        self.close(record)
        if fields in self._answers or len(self._answers) < MAX_FIELD_SETS_PER_KIND:
            self._answers[fields] = 0
            self._unreliable.add(fields)


class UnansweredEdits(Evidence):
    """Tracks spec edits after which nothing was written to the object or its children, where something always was."""

    def __init__(self, answered: Answered, child_events: ChildEvents, never_answered: Callable[[Record], bool]) -> None:
        self._answered = answered
        self._never_answered = never_answered
        self._kinds: defaultdict[Kind, _KindEdits] = defaultdict(_KindEdits)
        self._child_events = child_events
        child_events.listeners.append(self._child_changed)

    def holdings(self) -> Iterable[Holding]:
        return self._kinds.values()

    def sighted(self, seen: ObjectVersion) -> None:
        record = seen.record
        if not seen.witnessed:
            # Whatever changed while nobody was watching may have been the answer.
            for resource in (record, *record.owners):
                self.forgotten(resource)

    def written(self, write: Write) -> None:
        record = write.record
        if not record.kind.custom:
            return
        edits = self._kinds[record.kind]
        if record.observed_generation is not None or record.is_at_rest:
            if edits.expected or edits.doubted:
                edits.close(record)
        elif write.part is Part.SPEC and not write.touched_status and not write.withdraws_request:
            self._edited(write, edits)
        elif write.change is not Change.TIMESTAMPS and edits.find(record) and not is_nudge(write):
            # kopf answers with an annotation, which may come before the rest of its work.
            is_answer = write.part is not Part.METADATA or write.manager in record.roles.status_writers
            self._end_silence(record, write.at, is_answer=is_answer)

    def forgotten(self, record: Record) -> None:
        if record.kind.custom:
            self._kinds[record.kind].close(record)

    def kind_closed(self, kind: Kind) -> None:
        self._kinds.pop(kind, None)

    def tick(self, now: float) -> None:
        for edits in self._kinds.values():
            edits.expire(now)

    def pending(self, kind: Kind) -> Mapping[Record, float]:
        expected = self._kinds[kind].expected if kind in self._kinds else {}
        return {record: edit.at for record, edit in expected.items() if record.stream.live}

    def may_be_at_work(self, kind: Kind, pending: Collection[Record]) -> Collection[Record]:
        edits = self._kinds[kind]
        return [
            record
            for record in pending
            if not edits.is_answered_promptly(edits.expected[record].fields) and keeps_last_handled(record)
        ]

    def were_answered(self, kind: Kind, fields: FieldSet) -> bool | None:
        """Whether every earlier edit of these fields got an answer. None if none has been seen."""
        return self._kinds[kind].were_answered(fields)

    def _edited(self, write: Write, edits: _KindEdits) -> None:
        record = write.record
        fields = edited_fields(write)
        if not fields or self._never_answered(record):
            return
        changes = [change for change in write.edits if change.field in fields]
        undoing = hash(tuple([(change.field, change.after, change.before) for change in changes]))
        done = hash(tuple([(change.field, change.before, change.after) for change in changes]))
        if (earlier := edits.expected.get(record)) is not None:
            # Only a sole edit can be taken back by one write.
            edits.expected[record] = replace(earlier, undoing=None)
            if earlier.undoing == done:
                # The spec is again what was last answered, so an operator that compares the two has nothing to do.
                edits.close(record)
                return
        edits.open(record, _Edit(edits.shared(fields), write.at, write.version, undoing))
        for event in self._child_events.overtook(record, write.version, write.at):
            self._child_changed(record, event)

    def _child_changed(self, owner: Record, event: ChildEvent) -> None:
        edit = self._kinds[owner.kind].find(owner)
        if edit is None or owner.observed_generation is not None or event.change is Change.TIMESTAMPS:
            return
        # The edit can overtake an older event of the child, too.
        if event.at - edit.at >= WATCH_SKEW or not stored_later(edit.version, event.version):
            self._end_silence(owner, event.at, is_answer=event.by_operator >= ByOperator.POSSIBLY)

    def _end_silence(self, record: Record, at: float, *, is_answer: bool) -> None:
        """Any write ends the silence. Only one that may be the operator's teaches that such edits get answers."""
        edits = self._kinds[record.kind]
        if (edit := edits.find(record)) is not None:
            edits.close(record)
            if is_answer:
                edits.learn_from_answer(record.namespace, edit)
                if at - edit.at > ANSWER_WITHIN and keeps_last_handled(record):
                    edits.learn_from_slow_handler(edit.fields)
                self._answered(record, at, at - edit.at)

    def memories(self) -> Sequence[Memory]:
        return (
            KindMemory("edit_lessons", list[_Lesson], self._save_lessons, self._restore_lessons),
            ObjectMemory("unanswered_edits", _EditNote, self._with_expected_edits, self._save_edit, self._restore_edit),
        )

    def _save_lessons(self, kind: Kind) -> list[_Lesson] | None:
        return (self._kinds[kind].lessons() if kind in self._kinds else None) or None

    def _restore_lessons(self, kind: Kind, lessons: list[_Lesson], _: Gap) -> None:
        for lesson in lessons:
            self._kinds[kind].relearn(frozenset(map(kind.tree.field_at, lesson.paths)), lesson)

    def _with_expected_edits(self) -> Iterator[Record]:
        return (record for edits in self._kinds.values() for record in reversed(edits.expected))

    def _save_edit(self, record: Record) -> _EditNote | None:
        edit = self._kinds[record.kind].expected.get(record) if record.kind in self._kinds else None
        return _EditNote(_paths(edit.fields), edit.at) if edit else None

    def _restore_edit(self, record: Record, note: _EditNote, gap: Gap) -> None:
        edits = self._kinds[record.kind]
        if gap.left_alone(record) and not record.is_at_rest and record.observed_generation is None:
            edits.close(record)
            edits.expect(record, _Edit(frozenset(map(record.kind.tree.field_at, note.paths)), note.at, version=""))


def edited_fields(write: Write) -> FieldSet:
    """The spec fields that a write changed. Empty where no edit of the object, or not this one, is due an answer."""
    intent = write.record.intent
    if write.manager == CANARY_MANAGER or write.withdraws_request or intent is None or not intent.expects_status:
        return frozenset()
    return frozenset(change.field for change in write.edits if change.field.top != "metadata")


def _paths(fields: FieldSet) -> list[str]:
    return sorted(field.path for field in fields)
