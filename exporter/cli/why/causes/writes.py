"""Fights and loops, as the latest changes show them."""

import json
import re
from collections import Counter
from collections.abc import Iterator

from exporter.cli.why.case import Case
from exporter.cli.why.causes.cause import Cause, Rank, listed, operators_fault, sentence
from exporter.cli.why.objects import CONFIDENTIAL, Obj
from exporter.cli.why.replay import SeenWrite
from exporter.findings.wording import count
from exporter.objects.digest import WASTE, Change
from exporter.objects.managers import UNKNOWN_MANAGER
from exporter.signals.rollouts.blame import Blame
from exporter.signals.support.metrics import TARGET
from exporter.signals.support.policy import Fault
from exporter.state.values import find_all

# A loop is judged by its last minute, and must still be going.
_WINDOW = 60.0
_STILL_GOING = 5.0
# A short burst of writes with news in them is an ordinary reconcile.
_WASTED_WRITES, _USEFUL_WRITES, _USEFUL_SECONDS = 3, 8, 10.0
_ROLLS = 4
_NOTHING_NEW = {
    Change.TRANSITION: "It stamps a condition anew although the condition is as it was",
    Change.ORDER: "It writes the same list in another order each time",
    Change.NONE: "Those writes change nothing but managedFields",
    Change.TIMESTAMPS: "Those writes change nothing but times",
}
_STEP = re.compile(r"\[\]|[^.\[]+")
_MAX_VALUE = 60


def fight_causes(case: Case) -> Iterator[Cause]:
    by_field, told = case.replay.writes_by_field(), set()
    for finding in sorted(case.replayed("OperatorFieldFight"), key=lambda each: -(each.measurement.value or 0)):
        labels = finding.measurement.labels
        target, path = tuple(labels[name] for name in TARGET), labels["field"]
        writes = next(
            (some for (_, field), some in by_field.items() if field == path and some[0].obj.key == target), []
        )
        if not finding.measurement.holds or not writes or (target, path) in told:
            continue
        told.add((target, path))
        one, other = sorted((labels["manager"], labels["undone_manager"]))
        summary = f"{_writer(case, one)} and {_writer(case, other)} keep undoing each other"
        summary += f" on {_field(case, writes[-1].obj, path)}"
        last = {seen.write.manager: seen.obj for seen in writes}
        wishes = [f'"{name}" {_wish(last[name], path)}' for name in (one, other) if name in last]
        details = (listed(wishes), f'{_pace(case, writes)}, the last by "{writes[-1].write.manager}"')
        advice = "Give the field one owner, or make both want the same value. A restart does not help"
        yield Cause(Rank.FIGHT, summary, f'Both writers\': "{one}" and "{other}"', details=details, advice=advice)


def loop_causes(case: Case) -> Iterator[Cause]:
    if case.operated:
        yield from _fleet_loops(case)
    fought = {each.measurement.labels["field"] for each in case.replay.findings if each.rule.alert.endswith("Fight")}
    told, policy = set(), case.snapshot.assembly.policy
    for (uid, path), writes in sorted(case.replay.writes_by_field().items(), key=lambda each: -len(each[1])):
        last, obj = writes[-1]
        field = next(change.field for change in last.fields if change.field.path == path)
        if uid in told or path in fought or policy.silences(Fault.HOT_LOOP, last.record, None, last.manager, field):
            continue
        recent = [seen for seen in writes if case.now - seen.write.at <= _WINDOW]
        if _is_loop(case, recent):
            summary = f"{_writer(case, last.manager)} rewrites {_field(case, obj, path)} without pause"
            details = (_pace(case, recent), _NOTHING_NEW.get(last.change, f"It now {_wish(obj, path)}"))
        elif path.startswith("spec.template") and obj.uid != case.subject.uid and _is_endless_roll(case, writes):
            summary = f"{_writer(case, last.manager)} keeps rolling {obj}, with no edit of {case.subject}"
            details = (f"It changes {path}", _pace(case, writes))
        else:
            continue
        told.add(uid)
        is_operator = case.operated or last.manager in case.subject.operator_managers
        whose, blame = (operators_fault(case), Blame.OPERATOR) if is_operator else ("That writer's", Blame.UNKNOWN)
        advice = "This is a bug in the writer, and a restart does not cure it. Look for a fixed release"
        yield Cause(Rank.LOOP, sentence(summary), whose, blame, details, advice)


def _is_loop(case: Case, writes: list[SeenWrite]) -> bool:
    if len(writes) < _WASTED_WRITES or case.now - writes[-1].write.at > _STILL_GOING:
        return False
    seconds = max(writes[-1].write.at - writes[0].write.at, 1.0)
    is_waste = all(seen.write.change in WASTE for seen in writes[-_WASTED_WRITES:])
    # A very fast loop leaves only its last seconds in the watch cache.
    has_lasted = len(writes) >= _USEFUL_WRITES and (seconds >= _USEFUL_SECONDS or len(writes) > _WINDOW)
    return (len(writes) - 1) / seconds > case.limits.loop_rate and (is_waste or has_lasted)


def _is_endless_roll(case: Case, writes: list[SeenWrite]) -> bool:
    since = max(case.subject.edited_at(case.now), case.now - case.limits.thrash_for)
    return sum(seen.write.at > since for seen in writes) >= _ROLLS and not case.operated


def _fleet_loops(case: Case) -> Iterator[Cause]:
    for kind in case.operated:
        wasted = [
            seen
            for seen in case.replay.writes
            if seen.obj.resource == kind and seen.write.change in WASTE and case.now - seen.write.at <= _WINDOW
        ]
        objects = len({seen.obj.uid for seen in wasted})
        seconds = max(case.now - wasted[0].write.at, 1.0) if wasted else 1.0
        if objects > case.limits.fleet_objects and len(wasted) / seconds > case.limits.fleet_rate:
            paths = Counter(change.field.path for seen in wasted for change in seen.write.fields)
            summary = f"{objects:,} objects of {kind.name} keep getting writes with nothing new"
            summary += "".join(f", to {path}" for path, _ in paths.most_common(1))
            details = (_pace(case, wasted), _NOTHING_NEW[wasted[-1].write.change])
            yield Cause(Rank.LOOP, summary, operators_fault(case), Blame.OPERATOR, details, "Look for a fixed release")


def _writer(case: Case, manager: str) -> str:
    if manager == UNKNOWN_MANAGER:
        return "a writer that leaves no name"
    is_operator = case.operator and manager in case.subject.operator_managers
    return f'"{manager}" ({case.operator_name})' if is_operator else f'"{manager}"'


def _field(case: Case, obj: Obj, path: str) -> str:
    return path if obj.uid == case.subject.uid else f"{path} of {obj}"


def _pace(case: Case, writes: list[SeenWrite]) -> str:
    return f"{count(len(writes), 'write')} in the last {case.age(writes[0].write.at)}"


def _wish(obj: Obj, path: str) -> str:
    """The value that a version has in a field, if that is one plain value and does not look like a secret."""
    values = find_all(obj.body, _STEP.findall(path))
    if not values and "*" not in path and not path.startswith("metadata.") and "elector" not in path:
        return "removes it"
    if len(values) != 1 or CONFIDENTIAL.search(path) or len(shown := json.dumps(values[0])) > _MAX_VALUE:
        return "sets its own value"
    return f"sets it to {shown}"
