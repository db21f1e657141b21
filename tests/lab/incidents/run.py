"""Plays rows side by side on one API server, watched by an exporter for each tier and one Prometheus."""

import contextlib
import json
import threading
import time

from msgspec.structs import asdict

from alerts.render import render
from exporter.findings.rule import WARM_UP
from tests.lab import ControlPlane, Exporter, Prometheus, wait_for
from tests.lab.audit import Audit
from tests.lab.fast import FAST
from tests.lab.incidents import agreement
from tests.lab.incidents.stage import Stage
from tests.lab.incidents.tiers import AUDIT, LEAN_METRICS, PLAIN, RESTARTED, TIERS, scrape_jobs
from tests.lab.incidents.verdict import NO_ROW, Sighting, judge, owner
from tests.lab.process import answers

# After the last script's last step. Every alert of the fast set fires within this, so a wrong one would too.
HOLD_SECONDS = 90
# How much longer a loaded machine gets for the alerts that must fire.
GRACE_SECONDS = 90
# After a restart: time for an alert that lost its series to stop, and for one that the restart set off to fire.
AFTERMATH_SECONDS = max(FAST.bridge, FAST.request_window + FAST.request_for, FAST.rollout_after + FAST.confirm_for) + 6
# Timestamps in objects are whole seconds, and a scrape takes time.
_AGE_SLACK_SECONDS = 5
_PAGE_EVERY_SECONDS = 5
# A rate over the lab's short windows may dip for a moment.
_UNITS_THAT_HOLD_STEADY = ("seconds", "reverts", "ready_pods")


