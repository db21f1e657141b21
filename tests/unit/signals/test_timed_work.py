"""Timed work under the shipped thresholds, with a clock that is passed in."""

import random

import pytest

from exporter.assembly import Assembly
from exporter.config import Config, load_config
from exporter.state.judge import Judge
from tests.bench.databases import stamp
from tests.bench.rig import START, Rig, custom_kind, ready, widget
from tests.lab import Kind
from tests.unit.signals.notes import carry_notes

MINUTE, HOUR, DAY = 60, 3600, 86_400
HOURLY = {"schedule": "0 * * * *"}
LONG_AGO = START - 90 * DAY


class Fleet:
    """Objects of one kind, made long ago. A number under a key of a status is a time, in seconds from now."""

    def __init__(self, kind="Widget", config=None):
        self.kind, self.rig = Kind("example.com", "v1", kind, f"{kind.lower()}s"), Rig()
        config = config or Config()
        self.rig.assembly = Assembly(config, Judge(config.profiles), lambda: self.rig.now)
        self.objects = {}

    def add(self, name, spec=None, *, edited=None, base=None, **status):
        at, generation = (LONG_AGO, 1) if edited is None else (START + edited, 2)
        self.objects[name] = {"spec": spec, "status": base or {"phase": "Ready"}, "at": at, "generation": generation}
        self.objects[name]["status"] = self.objects[name]["status"] | self._stamped(status)
        return self

    def start(self):
        self.rig.list(self.kind, map(self._object, self.objects))
        return self

    def write(self, name, **status):
        self.objects[name]["status"] = self.objects[name]["status"] | self._stamped(status)
        self.rig.send(self.kind, "MODIFIED", self._object(name))

    def edit(self, name, **changes):
        self.objects[name] |= changes
        self.objects[name]["generation"] += "spec" in changes
        self.write(name)

    def beat(self, names, field, gaps, **content):
        for number, gap in enumerate(gaps):
            self.rig.now += gap
            for name in names:
                self.write(name, **{field: 0}, **{key: f"{text}{number}" for key, text in content.items()})

    def samples(self, metric, after=0):
        self.rig.now += after
        found = [sample for sample in self.rig.assembly.read() if sample.metric.name == metric]
        assert not self.rig.assembly.index.observer_errors.counts
        return found

    def overdue(self, after=0):
        found = self.samples("reconcile_object_overdue_seconds", after)
        return {each.labels[3]: (each.labels[4].removeprefix("status."), each.labels[5], each.value) for each in found}

    def _stamped(self, status):
        return {key: stamp(self.rig.now + at) if type(at) is int else at for key, at in status.items()}

    def _object(self, name):
        return widget(self.kind, name, creationTimestamp=stamp(LONG_AGO), **self.objects[name])


def one(spec=None, kind="Widget", **status):
    return Fleet(kind).add("a", spec, **status).start()


COMPLETE = {"conditions": [{"type": "Complete", "status": "True", "reason": "JobFailed"}]}
WAITING = {"conditions": [{"type": "Synchronizing", "status": "False", "reason": "WaitingForSchedule"}]}


@pytest.mark.parametrize(
    ("kind", "spec", "status", "expected"),
    [
        ("Certificate", {}, {"renewalTime": -DAY, "notAfter": DAY}, ("renewalTime", "deadline", DAY)),
        ("Certificate", {}, {"renewalTime": -DAY, "edited": -HOUR}, ("renewalTime", "deadline", HOUR)),
        ("Store", HOURLY | {"export": {"enabled": False}}, {"nextRun": -DAY}, ("nextRun", "deadline", DAY)),
        ("Store", {}, {"nextCompactionTime": -DAY}, ("nextCompactionTime", "deadline", DAY)),
        ("Feed", {"exportInterval": "1h"}, {"lastExport": -DAY}, ("lastExport", "heartbeat", 23 * HOUR)),
        ("Backup", HOURLY, {"base": COMPLETE, "nextScheduleTime": -DAY}, ("nextScheduleTime", "deadline", DAY)),
        (
            "ScheduledSparkApplication",
            HOURLY | {"concurrencyPolicy": "Forbid"},
            {"base": {"scheduleState": "Scheduled"}, "lastRun": -DAY - HOUR, "nextRun": -DAY},
            ("nextRun", "deadline", DAY),
        ),
        (
            "ReplicationSource",
            {"trigger": HOURLY},
            {"base": WAITING, "nextSyncTime": -DAY},
            ("nextSyncTime", "deadline", DAY),
        ),
        (
            "Schedule",
            HOURLY,
            {"base": {"phase": "Enabled"}, "lastBackup": -4 * HOUR},
            ("lastBackup", "heartbeat", 3 * HOUR),
        ),
        (
            "CronWorkflow",
            HOURLY,
            {"base": {"phase": "Active", "active": []}, "lastScheduledTime": -DAY},
            ("lastScheduledTime", "heartbeat", 23 * HOUR),
        ),
        (
            "Secret",
            {"refreshInterval": "1h"},
            {"refreshTime": -11 * HOUR, "edited": -DAY},
            ("refreshTime", "heartbeat", 10 * HOUR),
        ),
    ],
)
def test_an_object_proves_a_stop_from_before_the_start(kind, spec, status, expected):
    assert one(spec, kind, **status).overdue() == {"a": expected}


