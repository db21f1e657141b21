"""OperatorFieldFight: two managers keep undoing each other on one field."""

from collections.abc import Iterator

from exporter.config.thresholds import Thresholds
from exporter.findings.model import Unit
from exporter.findings.rule import Measurement, Rule
from exporter.findings.sample_history import SampleHistory
from exporter.findings.wording import field_name
from exporter.signals.fights.field_fights import FIGHT_REVERTS
from exporter.signals.support.metrics import OBJECT, TARGET


def _measure(history: SampleHistory, limits: Thresholds) -> Iterator[Measurement]:
    limit = limits.fight_reverts
    for reverts in history.series(FIGHT_REVERTS):
        detail = '"{manager}" undoes "{undone_manager}" on '.format_map(reverts.labels) + field_name(reverts)
        yield Measurement(reverts.labels, detail, reverts.value, limit, Unit.REVERTS, reverts.value >= limit)


RULES = (
    Rule(
        alert="OperatorFieldFight",
        identity=(*OBJECT, *TARGET, "field", "manager", "undone_manager"),
        summary="{{ $labels.manager }} keeps undoing {{ $labels.undone_manager }} on {{ $labels.field }} of %target.",
        description="Two writers want different values in one field. It is reported under %object."
        '{{ if or (eq $labels.manager "unknown") (eq $labels.undone_manager "unknown") }}'
        ' The manager "unknown" is a writer that only removes, which leaves no name.{{ end }}',
        # Where exporters share out the kinds, one that does not watch a child's owner reports the child under its own
        # name. The `unless` drops that duplicate. A single exporter has none, so `_measure` needs no such step.
        fires="""
            reconcile_fight_recent_reverts >= %fight_reverts
            unless on (cluster, %O, %T) (
              reconcile_fight_recent_reverts{group=~"%built_in"}
              and on (cluster, %T) reconcile_fight_recent_reverts{group!~"%built_in"}
            )
        """,
        keeps_firing="max_over_time(reconcile_fight_recent_reverts[%fight_hold:t]) >= %fight_reverts",
        measure=_measure,
    ),
)
