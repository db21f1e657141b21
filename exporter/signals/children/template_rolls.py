"""A child's Pod template that keeps changing although nobody asks for it, so that its Pods restart without end."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from functools import partial

from exporter.common.expiring_cache import ExpiringCache
from exporter.objects.authorship import ByOperator, child_written
from exporter.objects.digest import Change
from exporter.objects.facts import Event, Part, Write
from exporter.objects.index import Index
from exporter.objects.memory import Gap, Memory, ObjectMemory
from exporter.objects.mentions import mention_of
from exporter.objects.records import Kind, Record
from exporter.signals.children.owner_edits import OwnerEdits
from exporter.signals.children.streaks import LONGEST_GAP, Streak, Streaks
from exporter.signals.support.metrics import OBJECT, TARGET, Metric, Sample, object_labels, target_labels
from exporter.signals.support.policy import Fault, Policy
from exporter.signals.support.signal import Scrape, Signal
from exporter.signals.support.timing import ONE_RECONCILE, PROMPT_REACTION
from exporter.state.judge import ROLLOUT_KINDS

ROLLS = Metric(
    "reconcile_child_rolls_total",
    "counter",
    (*OBJECT, *TARGET, "child_kind"),
    "How often the operator changed a child's Pod template with no edit of its owner, since it became a suspect.",
)
REORDERS = Metric(
    "reconcile_child_reorders",
    "gauge",
    ROLLS.labels,
    "How many such changes, a quarter of an hour or more apart, only put a list in a new order. Shown until the "
    "owner is edited, or for two hours after the last.",
)

SUSPECT_FROM = 5
# A rotation may rightly change a template every hour, but it brings new values. So a new order counts at a slower pace.
REORDERS_FROM, LONGEST_REORDER_GAP = 4, 7200.0
MAX_INPUTS = 500
# How long an operator may take to roll a workload for a custom resource that configures it.
FOLLOWS_WITHIN = 30.0
_INPUT_KINDS = frozenset({("", "ConfigMap"), ("", "Secret")})
_SPEC = Part.SPEC


class TemplateRolls(Signal):
    """Counts each child's rolls in a row that neither an edit of its owner nor a change of an input accounts for."""

    metrics = (ROLLS, REORDERS)

    def __init__(self, index: Index, policy: Policy, edits: OwnerEdits) -> None:
        super().__init__(index, policy)
        self._rolls: Streaks[Record] = Streaks(SUSPECT_FROM, ONE_RECONCILE)
        self._reorders: Streaks[Record] = Streaks(REORDERS_FROM, LONGEST_GAP, LONGEST_REORDER_GAP)
        self._edits = edits
        # When each ConfigMap or Secret last changed, by its namespace, its name and the manager that changed it.
        self._inputs: ExpiringCache[tuple[str, str, str], float] = ExpiringCache(LONGEST_GAP, MAX_INPUTS)
        # When an ownerless custom resource was last made, edited or deleted, by its kind and by who did it.
        self._requests: ExpiringCache[tuple[Kind, str], float] = ExpiringCache(LONGEST_GAP, MAX_INPUTS)
        # Each kind has its own watch, so a roll waits here in case it has overtaken its cause.
        self._unexplained: deque[Write] = deque(maxlen=MAX_INPUTS)

    def created(self, event: Event) -> None:
        if event.record.kind.custom:
            for manager in event.record.roles.spec_writers:
                self._note_request(event, manager)

    def deleted(self, event: Event) -> None:
        self.created(event)

    def written(self, write: Write) -> None:
        if write.part is not _SPEC:
            return
        record = write.record
        if record.kind.key in _INPUT_KINDS:
            self._inputs.put((record.namespace, record.name, write.manager), write.at, write.at)
        elif record.owner_links and _changes_pod_template(write) and (owners := record.owners):
            self._note_roll(write, owners)
        elif record.kind.custom:
            self._note_request(write, write.manager)

    def tick(self, now: float) -> None:
        while self._unexplained and now - self._unexplained[0].at >= PROMPT_REACTION:
            roll = self._unexplained.popleft()
            if roll.record.owner_links and not self._follows_a_request(roll):
                self._rolls.note(roll.record, roll.at)
                if roll.change is Change.ORDER:
                    self._reorders.note(roll.record, roll.at)
        for child in self._reorders.suspects():
            # The edit may be the mend, after which no further roll comes to end the streak.
            if self._was_edited_in(self._reorders.get(child), child.owners):
                self._reorders.end(child)
        self._requests.expire(now)
        self._rolls.expire(now)
        self._reorders.expire(now)
        self._inputs.expire(now)

    def forgotten(self, record: Record) -> None:
        self._rolls.end(record)
        self._reorders.end(record)

    def collect(self, scrape: Scrape) -> Iterator[Sample]:
        rolls, reorders = self._rolls.suspects(), self._reorders.suspects()
        counts = reorders | rolls
        # Workloads that roll together are one fault. The first by name stands for them, in every replica alike.
        shown: dict[Record, Record] = {}
        for child in sorted(counts, key=target_labels):
            if child.stream.live and (owners := child.owners):
                shown.setdefault(owners[0], child)
        ranks: defaultdict[Kind, dict[Record, float]] = defaultdict(dict)
        for owner, child in shown.items():
            if owner.stream.live:
                ranks[owner.kind][owner] = -counts[child]
        for owner in scrape.worst(ranks, Fault.THRASHING):
            child = shown[owner]
            labels = (*object_labels(owner), *target_labels(child), child.kind.resource.kind)
            if child in rolls:
                yield ROLLS.sample(labels, rolls[child])
            if child in reorders and (streak := self._reorders.get(child)):
                yield REORDERS.sample(labels, streak.rounds)

    def _note_roll(self, write: Write, owners: list[Record]) -> None:
        child, owner = write.record, owners[0]
        if child_written(write, owner) is not ByOperator.SURELY or self.policy.silences(Fault.THRASHING, owner, child):
            return
        # An edit that arrives after the roll which it caused ends the streak at the next roll.
        for streaks in (self._rolls, self._reorders):
            streak = streaks.get(child)
            if self._was_edited_in(streak, owners) or (streak and self._input_changed(owner, write, streak.began_at)):
                streaks.end(child)
        self._unexplained.append(write)

    def _was_edited_in(self, streak: Streak | None, owners: list[Record]) -> bool:
        return streak is not None and any(self._edits.latest(each) > streak.began_at for each in owners)

    def _note_request(self, event: Event, manager: str) -> None:
        if not event.record.owner_links:
            self._requests.put((event.record.kind, manager), event.at, event.at)

    def _follows_a_request(self, roll: Write) -> bool:
        """Whether somebody else has just changed another of the operator's kinds, such as a route that it serves."""
        return any(
            kind is not owner.kind
            and kind.resource.group == owner.kind.resource.group
            and manager != roll.manager
            and at >= roll.at - FOLLOWS_WITHIN
            for owner in roll.record.owners
            for (kind, manager), at in self._requests.items()
        )

    def _input_changed(self, owner: Record, roll: Write, since: float) -> bool:
        """Whether a ConfigMap or Secret that the owner names has changed, as when a certificate is renewed.

        Not by the operator itself: one that makes a new password at each reconcile is at fault.
        """
        return any(
            at > since
            and namespace == roll.record.namespace
            and manager != roll.manager
            and mention_of(name) in owner.mentions
            for (namespace, name, manager), at in self._inputs.items()
        )

    def memories(self) -> Sequence[Memory]:
        return [
            ObjectMemory(topic, Streak, streaks.newest_keys, streaks.get, partial(self._restore, streaks))
            for topic, streaks in (("template_rolls", self._rolls), ("template_reorders", self._reorders))
        ]

    def _restore(self, streaks: Streaks[Record], child: Record, streak: Streak, gap: Gap) -> None:
        if not self.policy.silences(Fault.THRASHING, child.subject, child):
            streaks.resume(child, streak, gap)


def _changes_pod_template(write: Write) -> bool:
    """In any way, since Pods restart for a new order of their variables too."""
    kind = write.record.kind
    if not (kind.key in ROLLOUT_KINDS or (kind.custom and _has_pod_template(kind))):
        return False
    return any(change.field.path.startswith("spec.template.") for change in write.edits)


def _has_pod_template(kind: Kind) -> bool:
    field = kind.tree.root
    for key in ("spec", "template", "spec", "containers"):
        if key not in field.children:
            return False
        field = field.children[key]
    return True
