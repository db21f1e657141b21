import contextlib
import time
from dataclasses import dataclass

import pytest

from alerts.render import render
from tests.e2e.oncall.rows import CAST
from tests.lab import Exporter, Prometheus, wait_for
from tests.lab.alertmanager import AlertingPrometheus, Alertmanager
from tests.lab.fast import FAST
from tests.lab.incidents.run import Run
from tests.lab.incidents.tiers import AUDIT, scrape_jobs

# Longer than OperatorDown takes to follow the alerts about its objects, with time to spare on a loaded machine.
GROUP_WAIT = FAST.operator_down_for + 14
GROUP_INTERVAL = 2
UNGRANTED = "ungranted"


@dataclass(frozen=True)
class Night:
    """Runbooks' commands change the cluster, so everything else is read as it was at `moment`."""

    run: Run
    # Its series have no cluster label, unlike those of `run.prometheus`, but for those of the ungranted exporter.
    prometheus: Prometheus
    alertmanager: Alertmanager
    ungranted: Exporter
    moment: float
    alerts: list
    notifications: list


def _jobs_without_cluster(run):
    targets = [target for stage in run.stages.values() for target in stage.scrape_targets]
    jobs = scrape_jobs(run.plane, run.exporters, targets)
    for job in jobs:
        job["static_configs"] = [each for each in job["static_configs"] if each["labels"].pop("cluster") == AUDIT]
    return jobs


def _failures(run):
    return {name: stage.failures for name, stage in run.stages.items() if stage.failures}


def _ungranted_exporter(plane):
    """It runs under the chart's default ServiceAccount, which may read CRDs and nothing else."""
    namespace, name = plane.client().namespace("monitoring"), "reconcile-exporter"
    plane.grant(f"system:serviceaccount:{namespace}:{name}", ["apiextensions.k8s.io"])
    return Exporter(plane.kubeconfig(token=plane.service_account_token(name, namespace)), "--include=*.self-counting.*")


@pytest.fixture(scope="package")
def night():
    with contextlib.ExitStack() as stack:
        alertmanager = stack.enter_context(Alertmanager(group_wait=GROUP_WAIT, group_interval=GROUP_INTERVAL))
        run = stack.enter_context(Run(CAST, print))
        ungranted = _ungranted_exporter(run.plane)
        blind = {"targets": [ungranted.address], "labels": {"cluster": UNGRANTED, "namespace": "monitoring"}}
        jobs = [*_jobs_without_cluster(run), {"job_name": UNGRANTED, "static_configs": [blind]}]
        prometheus = stack.enter_context(AlertingPrometheus(alertmanager, [], rules=[render(FAST)], jobs=jobs))
        stack.enter_context(ungranted)

        def operators_notified():
            return {each["groupLabels"].get("operator") for each in alertmanager.notifications}

        wait_for(operators_notified, lambda operators: "queue-operator" in operators, timeout=180, interval=1)
        # Time for a second notification, which must not come.
        quiet_until = time.monotonic() + 3 * GROUP_INTERVAL
        expected = {each.labels["alertname"] for row in CAST for each in row.expected} | {"ReconcileExporterBlind"}
        # A script that has failed says more than the alert that it leaves out.
        assert _failures(run) == {}
        wait_for(lambda: expected - {each["alertname"] for each in prometheus.alerts()}, lambda late: not late)
        run.watch(seconds=quiet_until - time.monotonic())
        assert _failures(run) == {}
        notifications = list(alertmanager.notifications)
        yield Night(run, prometheus, alertmanager, ungranted, time.time(), prometheus.alerts(), notifications)
