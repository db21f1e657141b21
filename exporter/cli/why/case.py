"""All that was read about one object, and what the daemon's signals make of it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from exporter.cli.why.gather.operator import FoundOperator
from exporter.cli.why.gather.rbac import Rbac
from exporter.cli.why.gather.references import Reference
from exporter.cli.why.gather.tree import Node
from exporter.cli.why.objects import Obj
from exporter.cli.why.replay import Replay
from exporter.cli.why.snapshot import Snapshot, is_about
from exporter.config.thresholds import Thresholds
from exporter.findings import wording
from exporter.findings.evaluator import Finding
from exporter.kube.model import Resource
from exporter.objects.records import KindKey
from exporter.state.verdict import Verdict


@dataclass(kw_only=True)
class Case:
    """The input of `causes` and `evidence`."""

    now: float
    limits: Thresholds
    tree: Node
    snapshot: Snapshot
    # Of the objects as they are now.
    findings: list[Finding]
    replay: Replay
    rbac: Rbac
    operator: FoundOperator | None = None
    # Its owner, that one's owner, and so on.
    owners: list[Obj] = field(default_factory=list)
    references: list[Reference] = field(default_factory=list)
    events: list[Obj] = field(default_factory=list)
    # Some other objects of its kind.
    siblings: list[Obj] = field(default_factory=list)
    # The metadata of what was listed in the search for its children, and the kinds that were listed whole.
    nearby: list[Obj] = field(default_factory=list)
    searched: frozenset[KindKey] = frozenset()
    # If the object is itself an operator: some objects of each of its kinds, and the case of the most telling one.
    operated: dict[Resource, list[Obj]] = field(default_factory=dict)
    example: "Case | None" = None
    _verdicts: dict[Obj, Verdict] = field(default_factory=dict, init=False)

    @property
    def subject(self) -> Obj:
        return self.tree.obj

    @property
    def verdict(self) -> Verdict:
        return self.verdict_of(self.subject)

    @property
    def operator_name(self) -> str:
        """For use in a sentence."""
        return f"the operator {self.operator}" if self.operator else "its operator"

    def verdict_of(self, obj: Obj) -> Verdict:
        if obj not in self._verdicts:
            self._verdicts[obj] = self.snapshot.verdict(obj)
        return self._verdicts[obj]

    def found(self, alert: str, form: str = "") -> Iterator[Finding]:
        """The findings of one rule on the object as it is now."""
        return self._of_rule(self.findings, alert, form)

    def replayed(self, alert: str, form: str = "") -> Iterator[Finding]:
        """The same from its latest changes."""
        return self._of_rule(self.replay.findings, alert, form)

    def last_worked_at(self) -> float:
        """When its operator last wrote to it, or to a child. 0 if nothing tells."""
        by = self.subject.operator_managers
        return max(
            [self.subject.written_at(by), *(each.obj.written_at(by | each.obj.makers) for each in self.tree.children)]
        )

    def age(self, since: float) -> str:
        return wording.age(max(self.now - since, 0))

    def _of_rule(self, findings: list[Finding], alert: str, form: str) -> Iterator[Finding]:
        of_rule = (each for each in findings if (each.rule.alert, each.rule.form) == (alert, form))
        return (each for each in of_rule if is_about(each, self.subject))
