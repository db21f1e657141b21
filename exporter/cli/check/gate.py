"""Decides a run of `check`: everything converges in time, and then stays quiet. No I/O, and time is passed in.

The daemon's rules say what has not converged, and what loops, flaps or is fought over. This adds the deadlines.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from exporter.assembly import Assembly
from exporter.cli.check import failures
from exporter.cli.check.convergence import Convergence
from exporter.cli.check.result import Checked, Failure, Outcome, Problem, Standing, name_of
from exporter.cli.check.settings import Settings
from exporter.cli.check.subjects import Subject, Subjects
from exporter.common.durations import spell
from exporter.config.annotations import EVERY_FAULT
from exporter.findings.evaluator import Finding, FindingEvaluator
from exporter.signals.support.metrics import KIND, TARGET
from exporter.signals.support.timing import ONE_RECONCILE, PROMPT_REACTION

# From this many relapses or reverts, an object that fails anyway is said to flap or to be fought over.
_TELLING = 2

_Findings = Mapping[Problem, Finding]


class Gate:
    """Follows the subjects through the command, the wait for convergence and the quiet."""

    def __init__(self, assembly: Assembly, evaluator: FindingEvaluator, settings: Settings) -> None:
        self.subjects = Subjects(settings, assembly.policy)
        # When the command ended, and when everything had first converged after that.
        self.began: float | None = None
        self.quiet_began: float | None = None
        self._index = assembly.index
        self._evaluator = evaluator
        self._settings = settings
        self._findings: Mapping[Subject, _Findings] = {}
        self._first_look: float | None = None
        self._index.attach(self.subjects)

    def begin(self, now: float) -> None:
        """The command has ended, or there is none. The time to converge runs from now."""
        self.subjects.command_runs, self.began = False, now

    def lost_sight(self, seconds: float) -> None:
        """What was not seen was not quiet, and does not use up the time to converge."""
        if self.began is not None:
            self.began += seconds
        self.quiet_began = None
        for subject in self.subjects:
            subject.was_quiet = False

    def doubt_noops(self) -> None:
        """A write whose change has not arrived yet looks like one that changed nothing."""
        for subject in self.subjects:
            if subject.failure and subject.failure.problem is Problem.NOOP_WRITES:
                subject.failure = None

    def update(self) -> None:
        """Evaluates the rules, and notes what each subject still owes and what it has done wrong."""
        self._evaluator.evaluate(ready=True)
        now, convergence = self._evaluator.history.at, Convergence(self._index)
        self._first_look = self._first_look or now
        self._findings = self._findings_by_subject()
        for subject in self.subjects:
            self._note_deletion(subject, now)
            if not subject.is_gone and subject.record.stream.live:
                self._note_convergence(subject, convergence, now)
            self._note_misconduct(subject, now)
        self._note_quiet(now)

    def outcome(self, now: float) -> Outcome | None:
        """The verdict as of the last `update`, or None while it is open. It holds only if the watches are current."""
        if self.began is None:
            return None
        if self.failures() or self._overdue(now):
            return Outcome.BROKEN
        if self.quiet_began is None or now - self.quiet_began < self._settings.quiet_for:
            return None
        # Where new objects keep coming, one is always on its way.
        if self.waiting() and now < self.last_call:
            return None
        if not any(subject.has_settled for subject in self._in_scope()):
            return Outcome.NOTHING_TO_CHECK
        return Outcome.SOUND if now >= self.last_call or not self._restless() else None

    def conclude(self, now: float) -> None:
        """Makes failures of what is overdue."""
        for subject, failure in self._overdue(now):
            self._fail(subject, failure)

    @property
    def last_call(self) -> float:
        """When the run ends at the latest: an object may use all its time to converge, and then be disturbed once."""
        return max(self._deadline, self.quiet_began or 0.0) + 2 * self._settings.quiet_for

    def failures(self) -> list[Failure]:
        found = (
            subject.failure for subject in self.subjects if subject.failure and self._counts(subject.failure, subject)
        )
        return sorted(found, key=lambda failure: (failure.problem.rank, failure.object))

    def waiting(self) -> list[Subject]:
        return [subject for subject in self.subjects if subject.waiting_for is not None]

    def checked(self, *, is_complete: bool) -> Iterator[Checked]:
        """Every subject. `is_complete` says that the run was not cut short."""
        for subject in sorted(self.subjects, key=lambda each: name_of(each.record)):
            name = name_of(subject.record)
            if self._is_left_out(subject):
                yield Checked(name, Standing.LEFT_OUT)
            elif subject.failure and self._counts(subject.failure, subject):
                yield Checked(name, Standing.FAILED)
            elif subject.waiting_for is not None:
                yield Checked(name, Standing.UNDECIDED, subject.waiting_for.detail)
            elif subject.is_gone and subject.left_owing:
                early = "It was deleted before --converge-within had passed"
                yield Checked(name, Standing.UNDECIDED, f"{subject.left_owing.detail}. {early}")
            elif subject.is_gone and not subject.has_settled:
                yield Checked(name, Standing.UNDECIDED, "It was deleted before it had converged")
            elif is_complete or subject.was_quiet:
                yield Checked(name, Standing.PASSED, subject.excuse)
            else:
                yield Checked(name, Standing.UNDECIDED)

    @property
    def _deadline(self) -> float:
        return math.inf if self.began is None else self.began + self._settings.converge_within

    def _in_scope(self) -> Iterator[Subject]:
        return (subject for subject in self.subjects if not self._is_left_out(subject))

    def _is_left_out(self, subject: Subject) -> bool:
        return all(self.subjects.excuses(fault, subject.record) for fault in EVERY_FAULT)

    def _restless(self) -> list[Subject]:
        return [subject for subject in self._in_scope() if not (subject.was_quiet or subject.is_gone)]

    def _findings_by_subject(self) -> Mapping[Subject, _Findings]:
        """Those about a built-in object with no owner in scope have no subject, and so are left out."""
        found: defaultdict[Subject, dict[Problem, Finding]] = defaultdict(dict)
        problems = failures.AWAITED | failures.FORBIDDEN
        for finding in self._evaluator.findings:
            problem, labels = problems.get((finding.rule.alert, finding.rule.form)), finding.measurement.labels
            if problem is None or self._is_on_a_child_left_out(problem, labels):
                continue
            group, name = finding.on(KIND) or ("", "")
            record = self._index.kinds[group, name].find(labels["object_namespace"], labels["object_name"])
            if record and (subject := self.subjects.of(record)):
                found[subject].setdefault(problem, finding)
        return found

    def _is_on_a_child_left_out(self, problem: Problem, labels: Mapping[str, str]) -> bool:
        child = self._index.find(*(labels.get(name, "") for name in TARGET))
        return child is not None and problem.fault in self.subjects.left_out(child)

    def _note_deletion(self, subject: Subject, now: float) -> None:
        """A test that cleans up must not hide that its object had had its time, and had not converged."""
        record, owed = subject.record, subject.waiting_for
        if owed is None:
            return
        is_finalizing = owed.problem is Problem.FINALIZER_STUCK
        if not subject.is_gone and (record.deleted_at is None or is_finalizing):
            return
        waited = now - max(subject.waiting_since, record.edited_at)
        # What an earlier run left behind may lie there for as long as this one takes to build its operator.
        is_leftover = max(subject.waiting_since, record.edited_at) <= (self._first_look or now)
        if waited > self._settings.converge_within and not is_leftover:
            self._fail(
                subject, replace(owed, detail=f"{owed.detail}. That lasted {spell(waited)}, until it was deleted")
            )
        elif waited > PROMPT_REACTION and not is_finalizing:
            subject.left_owing = owed
        subject.waiting_for = None

    def _note_convergence(self, subject: Subject, convergence: Convergence, now: float) -> None:
        findings = self._findings.get(subject, {})
        problem = next((each for each in failures.AWAITED.values() if each in findings), None)
        found = failures.from_finding(problem, findings[problem], subject) if problem else None
        owed, subject.excuse = convergence.judge(subject, found)
        if owed and not self._counts(self._best_name(subject, owed), subject):
            subject.excuse, subject.was_quiet = f"It would fail as {owed.problem}, which is silenced", True
            owed = None
        if owed is None:
            subject.has_settled |= subject.record.deleted_at is None
        else:
            subject.waited_until = now
            if subject.waiting_for is None:
                subject.waiting_since = now
        subject.waiting_for = owed

    def _note_misconduct(self, subject: Subject, now: float) -> None:
        # A test that edits an object again and again is no loop.
        is_driven = self.subjects.command_runs and now - subject.record.edited_at < self._settings.quiet_for
        for problem, finding in self._findings.get(subject, {}).items():
            is_forbidden = problem in failures.FORBIDDEN.values() and not (is_driven and problem is Problem.NOT_QUIET)
            if is_forbidden and finding.measurement.holds:
                self._fail(subject, failures.from_finding(problem, finding, subject))
        if subject.loop is not None:
            (what, repeats), subject.loop = subject.loop, None
            self._fail(subject, failures.not_quiet(subject, what, repeats.count, repeats.last - repeats.first))

    def _note_quiet(self, now: float) -> None:
        if self.quiet_began is None:
            if self.began is None or self.waiting():
                return
            self.quiet_began = now
            for subject in self.subjects:
                subject.activity.start_tally()
        # Each object has its own clock. Among a hundred that are each written once a minute, one always just was.
        for subject in self.subjects:
            activity = subject.activity
            since = max(self.quiet_began, activity.disturbed_at, subject.waited_until, subject.record.created_at)
            subject.was_quiet |= now - since >= self._settings.quiet_for and now >= activity.in_doubt_until

    def _overdue(self, now: float) -> Sequence[tuple[Subject, Failure]]:
        overdue = []
        if now >= self._deadline:
            for subject in self.waiting():
                # Once all had converged, a reconcile that shows in the status only disturbs the quiet.
                if subject.waiting_for and (self.quiet_began is None or now - subject.waiting_since > ONE_RECONCILE):
                    overdue.append((subject, subject.waiting_for))
        if self.quiet_began is not None and now >= self.last_call:
            for subject in self._restless():
                if subject.record.created_at <= self._deadline and (commonest := subject.activity.commonest()):
                    overdue.append((subject, failures.not_quiet(subject, *commonest, now - self.quiet_began)))
        return [each for each in overdue if self._counts(self._best_name(*each), each[0])]

    def _fail(self, subject: Subject, failure: Failure) -> None:
        failure = self._best_name(subject, failure)
        if not self._counts(failure, subject):
            # The writes that come with a silenced fault are silenced with it.
            subject.was_quiet = True
        elif subject.failure is None or failure.problem.rank < subject.failure.problem.rank:
            subject.failure = failure

    def _best_name(self, subject: Subject, failure: Failure) -> Failure:
        """A slow fight or flap shows first as an object that is never quiet, or that has not converged just now."""
        fight = self._findings.get(subject, {}).get(Problem.FIGHT)
        if failure.problem in (Problem.NOT_QUIET, Problem.NOT_CONVERGED, Problem.UNANSWERED):
            if fight and (fight.measurement.value or 0) >= _TELLING and failure.problem is Problem.NOT_QUIET:
                return failures.from_finding(Problem.FIGHT, fight, subject)
            if subject.relapses >= _TELLING and failure.child is None:
                return failures.flapping(subject)
        return failure

    def _counts(self, failure: Failure, subject: Subject) -> bool:
        return not self.subjects.excuses(failure.problem.fault, subject.record)
