"""Sorts a timeline's entries into the lanes of its drawing."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from exporter.findings import wording
from exporter.history.model import Entry, EntryType, Timeline
from exporter.web.timeline import words

# Of writers, and of children. Those with the fewest events share one more.
MOST_LANES = 8


class Lane(NamedTuple):
    title: str
    summary: str
    entries: list[Entry]


class Fight(NamedTuple):
    """Two managers, and a field on which they undo each other."""

    field: str
    managers: tuple[str, str]

    def has(self, entry: Entry) -> bool:
        return entry.type is EntryType.WRITE and entry.by in self.managers and self.field in entry.paths


def fights(timeline: Timeline) -> list[Fight]:
    """Only a finding makes a fight: two writers of one field may just as well agree."""
    labelled = (
        each.labels for each in timeline.findings if {"field", "manager", "undone_manager"} <= each.labels.keys()
    )
    return [Fight(labels["field"], (labels["manager"], labels["undone_manager"])) for labels in labelled]


def writer_lanes(timeline: Timeline) -> list[Lane]:
    """The two sides of the first fight are neighbours."""
    writes = [entry for entry in timeline.entries if entry.type is EntryType.WRITE]
    fighters = sorted(manager for fight in fights(timeline)[:1] for manager in fight.managers)
    groups = _grouped(writes, lambda entry: words.writer(entry.by), "writers", fighters)
    return [Lane(title, _of_writes(entries), entries) for title, entries in groups.items()]


def child_lanes(timeline: Timeline) -> list[Lane]:
    changes = [each for each in timeline.entries if each.type in (EntryType.CHILD_CREATED, EntryType.CHILD_DELETED)]
    groups = _grouped(changes, lambda entry: words.child(entry.target), "children")
    return [Lane(title, _of_changes(entries), entries) for title, entries in groups.items()]


def state_summary(timeline: Timeline) -> str:
    """The states that it entered most often."""
    entered: Counter[str] = Counter()
    for entry in timeline.entries:
        if entry.type is EntryType.STATE:
            entered[entry.state] += entry.count
    return ", ".join(f"{state} {_times(count)}" for state, count in entered.most_common(2) if count > 1)


def _grouped(
    entries: Iterable[Entry], title_of: Callable[[Entry], str], plural: str, first: Sequence[str] = ()
) -> dict[str, list[Entry]]:
    groups = defaultdict(list)
    for entry in entries:
        groups[title_of(entry)].append(entry)
    busiest = sorted(groups, key=lambda title: -_total(groups[title]))
    titles = [title for title in dict.fromkeys([*first, *busiest]) if title in groups]
    if len(titles) <= MOST_LANES + 1:
        return {title: groups[title] for title in titles}
    rest = titles[MOST_LANES:]
    shared = {f"{len(rest)} other {plural}": [entry for title in rest for entry in groups[title]]}
    return {title: groups[title] for title in titles[:MOST_LANES]} | shared


def _of_writes(entries: Sequence[Entry]) -> str:
    targets: Counter[str] = Counter()
    for entry in entries:
        targets[words.child(entry.target) or f"the {entry.part}"] += entry.count
    most = "" if len(targets) == 1 else ", most"
    return f"{wording.count(_total(entries), 'write')}{most} to {targets.most_common(1)[0][0]}"


def _of_changes(entries: Sequence[Entry]) -> str:
    created = _total(entry for entry in entries if entry.type is EntryType.CHILD_CREATED)
    counts = {"created": created, "deleted": _total(entries) - created}
    summary = ", ".join(f"{verb} {_times(count)}" for verb, count in counts.items() if count)
    deleters = {entry.by for entry in entries if entry.type is EntryType.CHILD_DELETED and entry.by}
    return f"{summary} by {deleters.pop()}" if len(deleters) == 1 else summary


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"


def _total(entries: Iterable[Entry]) -> int:
    return sum(entry.count for entry in entries)
