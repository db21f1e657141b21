"""Which team a suspect or an operator belongs to, by the labels and annotations that the config's `team_keys` name."""

import sys
from collections.abc import Iterator, Sequence

import msgspec

from exporter.common.text import printable
from exporter.kube.selection import NAMESPACES
from exporter.objects.digest import NO_DIFFERENCE
from exporter.objects.facts import ObjectVersion
from exporter.objects.index import Index
from exporter.objects.records import POD, Record
from exporter.operators.directory import OperatorDirectory
from exporter.signals.support.metrics import OBJECT, OPERATOR, Metric, Sample, object_labels, operator_labels
from exporter.signals.support.policy import Policy
from exporter.signals.support.signal import Scrape, Signal

OBJECT_TEAM = Metric(
    "reconcile_object_team_info",
    "gauge",
    (*OBJECT, "team"),
    "Always 1: a suspect's team, by its own labels or annotations, else by its Namespace's. Only with `team_keys`.",
)
OPERATOR_TEAM = Metric(
    "reconcile_operator_team_info", "gauge", (*OPERATOR, "team"), "Always 1: the same for an operator's workload."
)

LONGEST_NAME = 63


class Teams(Signal):
    """Remembers the team of each object that names one. It must be collected after the signals that have suspects."""

    metrics = (OBJECT_TEAM, OPERATOR_TEAM)

    def __init__(self, index: Index, policy: Policy, operators: OperatorDirectory, keys: Sequence[str]) -> None:
        super().__init__(index, policy)
        self._operators = operators
        self._keys = keys
        self._teams: dict[Record, str] = {}
        # An operator that is deleted is down, and that is still its team's alert.
        self._of_operators: dict[tuple[str, str], str] = {}

    def sighted(self, seen: ObjectVersion) -> None:
        record, metadata = seen.record, seen.item.metadata
        if seen.metadata_change is NO_DIFFERENCE or record.kind.key == POD or record.intent is None:
            return
        maps = [msgspec.json.decode(raw) or {} for raw in (metadata.labels, metadata.annotations) if raw]
        names = (str(each.get(key) or "").strip() for key in self._keys for each in maps)
        if team := next(filter(None, names), None):
            self._teams[record] = sys.intern(printable(team, LONGEST_NAME))
        else:
            self._teams.pop(record, None)

    def forgotten(self, record: Record) -> None:
        self._teams.pop(record, None)

    def tick(self, now: float) -> None:
        tracked, known = self._operators.tracked, self._of_operators
        self._of_operators = {}
        for operator in {*tracked, *self._operators.primaries().values()}:
            key, record = operator_labels(operator), tracked[operator].record if operator in tracked else None
            exists = record is not None and record.kind.find(record.namespace, record.name) is record
            own = self._teams.get(record) if record and exists else known.get(key)
            if team := own or self._of_namespace(operator.namespace):
                self._of_operators[key] = team

    def collect(self, scrape: Scrape) -> Iterator[Sample]:
        for operator, team in self._of_operators.items():
            yield OPERATOR_TEAM.sample((*operator, team), 1)
        # An absent owner and a new one of its name are two records.
        teams = {
            object_labels(each): self._teams.get(each) or self._of_namespace(each.namespace) for each in scrape.subjects
        }
        for labels, found in teams.items():
            if found:
                yield OBJECT_TEAM.sample((*labels, found), 1)

    def _of_namespace(self, name: str) -> str | None:
        namespace = self.index.find(NAMESPACES.group, NAMESPACES.kind, "", name)
        return self._teams.get(namespace) if namespace else None
