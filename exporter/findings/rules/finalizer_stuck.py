"""OperatorFinalizerStuck: a deletion does not finish."""

from exporter.findings.model import Unit
from exporter.findings.rule import gauge_above
from exporter.signals.rollouts.rollout_age import OBJECT_TERMINATING

RULES = (
    gauge_above(
        OBJECT_TERMINATING,
        "finalizer_after",
        Unit.SECONDS,
        alert="OperatorFinalizerStuck",
        detail=lambda _: "A finalizer holds back its deletion",
        summary="%object has been terminating for over %finalizer_after:t.",
        description="A finalizer holds back its deletion, and that of its namespace.",
    ),
)
