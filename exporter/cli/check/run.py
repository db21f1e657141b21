"""One run of `check` from start to end: the watches, the command, and the waits that the gate asks for."""

import asyncio
import signal
import time
from collections.abc import Iterator

import uvloop

from exporter.cli.check.audit_log import AuditLog
from exporter.cli.check.catch_up import CatchUp
from exporter.cli.check.gate import Gate
from exporter.cli.check.noops import NoopCounter
from exporter.cli.check.process import CommandLine, Process
from exporter.cli.check.result import Checked, Failure, Outcome, Problem, Result, Standing
from exporter.cli.check.settings import Settings
from exporter.cli.output import warn
from exporter.cli.report.progress import ProgressBar
from exporter.cli.report.watch import LiveCluster
from exporter.common.durations import spell
from exporter.daemon.unmatched import unmatched_kind_names
from exporter.findings import wording
from exporter.kube import failures
from exporter.kube.failures import Reason

EXIT_STATUSES = {
    Outcome.SOUND: 0,
    Outcome.BROKEN: 1,
    Outcome.COMMAND_FAILED: 1,
    Outcome.COULD_NOT_CHECK: 2,
    Outcome.NOTHING_TO_CHECK: 3,
}
# For how long in all the watches may be down or behind once the command has ended.
PATIENCE = 15.0
# A watch that takes longer than this to deliver what a list has shown is behind.
_USUAL_LAG = 2.0
# The most of its time that a run spends on evaluating, so that it keeps up with a large cluster.
_BUSY_SHARE = 0.1
_KINDS_NAMED = 8


class _CannotCheck(Exception):
    """No verdict can be trusted. The message says why."""