@pytest.mark.parametrize(
    ("why", "spec", "status"),
    [
        ("an expiry", {}, {"notAfter": -DAY, "expirationTime": -DAY}),
        ("suspended", HOURLY | {"suspend": True}, {"nextRun": -DAY, "lastRun": -DAY}),
        ("its schedule was removed", {}, {"nextRun": -DAY, "edited": -2 * DAY}),
        ("just resumed", {"schedule": "0 0 * * *"}, {"nextRun": -9 * DAY, "lastRun": -10 * DAY, "edited": -HOUR}),
        ("edited to stop, in other words", {"refreshInterval": "1m", "x": "y"}, {"refreshTime": -DAY, "edited": -DAY}),
        ("finished", {"pollInterval": "1m"}, {"base": COMPLETE, "nextPollTime": -DAY, "lastPollTime": -DAY}),
        (
            "failing, which another alert reports",
            {"refreshInterval": "1m"},
            {"base": ready(False), "refreshTime": -DAY},
        ),
        ("scaled to zero", {"replicas": 0, "checkInterval": "1m"}, {"lastCheckTime": -DAY}),
        ("a run is going on", HOURLY, {"active": [{"name": "run-7"}], "lastScheduleTime": -DAY}),
        ("a long sync has begun", HOURLY, {"lastSyncTime": -2 * DAY, "nextSyncTime": -DAY, "lastSyncStartTime": -DAY}),
        (
            "held up by its last run",
            HOURLY | {"concurrencyPolicy": "Forbid"},
            {"nextRun": -5 * HOUR, "lastRun": -6 * HOUR},
        ),
        ("a promise that was kept", {}, {"nextRunTime": -DAY, "lastRunTime": -DAY + 5}),
        ("a record, stamped when the status was written", {}, {"renewalTime": -2 * HOUR}),
        ("the weekend", {"schedule": "*/5 9-17 * * 1-5"}, {"lastRun": -2 * DAY}),
        ("nine periods", {"refreshInterval": "1h"}, {"refreshTime": -9 * HOUR}),
        ("issued once, and only looked at since", {"interval": "1m", "lifetime": "1h"}, {"issuedAt": -DAY}),
        ("switched off", {"export": {"interval": "1h", "enabled": False}}, {"lastExport": -DAY, "nextExport": -DAY}),
        ("no pace is known", {}, {"reconciledAt": -DAY}),
        ("it may move only on a change", {"interval": "1m"}, {"lastSyncTime": -DAY, "lastReconcileTime": -DAY}),
    ],
)
def test_an_old_time_that_is_no_fault(why, spec, status):
    assert one(spec, "Backup" if why == "finished" else "Widget", **status).overdue() == {}


def test_a_deadline_is_overdue_until_it_is_met_and_unknown_while_the_watch_is_down():
    fleet = one(HOURLY, nextRun=HOUR)
    assert fleet.overdue(after=HOUR) == {}
    assert fleet.overdue(after=HOUR) == {"a": ("nextRun", "deadline", HOUR)}
    fleet.rig.break_watch(fleet.kind)
    assert fleet.overdue(after=5) == {}
    assert fleet.start().overdue(after=5) == {"a": ("nextRun", "deadline", HOUR + 10)}
    fleet.write("a", nextRun=HOUR)
    assert fleet.overdue() == {}


