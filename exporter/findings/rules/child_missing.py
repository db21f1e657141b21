"""OperatorChildMissing: a child that its owner still wants does not come back."""

from exporter.findings.model import Unit
from exporter.findings.rule import gauge_above
from exporter.findings.wording import target_name
from exporter.signals.children.missing_children import CHILD_MISSING

RULES = (
    gauge_above(
        CHILD_MISSING,
        "child_missing_after",
        Unit.SECONDS,
        alert="OperatorChildMissing",
        detail=lambda missing: f"Its child {target_name(missing)} is gone",
        summary="%target, a child of %object, has been gone for over %child_missing_after:t.",
        description="Its owner still wants it, and the operator has not made it again.",
    ),
)
