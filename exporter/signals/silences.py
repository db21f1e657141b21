"""Follows the annotations that silence objects, ends silences when they expire, and says what is silenced and why."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import msgspec
from msgspec import Struct

from exporter.config.annotations import EVERY_FAULT, AnnotatedSilence, may_ask_for_silence, read_annotations
from exporter.objects.digest import NO_DIFFERENCE
from exporter.objects.facts import ObjectVersion
from exporter.objects.index import Index
from exporter.objects.records import Kind, Record
from exporter.signals.support.metrics import KIND, Labels, Metric, Sample, object_labels
from exporter.signals.support.policy import Fault, Policy, Silence, covers
from exporter.signals.support.signal import Scrape, Signal

ANNOTATED = Metric(
    "reconcile_annotated_objects",
    "gauge",
    (*KIND, "silence"),
    "Objects with a silence in their annotations, which is `active`, `expired` or `invalid`. The page names them.",
)

MAX_ANNOTATIONS_SHOWN = 200
MAX_OBJECTS_SHOWN = 10

_OF_STATES = frozenset({Fault.ROLLOUT, Fault.TERMINATING, Fault.PENDING})
_MATCHERS = ("kind", "namespace", "name", "cause", "manager", "field")


class SilenceSummary(Struct, frozen=True, kw_only=True):
    """One entry of the config's `silences`, or the annotations of one object."""

    # `config` or `annotation`.
    source: str
    # `active`, `expired` or `invalid`.
    status: str
    # What an entry of the config matches, such as "namespace=preview-*".
    matchers: list[str]
    # Empty for all.
    faults: list[str]
    until: float | None
    # The config's comment, or what is wrong with the annotations.
    comment: str
    # The annotated object; or the first few that an entry of the config covers and that are unconverged or terminating.
    # Each is its group, kind, namespace and name.
    objects: list[Labels]
    # The annotated object's.
    state: str | None = None


class Silences(Signal):
    """Keeps `Policy.annotated` current. An annotation only keeps an object from getting series: it is still counted."""

    metrics = (ANNOTATED,)

    def __init__(self, index: Index, policy: Policy) -> None:
        super().__init__(index, policy)
        self._asked: dict[Record, AnnotatedSilence] = {}
        self._next_expiry = math.inf

    def sighted(self, seen: ObjectVersion) -> None:
        if seen.metadata_change is NO_DIFFERENCE:
            return
        record, raw = seen.record, bytes(seen.item.metadata.annotations)
        self.forgotten(record)
        # A child's count for nothing, and Kubernetes copies a Deployment's to the objects below it.
        is_marked = may_ask_for_silence(raw) and record.subject is record
        if is_marked and (silence := read_annotations(msgspec.json.decode(raw))):
            self._asked[record] = silence
            if silence.faults and seen.at < silence.until:
                self.policy.annotated.setdefault(record.kind, {})[record] = silence.faults
                self._next_expiry = min(self._next_expiry, silence.until)

    def forgotten(self, record: Record) -> None:
        if record in self._asked:
            del self._asked[record]
            self.policy.annotated.get(record.kind, {}).pop(record, None)

    def kind_closed(self, kind: Kind) -> None:
        self.policy.annotated.pop(kind, None)

    def tick(self, now: float) -> None:
        has_expired = now >= self._next_expiry
        if has_expired:
            for record, silence in self._asked.items():
                if now >= silence.until:
                    self.policy.annotated.get(record.kind, {}).pop(record, None)
            self._next_expiry = min((each.until for each in self._asked.values() if now < each.until), default=math.inf)
        if self.policy.drop_expired(now) or has_expired:
            self.index.reconfigured()

    def collect(self, scrape: Scrape) -> Iterator[Sample]:
        counts = Counter((record.kind, _status(self._asked[record], scrape.now)) for record in self._subjects())
        for (kind, status), count in counts.items():
            yield ANNOTATED.sample((*kind.key, status), count)

    def summaries(self) -> list[SilenceSummary]:
        """The config's; then annotations, first those that are wrong and those on objects in trouble."""
        now, configured = self.index.clock(), self.policy.configured_silences
        kinds = self.index.custom_kinds() if configured else ()
        troubled = [each for kind in kinds for each in kind.records() if _is_troubled(each)]
        annotated = sorted(self._subjects(), key=lambda each: (not self._asked[each].problem, not _is_troubled(each)))
        return [_of_config(silence, troubled, now) for silence in configured] + [
            _of_annotation(record, self._asked[record], now) for record in annotated[:MAX_ANNOTATIONS_SHOWN]
        ]

    def _subjects(self) -> Iterator[Record]:
        """A child may have been listed before its owner."""
        return (record for record in self._asked if record.subject is record)


def _is_troubled(record: Record) -> bool:
    return record.unconverged_since is not None or record.deleted_at is not None


def _status(silence: AnnotatedSilence, now: float) -> str:
    return "invalid" if silence.problem else "active" if now < silence.until else "expired"


def _of_config(silence: Silence, troubled: list[Record], now: float) -> SilenceSummary:
    matchers = [f"{key}={value}" for key in _MATCHERS if (value := getattr(silence, key))]
    is_active = now < silence.ends_at
    hides_states = not (silence.manager or silence.field) and (not silence.faults or silence.faults & _OF_STATES)
    covered = (each for each in troubled if covers(silence, each)) if is_active and hides_states else iter(())
    return SilenceSummary(
        source="config",
        status="active" if is_active else "expired",
        matchers=matchers + [f"label {key}={value}" for key, value in silence.labels.items()],
        faults=sorted(silence.faults),
        until=silence.ends_at if silence.until else None,
        comment=silence.comment,
        objects=[object_labels(record) for record in islice(covered, MAX_OBJECTS_SHOWN)],
    )


def _of_annotation(record: Record, silence: AnnotatedSilence, now: float) -> SilenceSummary:
    return SilenceSummary(
        source="annotation",
        status=_status(silence, now),
        matchers=[],
        faults=[] if silence.faults == EVERY_FAULT else sorted(silence.faults),
        until=None if silence.until == math.inf else silence.until,
        comment=silence.problem,
        objects=[object_labels(record)],
        state=record.verdict.state.value,
    )
