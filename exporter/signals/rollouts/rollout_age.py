"""Partial-rollout age: how long objects have gone without converging, or without finishing their deletion."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from msgspec import Struct

from exporter.objects.facts import ObjectVersion, Observer
from exporter.objects.index import Index
from exporter.objects.memory import Gap, Memory, ObjectMemory
from exporter.objects.records import Kind, Record, Regression, Stream
from exporter.operators.directory import OperatorDirectory
from exporter.signals.rollouts.blame import Blame, KindHealth, find_mass_regression
from exporter.signals.rollouts.cycles import Cycles
from exporter.signals.rollouts.handler_retries import HANDLER_RETRYING, HandlerRetries
from exporter.signals.rollouts.hung_runs import COUNTERS_STILL, WORKERS_ENDED, HungRuns
from exporter.signals.rollouts.run_queues import RunQueues
from exporter.signals.support.caps import Outline
from exporter.signals.support.labels import LabelLimiter
from exporter.signals.support.metrics import KIND, OBJECT, Metric, Sample, object_labels
from exporter.signals.support.policy import Fault, Policy
from exporter.signals.support.record_times import RecordTimes
from exporter.signals.support.signal import Scrape, Signal
from exporter.signals.support.sorted_times import changed, earliest_of
from exporter.state.verdict import State, Verdict

OBJECTS = Metric("reconcile_objects", "gauge", (*KIND, "state"), "Custom resources by state.")
ROLLOUT_AGE = Metric(
    "reconcile_rollout_age_seconds",
    "gauge",
    KIND,
    "The longest that any object has been progressing or failing without once converging.",
)
OBJECT_ROLLOUT_AGE = Metric(
    "reconcile_object_rollout_age_seconds",
    "gauge",
    OBJECT,
    "How long a suspect has been progressing or failing without once converging.",
)
OBJECT_TERMINATING = Metric(
    "reconcile_object_terminating_seconds",
    "gauge",
    OBJECT,
    "How long finalizers have held back a suspect's deletion, past any grace period that it declares.",
)
OBJECT_STATE = Metric(
    "reconcile_object_state_info",
    "gauge",
    (*OBJECT, "state", "reason"),
    "The state of an unconverged or terminating suspect, and the rule or condition type that decided it.",
)
OBJECT_BLAME = Metric(
    "reconcile_object_blame_info",
    "gauge",
    (*OBJECT, "blame", "cause"),
    "Whose fault an unconverged suspect is (object, operator or unknown), and the deciding condition's own reason.",
)
HIDDEN_ROLLOUT_AGE = Metric(
    "reconcile_hidden_rollout_age_seconds",
    "gauge",
    (*KIND, "blame"),
    "The longest rollout in the namespaces for which the caps leave the kind no series at all, if there are any.",
)
REGRESSED = Metric(
    "reconcile_regressed_objects",
    "gauge",
    KIND,
    "Objects that had converged and no longer are, with no edit since. Exact, whatever the caps.",
)
REGRESSED_TOGETHER = Metric(
    "reconcile_regressed_together_objects",
    "gauge",
    KIND,
    "The most of those that regressed within an hour of one another, less children that give way to their owners.",
)

MAX_REASONS_PER_KIND = 64
# An owner takes a while to report its child's trouble. One whose trouble began later than this has another.
OWNER_FOLLOWS_WITHIN = 600.0
# For this long after its alert is due, an object gets a slot before older ones do.
NEWS_FOR = 86_400.0
_WORTH_A_NOTE_AFTER = 5.0

_SEVERITY = {blame: place for place, blame in enumerate(Blame)}
_FINDERS_VERDICTS = (HANDLER_RETRYING, WORKERS_ENDED, COUNTERS_STILL)

# For each kind, its objects and since when each has been unconverged, or terminating.
_Starts = Mapping[Kind, Mapping[Record, float]]


class _RolloutNote(Struct):
    """Since when an object has been unconverged, which many do not say, or say anew at each retry."""

    since: float
    # Whether it was seen to break with no edit.
    regressed: bool


class RolloutAge(Signal):
    """Counts custom resources by state, and exports how long the slowest have been unconverged or terminating."""

    metrics = (
        OBJECTS,
        ROLLOUT_AGE,
        OBJECT_ROLLOUT_AGE,
        OBJECT_TERMINATING,
        OBJECT_STATE,
        OBJECT_BLAME,
        HIDDEN_ROLLOUT_AGE,
        REGRESSED,
        REGRESSED_TOGETHER,
    )

    def __init__(self, index: Index, policy: Policy, operators: OperatorDirectory, cycles: Cycles) -> None:
        super().__init__(index, policy)
        self._operators = operators
        self._states: defaultdict[Stream, Counter[State]] = defaultdict(Counter)
        self._unconverged = RecordTimes()
        self._terminating = RecordTimes()
        # The unconverged that a scrape must look at one by one. Of the rest, only the namespace and the age matter.
        self._special: defaultdict[Kind, dict[Record, None]] = defaultdict(dict)
        self._cycles = cycles
        runs = HungRuns(index)
        self._finders = (cycles, HandlerRetries(), runs)
        self._queues = RunQueues(index, self._unconverged, runs)
        # For both the label `reason` and the label `cause`.
        self._reasons: defaultdict[Kind, LabelLimiter] = defaultdict(lambda: LabelLimiter(2 * MAX_REASONS_PER_KIND))

    def helpers(self) -> Sequence[Observer]:
        return self._unconverged, self._terminating, *self._finders, self._queues

    def sighted(self, seen: ObjectVersion) -> None:
        # The reason and the grace period can change while the state stays, which `judged` does not hear of.
        record = seen.record
        if record.kind.custom:
            if record.unconverged_since is not None:
                self._admit_labels(record)
                self._note_if_special(record)
                if self.policy.follows_objects:
                    self._set_or_clear(self._unconverged, Fault.ROLLOUT, record, record.unconverged_since)
            elif record.deleted_at is not None:
                self._set_or_clear(self._terminating, Fault.TERMINATING, record, _deletion_due(record))

    def judged(self, record: Record, before: State | None) -> None:
        if not record.kind.custom:
            return
        states = self._states[record.stream]
        states[record.verdict.state] += 1
        if before is not None:
            states[before] -= 1
        self._note_if_special(record)
        self._note_starts(record)

    def reconfigured(self) -> None:
        self._cycles.relapse_after = self.policy.thresholds.relapse_after
        for kind in self.index.custom_kinds():
            for record in kind.records():
                if record.unconverged_since is not None or record.deleted_at is not None:
                    self._note_starts(record)

    def linked(self, child: Record) -> None:
        if child.kind.custom:
            self._note_if_special(child)

    def forgotten(self, record: Record) -> None:
        if record.kind.custom:
            self._states[record.stream][record.verdict.state] -= 1
            self._special[record.kind].pop(record, None)

    def tick(self, now: float) -> None:
        for kind, reasons in self._reasons.items():
            reasons.review(now, self._reasons_in_use(kind, now))

    def stream_closed(self, stream: Stream) -> None:
        self._states.pop(stream, None)

    def kind_closed(self, kind: Kind) -> None:
        self._reasons.pop(kind, None)
        self._special.pop(kind, None)

    def collect(self, scrape: Scrape) -> Iterator[Sample]:
        kinds = [kind for kind in self.index.custom_kinds() if kind.has_current_objects]
        unconverged = {kind: self._unconverged.current(kind) for kind in kinds}
        self._queues.shorten(unconverged, scrape.now)
        verdicts = self._add_troubles(unconverged, scrape.now)
        suspects = _without_children(unconverged, self._special)
        counts = {kind: self._count_by_state(kind) for kind in kinds}
        regressions = {kind: self._regression_times(kind, unconverged[kind], scrape.now) for kind in kinds}
        # An operator usually serves a whole API group.
        served_groups = {
            kind.resource.group
            for kind in kinds
            if counts[kind][State.CONVERGED] or counts[kind][State.FINISHED] or regressions[kind]
        }
        health = {}
        for kind in kinds:
            regressed = len(regressions[kind])
            own = self._regression_times(kind, suspects[kind], scrape.now) if regressed else {}
            together, regression = find_mass_regression(own, counts[kind][State.CONVERGED], self.policy.thresholds)
            health[kind] = KindHealth(
                kind in scrape.deaf_kinds or self._operators.is_down(kind),
                regression,
                kind.resource.group in served_groups,
            )
            for state in State:
                yield OBJECTS.sample((*kind.key, state.value), counts[kind][state])
            yield ROLLOUT_AGE.sample(kind.key, scrape.longest(earliest_of(unconverged[kind]).values()))
            yield REGRESSED.sample(kind.key, regressed)
            if regressed:
                yield REGRESSED_TOGETHER.sample(kind.key, together)
        yield from self._rollout_suspects(scrape, suspects, health, verdicts)
        terminating = _without_children({kind: self._terminating.current(kind) for kind in kinds}, {})
        for record, age in scrape.oldest(Fault.TERMINATING, terminating):
            yield OBJECT_TERMINATING.sample(object_labels(record), age)
            yield self._state_sample(record, record.verdict)

    def _add_troubles(self, starts: dict[Kind, Mapping[Record, float]], now: float) -> dict[Record, Verdict]:
        """Adds what the finders know to `starts`. Returns the verdicts to report where a record's own shows no age."""
        earlier: defaultdict[Kind, dict[Record, float]] = defaultdict(dict)
        verdicts = {}
        for finder in self._finders:
            for trouble in finder.troubles(now):
                record, kind = trouble.record, trouble.record.kind
                if record.stream.live and not self.policy.silences(Fault.ROLLOUT, record):
                    known = earlier[kind].get(record) or record.unconverged_since or now
                    earlier[kind][record] = min(trouble.since, known)
                    if record.unconverged_since is None:
                        verdicts[record] = trouble.verdict
        for kind, found in earlier.items():
            starts[kind] = changed(starts[kind], found)
        return verdicts

    def _rollout_suspects(
        self, scrape: Scrape, starts: _Starts, health: Mapping[Kind, KindHealth], verdicts: Mapping[Record, Verdict]
    ) -> Iterator[Sample]:
        news_until = scrape.now - self.policy.thresholds.rollout_after
        news_after = news_until - NEWS_FOR
        special = {kind: self._special.get(kind, {}) for kind in starts if not health[kind].regression.members}

        def priority(record: Record) -> int:
            """By blame. Within that, first those whose alert is news, then regressions."""
            is_news = news_after < starts[record.kind][record] <= news_until
            place = 0 if is_news else 2 if record.regression is None else 1
            return 3 * _SEVERITY[health[record.kind].blame_for(record)] + place

        namespaces_shown: defaultdict[Kind, set[str]] = defaultdict(set)
        dropped_before = scrape.dropped.copy()
        outlines = {kind: Outline(records, (news_after,)) for kind, records in special.items()}
        for record, age in scrape.oldest(Fault.ROLLOUT, starts, priority, outlines):
            labels, blame = object_labels(record), health[record.kind].blame_for(record)
            namespaces_shown[record.kind].add(record.namespace)
            verdict = verdicts.get(record, record.verdict)
            cause = verdict.cause and self._reasons[record.kind].label_for(verdict.cause)
            yield OBJECT_ROLLOUT_AGE.sample(labels, age)
            yield self._state_sample(record, verdict)
            yield OBJECT_BLAME.sample((*labels, blame.value, cause), 1)
        for kind in scrape.dropped - dropped_before:
            earliest: dict[Blame, float] = {}
            unsilenced = self.policy.not_annotated(Fault.ROLLOUT, kind, starts[kind])
            times = self.policy.past_their_wait(Fault.ROLLOUT, kind, unsilenced, scrape.now)
            for record, start in (earliest_of(times, special[kind]) if kind in special else times).items():
                # A namespace's worst blame gets its slot first, so one that has a slot hides nothing worse.
                if record.namespace not in namespaces_shown[kind]:
                    blame = health[kind].blame_for(record)
                    earliest[blame] = min(start, earliest.get(blame, start))
            for blame, start in earliest.items():
                if scrape.now - start >= self.policy.wait_for(Fault.ROLLOUT, kind):
                    yield HIDDEN_ROLLOUT_AGE.sample((*kind.key, blame.value), scrape.now - start)

    def _regression_times(self, kind: Kind, starts: Mapping[Record, float], now: float) -> dict[Record, float]:
        """A Ready that blinks for a moment at each reconcile is no regression, so these must have lasted a while."""
        latest = now - self.policy.wait_for(Fault.ROLLOUT, kind)
        starts = earliest_of(starts, self._special.get(kind, ()))
        starts = self.policy.past_their_wait(Fault.ROLLOUT, kind, starts, now)
        return {record: start for record, start in starts.items() if record.regression is not None and start <= latest}

    def _state_sample(self, record: Record, verdict: Verdict) -> Sample:
        is_fixed = verdict in _FINDERS_VERDICTS
        reason = verdict.reason if is_fixed else self._reasons[record.kind].label_for(verdict.reason)
        return OBJECT_STATE.sample((*object_labels(record), verdict.state.value, reason), 1)

    def _note_starts(self, record: Record) -> None:
        self._set_or_clear(self._unconverged, Fault.ROLLOUT, record, record.unconverged_since)
        self._set_or_clear(self._terminating, Fault.TERMINATING, record, _deletion_due(record))

    def _set_or_clear(self, times: RecordTimes, fault: Fault, record: Record, since: float | None) -> None:
        if since is None or self.policy.silences(fault, record):
            times.pop(record)
        else:
            times.put(record, since)
            self._admit_labels(record)

    def _note_if_special(self, record: Record) -> None:
        if record.unconverged_since and (record.regression or record.verdict.points_at_object or record.owner_links):
            self._special[record.kind][record] = None
        else:
            self._special[record.kind].pop(record, None)

    def _admit_labels(self, record: Record) -> None:
        reasons, verdict = self._reasons[record.kind], record.verdict
        reasons.admit(verdict.reason)
        if verdict.cause:
            reasons.admit(verdict.cause)

    def _reasons_in_use(self, kind: Kind, now: float) -> Iterator[str]:
        verdicts = {record.verdict for record in kind.records() if record.unconverged_since or record.deleted_at}
        verdicts |= {
            each.verdict for finder in self._finders for each in finder.troubles(now) if each.record.kind is kind
        }
        yield from sorted({word for verdict in verdicts for word in (verdict.reason, verdict.cause) if word})

    def _count_by_state(self, kind: Kind) -> Counter[State]:
        return sum((self._states.get(stream, Counter()) for stream in kind.live_streams()), Counter())

    def memories(self) -> Sequence[Memory]:
        return (ObjectMemory("rollouts", _RolloutNote, self._unconverged.newest, self._save, self._restore),)

    def _save(self, record: Record) -> _RolloutNote | None:
        since, regressed = self._unconverged.get(record), record.regression is Regression.WITNESSED
        # Most rollouts are over in seconds, and a young one's age is close enough to what its own times say.
        if since is None or (not regressed and self.index.clock() - since < _WORTH_A_NOTE_AFTER):
            return None
        return _RolloutNote(since, regressed)

    def _restore(self, record: Record, note: _RolloutNote, gap: Gap) -> None:
        since = record.unconverged_since
        if since is not None and (gap.hides_little_of(record) or since <= gap.began):
            self.index.redate_rollout(record, note.since)
            if note.regressed and record not in gap.edited:
                record.regression = Regression.WITNESSED
                self._note_if_special(record)


