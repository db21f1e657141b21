"""OperatorRequestsFailing: the API server keeps refusing an operator, by the audit log or by its own metrics."""

from collections.abc import Iterator

from exporter.config.thresholds import Thresholds
from exporter.findings.model import Unit
from exporter.findings.rule import GivesWay, Measurement, Rule, above
from exporter.findings.sample_history import SampleHistory, Window
from exporter.signals.requests.api_requests import REQUESTS
from exporter.signals.support.metrics import OPERATOR

# Not 404 or 409: those are how operators learn that something is absent, present or newer.
# Not 401: its audit event has no user, so only the client form can name the operator.
_REFUSALS = ("400", "403", "422")


def _measure(history: SampleHistory, limits: Thresholds) -> Iterator[Measurement]:
    for rate in history.rates(REQUESTS):
        if rate.value and rate.labels["operator"] and rate.labels["code"] in _REFUSALS:
            resource = ".".join(filter(None, rate.on(("resource", "group"))))
            detail = f"It gets {rate.labels['code']} for {rate.labels['verb']} on {resource}"
            yield above(rate, limits.refusal_rate, Unit.PER_SECOND, detail)


RULES = (
    Rule(
        alert="OperatorRequestsFailing",
        form="audit",
        identity=(*OPERATOR, "verb", "group", "resource", "code"),
        wait="request_for",
        summary="%operator keeps getting {{ $labels.code }} for {{ $labels.verb }} on "
        "{{ $labels.resource }}{{ with $labels.group }}.{{ . }}{{ end }}.",
        description="The API server refuses the request, and the operator retries it without end.",
        fires=f"""
            rate(reconcile_api_requests_total{{code=~"{"|".join(_REFUSALS)}", operator!=""}}[%request_window:t])
            > %refusal_rate
        """,
        keeps_firing="rate(reconcile_api_requests_total[%request_window:t]) > %refusal_rate / 4",
        measure=_measure,
        windows=lambda limits: {REQUESTS: Window(limits.request_window)},
    ),
    Rule(
        alert="OperatorRequestsFailing",
        form="client",
        identity=(*OPERATOR, "code"),
        wait="request_for",
        gives_way_to=(GivesWay("OperatorRequestsFailing", on=OPERATOR, form="audit"),),
        summary="%operator keeps getting {{ $labels.code }} from the API server.",
        description="By its own metrics. Its log, or the audit log, says for which resource.",
        fires="operator:rest_client_denials:rate > %refusal_rate",
        # An operator that is named after its job has no rate for a window after it restarts.
        keeps_firing="""
            operator:rest_client_denials:rate > %refusal_rate / 4
            or last_over_time(operator:rest_client_denials:rate[%bridge:t] offset %request_window:t)
            and on (cluster, operator)
              label_replace(instance:request_counters:untrusted, "operator", "$1", "job", "(.+)")
        """,
    ),
)
