"""More forms of OperatorChildThrashing: most children vanish at once, or a kind's objects pile up with no owner."""

from collections.abc import Iterator

from msgspec.structs import replace

from exporter.config.thresholds import Thresholds
from exporter.findings.model import Unit
from exporter.findings.rule import Measurement, Rule, gauge_above
from exporter.findings.rules.child_thrashing import more_than
from exporter.findings.sample_history import SampleHistory, Series, Window, sum_by
from exporter.signals.children.floods import PILE_CHANGES
from exporter.signals.children.mass_deletions import MASS_DELETED
from exporter.signals.support.metrics import KIND


def _measure_flood(history: SampleHistory, limits: Thresholds) -> Iterator[Measurement]:
    changes = sum_by((*KIND, "action"), history.increases(PILE_CHANGES))
    for (group, kind, action), count in changes.items():
        if action == "added" and changes.get((group, kind, "taken"), 0) < limits.flood_taken_share * count:
            added = Series({"group": group, "kind": kind, "child_kind": kind}, count)
            detail = "Its objects pile up, and little or nothing takes them"
            yield more_than(limits.flood_rate * limits.thrash_window, added, Unit.COUNT, detail)


def _outpaces_taking(rate: str, share: str) -> str:
    """Like every form of this alert that is about a number of objects, it names their kind in `child_kind`."""
    return f"""
        label_replace(
          rate(reconcile_pile_changes_total{{action="added"}}[%thrash_window:t]) > {rate}
          unless ignoring (action) rate(reconcile_pile_changes_total{{action="taken"}}[%thrash_window:t])
            >= ignoring (action) {share} * rate(reconcile_pile_changes_total{{action="added"}}[%thrash_window:t]),
          "child_kind", "$1", "kind", "(.+)")
    """


RULES = (
    replace(
        gauge_above(
            MASS_DELETED,
            "mass_deletion_size",
            Unit.CHILDREN,
            alert="OperatorChildThrashing",
            detail=lambda _: "Most of its children were deleted at once, with no edit, and made again",
            summary="Most children of %object were deleted at once and made again, though nobody edited it.",
            description="The operator may have read a failed list as an empty one. What they held may be lost.",
        ),
        form="mass_deletion",
    ),
    Rule(
        alert="OperatorChildThrashing",
        form="flood",
        identity=(*KIND, "child_kind"),
        wait="flood_for",
        summary="Objects of %kind have been piling up for over %flood_for:t.",
        description="A program keeps making them, and whatever should use or delete them does not. They fill etcd.",
        fires=_outpaces_taking("%flood_rate", "%flood_taken_share"),
        keeps_firing=_outpaces_taking("0", "2 * %flood_taken_share"),
        measure=_measure_flood,
        windows=lambda limits: {PILE_CHANGES: Window(limits.thrash_window)},
    ),
)