@pytest.mark.parametrize("pause", [{"example.com/paused": "true"}, {"example.com/schedule": "disabled"}])
def test_a_schedule_that_is_resumed_gets_a_period_to_run_in(pause):
    fleet = one(HOURLY, nextRun=MINUTE)
    fleet.edit("a", annotations=pause)
    assert fleet.overdue(after=DAY) == {}
    fleet.edit("a", annotations={})
    assert fleet.overdue(after=HOUR) == {}
    assert fleet.overdue(after=HOUR) == {"a": ("nextRun", "deadline", HOUR)}


@pytest.mark.parametrize(
    ("field", "gaps", "content"),
    [
        ("reconciledAt", [180] * 6, {}),
        ("reconciledAt", [130, 180, 150, 3, 170, 125, 160, 175, 140], {"revision": "r"}),
        ("lastUpdateTime", [180] * 6, {}),
    ],
)
def test_a_heartbeat_is_overdue_after_ten_of_the_periods_that_it_kept(field, gaps, content):
    fleet = one()
    fleet.beat("a", field, gaps, **content)
    assert fleet.overdue(after=1790) == {}
    assert fleet.overdue(after=10) == {"a": (field, "heartbeat", 1620)}


@pytest.mark.parametrize(
    ("why", "field", "gaps", "content"),
    [
        ("outside activity", "lastActiveTime", [30] * 100, {}),
        ("no rhythm", "lastReconcileTime", [20, 900, 45, 300, 2000, 70, 600, 10, 150], {}),
        ("a burst of retries", "lastReconcileTime", [DAY, DAY, *[5] * 20], {}),
        ("a busy hour upstream", "lastSyncTime", [60] * 60, {"revision": "r"}),
        ("another object's schedule", "lastSuccessfulBackup", [HOUR] * 20, {}),
    ],
)
def test_a_time_that_rightly_stops(why, field, gaps, content):
    fleet = one()
    fleet.beat("a", field, gaps, **content)
    assert fleet.overdue(after=30 * DAY) == {}


def test_times_that_follow_random_events_seldom_pass_for_a_rhythm():
    chance, fleet = random.Random(3), Fleet()
    names = [f"w{number}" for number in range(300)]
    for name in names:
        fleet.add(name)
    fleet.start()
    for name in names:
        fleet.beat([name], "lastReconcileTime", [1 + int(chance.expovariate(1 / 600)) for _ in range(20)])
    assert len(fleet.overdue(after=DAY)) <= 3


def test_polling_that_ends_when_the_object_is_ready_is_no_heartbeat():
    fleet = one(base={"phase": "Provisioning"})
    fleet.beat("a", "lastCheckTime", [60] * 30)
    fleet.write("a", phase="Ready", lastCheckTime=1)
    assert fleet.overdue(after=DAY) == {}


@pytest.mark.parametrize("change", [{"spec": {"cadence": "whenever"}}, {"annotations": {"example.com/hands": "on"}}])
def test_any_edit_may_be_the_one_that_stops_a_heartbeat(change):
    fleet = Fleet().add("a").add("b").add("c").start()
    fleet.beat("abc", "reconciledAt", [180] * 6)
    fleet.edit("a", **change)
    fleet.beat("abc", "reconciledAt", [1])
    fleet.beat("bc", "reconciledAt", [180] * 30)
    assert fleet.overdue() == {}
    fleet.beat("abc", "reconciledAt", [180] * 6)
    fleet.beat("bc", "reconciledAt", [180] * 30)
    assert list(fleet.overdue()) == ["a"]


def test_a_nudge_does_not_end_the_fault():
    fleet = one()
    fleet.beat("a", "reconciledAt", [180] * 6)
    assert list(fleet.overdue(after=HOUR)) == ["a"]
    fleet.edit("a", annotations={"example.com/refresh": "hard"})
    assert list(fleet.overdue(after=MINUTE)) == ["a"]


@pytest.mark.parametrize(("going_on", "expected"), [("bcde", ["stopped"]), ("b", [])])
def test_siblings_show_the_pace_of_a_heartbeat_that_stopped_before_the_start(going_on, expected):
    fleet = Fleet().add("stopped", reconciledAt=-DAY).add("edited", reconciledAt=-DAY, edited=-DAY)
    fleet.add("manual", {"mode": "Manual"}, reconciledAt=-DAY)
    for name in "bcde":
        fleet.add(name, reconciledAt=-60)
    fleet.start().beat(going_on, "reconciledAt", [180] * 6)
    assert list(fleet.overdue()) == expected


