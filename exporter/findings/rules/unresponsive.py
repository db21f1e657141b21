"""OperatorUnresponsive: a creation or a spec edit goes unanswered, and no work on it shows either."""

import math
from collections.abc import Iterator

from exporter.config.thresholds import Thresholds
from exporter.findings.model import Unit
from exporter.findings.rule import Measurement, Rule
from exporter.findings.sample_history import SampleHistory
from exporter.signals.freshness.watch_freshness import OBJECT_PENDING, OBJECT_PROGRESS
from exporter.signals.support.metrics import OBJECT


def _measure(history: SampleHistory, limits: Thresholds) -> Iterator[Measurement]:
    progress_ages, limit = history.values(OBJECT_PROGRESS), limits.unresponsive_after
    for pending in history.series(OBJECT_PENDING):
        still_working = progress_ages.get(pending.on(OBJECT), math.inf) < limit
        detail = f"A change is unanswered (evidence: {pending.labels['evidence']})"
        detail += ", but its status still changes" if still_working else ""
        holds = pending.value > limit and not still_working
        yield Measurement(pending.labels, detail, pending.value, limit, Unit.SECONDS, holds)


RULES = (
    Rule(
        alert="OperatorUnresponsive",
        severity="critical",
        identity=(*OBJECT, "evidence"),
        age=OBJECT_PENDING,
        summary="A change to %object has gone unanswered for over %unresponsive_after:t.",
        description="The operator has not reacted to a creation or a spec edit (evidence: {{ $labels.evidence }}). "
        "Its watch may be dead, or it may be stuck on an error, even if its pod is Ready.",
        fires="""
            reconcile_object_pending_seconds > %unresponsive_after
            unless ignoring (evidence) reconcile_object_progress_age_seconds < %unresponsive_after
        """,
        keeps_firing="last_over_time(reconcile_object_pending_seconds[%bridge:t])",
        measure=_measure,
    ),
)