class Run:
    """Everything is running once it is entered. `say` gets a line for each step and each alert."""

    def __init__(self, rows, say, *, stored=True):
        self._stored = stored
        self._open_before_restart = []
        self._rows = list(rows)
        self._say = say
        self._sightings = {}
        self._rule_errors = {}
        self._restarted = False
        self._page_faults = {tier: set() for tier in TIERS}
        # Until then a page takes whatever it finds for a fault, without the alert's wait.
        self._next_page_view = WARM_UP

    def __enter__(self):
        with contextlib.ExitStack() as stack:
            self._say("Starting etcd, kube-apiserver and kube-controller-manager")
            audit = stack.enter_context(Audit())
            self.plane = stack.enter_context(
                ControlPlane(controllers=True, flags=[*audit.apiserver_flags, LEAN_METRICS])
            )

            self._say(f"Starting the scripted operators of {len(self._rows)} rows")
            exporter_watches = threading.Event()
            self.stages = {row.name: Stage(row, self.plane, exporter_watches) for row in self._rows}
            for stage in self.stages.values():
                stack.callback(stage.close)
                stage.open()
            wait_for(lambda: self._behind("prepared"), lambda names: not names, timeout=300, what="rows to be set up")
            self.plane.restart_controllers()

            self._say(f"Starting Prometheus and two exporters: cluster={AUDIT} gets the audit log, cluster={PLAIN} not")
            self.exporters = {
                tier: stack.enter_context(
                    Exporter(self.plane.kubeconfig(), *flags, *self._storage_flags(tier), config=self._config())
                )
                for tier, flags in {AUDIT: audit.exporter_flags, PLAIN: ()}.items()
            }
            targets = [target for stage in self.stages.values() for target in stage.scrape_targets]
            jobs = scrape_jobs(self.plane, self.exporters, targets)
            self.prometheus = stack.enter_context(Prometheus([], rules=[render(FAST)], jobs=jobs))
            wait_for(
                lambda: self.prometheus.query("reconcile_exporter_build_info"),
                lambda scraped: len(scraped) == len(TIERS),
                what="Prometheus to scrape the exporters",
            )
            self._started = time.monotonic()
            exporter_watches.set()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    @property
    def elapsed(self):
        return time.monotonic() - self._started

    def watch(self, *, until=lambda: False, seconds=float("inf")):
        """Tell each alert as it fires, until the condition holds or the time is up."""
        deadline = time.monotonic() + seconds
        while True:
            self._look()
            if until() or time.monotonic() > deadline:
                return
            time.sleep(1)

    def watch_until_all_fire(self):
        self.watch(until=lambda: self._all_fired() or self._any_failed(), seconds=HOLD_SECONDS + GRACE_SECONDS)

    def all_played(self):
        return not self._behind("played")

    def restart_an_exporter(self):
        """With SIGKILL. A row whose `lasting_age` it sets back is wrong."""
        self._say(f"{self.elapsed:4.0f} s  Killing the exporter of cluster={RESTARTED}, and starting it again")
        exporter = self.exporters[RESTARTED]
        before = exporter.scrape()
        self._view_pages()
        self._restarted = True
        self._open_before_restart = exporter.findings(status="open") if self._stored else []
        exporter.process.kill()
        exporter.process.start()
        self.watch(until=lambda: answers(f"{exporter.url}/readyz"), seconds=120)
        self._say(f"{self.elapsed:4.0f} s  It is ready again")
        after = exporter.scrape()
        for row in self._rows:
            if row.lasting_age:
                was, is_now = (scrape.total(row.lasting_age, group=row.group) for scrape in (before, after))
                if not was or is_now < was - _AGE_SLACK_SECONDS:
                    problem = f"{row.lasting_age} was {was:.0f} before a restart and {is_now:.0f} after it"
                    self.stages[row.name].failures.append(problem)

    def verdicts(self):
        """Also runs the rows' own checks."""
        verdicts = judge(self._rows, self._sightings.values(), stored=self._stored)
        for finding, problem in self._findings_lost_in_restart():
            labels = finding["labels"] | {"alertname": finding["alert"], **_operator_labels(finding)}
            verdicts[owner(self._rows, labels)].problems.append(f"{problem}: {finding['alert']}, {finding['subject']}")
        for name in self._behind("played"):
            verdicts[name].problems.append("the script did not finish")
        for name, stage in self.stages.items():
            verdicts[name].notes += stage.run_checks(self.prometheus)
            verdicts[name].problems += [f"failed: {failure}" for failure in stage.failures]
        verdicts[NO_ROW].problems += [f"rule {name} failed: {error}" for name, error in self._rule_errors.items()]
        verdicts[NO_ROW].disagreements += self._disagreements()
        return verdicts

    def storage_path(self, tier):
        return self.plane.directory / f"history-{tier}"

    def _storage_flags(self, tier):
        return [f"--storage.path={self.storage_path(tier)}"] if self._stored else []

    def _findings_lost_in_restart(self):
        if not self._open_before_restart:
            return
        exporter = self.exporters[RESTARTED]
        on_page = {fault[:2] for fault in agreement.faults_on_page(exporter)}
        began = {each["id"]: each["began"] for each in exporter.findings(status="open")}
        for finding in self._open_before_restart:
            if began.get(finding["id"]) != finding["began"]:
                yield finding, "a finding ended with the restart"
            elif finding["unit"] in _UNITS_THAT_HOLD_STEADY and (finding["alert"], finding["subject"]) not in on_page:
                yield finding, "the restarted exporter does not see it any more"

    def _disagreements(self):
        self._view_pages()
        for tier, on_page in self._page_faults.items():
            alerts = (each.labels for each in self._sightings.values() if each.labels.get("cluster") == tier)
            yield from agreement.disagreements(tier, on_page, set(agreement.faults_in_alerts(alerts)))

    def _view_pages(self):
        self._next_page_view = self.elapsed + _PAGE_EVERY_SECONDS
        for tier, exporter in self.exporters.items():
            if not (self._restarted and tier == RESTARTED):
                self._page_faults[tier].update(agreement.faults_on_page(exporter))

    def _all_fired(self):
        alerts = [sighting.labels for sighting in self._sightings.values()]
        return all(any(map(expected.matches, alerts)) for row in self._rows for expected in row.expected)

    def _any_failed(self):
        return any(stage.failures for stage in self.stages.values())

    def _behind(self, milestone):
        return [name for name, stage in self.stages.items() if not getattr(stage, milestone).is_set()]

    def _config(self):
        stages = self.stages.values()
        profiles = [profile for stage in stages for profile in stage.profiles]
        canaries = [canary for stage in stages for canary in stage.canaries]
        config = {"watch": {"config_maps": True}, "profiles": profiles, "canaries": canaries}
        config["team_keys"] = ["team"]
        return json.dumps(config | {"thresholds": asdict(FAST)})

    def _look(self):
        for exporter in self.exporters.values():
            exporter.process.check()
        if self.elapsed >= self._next_page_view:
            self._view_pages()
        self._rule_errors |= self.prometheus.rule_errors()
        # From Prometheus's own record, so that an alert that came and went between two looks counts too.
        ever = [series.labels for series in self.prometheus.query('max_over_time(ALERTS{alertstate="firing"}[10m])')]
        alerts = [alert for alert in self.prometheus.api("alerts")["alerts"] if alert["state"] == "firing"]
        firing = {_identity(alert["labels"]): alert["annotations"]["summary"] for alert in alerts}
        for labels in ever:
            if _identity(labels) not in self._sightings:
                self._sightings[_identity(labels)] = Sighting(labels, self.elapsed)
                summary = firing.get(_identity(labels), "It has stopped again.")
                source = f"{labels.get('cluster', ''):5}  {owner(self._rows, labels)}"
                self._say(f"{self.elapsed:4.0f} s  {source}: {labels['alertname']}. {summary}")
        for identity, sighting in self._sightings.items():
            if identity not in firing and self._restarted and sighting.labels.get("cluster") == RESTARTED:
                sighting.lost_in_restart = True
            elif identity not in firing:
                sighting.lapsed = True


def _operator_labels(finding):
    namespace, _, name = (finding["operator"] or "").rpartition("/")
    return {"operator_namespace": namespace, "operator": name}


def _identity(labels):
    return frozenset((name, value) for name, value in labels.items() if value and name != "alertstate")


def run_suite(rows, say, *, stored=True):
    """Play the rows to their end, and return the verdicts by name."""
    with Run(rows, say, stored=stored) as run:
        say(f"Playing for two to three minutes; the alerts are at {run.prometheus.url}/alerts")
        run.watch(until=run.all_played, seconds=180)
        hold_until = run.elapsed + HOLD_SECONDS
        run.watch_until_all_fire()
        # Where nothing must fire, the restart still comes in mid-run.
        run.watch(seconds=hold_until - AFTERMATH_SECONDS - run.elapsed)
        run.restart_an_exporter()
        run.watch(seconds=AFTERMATH_SECONDS)
        return run.verdicts()
