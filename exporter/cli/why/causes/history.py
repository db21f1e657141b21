"""Words what a running exporter remembers, and takes its open findings for causes."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from exporter.cli.why.case import Case
from exporter.cli.why.causes.cause import Cause, Rank, listed, operators_fault
from exporter.findings.wording import age
from exporter.history.model import Entry, EntryType, PastFinding
from exporter.signals.rollouts.blame import Blame

_MAX_FINDINGS, _MAX_ENTRIES = 8, 20
# The faults that take longer to show than `why` can see. Of the others, its own view is the fresher one.
_RANKS = {
    "OperatorFieldFight": Rank.FIGHT,
    "OperatorHotLoop": Rank.LOOP,
    "OperatorRequestsFailing": Rank.LACKS_RIGHT,
    "OperatorChildThrashing": Rank.THRASHING,
    "OperatorChildMissing": Rank.MISSING_CHILD,
    "OperatorUnresponsive": Rank.UNANSWERED,
    "OperatorOverdue": Rank.OVERDUE,
    "OperatorFlapping": Rank.OTHER_FINDING,
    "OperatorNoopWrites": Rank.OTHER_FINDING,
}
_EVENTS = {
    EntryType.CREATED: "It was created{by}",
    EntryType.DELETED: "It was deleted{by}",
    EntryType.CHILD_CREATED: "{target} was created{by}",
    EntryType.CHILD_DELETED: "{target} was deleted{by}",
    EntryType.WRITE: "{paths} was written{by}",
    EntryType.STATE: "It became {entry.state}{why}",
    EntryType.ROLLOUT: "Its operator was rolled out{version}",
    EntryType.BLIND: "The exporter could not watch {target}{why}",
    EntryType.GAP: "The exporter was not running",
    EntryType.OMITTED: "Entries were left out",
}


@dataclass
class History:
    """The findings on an object and on its operator, and the object's timeline."""

    findings: list[PastFinding] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)

    def lines(self, now: float) -> Iterator[str]:
        for finding in self.findings[:_MAX_FINDINGS]:
            when = f"open for {_since(finding.began, now)}"
            if finding.ended is not None:
                when = f"lasted {_since(finding.began, finding.ended)}, ended {_since(finding.ended, now)} ago"
            yield f"[{when}] {finding.alert} on {finding.subject}: {finding.evidence}"
        for entry in self.entries[-_MAX_ENTRIES:]:
            repeats = f", {entry.count:,} times" * (entry.count > 1)
            lasted = f" in {_since(entry.at, entry.until)}" * (entry.until - entry.at >= 1)
            yield f"[{_since(entry.at, now)} ago] {_told(entry)}{repeats}{lasted}"

    def causes(self, case: Case, own: list[Cause]) -> list[Cause]:
        """`own`, with who deleted a missing child, and the open findings that `why` did not see for itself."""
        seen = {cause.rank for cause in own if not cause.needs_symptom}
        found = [self._with_deleter(cause) for cause in own]
        for finding in self.findings:
            rank = _RANKS.get(finding.alert)
            if finding.ended is None and rank and rank not in seen and not _is_back(finding, case):
                found.append(self._with_deleter(_as_cause(finding, rank, case)))
        return found

    def _with_deleter(self, cause: Cause) -> Cause:
        words = cause.summary.replace("/", " ").replace(",", " ").split()
        for entry in reversed(self.entries) if cause.rank is Rank.MISSING_CHILD else ():
            if entry.type is EntryType.CHILD_DELETED and entry.target and entry.target.name in words:
                if entry.by:
                    return replace(cause, details=(f"By the audit log, {entry.by} deleted it",))
                break
        return cause


def _as_cause(finding: PastFinding, rank: Rank, case: Case) -> Cause:
    is_its_own = (finding.group, finding.kind, finding.namespace, finding.name) == case.subject.key
    blame = Blame.OPERATOR if finding.blame == Blame.OPERATOR else Blame.UNKNOWN
    whose = "Both writers'" if rank is Rank.FIGHT else operators_fault(case) if blame is Blame.OPERATOR else "Not known"
    summary = finding.evidence if is_its_own else f"{finding.subject}: {finding.evidence}"
    details = (f"The exporter has seen this for {case.age(finding.began)} ({finding.alert})",)
    advice = ""
    if rank is Rank.LACKS_RIGHT:
        whose = f"{operators_fault(case)}, or that of whoever wrote its roles"
        advice = "Give it the right if that is a 403; otherwise its log has the server's reason. A restart may not help"
    return Cause(rank, summary, whose, blame, details, advice, needs_symptom=not (is_its_own or case.operated))


def _is_back(finding: PastFinding, case: Case) -> bool:
    child = (finding.labels.get("target_kind"), finding.labels.get("target_name"))
    is_there = any((node.obj.kind[1], node.obj.name) == child for node in case.tree.children)
    return finding.alert == "OperatorChildMissing" and is_there


def _told(entry: Entry) -> str:
    target = f"{entry.target.kind} {entry.target.name}".strip() if entry.target else ""
    why = ": ".join(filter(None, (entry.reason, entry.cause)))
    return _EVENTS[entry.type].format(
        entry=entry,
        by=f' by "{entry.by}"' if entry.by else "",
        target=target,
        version=f", at version {entry.version}" if entry.version else "",
        paths=(listed(list(entry.paths)) or entry.part) + (f" of {target}" if target else ""),
        why=f" ({why})" if why else "",
    )


def _since(start: float, end: float) -> str:
    return age(max(end - start, 0))
