"""OperatorNoopWrites: writes that change nothing keep coming, by the audit log or by the API server's metrics."""

from collections.abc import Iterator

from exporter.config.thresholds import Thresholds
from exporter.findings.model import Unit
from exporter.findings.rule import GivesWay, Measurement, Rule, above
from exporter.findings.sample_history import SampleHistory
from exporter.findings.wording import target_name
from exporter.signals.requests.noop_writes import LOOP_RATE, OBJECT_RATE
from exporter.signals.support.metrics import KIND, OPERATOR


def _measure(history: SampleHistory, limits: Thresholds) -> Iterator[Measurement]:
    written = sorted(history.series(OBJECT_RATE), key=lambda rate: rate.value)
    busiest = {
        rate.on((*OPERATOR, "target_group", "target_kind")): f", most to {target_name(rate)}" for rate in written
    }
    for rate in history.series(LOOP_RATE):
        if rate.value:
            detail = "Updates that change nothing" + busiest.get(rate.on((*OPERATOR, *KIND)), "")
            yield above(rate, limits.noop_rate, Unit.PER_SECOND, detail)


RULES = (
    Rule(
        alert="OperatorNoopWrites",
        form="audit",
        identity=(*OPERATOR, *KIND),
        wait="request_for",
        summary="%operator keeps sending writes to %kind that change nothing.",
        description="A mutating webhook may be turning them back, or it sends them blindly. "
        "reconcile_object_noop_writes_per_second names the objects.",
        fires="reconcile_noop_loop_writes_per_second > %noop_rate",
        keeps_firing="max_over_time(reconcile_noop_loop_writes_per_second[%bridge:t]) > %noop_rate / 4",
        measure=_measure,
    ),
    Rule(
        alert="OperatorNoopWrites",
        form="apiserver",
        identity=KIND,
        wait="request_for",
        gives_way_to=(GivesWay("OperatorNoopWrites", on=KIND, form="audit"),),
        summary="Most writes to %kind change nothing.",
        description="The API server accepts many more updates than any watch sees. A mutating webhook may be turning "
        "them back, or an operator sends them blindly. Only the audit log can tell who.",
        fires="""
            kind:reconcile_noop_writes:rate > %noop_rate
            and kind:reconcile_noop_writes:share > %noop_share
            and kind:reconcile_noop_writes:rate_per_object > %noop_rate_per_object
        """,
        # After a restart of the exporter, a whole window must pass before the rate is known again. After a restart
        # of one API server, the rate lacks that server's part for as long.
        keeps_firing="""
            kind:reconcile_noop_writes:rate > %noop_rate / 4
            or last_over_time(kind:reconcile_noop_writes:rate[%bridge:t] offset %request_window:t)
            unless kind:reconcile_noop_writes:rate
            or max_over_time(kind:reconcile_noop_writes:rate[%bridge:t] offset %request_window:t) > %noop_rate / 4
            and on (cluster) instance:request_counters:untrusted
        """,
    ),
)
