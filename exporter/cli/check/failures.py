"""Turns the daemon's findings, and the writes that broke the quiet, into failures that name field and manager."""

from exporter.cli.check.quiet import Act, Disturbance
from exporter.cli.check.result import Failure, Name, Problem, name_of
from exporter.cli.check.subjects import Subject
from exporter.cli.explanations import explanation
from exporter.findings.evaluator import Finding
from exporter.findings.wording import count, kind_name
from exporter.objects.managers import UNKNOWN_MANAGER
from exporter.state import reasons
from exporter.state.verdict import UNCONVERGED

# By alert and form. While one of these rules has a suspect, that object has not converged.
AWAITED = {
    ("OperatorFinalizerStuck", ""): Problem.FINALIZER_STUCK,
    ("OperatorChildMissing", ""): Problem.CHILD_MISSING,
    ("OperatorUnresponsive", ""): Problem.UNANSWERED,
    ("OperatorRolloutStuck", ""): Problem.NOT_CONVERGED,
}
# These fail an object as soon as their condition holds. The other alerts are about what tests do on purpose, such as
# restarting the operator or making many objects, or about work that takes hours to fall due.
FORBIDDEN = {
    ("OperatorFieldFight", ""): Problem.FIGHT,
    ("OperatorFlapping", ""): Problem.FLAPPING,
    ("OperatorHotLoop", "object"): Problem.NOT_QUIET,
    ("OperatorChildThrashing", "recreation"): Problem.THRASHING,
}


def from_finding(problem: Problem, finding: Finding, subject: Subject) -> Failure:
    record, labels, detail = subject.record, finding.measurement.labels, finding.measurement.detail
    name = name_of(record)
    match problem:
        case Problem.NOT_CONVERGED:
            return not_converged(subject)
        case Problem.FLAPPING:
            return flapping(subject)
        case Problem.FINALIZER_STUCK:
            return Failure(problem, name, detail, None, "metadata.finalizers", _sorted(record.roles.finalizer_writers))
        case Problem.UNANSWERED if labels["evidence"] == "generation":
            return generation_lag(subject)
        case Problem.UNANSWERED:
            detail = "Nothing was written in answer to its last change, though such changes got an answer before"
    child = None
    if "target_name" in labels:
        kind = kind_name({"group": labels["target_group"], "kind": labels["target_kind"]})
        child = Name(kind, labels["target_namespace"], labels["target_name"])
    managers = tuple(labels[key] for key in ("manager", "undone_manager") if key in labels)
    field = labels.get("field")
    return Failure(problem, name, detail, None if child == name else child, field, managers or _operators(subject))


def not_converged(subject: Subject) -> Failure:
    record = subject.record
    if record.verdict.reason == reasons.GENERATION_LAG:
        return generation_lag(subject)
    if record.verdict.reason == reasons.CHILD_ROLLOUT:
        return Failure(Problem.NOT_CONVERGED, name_of(record), "A workload that it owns has not finished rolling out")
    verdict = subject.setback
    if verdict is None or record.own_verdict.state not in UNCONVERGED:
        detail = "It says that it has converged, but its work keeps failing or starting again"
        return Failure(Problem.NOT_CONVERGED, name_of(record), detail, None, "status", _operators(subject))
    why = explanation(verdict, (), "")
    field = ".".join(verdict.field) or "status"
    return Failure(Problem.NOT_CONVERGED, name_of(record), f"Not converged: {why}", None, field, _operators(subject))


def generation_lag(subject: Subject) -> Failure:
    record = subject.record
    detail = f"Its spec is at generation {record.generation}, and its status describes an earlier one"
    return Failure(Problem.UNANSWERED, name_of(record), detail, None, "observedGeneration", _operators(subject))


def flapping(subject: Subject) -> Failure:
    detail = f"It keeps breaking and recovering with no edit: {count(max(subject.relapses, 2), 'time')} so far"
    field = ".".join(subject.setback.field if subject.setback else ()) or "status"
    return Failure(Problem.FLAPPING, name_of(subject.record), detail, None, field, _operators(subject))


def not_quiet(subject: Subject, what: Disturbance, times: int, seconds: float) -> Failure:
    problem = {Act.NOOP: Problem.NOOP_WRITES, Act.CREATION: Problem.THRASHING, Act.DELETION: Problem.THRASHING}
    place = " of ".join(str(part) for part in (what.field, what.child) if part) or "it"
    is_named = what.manager != UNKNOWN_MANAGER
    who = f'"{what.manager}"' if is_named else "Something"
    detail = f"{who} {what.act.value.format(place)}: {count(times, 'time')} in {seconds:.0f}s"
    name, managers = name_of(subject.record), (what.manager,) if is_named else ()
    return Failure(problem.get(what.act, Problem.NOT_QUIET), name, detail, what.child, what.field, managers)


def _operators(subject: Subject) -> tuple[str, ...]:
    return _sorted(subject.record.roles.status_writers)


def _sorted(managers: frozenset[str]) -> tuple[str, ...]:
    return tuple(sorted(managers))
