"""Plays rows side by side on one API server, watched by one exporter and one Prometheus."""

import contextlib
import json
import threading
import time

from alerts.render import render
from tests.lab import ControlPlane, Exporter, Prometheus, wait_for
from tests.lab.fast import FAST
from tests.lab.incidents.row import describe
from tests.lab.incidents.stage import Stage
from tests.lab.incidents.verdict import NO_ROW, Sighting, judge, owner

# After the last script's last step. Every alert of the fast set fires within this, so a wrong one would too.
HOLD_SECONDS = 90
# How much longer a loaded machine gets for the alerts that must fire.
GRACE_SECONDS = 60
# Timestamps in objects are whole seconds, and a scrape takes time.
_AGE_SLACK_SECONDS = 5


class Run:
    """Everything is running once it is entered. `say` gets a line for each step and each alert."""

    def __init__(self, rows, say):
        self._rows = list(rows)
        self._say = say
        self._sightings = {}
        self._rule_errors = {}

    def __enter__(self):
        with contextlib.ExitStack() as stack:
            self._say("Starting etcd, kube-apiserver and kube-controller-manager")
            self.plane = stack.enter_context(ControlPlane(controllers=True))

            self._say(f"Starting the scripted operators of {len(self._rows)} rows")
            exporter_watches = threading.Event()
            self.stages = {row.name: Stage(row, self.plane, exporter_watches) for row in self._rows}
            for stage in self.stages.values():
                stack.callback(stage.close)
                stage.open()
            wait_for(lambda: self._behind("prepared"), lambda names: not names, timeout=300, what="rows to be set up")
            self.plane.restart_controllers()

            self._say("Starting reconcile-exporter and Prometheus")
            self.exporter = stack.enter_context(Exporter(self.plane.kubeconfig(), config=self._config()))
            self.prometheus = stack.enter_context(Prometheus([self.exporter.address], rules=[render(FAST)]))
            wait_for(lambda: self.prometheus.query("up == 1"), what="Prometheus to scrape the exporter")
            self._started = time.monotonic()
            exporter_watches.set()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def watch(self, *, until, seconds=float("inf")):
        """Tell each alert as it fires, until the condition holds or the time is up."""
        deadline = time.monotonic() + seconds
        while True:
            self._look()
            if until() or time.monotonic() > deadline:
                return
            time.sleep(1)

    def all_played(self):
        return not self._behind("played")

    def all_fired(self):
        alerts = [sighting.labels for sighting in self._sightings.values()]
        return all(any(map(expected.matches, alerts)) for row in self._rows for expected in row.expected)

    def any_failed(self):
        return any(stage.failures for stage in self.stages.values())

    def verdicts(self):
        verdicts = judge(self._rows, self._sightings.values())
        for name, stage in self.stages.items():
            verdicts[name].problems += [f"the script failed: {failure}" for failure in stage.failures]
        for name in self._behind("played"):
            verdicts[name].problems.append("the script did not finish")
        verdicts[NO_ROW].problems += [f"rule {name} failed: {error}" for name, error in self._rule_errors.items()]
        return verdicts

    def ages_lost_in_a_restart(self):
        """Restart the exporter, and yield a row's name and a problem for each age that it did not keep."""
        rows = [row for row in self._rows if row.lasting_age]
        if not rows:
            return
        self._say("Restarting the exporter, whose ages must carry on")
        before = self.exporter.scrape()
        self.exporter.restart()
        after = self.exporter.scrape()
        for row in rows:
            was, is_now = (scrape.total(row.lasting_age, group=row.group) for scrape in (before, after))
            if not was or is_now < was - _AGE_SLACK_SECONDS:
                yield row.name, f"{row.lasting_age} was {was:.0f} before a restart and {is_now:.0f} after it"

    def _behind(self, milestone):
        return [name for name, stage in self.stages.items() if not getattr(stage, milestone).is_set()]

    def _config(self):
        profiles = [profile for row in self._rows for profile in row.profiles]
        return json.dumps({"watch": {"config_maps": True}, "profiles": profiles})

    def _look(self):
        self.exporter.process.check()
        elapsed = time.monotonic() - self._started
        self._rule_errors |= self.prometheus.rule_errors()
        # From Prometheus's own record, so that an alert that came and went between two looks counts too.
        ever = [series.labels for series in self.prometheus.query('max_over_time(ALERTS{alertstate="firing"}[10m])')]
        firing = {_identity(labels) for labels in self.prometheus.alerts()}
        for labels in ever:
            if _identity(labels) not in self._sightings:
                self._sightings[_identity(labels)] = Sighting(labels, elapsed)
                self._say(f"{elapsed:4.0f} s  {owner(self._rows, labels)}: {describe(labels)}")
        for identity, sighting in self._sightings.items():
            sighting.lapsed |= identity not in firing


def _identity(labels):
    return frozenset((name, value) for name, value in labels.items() if value and name != "alertstate")


def run_suite(rows, say):
    """Play the rows to their end, and return the verdicts by name."""
    with Run(rows, say) as run:
        say(f"Playing for about two minutes; the alerts are at {run.prometheus.url}/alerts")
        run.watch(until=run.all_played, seconds=180)
        run.watch(until=lambda: False, seconds=HOLD_SECONDS)
        run.watch(until=lambda: run.all_fired() or run.any_failed(), seconds=GRACE_SECONDS)
        verdicts = run.verdicts()
        for name, problem in run.ages_lost_in_a_restart():
            verdicts[name].problems.append(problem)
    return verdicts
