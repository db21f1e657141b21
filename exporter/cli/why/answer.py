"""The answer, and its text. `why -o json` prints these structs as they stand, so their names are public."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct

from exporter.cli.why.case import Case
from exporter.cli.why.causes.cause import Cause, listed
from exporter.cli.why.causes.history import History
from exporter.cli.why.causes.operator import ready_pods
from exporter.cli.why.causes.silence import is_edit_unmarked
from exporter.cli.why.causes.status import status_says
from exporter.cli.why.evidence import sections, state_of
from exporter.cli.why.gather.reader import Gap
from exporter.cli.why.objects import Obj
from exporter.common.text import printable
from exporter.findings.wording import count
from exporter.objects.records import NOT_JUDGED
from exporter.state.verdict import State

_MAX_LINE = 400
_MAX_DETAILS = 3


class LikelyCause(Struct, frozen=True):
    """One cause. `blame` is object, operator or unknown."""

    summary: str
    whose: str
    blame: str
    details: tuple[str, ...]
    next: str


class NotSeen(Struct, frozen=True):
    """What one section lacks."""

    section: str
    what: list[str]
    why: str


class Answer(Struct, frozen=True, kw_only=True):
    """All that `why` says."""

    group: str
    kind: str
    namespace: str
    name: str
    exists: bool
    state: str
    headline: str
    # As namespace/name.
    operator: str | None = None
    # The likeliest first.
    causes: list[LikelyCause] = []
    evidence: dict[str, list[str]] = {}
    not_seen: list[NotSeen] = []
    # How many findings, open or ended, the exporter at --url has on it.
    past_findings: int = 0


def answer_for(case: Case, causes: list[Cause], history: History, gaps: Iterable[Gap]) -> Answer:
    subject = case.subject
    state = state_of(case, subject) if subject.spec or not case.operated else "deleted"
    past = list(history.lines(case.now))
    if not causes:
        headline = f"{subject.full_name} {_all_is_well(case)}"
    elif case.verdict.state is State.CONVERGED and subject.resource.custom:
        headline = f"{subject.full_name}: its status shows no fault, but there is one"
    else:
        headline = subject.full_name + (", an operator" if case.operated else "") + (f": {state}" if state else "")
    return Answer(
        **_identity(subject),
        exists=state != "deleted",
        state=case.verdict.state,
        headline=headline,
        operator=str(case.operator) if case.operator else None,
        causes=[LikelyCause(each.summary, each.whose, each.blame, each.details, each.advice) for each in causes],
        evidence=sections(case) | ({"History": past} if past else {}),
        past_findings=len(history.findings),
        not_seen=_not_seen(gaps),
    )


def answer_for_absent(subject: Obj, hint: str, history: list[str], gaps: Iterable[Gap]) -> Answer:
    return Answer(
        **_identity(subject),
        exists=False,
        state=State.UNKNOWN,
        headline=f"{subject.full_name} does not exist{hint}",
        evidence={"History": history} if history else {},
        not_seen=_not_seen(gaps),
    )


def _identity(obj: Obj) -> dict[str, Any]:
    return dict(zip(("group", "kind", "namespace", "name"), obj.key, strict=True))


def _all_is_well(case: Case) -> str:
    subject, verdict = case.subject, case.verdict
    if case.operated and case.operator and case.operator.workload:
        objects = count(sum(map(len, case.operated.values())), "object")
        pods = f"{len(ready_pods(case.operator))} of {count(case.operator.workload.desired_pods, 'Pod')} Ready"
        kinds = listed([kind.name for kind in case.operated])
        return f"is an operator that shows no fault: {pods}, {objects} of {kinds}"
    if verdict is NOT_JUDGED or not subject.resource.custom:
        state = state_of(case, subject)
        return "shows no fault" + (f": {state}" if state else "")
    words = {
        State.CONVERGED: "is healthy",
        State.PAUSED: "waits on purpose" if verdict.waiting else "is paused on purpose",
        State.FINISHED: "has finished",
    }.get(verdict.state, "shows no fault")
    line = f"{words}: {status_says(case, subject)}"
    if is_edit_unmarked(case) and verdict.state is not State.PAUSED:
        line += f". But nothing shows that its operator saw its edit of {case.age(subject.edited_at(case.now))} ago"
    return line


def _not_seen(gaps: Iterable[Gap]) -> list[NotSeen]:
    grouped = defaultdict(list)
    for gap in sorted(gaps):
        grouped[gap.section, gap.why].append(gap.what)
    return [NotSeen(section, what, why) for (section, why), what in grouped.items()]


def as_text(answer: Answer, *, in_full: bool) -> Iterator[str]:
    """Without `in_full`, an object that is in no trouble gets one line."""
    return (printable(line, _MAX_LINE) for line in _lines(answer, in_full))


def _lines(answer: Answer, in_full: bool) -> Iterator[str]:
    if answer.exists and not answer.causes and not in_full:
        unseen = list(dict.fromkeys(each.section for each in answer.not_seen))
        note = f" Not all could be read for: {', '.join(unseen)} (see --evidence)." if unseen else ""
        yield printable(answer.headline.rstrip("."), _MAX_LINE - len(note) - 1) + "." + note
        if answer.past_findings:
            yield from ("", "History", *(f"  {line}" for line in answer.evidence["History"]))
        return
    yield answer.headline
    if answer.causes:
        first, *others = answer.causes
        yield f"Cause: {first.summary}"
        yield from (f"       {detail}" for detail in first.details[:_MAX_DETAILS])
        yield f"Whose: {first.whose}"
        if first.next:
            yield f"Next:  {first.next}"
        for number, other in enumerate(others[:5]):
            yield f"{'       ' if number else 'Also:  '}{other.summary}"
    evidence = {title: list(lines) for title, lines in answer.evidence.items()}
    for gap in answer.not_seen:
        evidence.setdefault(gap.section, []).append(f"Not seen: {listed(gap.what, 8)} ({gap.why})")
    for title, lines in evidence.items():
        yield from ("", title)
        yield from (f"  {line}" for line in lines)
