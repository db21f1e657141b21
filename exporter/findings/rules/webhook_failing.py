"""OperatorWebhookFailing: the API server cannot call an admission webhook, and so refuses what that would judge."""

from exporter.findings.rule import Rule

RULES = (
    Rule(
        alert="OperatorWebhookFailing",
        identity=("webhook",),
        wait="request_for",
        summary="The API server keeps failing to call the admission webhook {{ $labels.webhook }}.",
        description="It refuses each request for which the call fails. The webhook's certificate may have expired, "
        "or nothing serves it.",
        # Either over a fifth of the calls fail without a break, or calls are rare and none of them gets an answer.
        fires="""
            webhook:admission_failures:rate > webhook:admission_answers:rate / 4
            or (webhook:admission_failures:rate > 0 unless webhook:admission_answers:rate)
            or (
              webhook:admission_failures:recurring
              and webhook:admission_failures:recurring offset %refusal_window:t
              unless max_over_time(webhook:admission_answers:rate[%refusal_window:t]) > 0
            )
        """,
        keeps_firing="""
            webhook:admission_failures:rate > webhook:admission_answers:rate / 16
            or (
              max_over_time(webhook:admission_failures:rate[%refusal_window:t]) > 0
              unless webhook:admission_answers:rate > 0
            )
        """,
    ),
)
