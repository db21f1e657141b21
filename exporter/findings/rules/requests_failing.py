"""OperatorRequestsFailing: the API server keeps refusing an operator, by the audit log or by its own metrics."""

from collections.abc import Iterator

from exporter.config.thresholds import Thresholds
from exporter.findings.model import Unit
from exporter.findings.rule import GivesWay, Measurement, Rule, above
from exporter.findings.sample_history import SampleHistory, Series, Window
from exporter.signals.requests.api_requests import EXPECTED_REFUSALS, REQUESTS
from exporter.signals.requests.lasting_refusals import REFUSED
from exporter.signals.support.metrics import OPERATOR, Labels

# The codes whose rate alone is a fault. A busy operator can get this many 500s among its successes.
_REFUSALS = ("400", "403", "413", "422")
_IDENTITY = (*OPERATOR, "verb", "group", "resource", "code")


def _measure(history: SampleHistory, limits: Thresholds) -> Iterator[Measurement]:
    """One measurement an alert: how long the refusal has lasted, unless only its rate is past the threshold."""
    found: dict[Labels, Measurement] = {}
    expected = {rate.on(_IDENTITY): rate.value for rate in history.rates(EXPECTED_REFUSALS)}
    for rate in history.rates(REQUESTS):
        if rate.labels["operator"] and rate.labels["code"] in _REFUSALS:
            rest = Series(rate.labels, rate.value - expected.get(rate.on(_IDENTITY), 0.0))
            if rest.value > 0:
                found[rate.on(_IDENTITY)] = above(rest, limits.refusal_rate, Unit.PER_SECOND, _detail(rate))
    for refused in history.series(REFUSED):
        target = "/".join(filter(None, refused.on(("target_namespace", "target_name", "subresource"))))
        detail = _detail(refused) + (f" ({target})" if target else "") + ", with no success since"
        lasting, rapid = above(refused, limits.refusal_after, Unit.SECONDS, detail), found.get(refused.on(_IDENTITY))
        if lasting.holds or not (rapid and rapid.holds):
            found[refused.on(_IDENTITY)] = lasting
    yield from found.values()


def _detail(series: Series) -> str:
    resource = ".".join(filter(None, series.on(("resource", "group"))))
    return f"It gets {series.labels['code']} for {series.labels['verb']} on {resource}"


RULES = (
    Rule(
        alert="OperatorRequestsFailing",
        form="audit",
        identity=_IDENTITY,
        wait="request_for",
        summary="%operator keeps getting {{ $labels.code }} for {{ $labels.verb }} on "
        "{{ $labels.resource }}{{ with $labels.group }}.{{ . }}{{ end }}.",
        description="The API server refuses the request, and the operator retries it without end.",
        fires=f"""
            operator:reconcile_api_refusals:rate{{code=~"{"|".join(_REFUSALS)}"}} > %refusal_rate
            or reconcile_api_refused_seconds > %refusal_after
        """,
        # An exporter that has just started must wait for the next tries.
        keeps_firing="""
            operator:reconcile_api_refusals:rate > %refusal_rate / 4
            or last_over_time(reconcile_api_refused_seconds[%bridge:t])
            or last_over_time(reconcile_api_refused_seconds[%refusal_hold:t])
            and on (cluster) (
              (
                changes(process_start_time_seconds[%refusal_hold:t]) > 0
                or (last_over_time(process_start_time_seconds[%refusal_hold:t]) unless process_start_time_seconds)
              )
              and on (cluster, job, instance) last_over_time(reconcile_exporter_audit_batches_total[%refusal_hold:t])
            )
        """,
        measure=_measure,
        windows=lambda limits: dict.fromkeys((REQUESTS, EXPECTED_REFUSALS), Window(limits.request_window)),
    ),
    Rule(
        alert="OperatorRequestsFailing",
        form="client",
        identity=(*OPERATOR, "code"),
        wait="request_for",
        gives_way_to=(GivesWay("OperatorRequestsFailing", on=OPERATOR, form="audit"),),
        summary="%operator keeps getting {{ $labels.code }} from the API server.",
        description="By its own metrics. Its log, or the audit log, says for which resource.",
        fires="""
            operator:rest_client_denials:rate > %refusal_rate
            or (
              operator:rest_client_refused_writes:recurring
              and operator:rest_client_refused_writes:recurring offset %refusal_window:t
            )
        """,
        # An operator that is named after its job has no rate for a window after it restarts.
        keeps_firing="""
            operator:rest_client_denials:rate > %refusal_rate / 4
            or operator:rest_client_refused_writes:recurring
            or last_over_time(operator:rest_client_denials:rate[%bridge:t] offset %request_window:t)
            and on (cluster, operator)
              label_replace(instance:request_counters:untrusted, "operator", "$1", "job", "(.+)")
        """,
    ),
)
