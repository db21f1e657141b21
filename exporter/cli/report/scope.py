"""Which findings a command's verdict rests on.

`--include` narrows the custom kinds, while the built-in kinds are still watched in full, since any of their objects may
be a child. A fight over somebody else's Deployment is then seen, and is none of this run's business.
"""

from exporter.findings.evaluator import Finding, FindingEvaluator
from exporter.kube.selection import Selection
from exporter.objects.index import Index
from exporter.signals.operator_health import INFO
from exporter.signals.support.metrics import KIND, OPERATOR


def within_scope(evaluator: FindingEvaluator, index: Index, selection: Selection) -> list[Finding]:
    """With `--include`, the findings about the included kinds, their children and their operators. Else all."""
    if not selection.include:
        return evaluator.findings
    kinds = {kind.key for kind in index.custom_kinds()}
    operators = {info.on(OPERATOR) for info in evaluator.history.series(INFO) if info.on(KIND) in kinds}

    def is_within(finding: Finding) -> bool:
        return finding.on(KIND) in kinds if "kind" in finding.measurement.labels else finding.operator in operators

    return list(filter(is_within, evaluator.findings))
