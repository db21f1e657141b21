"""Scheduled and periodic work that stops under a good status, and work that stops because it should."""

from datetime import UTC, datetime, timedelta

from tests.lab.incidents.row import fires, row
from tests.lab.incidents.scripted import condition, now

HOURLY = {"cron": "0 * * * *", "suspend": False}
BEAT_SECONDS = 3


def from_now(**offset):
    return (datetime.now(UTC) + timedelta(**offset)).strftime("%Y-%m-%dT%H:%M:%SZ")


def _beat(stage, act):
    """Ten rounds: enough for a rhythm, even if a loaded machine holds up two."""
    for _ in range(10):
        act()
        stage.sleep(BEAT_SECONDS)


@row(fires("OperatorOverdue", "Application", form="kind", needs_history=True))
def refresh_stops(stage):
    """The periodic refresh ends on every Application at once, and each goes on saying that it is healthy."""
    applications = stage.define("Application", status=False)
    controller = applications.by("controller")
    names = ("cart", "search", "checkout", "mail")
    for name in names:
        applications.create(name, spec={"path": name})
    stage.wait_for_exporter()

    def refresh():
        for name in names:
            controller.patch(name, status={"health": {"status": "Healthy"}, "reconciledAt": now()})

    _beat(stage, refresh)


@row(
    fires("OperatorOverdue", "Certificate", "shop", field="status.renewalTime", evidence="deadline"),
    lasting_age="reconcile_object_overdue_seconds",
)
def renewal_skipped(stage):
    """A certificate's time for renewal comes and goes, and it stays Ready. Another's is a month away."""
    certificates = stage.define("Certificate")
    operator = stage.operator(certificates)
    shop, blog = (certificates.create(name, spec={"secretName": name}) for name in ("shop", "blog"))
    operator.ready(blog, renewalTime=from_now(days=30), notAfter=from_now(days=60))
    stage.wait_for_exporter()
    operator.ready(shop, renewalTime=from_now(seconds=10), notAfter=from_now(days=30))


@row(
    fires("OperatorOverdue", "Backup", "ledger", field="status.nextScheduleTime", evidence="deadline"),
    lasting_age="reconcile_object_overdue_seconds",
)
def frozen_schedule(stage):
    """After one failed run a scheduled backup is never run again, while the one beside it carries on."""
    backups = stage.define("Backup")
    operator = stage.operator(backups)

    def run(name, outcome):
        complete = condition(backups.get(name), "Complete", reason=outcome)
        operator.status(name, conditions=[complete], lastScheduleTime=now(), nextScheduleTime=from_now(seconds=10))

    for name in ("ledger", "stock"):
        backups.create(name, spec={"schedule": HOURLY})
    stage.wait_for_exporter()
    run("ledger", "JobFailed")
    stage.every(8, lambda: run("stock", "JobComplete"))


@row(fires("OperatorOverdue", "Mirror", "docs", field="status.lastPulledAt", evidence="heartbeat"))
def stopped_before(stage):
    """Pulling stopped before the exporter started. Only the CRD's description and the spec's interval show it."""
    pulled = {"type": "string", "format": "date-time", "description": "When the source was last polled."}
    anything = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    status = anything | {"properties": {"lastPulledAt": pulled}}
    mirrors = stage.define("Mirror", schema=anything | {"properties": {"status": status}})
    stage.operator(mirrors).ready(mirrors.create("docs", spec={"pollInterval": "5m"}), lastPulledAt=now(days_ago=2))
    stage.wait_for_exporter()


@row()
def schedule_suspended(stage):
    """One schedule is suspended and one is taken out of the spec. Both leave their next time standing."""
    backups = stage.define("Backup")
    operator = stage.operator(backups)
    edits = {"suspended": {"suspend": True}, "unscheduled": None}
    for name in edits:
        operator.ready(backups.create(name, spec={"schedule": HOURLY, "bucket": name}))
    stage.wait_for_exporter()
    for name, schedule in edits.items():
        operator.status(name, lastScheduleTime=now(), nextScheduleTime=from_now(seconds=5))
        operator.ready(backups.patch(name, spec={"schedule": schedule}))


@row()
def switched_to_manual(stage):
    """A secret is refreshed regularly until its owner asks for refreshes by hand. Its siblings go on."""
    secrets = stage.define("RemoteSecret")
    operator = stage.operator(secrets)
    manual, *others = (secrets.create(name, spec={"refreshInterval": f"{BEAT_SECONDS}s"}) for name in "abc")
    stage.wait_for_exporter()
    stage.in_turn(BEAT_SECONDS, others, lambda secret: operator.ready(secret, refreshTime=now()))
    _beat(stage, lambda: operator.ready(manual, refreshTime=now()))
    operator.ready(secrets.patch(manual, spec={"refreshPolicy": "Manual"}), refreshTime=now())


@row()
def times_that_rest(stage):
    """Traffic ends, a token expires, and a run that was polled finishes. Each leaves a time standing."""
    scalers, tokens, exports = (stage.define(kind) for kind in ("Scaler", "Token", "ExportJob"))
    scaler = scalers.create("web", spec={"pollingInterval": f"{BEAT_SECONDS}s"})
    export = exports.create("march", spec={"pollInterval": f"{BEAT_SECONDS}s"})
    scaling, exporting = stage.operator(scalers), stage.operator(exports)
    stage.wait_for_exporter()
    stage.operator(tokens).ready(tokens.create("ci", spec={"ttl": "5s"}), expirationTime=from_now(seconds=5))

    def work():
        scaling.ready(scaler, lastActiveTime=now())
        exporting.status(export, phase="Running", lastPollTime=now(), nextPollTime=from_now(seconds=BEAT_SECONDS))

    _beat(stage, work)
    exporting.status(export, phase="Succeeded")
