"""A spec edit that gets no answer, on an object that reports no generation, where such edits always got one."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping

from msgspec import Struct

from exporter.common.expiring_cache import ExpiringCache
from exporter.config.canary import CANARY_MANAGER
from exporter.objects.digest import Change
from exporter.objects.facts import Event, ObjectVersion, Part, Write
from exporter.objects.fields import Field
from exporter.objects.managers import is_bystander, is_tool
from exporter.objects.records import AT_REST, LEASE, Kind, Record
from exporter.signals.freshness.evidence import Answered, Evidence
from exporter.signals.freshness.ordering import SKEW, stored_later

ANSWERS_NEEDED = 2
# What comes later than this may have another cause, and teaches nothing.
ANSWER_WITHIN = 60.0
# Edits this close together may get one answer between them.
ONE_GO = 10.0
MAX_SORTS_PER_KIND = 512
MAX_DOUBTED_PER_KIND = 10_000

# The fields that an edit changed. Two fields answered together do not vouch for either alone.
Sort = frozenset[Field]


class _Edit(Struct, frozen=True, gc=False):
    sort: Sort
    at: float
    version: str


class _Experience:
    """One kind's open edits, and what became of earlier ones."""

    def __init__(self) -> None:
        self._answers: dict[Sort, int] = {}
        self._unreliable: set[Sort] = set()
        # Edits that should be answered, also by namespace and sort, oldest first.
        self.expected: dict[Record, _Edit] = {}
        self._alike: dict[tuple[str, Sort], dict[Record, None]] = {}
        # Edits that may or may not be.
        self.doubted: dict[Record, _Edit] = {}
        self._doubts: Counter[Sort] = Counter()

    def open(self, record: Record, edit: _Edit) -> None:
        if record in self.expected:
            return
        if (earlier := self.doubted.get(record)) is not None:
            if edit.at - earlier.at < ONE_GO:
                self.close(record)
                edit = _Edit(earlier.sort | edit.sort, earlier.at, edit.version)
            else:
                self._give_up(record)
        if self._is_reliable(edit.sort) or (
            edit.sort not in self._unreliable and any(self._is_reliable(frozenset({field})) for field in edit.sort)
        ):
            self.expected[record] = edit
            self._alike.setdefault((record.namespace, edit.sort), {})[record] = None
        else:
            self._doubt(record, edit)

    def find(self, record: Record) -> _Edit | None:
        return self.expected.get(record) or self.doubted.get(record)

    def close(self, record: Record) -> None:
        if (edit := self.doubted.pop(record, None)) is not None:
            self._doubts[edit.sort] -= 1
            if not self._doubts[edit.sort]:
                del self._doubts[edit.sort]
        elif (edit := self.expected.pop(record, None)) is not None:
            alike = self._alike[record.namespace, edit.sort]
            del alike[record]
            if not alike:
                del self._alike[record.namespace, edit.sort]

    def credit(self, namespace: str, edit: _Edit) -> None:
        if edit.sort in self._answers or len(self._answers) < MAX_SORTS_PER_KIND:
            self._answers[edit.sort] = self._answers.get(edit.sort, 0) + 1
        # The watch works here, so the operator has seen the earlier edits too.
        while (alike := self._alike.get((namespace, edit.sort))) is not None:
            earlier = next(iter(alike))
            passed_over = self.expected[earlier]
            if passed_over.at > edit.at:
                break
            self.close(earlier)
            self._doubt(earlier, passed_over)

    def expire(self, now: float) -> None:
        for record in [record for record, edit in self.doubted.items() if now - edit.at > ANSWER_WITHIN]:
            self._give_up(record)

    def _is_reliable(self, sort: Sort) -> bool:
        return (
            self._answers.get(sort, 0) >= ANSWERS_NEEDED and sort not in self._unreliable and sort not in self._doubts
        )

    def _doubt(self, record: Record, edit: _Edit) -> None:
        if len(self.doubted) < MAX_DOUBTED_PER_KIND:
            self.doubted[record] = edit
            self._doubts[edit.sort] += 1

    def _give_up(self, record: Record) -> None:
        sort = self.doubted[record].sort
        self.close(record)
        if sort in self._answers or len(self._answers) < MAX_SORTS_PER_KIND:
            self._answers[sort] = 0
            self._unreliable.add(sort)


