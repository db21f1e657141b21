"""What a pipeline demands of convergence beyond the daemon's rules, and what it cannot demand without a kubelet.

The daemon wants precedents before it calls a silence a fault. In a pipeline the operator under test is known to be due.
"""

from collections import defaultdict
from functools import cached_property
from itertools import islice

from exporter.cli.check import failures
from exporter.cli.check.result import Failure, Problem, name_of
from exporter.cli.check.subjects import Subject
from exporter.objects.condition_stamps import OLD_STAMPS
from exporter.objects.index import Index
from exporter.objects.managers import is_kubectl_or_kubernetes
from exporter.objects.records import JOB, POD, Kind, Record
from exporter.signals.freshness.creations import MAX_COMPARED
from exporter.signals.freshness.dependencies import Dependencies
from exporter.state import reasons
from exporter.state.judge import ROLLOUT_KINDS
from exporter.state.verdict import UNCONVERGED, State

_WORKLOADS = ROLLOUT_KINDS | {JOB, POD}
_DONE = (State.CONVERGED, State.FINISHED)


class Convergence:
    """Judges the subjects at one moment."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._dependencies: dict[Kind, Dependencies | None] = {}

    def judge(self, subject: Subject, found: Failure | None) -> tuple[Failure | None, str | None]:
        """What the subject still owes, or else why it is excused, if it is. `found` is what the daemon's rules say."""
        record = subject.record
        verdict = record.verdict
        if found is not None and found.problem.rank < Problem.NO_STATUS.rank:
            return found, None
        if _lacks_a_status(record):
            if found is None and self._is_somebody_elses(record):
                return None, "It has no status, and lacks the parent or the controller that the others of its kind have"
            return Failure(Problem.NO_STATUS, name_of(record), "Nothing has written its status", None, "status"), None
        if found is not None and found.problem is Problem.UNANSWERED:
            return found, None
        if verdict.state in UNCONVERGED and verdict.reason != reasons.GENERATION_LAG:
            if child := self._child_that_nothing_runs(record):
                return None, f"Its readiness is not checked: nothing in this cluster runs its {name_of(child)}"
            # Besides the rules' suspects: a run that has not ended, and a child that gives way to its owner.
            return failures.not_converged(subject), None
        if found is not None:
            return found, None
        # An operator that stamps a condition only when that changes is known by leaving the stamps behind in a write.
        has_old_stamps = verdict.reason == OLD_STAMPS.reason and record.kind.restamps_conditions is None
        if has_old_stamps and (subject.edit_is_unanswered or not subject.was_edited):
            return failures.generation_lag(subject), None
        return None, _doubt(subject)

    def _is_somebody_elses(self, record: Record) -> bool:
        kind = record.kind
        if kind not in self._dependencies:
            answered = list(islice((each for each in kind.records() if each.roles.status_writers), MAX_COMPARED))
            kinds = self._index.custom_kinds()
            self._dependencies[kind] = Dependencies(answered, kinds, _is_served) if answered else None
        dependencies = self._dependencies[kind]
        return dependencies is not None and dependencies.waiting_since(record) is None

    def _child_that_nothing_runs(self, owner: Record) -> Record | None:
        """The workload that the owner waits for in vain, as in envtest. A fault that it reports is no such wait."""
        own = owner.own_verdict
        children = self._unready_workloads.get(owner)
        if not children or own.state is State.FAILING or own.points_at_object or any(map(_is_run, children)):
            return None
        return children[0]

    @cached_property
    def _unready_workloads(self) -> dict[Record, list[Record]]:
        """By owner, and by the owner's owners."""
        workloads: defaultdict[Record, list[Record]] = defaultdict(list)
        for key in sorted(_WORKLOADS & self._index.kinds.keys()):
            for child in self._index.kinds[key].records():
                if child.owner_links and child.verdict.state not in _DONE:
                    for owner in child.owners:
                        for each in (owner, *owner.owners):
                            workloads[each].append(child)
        return workloads


def _is_run(workload: Record) -> bool:
    """Whether a part of Kubernetes has written its status. A test that writes one in their place is not that."""
    return any(
        is_kubectl_or_kubernetes(each) and not each.startswith("kubectl") for each in workload.roles.status_writers
    )


def _is_served(record: Record) -> bool:
    return not _lacks_a_status(record)


def _lacks_a_status(record: Record) -> bool:
    """Whether it has none, or only its CRD's default, although its kind is made to have one."""
    resource, intent = record.kind.resource, record.intent
    is_due = resource.status_subresource and resource.status_has_fields and intent is not None and intent.expects_status
    is_unwritten = record.own_verdict.reason in (reasons.NO_STATUS, reasons.NO_CONTROLLER)
    return is_due and is_unwritten and not record.roles.status_writers


def _doubt(subject: Subject) -> str | None:
    """What passes only because nothing tells against it."""
    record = subject.record
    verdict = record.verdict
    if verdict.state is State.FINISHED and verdict.reason == reasons.FAILED:
        return "Its run ended badly, which is not held against the operator"
    if verdict.state is State.PAUSED:
        return f"It is paused, or waits on purpose ({verdict.reason})"
    if verdict.reason == reasons.NO_STATUS:
        return None
    if subject.edit_is_unanswered and record.observed_generation is None:
        return "Nothing followed its last edit, and it reports no observedGeneration to tell whether that was seen"
    if verdict.state is State.UNKNOWN:
        return "Its status does not tell whether it has converged; `explain` says why, and a profile can teach it"
    return None
