"""The daemon as a process: exact counts through a watch, and what it shows after each kind of gap."""

import itertools
import time
from collections import Counter

import pytest

from tests.e2e.scene import ready, stamp
from tests.lab import ControlPlane, Exporter, Proxy, wait_for

GROUP = "counting.example.com"


class Mix:
    """Writes of every part and change by several managers, with a tally of those that the server stored."""

    def __init__(self, widgets, names):
        self.expected = Counter()
        self._widgets = widgets
        self._names = names
        self._rounds = itertools.count(1)
        for name in names:
            widgets.by("gitops").apply(name, spec={"size": 0, "note": "x"})
            widgets.by("operator").patch_status(name, conditions=[ready()], members=["a", "b"], seen=stamp(0))

    def play(self, *, counted=True):
        n = next(self._rounds)
        members = ["a", "b"][:: -1 if n % 2 else 1]
        for name in self._names:
            by, operator = self._widgets.by, self._widgets.by("operator")
            by("gitops").apply(name, spec={"size": n, "note": "x"})
            operator.patch_status(name, observedGeneration=operator.get(name)["metadata"]["generation"])
            operator.patch_status(name, conditions=[ready(at=1_700_000_000 + n)])
            operator.patch_status(name, seen=stamp(n))
            operator.patch_status(name, members=members)
            by("monitor").patch_status(name, load=n)
            by("labeller").patch(name, metadata={"labels": {"round": str(n)}})
            by("person").patch(name, spec={"extra": n})
            by("person").patch(name, spec={"extra": None})
            # These change nothing, so the server stores nothing.
            operator.patch_status(name, members=members)
            operator.put(operator.get(name), subresource="status")
            by("gitops").apply(name, spec={"size": -n, "note": "x"}, dry_run=True)
        if counted:
            for labels in (
                ("gitops", "spec", "content"),
                *(("operator", "status", change) for change in ("content", "transition", "timestamps", "order")),
                ("monitor", "status", "content"),
                ("labeller", "metadata", "content"),
                ("person", "spec", "content"),
                ("unknown", "spec", "content"),
            ):
                self.expected[labels] += len(self._names)

    def is_counted_by(self, exporter):
        def counts():
            writes = exporter.scrape().series("reconcile_writes_total", group=GROUP)
            return {tuple(w.labels[label] for label in ("manager", "part", "change")): w.value for w in writes}

        return wait_for(counts, lambda found: found == self.expected)


def watch_up(exporter, kind="Widget"):
    return exporter.scrape().value("reconcile_exporter_watch_up", kind=kind)


@pytest.fixture(scope="module")
def own_plane():
    with ControlPlane() as plane:
        yield plane


def test_counts_are_exact_across_dropped_connections(own_plane):
    mix = Mix(own_plane.client().define("Widget", GROUP), ["a", "b", "c"])
    with Proxy(own_plane) as proxy, Exporter(own_plane.kubeconfig(server=proxy.url)) as exporter:
        assert exporter.scrape().series("reconcile_writes_total") == []
        mix.play()
        assert mix.is_counted_by(exporter)

        proxy.cut_next_event(GROUP)
        mix.play()
        assert mix.is_counted_by(exporter)
        assert proxy.cuts == 1

        proxy.refuse()
        wait_for(lambda: watch_up(exporter) == 0)
        assert exporter.scrape().series("reconcile_objects") == []
        mix.play()
        proxy.restore()
        assert mix.is_counted_by(exporter)
        events = exporter.scrape().value("reconcile_exporter_watch_events_total", resource="widgets", event="modified")
        assert events == mix.expected.total()


def test_after_a_restart_of_the_server_and_a_410_nothing_is_invented(own_plane):
    widgets = own_plane.client().define("Widget", GROUP).within(own_plane.client().namespace("gap"))
    mix = Mix(widgets, ["kept", "broken"])
    widgets.create("doomed", spec={})
    with Proxy(own_plane) as proxy, Exporter(own_plane.kubeconfig(server=proxy.url), "--namespaces=gap") as exporter:
        mix.play()
        assert mix.is_counted_by(exporter)

        proxy.refuse()
        mix.play(counted=False)
        widgets.delete("doomed")
        widgets.by("operator").patch_status("broken", phase="Failed", conditions=[ready("False")])
        own_plane.etcd.compact()
        own_plane.restart_apiserver()
        proxy.restore()
        wait_for(lambda: watch_up(exporter) == 1)

        scrape = exporter.scrape()
        assert scrape.series("reconcile_exporter_watch_errors_total", kind="Widget", reason="expired")
        states = {s.labels["state"]: s.value for s in scrape.series("reconcile_objects") if s.value}
        # The mix ends with an edit that the operator has not seen.
        assert states == {"progressing": 1, "failing": 1}
        assert mix.is_counted_by(exporter)

        widgets.by("operator").patch_status("broken", conditions=[ready(at=1_700_000_002)])
        mix.expected["operator", "status", "content"] += 1
        mix.play()
        assert mix.is_counted_by(exporter)


def test_kinds_come_and_go_and_ages_outlast_a_restart(plane):
    group = "late.example.com"
    with Exporter(plane.kubeconfig(), f"--include=*.{group}", "--exclude=Ignored.*") as exporter:
        plane.client().define("Ignored", group)
        late = plane.client().define("Late", group)
        wait_for(lambda: watch_up(exporter, "Late") == 1)
        assert watch_up(exporter, "Ignored") is None

        late.create("a", spec={"size": 1})
        late.by("operator").patch_status("a", observedGeneration=1, phase="Provisioning")
        late.patch("a", spec={"size": 2})
        edited = time.time()
        names = ("reconcile_watch_lag_seconds", "reconcile_rollout_age_seconds")
        wait_for(lambda: min(exporter.scrape().total(name) for name in names) > 5)
        assert exporter.stop() == 0
        exporter.start()

        earliest = time.time() - edited
        ages = [exporter.scrape().value(name) for name in names]
        assert all(earliest - 2 <= age <= time.time() - edited + 5 for age in ages)

        plane.kubectl("delete", "crd", f"lates.{group}")
        wait_for(lambda: group not in exporter.scrape().text)


def test_a_forbidden_kind_is_blind_and_stops_no_other(plane):
    seen, hidden = (plane.client().define("Thing", f"{word}.example.com") for word in ("seen", "hidden"))
    for things in (seen, hidden):
        things.create("a", spec={})
    plane.grant("partial-user", ["apiextensions.k8s.io", "seen.example.com"])
    with Exporter(plane.kubeconfig("partial-user"), "--include=Thing.*") as exporter:
        scrape = exporter.scrape()
        up = {s.labels["group"]: s.value for s in scrape.series("reconcile_exporter_watch_up", kind="Thing")}
        assert up == {"seen.example.com": 1, "hidden.example.com": 0}
        assert {s.labels["group"] for s in scrape.series("reconcile_objects")} == {"seen.example.com"}
        assert scrape.value("reconcile_exporter_watch_errors_total", group="hidden.example.com", reason="forbidden")
