"""ReconcileExporterBlind: no replica of the exporter can do some part of its job. One that can is enough.

These rules have no `measure`: the page and `report` list blind spots apart from the suspects.
"""

from exporter.findings.rule import Rule
from exporter.kube.timings import DEFAULT_TIMINGS
from exporter.signals.support.metrics import KIND, OBJECT

# A kind that is behind is reported as down. Its delay counts too, since that verdict needs the server's help.
_LATE = DEFAULT_TIMINGS.behind_after
_SEES = f"(reconcile_exporter_watch_up == 1 unless reconcile_exporter_watch_delay_seconds > {_LATE})"
_NOT_GRANTED = "kind:reconcile_not_granted:info"

RULES = (
    Rule(
        alert="ReconcileExporterBlind",
        form="watch",
        identity=KIND,
        wait="blind_for",
        summary="reconcile-exporter cannot watch %kind.",
        description="Nothing that depends on this kind can fire. reconcile_exporter_watch_errors_total and the "
        "exporter's log give the reason. If it is forbidden, run the command on "
        "the exporter's page: by default, reconcile-exporter rbac | kubectl apply -f -",
        fires=f"""
            (reconcile_exporter_watch_up == 0 or reconcile_exporter_watch_delay_seconds > {_LATE})
            unless on (cluster, %K) {_SEES}
            unless on (cluster, %K) {_NOT_GRANTED}
        """,
        keeps_firing=f"""
            (
              last_over_time(reconcile_exporter_watch_up[%bridge:t]) == 0
              or last_over_time(reconcile_exporter_watch_delay_seconds[%bridge:t]) > {_LATE}
            )
            unless on (cluster, %K) {_SEES}
            unless on (cluster, %K) {_NOT_GRANTED}
        """,
    ),
    Rule(
        alert="ReconcileExporterBlind",
        form="not_granted",
        severity="info",
        identity=(),
        wait="blind_for",
        summary="reconcile-exporter has not been granted some custom kinds.",
        description="No alert can fire for them, and the other kinds are not affected. The exporter's page lists "
        "them. Grant them with the command, or name them in watch.exclude.",
        fires=_NOT_GRANTED,
    ),
    Rule(
        alert="ReconcileExporterBlind",
        form="canary",
        identity=OBJECT,
        wait="blind_for",
        summary="reconcile-exporter cannot change its canary, %object.",
        description="This says nothing about the operator, whose watch is no longer tested. "
        "reconcile_exporter_canary_writes_total and the exporter's log give the reason.",
        fires="""
            reconcile_exporter_canary_up == 0
            unless on (cluster, %O) reconcile_exporter_canary_up == 1
        """,
        # A restarted exporter assumes the best until its first attempt.
        keeps_firing="min_over_time(reconcile_exporter_canary_up[%bridge:t]) == 0",
    ),
    Rule(
        alert="ReconcileExporterBlind",
        form="signal",
        identity=("shard", "signal"),
        wait="blind_for",
        summary="reconcile-exporter's signal {{ $labels.signal }} keeps failing.",
        description="This is a bug in the exporter, and its log says where. That signal's alerts may be missing or "
        "wrong. The other signals still work.",
        fires="""
            reconcile_exporter_signal_up == 0
            unless on (cluster, shard, signal) reconcile_exporter_signal_up == 1
        """,
        keeps_firing="min_over_time(reconcile_exporter_signal_up[%bridge:t]) == 0",
    ),
)