@pytest.mark.parametrize("field", ["lastRenewalTime", "issuedAt"])
def test_a_renewal_goes_by_its_own_rhythm_and_not_by_its_siblings(field):
    fleet = Fleet().add("long lease", **{field: -9 * DAY})
    for name in "bcd":
        fleet.add(name, **{field: -60})
    fleet.start().beat("bcd", field, [180] * 6)
    fleet.beat("cd", field, [180] * 11)
    assert list(fleet.overdue()) == ["b"]


def test_objects_that_stop_together_are_all_late_when_the_first_is_overdue_whatever_the_caps():
    fleet = Fleet()
    for number in range(50):
        fleet.add(f"w{number}", {"refreshInterval": "1h"}, refreshTime=-number * MINUTE)
    fleet.add("untimed").start()
    assert fleet.samples("reconcile_late_objects", after=9 * HOUR) == []
    assert list(fleet.overdue(after=11 * MINUTE)) == ["w49"]
    assert [fleet.samples(f"reconcile_{name}_objects")[0].value for name in ("late", "timed")] == [50, 50]
    assert len(fleet.overdue(after=HOUR)) == 20


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ("{}", "nextRun"),
        ("profiles: [{group: example.com, kind: Widget, deadlines: false}]", "lastRun"),
        ("profiles: [{group: example.com, kind: Widget, deadlines: [status.eta]}]", "eta"),
        ("profiles: [{group: example.com, kind: Widget, deadlines: [], heartbeats: [status.tick]}]", "tick"),
        ("profiles: [{group: example.com, kind: Widget, deadlines: false, heartbeats: false}]", None),
        ("silences: [{name: a, faults: [overdue]}]", None),
        ("patience: [{kind: Widget.example.com, wait: 2d, faults: [overdue]}]", None),
    ],
)
def test_the_config_names_fields_and_switches_them_off(config, expected, tmp_path):
    (tmp_path / "config.yaml").write_text(config)
    fleet = Fleet(config=load_config(str(tmp_path / "config.yaml")))
    fleet.add("a", HOURLY, nextRun=-DAY, lastRun=-DAY - HOUR, eta=-DAY, tick=-DAY - HOUR).start()
    assert [field for field, _, _ in fleet.overdue().values()] == ([expected] if expected else [])


def test_odd_and_deleted_objects_leave_nothing_behind():
    kind, rig = custom_kind(0), Rig()
    late = widget(kind, "late", status={"nextRun": stamp(START - DAY)})
    odd = [
        widget(kind, f"odd{n}") | {"status": status} for n, status in enumerate(("text", [1], None, {"nextRun": []}))
    ]
    rig.list(kind, [late, *odd])
    rig.wait(1)
    assert len(rig.scrape().series("reconcile_object_overdue_seconds")) == 1
    rig.send(kind, "DELETED", late)
    assert rig.scrape().series("reconcile_overdue_seconds") == []
    assert not rig.assembly.index.observer_errors.counts


@pytest.mark.parametrize(
    ("schedule", "promised", "answer", "is_overdue"),
    [
        ("*/5 * * * *", 20 * HOUR, {}, True),
        ("*/5 * * * *", 20 * HOUR, {"lastRun": 0}, False),
        ("*/5 * * * *", 20 * HOUR, {"nextRun": 2 * HOUR}, False),
        ("*/5 * * * *", 9 * DAY, {}, False),
        ("*/30 * * * *", 20 * HOUR, {}, False),
        ("@weekly", 20 * HOUR, {}, False),
    ],
)
def test_a_deadline_must_follow_a_schedule_that_was_made_faster(schedule, promised, answer, is_overdue):
    fleet = one({"schedule": "@daily"}, nextRun=promised, lastRun=-4 * HOUR)
    fleet.edit("a", spec={"schedule": schedule}, at=START)
    fleet.rig.now += 1
    fleet.write("a", **answer)
    assert fleet.overdue(HOUR - 1) == ({"a": ("nextRun", "deadline", HOUR - 5 * MINUTE)} if is_overdue else {})

    before, fleet.rig = fleet.rig, Rig()
    fleet.rig.now = before.now
    carry_notes(before, fleet.start().rig)
    assert bool(fleet.overdue()) == is_overdue
