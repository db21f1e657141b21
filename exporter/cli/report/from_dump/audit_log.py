"""Judges a dump's audit log, and adds what it shows to the overview of the dump's objects."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from exporter.cli.dumps import Dump
from exporter.cli.report.from_dump.replay import Replay
from exporter.cli.report.from_dump.snapshot import Snapshot
from exporter.cli.report.from_dump.survey import LogSurvey
from exporter.cli.report.progress import ProgressBar
from exporter.config import Config
from exporter.findings import wording
from exporter.findings.model import OperatorSummary, Overview, Suspect
from exporter.findings.overview import with_suspects
from exporter.kube.model import Resource
from exporter.kube.selection import Selection
from exporter.objects.records import LEASE, KindKey
from exporter.operators.directory import Operator
from exporter.operators.rbac import USER_PREFIX
from exporter.state.judge import Judge


class AuditSummary(NamedTuple):
    """What the audit log covered. `report -o json` prints it under these names."""

    events: int
    began_at: float
    ended_at: float
    # The operators whose requests it has, as namespace/name.
    operators: list[str]
    # Whether some are named after their ServiceAccounts, for want of their workloads.
    named_by_account: bool
    # The watched kinds, as Kind.group, whose writes are logged without the resulting object.
    kinds_without_bodies: list[str]


class AuditLog:
    """The audit events of one dump."""

    def __init__(
        self, dump: Dump, span: tuple[float, float], resources: dict[KindKey, Resource], progress: ProgressBar
    ) -> None:
        self._dump = dump
        self._span = span
        self._resources = resources
        self._progress = progress
        by_plural = {(each.group, each.plural): each for each in resources.values()}
        self._survey = LogSurvey(dump, by_plural, self._progress_of(0.0, 0.2))
        self._accounts: set[str] = set()
        self._operators: dict[str, Operator | None] = {}
        self._named_by_account = False

    def judge(
        self, snapshot: Snapshot, overview: Overview, selection: Selection, judge: Judge, config: Config
    ) -> tuple[Overview, AuditSummary]:
        survey = self._survey
        self._accounts = survey.operator_accounts(selection)
        resources = self._resources | {(each.group, each.kind): each for each in survey.written.values()}
        watched = [
            each
            for each in resources.values()
            if (selection.wants(each) if each.custom else each in selection.built_ins())
        ]
        replay = Replay(self._dump, survey, watched, lambda user: self._operator_of(user, snapshot), judge, config)
        found = replay.run(selection.namespaces, self._progress_of(0.2, 0.8))
        by_kind = self._operators_by_kind(overview)
        suspects = [
            replace(suspect, operator=_operator_for(suspect, by_kind))
            for suspect in found
            if _is_included(suspect, selection, watched)
        ]
        names = sorted({_name(operator) for operator in self._operators.values() if operator})
        known = {each.operator for each in overview.operators}
        others = [_unseen(name, by_kind) for name in names if name not in known]
        overview = replace(
            overview,
            operators=overview.operators + others,
            suspects_dropped=overview.suspects_dropped + replay.suspects_dropped,
            failed_signals=sorted({*overview.failed_signals, *replay.failed_signals}),
        )
        bare = (survey.written[key] for key in survey.without_bodies)
        bare_names = sorted(each.name for each in bare if each in watched and (each.group, each.kind) != LEASE)
        summary = AuditSummary(survey.events, *self._span, names, self._named_by_account, bare_names)
        return with_suspects(overview, suspects), summary

    def _operator_of(self, user: str, snapshot: Snapshot) -> Operator | None:
        if user not in self._operators:
            operator = snapshot.operators.of_user(user)
            if operator is None and not snapshot.has_rbac_and_workloads and user in self._accounts:
                namespace, _, account = user.removeprefix(USER_PREFIX).partition(":")
                operator, self._named_by_account = Operator(namespace, account), True
            self._operators[user] = operator
        return self._operators[user]

    def _operators_by_kind(self, overview: Overview) -> dict[str, str]:
        """As the objects tell, and otherwise whoever writes the kind's status most."""
        by_kind = {}
        for key, writers in self._survey.status_writers.items():
            operator = self._operators.get(writers.most_common(1)[0][0])
            if operator and key in self._survey.written:
                by_kind[self._survey.written[key].name] = _name(operator)
        return by_kind | {each.kind: each.operator for each in overview.kinds if each.operator}

    def _progress_of(self, before: float, share: float) -> Callable[[float], None]:
        began, ended = self._span
        return lambda at: self._progress.judging(before + share * (at - began) / (ended - began or 1), "the audit log")


def _name(operator: Operator) -> str:
    return wording.qualified(operator.namespace, operator.name)


def _operator_for(suspect: Suspect, by_kind: dict[str, str]) -> str | None:
    """As in an alert, an object's trouble goes to its kind's operator. Failing that, it goes to whoever wrote."""
    of_kind = None if "operator" in suspect.labels else by_kind.get(wording.kind_name(suspect.labels))
    return of_kind or suspect.operator


def _unseen(operator: str, by_kind: dict[str, str]) -> OperatorSummary:
    kinds = sorted(kind for kind, name in by_kind.items() if name == operator)
    return OperatorSummary(operator=operator, kinds=kinds, ready_pods=None, desired_pods=None, faults=0, suspects=0)


def _is_included(suspect: Suspect, selection: Selection, watched: list[Resource]) -> bool:
    """With `--include`, a loop on a built-in object counts only under an owner of an included kind."""
    if not selection.include or "operator" in suspect.labels:
        return True
    return any(each.custom and each.name == wording.kind_name(suspect.labels) for each in watched)
