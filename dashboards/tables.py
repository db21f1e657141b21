"""The tables that several dashboards show, each for its own scope."""

from grafana_foundation_sdk.builders.table import Panel

from dashboards.panels import Column, Link, listing
from dashboards.promql import OPERATOR, TABLE_WINDOW, K, O, Scope, firing, with_operator, without_doubles
from exporter.signals.support.metrics import KIND, OBJECT
from exporter.thresholds import Thresholds

LIMITS = Thresholds()
CRITICAL = 'severity="critical"'
WARNING = 'severity="warning"'
ON_AN_OBJECT = 'object_name!=""'
OF_A_SUSPECT = ('__name__=~"reconcile_(object|field|child)_.+"', ON_AN_OBJECT)

TO_OPERATOR = Link("operator", ("operator_namespace", "operator"))
TO_KIND = Link("operator", ("operator_namespace", "operator", *KIND))
TO_OBJECT = Link("object", OBJECT)
ONWARD = {"operator": TO_OPERATOR, "kind": TO_KIND, "object_name": TO_OBJECT}


def alerts(series: str, *, height: int = 8) -> Panel:
    labels = f"severity, alertname, {O}, {OPERATOR}"
    count = f"count by ({labels}) ({series})"
    critical = f"{count} and on (alertname) {firing(CRITICAL)} or 0 * {count}"
    return listing(
        "Firing alerts",
        "Critical ones first. Each has a runbook of its name. Alertmanager's silences do not hide them here.",
        labels,
        [Column("Critical", critical, bad_from=1, colour="red"), Column("Firing", count)],
        ONWARD,
        height=height,
    )


def suspects(scope: Scope) -> Panel:
    def worst(metric: str) -> str:
        return with_operator(scope.gauge(O, metric))

    named = without_doubles(scope.gauge(O, "", *OF_A_SUSPECT))
    reverts = with_operator(without_doubles(scope.gauge(O, "reconcile_field_recent_reverts")))
    writes = with_operator(without_doubles(scope.rate(O, "reconcile_object_writes_total", window=TABLE_WINDOW)))
    alerting = scope.keep(f"count by ({O}) ({firing(scope.matchers, ON_AN_OBJECT)})")
    making = ("reconcile_object_child_changes_total", 'action=~"created|recreated"')
    made = with_operator(f"sum by ({O}) ({scope.rate(f'{O}, child_kind, action', *making, window=TABLE_WINDOW)})")
    return listing(
        "Suspect objects",
        "Objects that have waited, or been busy, long enough to get series of their own. Those with alerts come first. "
        "Each kind shows only its worst.",
        f"{O}, {OPERATOR}",
        [
            Column("Alerts", with_operator(f"{alerting} or 0 * {named}"), bad_from=1),
            Column("Unanswered", worst("reconcile_object_pending_seconds"), "s", LIMITS.unresponsive_after, "red"),
            Column("Unconverged", worst("reconcile_object_rollout_age_seconds"), "s", LIMITS.rollout_after),
            Column("Terminating", worst("reconcile_object_terminating_seconds"), "s", LIMITS.finalizer_after),
            Column("Child missing", worst("reconcile_child_missing_seconds"), "s", LIMITS.child_missing_after),
            Column("Overdue", worst("reconcile_object_overdue_seconds"), "s", LIMITS.overdue_after),
            Column("Reverts", reverts, "short", LIMITS.fight_reverts),
            Column("Writes", writes, "wps"),
            Column("Children made", made, "ops"),
            Column("Size", worst("reconcile_object_size_bytes"), "bytes", LIMITS.size_bytes),
        ],
        ONWARD,
        height=10,
    )


def signal_columns(scope: Scope) -> list[tuple[Column, str]]:
    """The signals of each kind, and how to combine those of several kinds."""
    unconverged = scope.gauge(f"{K}, state", "reconcile_objects", 'state=~"progressing|failing"')
    status_writes = scope.rate(f"{K}, manager, change", "reconcile_writes_total", 'part="status"', window=TABLE_WINDOW)
    regressed = scope.gauge(K, "reconcile_regressed_objects")
    waste = scope.rate(K, "reconcile_wasted_writes_total", window=TABLE_WINDOW)
    lag, age = (scope.gauge(K, f"reconcile_{name}_seconds") for name in ("watch_lag", "rollout_age"))
    return [
        (Column("Oldest unanswered", lag, "s", LIMITS.unresponsive_after, "red"), "max"),
        (Column("Oldest rollout", age, "s", LIMITS.rollout_after), "max"),
        (Column("Unconverged", f"sum by ({K}) ({unconverged})"), "sum"),
        (Column("Regressed", regressed, "short", LIMITS.regressed_objects), "sum"),
        (Column("Wasted writes", waste, "wps", LIMITS.fleet_rate), "sum"),
        (Column("Status writes", f"sum by ({K}) ({status_writes})", "wps"), "sum"),
        (Column("Reconciles", scope.rate(K, "reconcile_passes_total", window=TABLE_WINDOW), "ops"), "sum"),
    ]


def blind(scope: Scope) -> str:
    """1 for each kind that no replica can watch."""
    return f"(1 - {scope.gauge(K, 'reconcile_exporter_watch_up')} > 0)"
