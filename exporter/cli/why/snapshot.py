"""Has the daemon's own index, signals and rules judge the gathered objects, so that `why` agrees with the alerts."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from msgspec.structs import replace

from exporter.assembly import Assembly
from exporter.cli.why.objects import Obj, key_of
from exporter.config import Config
from exporter.config.suspects import HIGHEST_CAPS, NO_WAIT
from exporter.findings.evaluator import Finding, FindingEvaluator
from exporter.kube.events import DECODE_ERRORS
from exporter.kube.model import Resource
from exporter.objects.intake import Intake
from exporter.objects.records import NOT_JUDGED, KindKey, Record
from exporter.state.judge import Judge
from exporter.state.verdict import Verdict


class Snapshot:
    """An index that is fed by hand. Somebody has asked about these objects, so no silence or patience applies."""

    def __init__(self, config: Config, judge: Judge, clock: Callable[[], float]) -> None:
        config = replace(config, canaries=(), silences=(), patience=NO_WAIT, suspects=HIGHEST_CAPS)
        self.assembly = Assembly(config, judge, clock)
        self.index = self.assembly.index
        self._evaluator = FindingEvaluator(self.assembly.collect, clock, config.thresholds)
        self._intakes: dict[KindKey, Intake] = {}

    def intake(self, resource: Resource) -> Intake:
        if key_of(resource) not in self._intakes:
            self._intakes[key_of(resource)] = Intake(self.index, resource, "")
        return self._intakes[key_of(resource)]

    def add(self, objects: Iterable[Obj]) -> None:
        for obj in objects:
            # Only a file can hold metadata of the wrong types. Such an object is left unjudged.
            with suppress(*DECODE_ERRORS):
                self.intake(obj.resource).listed(obj.item)

    def go_live(self, unseen: Iterable[KindKey] = ()) -> None:
        """The signals draw no conclusion from the absence of objects of the `unseen` kinds."""
        for key in self._intakes.keys() - set(unseen):
            self._intakes[key].up()

    def findings(self) -> list[Finding]:
        """Every suspect, however young: its alert's threshold and wait are not applied."""
        self.index.tick()
        self._evaluator.evaluate(ready=True)
        return self._evaluator.findings

    def record(self, obj: Obj) -> Record | None:
        return self.index.find(*obj.key)

    def verdict(self, obj: Obj) -> Verdict:
        """To save memory a record leaves out which field decided, so this asks the judge again."""
        record = self.record(obj)
        if record is None or record.intent is None or record.verdict.reason == NOT_JUDGED.reason:
            return NOT_JUDGED
        status, is_deleted = obj.body.get("status"), obj.deleted is not None
        whole = record.kind.judge.judge(record.intent, status, record.generation, is_deleted, record.lag_counts)
        return replace(record.verdict, field=whole.field) if whole.reason == record.verdict.reason else record.verdict


def is_about(finding: Finding, obj: Obj) -> bool:
    labels = finding.measurement.labels
    return tuple(labels.get(name) for name in ("group", "kind", "object_namespace", "object_name")) == obj.key