def _deletion_due(record: Record) -> float | None:
    """When a terminating object should have been gone: at its deletion, or at the end of the grace that it declares."""
    if record.deleted_at is None or record.verdict.state is not State.TERMINATING:
        return None
    return record.deleted_at + (record.intent.deletion_grace if record.intent else 0.0)


def _without_children(starts: _Starts, children: Mapping[Kind, Collection[Record]]) -> _Starts:
    """One fault is one alert: a child gives way to an owner that is in the same trouble.

    Where `children` has a kind, no other of its unconverged records has an owner.
    """

    def has_owner_in_trouble(child: Record, start: float) -> bool:
        # A child that had converged under an owner in trouble has broken for a reason of its own.
        earliest = 0.0 if child.regression is None else start - OWNER_FOLLOWS_WITHIN
        for owner in child.owners:
            since = starts.get(owner.kind, {}).get(owner)
            # Two objects that own each other must not hide each other.
            if since and earliest <= since <= start + OWNER_FOLLOWS_WITHIN and child not in owner.owners:
                return True
        return False

    def without(kind: Kind, some: Mapping[Record, float]) -> Mapping[Record, float]:
        candidates = (earliest_of(some, children[kind]) if kind in children else some).items()
        hidden = {each for each, start in candidates if each.owner_links and has_owner_in_trouble(each, start)}
        return {each: start for each, start in some.items() if each not in hidden} if hidden else some

    return {kind: without(kind, some) for kind, some in starts.items()}