class Run:
    """Feeds the gate until it has a verdict."""

    def __init__(self, cluster: LiveCluster, settings: Settings, audit_log: str | None, progress: ProgressBar) -> None:
        self._cluster = cluster
        self._settings = settings
        self._progress = progress
        self._gate = Gate(cluster.assembly, cluster.evaluator, settings)
        self._noops = NoopCounter(cluster, self._gate.subjects, settings.quiet_for)
        self._audit_log = AuditLog(audit_log, cluster.assembly, self._gate.subjects) if audit_log else None
        self._catch_up = CatchUp(cluster.index)
        cluster.index.attach(self._catch_up)
        self._process: Process | None = None
        self._began = time.monotonic()
        self._update_due = 0.0
        self._blind_for = 0.0
        self._notes: dict[str, None] = {}

    def run(self, command: CommandLine) -> Result:
        try:
            return uvloop.run(self._run(command))
        finally:
            self._progress.clear()
            if self._audit_log:
                self._audit_log.close()

    async def _run(self, command: CommandLine) -> Result:
        for number in (signal.SIGHUP, signal.SIGQUIT):
            # Under nohup it is ignored, and must stay so for the command.
            if signal.getsignal(number) is not signal.SIG_IGN:
                asyncio.get_running_loop().add_signal_handler(number, self._signalled, number)
        async with self._cluster.watching(self._progress, self._signalled), asyncio.TaskGroup() as tasks:
            counting = tasks.create_task(self._noops.run())
            try:
                return self._result(await self._check(command))
            except _CannotCheck as why:
                return self._result(Outcome.COULD_NOT_CHECK, str(why))
            finally:
                counting.cancel()

    def _signalled(self, number: int) -> None:
        self._cluster.interrupt(number)
        if self._process:
            self._process.pass_on(number)

    async def _check(self, command: CommandLine) -> Outcome:
        cluster = self._cluster
        await cluster.await_relists()
        if cluster.interrupted_by:
            return Outcome.INTERRUPTED
        self._gate.update()
        if blindness := self._blindness():
            raise _CannotCheck(blindness + (" The command was not run." if command.words else ""))
        self._progress.clear()
        warn("watching; running the command" if command.words else "watching")
        status = await self._run_command(command) if command.words else 0
        if status and not cluster.interrupted_by:
            return Outcome.COMMAND_FAILED
        self._gate.begin(cluster.clock())
        while not cluster.interrupted_by:
            if outcome := await self._look():
                return outcome
        return Outcome.BROKEN if self._failures() else Outcome.INTERRUPTED

    async def _run_command(self, command: CommandLine) -> int:
        self._gate.subjects.command_runs = True
        try:
            self._process = Process(command)
        except OSError as error:
            raise _CannotCheck(f"Cannot run {command.words[0]}: {error.strerror}.") from None
        # The names of the kinds that are refused now, and since when some kind has been down.
        refused: set[str] = set()
        saw_all_at = time.monotonic()
        while (status := self._process.status) is None:
            await self._step()
            kinds = self._cluster.index.kinds.values()
            refused -= {kind.name for kind in kinds if kind.up}
            refused |= {
                kind.name for kind in kinds for each in kind.streams.values() if each.failure == Reason.FORBIDDEN
            }
            if all(kind.up for kind in kinds):
                saw_all_at = time.monotonic()
            elif time.monotonic() - saw_all_at > PATIENCE:
                self._notes[
                    "Some watches were down while the command ran, so a passing fault may have been missed."
                ] = None
        self._gate.update()
        if not status and (unseen := refused - {kind.name for kind in self._cluster.index.kinds.values()}):
            raise _CannotCheck(f"{_some(sorted(unseen))} came and went unseen. {wording.cause(Reason.FORBIDDEN)}")
        return status

    async def _step(self) -> None:
        await self._cluster.step()
        if self._audit_log:
            self._audit_log.read()
        if (began := time.monotonic()) >= self._update_due:
            self._gate.update()
            self._update_due = began + (time.monotonic() - began) / _BUSY_SHARE

    async def _look(self) -> Outcome | None:
        """Lets a moment pass, and returns the verdict if it is known by then."""
        began = time.monotonic()
        await self._step()
        if any(failure.problem is not Problem.NOOP_WRITES for failure in self._gate.failures()):
            return self._settle_on(Outcome.BROKEN)
        if blindness := self._blindness():
            self._lost_sight(time.monotonic() - began, blindness)
            return None
        self._show_progress()
        if self._provisional() is None or not await self._is_current():
            return None
        self._gate.update()
        return self._settle_on(self._provisional())

    def _provisional(self) -> Outcome | None:
        now = self._cluster.clock()
        outcome = Outcome.BROKEN if self._noops.failures else self._gate.outcome(now)
        is_early = outcome is Outcome.SOUND and not self._noops.is_satisfied() and now < self._gate.last_call
        return None if is_early else outcome

    def _settle_on(self, outcome: Outcome | None) -> Outcome | None:
        if outcome is Outcome.BROKEN and not self._blindness():
            self._gate.conclude(self._cluster.clock())
        elif outcome in (Outcome.SOUND, Outcome.NOTHING_TO_CHECK):
            cluster = self._cluster
            if failed := sorted({*cluster.index.observer_errors.counts, *cluster.overview().failed_signals}):
                raise _CannotCheck(f"A bug in the exporter stopped {_some(failed)}. The log says where.")
        return outcome

    async def _is_current(self) -> bool:
        """Whether the watches promptly deliver all that a fresh list shows."""
        cluster, began = self._cluster, time.monotonic()
        try:
            async with asyncio.timeout(PATIENCE):
                await self._catch_up.list_afresh(cluster.client, cluster.selection)
        except (failures.Failure, TimeoutError) as error:
            reason = error.reason if isinstance(error, failures.Failure) else Reason.TIMEOUT
            await asyncio.sleep(_USUAL_LAG)
            self._lost_sight(time.monotonic() - began, f"The last list failed ({reason}). {wording.cause(reason)}")
            return False
        listed_at = time.monotonic()
        while self._catch_up.kinds_behind():
            if time.monotonic() - listed_at > _USUAL_LAG:
                await self._await_catching_up(listed_at)
                return False
            await cluster.step()
        return not self._blindness()

    async def _await_catching_up(self, since: float) -> None:
        while (behind := self._catch_up.kinds_behind()) and not self._cluster.interrupted_by:
            await self._step()
            self._gate.doubt_noops()
            self._noops.failures.clear()
            seconds, since = time.monotonic() - since, time.monotonic()
            self._lost_sight(seconds, f"The watch of {_some(behind)} is behind what the API server lists.")

    def _lost_sight(self, seconds: float, why: str) -> None:
        self._gate.lost_sight(seconds)
        self._blind_for += seconds
        self._progress.waiting("Blind     ", self._blind_for, PATIENCE, "waiting for the watches")
        # An operator may install CRDs for as long as it may take to converge, and each has to be listed.
        if self._blind_for > PATIENCE + (self._settings.converge_within if self._cluster.awaits_a_list() else 0):
            raise _CannotCheck(why)

    def _blindness(self) -> str | None:
        """Which kinds cannot be watched just now, and why."""
        if all(kind.up for kind in self._cluster.index.kinds.values()):
            return None
        sentences = []
        for reason, kinds in wording.by_reason(self._cluster.overview().blind).items():
            sentences += [f"Blind to {_some(kinds)} ({reason}).", wording.cause(reason)]
            if reason == Reason.FORBIDDEN:
                sentences.append("Grant them, or leave the kinds out with --exclude or --namespaces.")
        return " ".join(sentences)

    def _show_progress(self) -> None:
        gate, now = self._gate, self._cluster.clock()
        if waiting := gate.waiting():
            note = f"{wording.count(len(waiting), 'object')} to go"
            self._progress.waiting("Converging", now - (gate.began or now), self._settings.converge_within, note)
        else:
            note = "Ctrl-C reports now"
            self._progress.waiting("Quiet     ", now - (gate.quiet_began or now), self._settings.quiet_for, note)

    def _failures(self) -> list[Failure]:
        found = self._gate.failures()
        # The audit log tells the same as the metrics, and more.
        named = {(each.child or each.object).kind for each in found if each.problem is Problem.NOOP_WRITES}
        return found + [failure for kind, failure in self._noops.failures.items() if kind not in named]

    def _result(self, outcome: Outcome, why: str = "") -> Result:
        found = self._failures()
        objects = list(self._gate.checked(is_complete=outcome is Outcome.SOUND))
        failed = {failure.object for failure in found}
        objects = [Checked(each.object, Standing.FAILED) if each.object in failed else each for each in objects]
        return Result(
            outcome=outcome,
            exit_status=EXIT_STATUSES.get(outcome, 128 + (self._cluster.interrupted_by or 0)),
            summary=why or self._summary(outcome, found, objects),
            seconds=round(time.monotonic() - self._began, 1),
            command_status=self._process.status if self._process else None,
            failures=found,
            objects=objects,
            notes=list(self._all_notes()),
        )

    def _summary(self, outcome: Outcome, found: list[Failure], objects: list[Checked]) -> str:
        match outcome:
            case Outcome.SOUND:
                passed = wording.count(sum(each.standing is Standing.PASSED for each in objects), "custom resource")
                gone = sum(subject.is_gone for subject in self._gate.subjects)
                deleted = f" Deleted during the run: {gone:,}." if gone else ""
                return f"{passed} settled, and all was quiet for {spell(self._settings.quiet_for)}.{deleted}"
            case Outcome.BROKEN:
                return f"{wording.count(len(found), 'failure')} among {wording.count(len(objects), 'custom resource')}."
            case Outcome.COMMAND_FAILED:
                return f"The command exited with status {self._process.status if self._process else None}."
            case Outcome.INTERRUPTED:
                return "A signal ended the check before its verdict."
        if any(each.standing is Standing.UNDECIDED for each in objects):
            return "Every custom resource was deleted before it had converged or had used up --converge-within."
        if objects:
            return "Every custom resource in scope is left out."
        return "No custom resource was in scope. Check the cluster, --include and --namespaces."

    def _all_notes(self) -> Iterator[str]:
        cluster, subjects = self._cluster, self._gate.subjects
        yield from (*self._notes, *self._noops.notes, *subjects.bad_annotations)
        yield from self._audit_log.notes if self._audit_log else ()
        yield from (f"--ignore {glob} matched no object." for glob in sorted(map(str, subjects.unmatched_globs)))
        if (served := cluster.watcher.custom_kinds_served) is not None:
            # The command may have installed more kinds, and removed them again.
            kinds = {
                *served,
                *(each.record.kind.key for each in subjects),
                *(k.key for k in cluster.index.custom_kinds()),
            }
            yield from unmatched_kind_names(cluster.config, cluster.selection, kinds)


def _some(names: list[str]) -> str:
    return wording.first_few(names, _KINDS_NAMED)