class UnansweredEdits(Evidence):
    def __init__(self, answered: Answered, never_answered: Callable[[Record], bool]) -> None:
        self._answered = answered
        self._never_answered = never_answered
        self._kinds: defaultdict[Kind, _Experience] = defaultdict(_Experience)
        self._child_changes: ExpiringCache[Record, Event] = ExpiringCache(SKEW, limit=10_000)

    def sighted(self, seen: ObjectVersion) -> None:
        record = seen.record
        if not seen.witnessed:
            # Whatever changed while nobody was watching may have been the answer.
            for resource in (record, *record.owners):
                self.forgotten(resource)

    def written(self, write: Write) -> None:
        record = write.record
        is_heartbeat = write.change is Change.TIMESTAMPS
        if record.owner_links and not is_heartbeat and record.kind.key != LEASE:
            self._child_changed(write, is_answer=write.part is not Part.STATUS and not is_bystander(write.manager))
        if not record.kind.custom:
            return
        experience = self._kinds[record.kind]
        if record.observed_generation is not None or record.verdict.state in AT_REST:
            if experience.expected or experience.doubted:
                experience.close(record)
        elif write.part is Part.SPEC and not write.touched_status and not write.withdraws_request:
            self._edited(write, experience)
        elif not is_heartbeat and experience.find(record) and not _is_nudge(write):
            self._settle(record, write, is_answer=write.part is not Part.METADATA)

    def created(self, event: Event) -> None:
        self._child_changed(event, is_answer=True)

    def deleted(self, event: Event) -> None:
        self._child_changed(event, is_answer=True)

    def forgotten(self, record: Record) -> None:
        if record.kind.custom:
            self._kinds[record.kind].close(record)

    def kind_closed(self, kind: Kind) -> None:
        self._kinds.pop(kind, None)

    def tick(self, now: float) -> None:
        self._child_changes.expire(now)
        for experience in self._kinds.values():
            experience.expire(now)

    def pending(self, kind: Kind) -> Mapping[Record, float]:
        return {record: edit.at for record, edit in self._kinds[kind].expected.items() if record.stream.live}

    def _edited(self, write: Write, experience: _Experience) -> None:
        record = write.record
        sort = frozenset(change.field for change in write.edits if change.field.top != "metadata")
        if not sort or write.manager == CANARY_MANAGER or record.intent is None or not record.intent.expects_status:
            return
        if self._never_answered(record):
            return
        edit = _Edit(sort, write.at, write.version)
        experience.open(record, edit)
        early = self._child_changes.get(record)
        if early is not None and stored_later(early.version, edit.version):
            self._settle(record, Event(early.record, write.at, early.version), is_answer=True)

    def _child_changed(self, event: Event, *, is_answer: bool) -> None:
        for owner in event.record.owners:
            if owner.observed_generation is None:
                if is_answer:
                    self._child_changes.put(owner, event, event.at)
                self._settle(owner, event, is_answer=is_answer)

    def _settle(self, record: Record, event: Event, *, is_answer: bool) -> None:
        """Any write ends the silence. Only one that looks like the operator's teaches that the edit gets answers."""
        experience = self._kinds[record.kind]
        edit = experience.find(record)
        if edit is None:
            return
        if event.record is not record and event.at - edit.at < SKEW and stored_later(edit.version, event.version):
            return
        experience.close(record)
        if is_answer:
            experience.credit(record.namespace, edit)
            self._answered(record, event.at, event.at - edit.at)


def _is_nudge(write: Write) -> bool:
    """Annotating an object is the first thing that people try when its operator ignores it."""
    manager = write.manager
    return write.part is Part.METADATA and is_tool(manager) and manager not in write.record.roles.status_writers
