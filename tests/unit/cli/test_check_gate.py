"""The gate of `check` under a simulated clock: each rule beside its twin, at short times and at the defaults."""

import asyncio
import contextlib
import itertools
from types import SimpleNamespace

import pytest

from exporter.cli.check.audit_log import AuditLog
from exporter.cli.check.catch_up import CatchUp
from exporter.cli.check.gate import Gate
from exporter.cli.check.leave_out import ObjectGlob
from exporter.cli.check.settings import Settings, for_a_pipeline
from exporter.config import Config
from exporter.config.annotations import ANNOTATION, UNTIL
from exporter.config.suspects import Silence
from exporter.findings.evaluator import FindingEvaluator
from exporter.kube.selection import Selection
from exporter.kube.timings import DEFAULT_TIMINGS
from tests.bench.databases import OPERATOR, entry, stamp
from tests.bench.rig import Rig, custom_kind, encode, ready, widget
from tests.lab import kinds
from tests.unit.signals.requests import events

KIND = custom_kind(0)
BOTH_TIMES = pytest.mark.parametrize("times", [(20, 10), (120, 30)], ids=["short", "default"])


class Pipeline:
    """A check whose command runs until `verdict` is asked for."""

    def __init__(self, times=(20, 10), *, ignore=(), config=None, existing=()):
        settings = Settings(converge_within=times[0], quiet_for=times[1], ignore=tuple(map(ObjectGlob.parse, ignore)))
        config = for_a_pipeline(config or Config(), settings)
        self.rig = rig = Rig(config)
        evaluator = FindingEvaluator(rig.assembly.collect, lambda: rig.now, config.thresholds)
        self.gate = Gate(rig.assembly, evaluator, settings)
        rig.list(KIND, existing)
        for kind in (kinds.CONFIG_MAP, kinds.DEPLOYMENT):
            rig.list(kind)
        self.gate.subjects.command_runs = True
        self.gate.update()
        self._repeated = []
        self.wait(1)

    def put(self, name="a", *, kind=KIND, event="MODIFIED", **fields):
        obj = widget(kind, name, **fields)
        self.rig.send(kind, event, obj)
        return obj

    def add(self, name="a", **fields):
        return self.put(name, event="ADDED", **fields)

    def every(self, seconds, act, *, after=0):
        turns, began = itertools.count(1), self.rig.now + after
        self._repeated.append(
            lambda: self.rig.now > began and (self.rig.now - began) % seconds == 0 and act(next(turns))
        )

    def wait(self, seconds):
        for _ in range(seconds):
            self.rig.wait(1)
            for act in self._repeated:
                act()
            self.gate.update()

    def verdict(self):
        """The problems found, or else the outcome. `took` is the time from the command's end."""
        self.gate.begin(began := self.rig.now)
        while not (outcome := self.gate.outcome(self.rig.now)):
            self.wait(1)
            assert self.rig.now - began < 600
        self.gate.conclude(self.rig.now)
        self.took = self.rig.now - began
        return " ".join(failure.problem for failure in self.gate.failures()) or outcome


def broken(reason="ProbeFailed"):
    status = ready(False)
    status["conditions"][0]["reason"] = reason
    return status


@BOTH_TIMES
def test_it_ends_as_soon_as_it_has_been_quiet(times):
    run = Pipeline(times)
    run.add(status=broken())
    run.every(5, lambda turn: turn == 1 and run.put(status=ready()))
    assert (run.verdict(), run.took) == ("sound", 5 + times[1])


@BOTH_TIMES
@pytest.mark.parametrize(("late", "verdict"), [(-1, "sound"), (1, "not_converged")])
def test_the_time_to_converge_runs_from_the_end_of_the_command(times, late, verdict):
    run = Pipeline(times)
    run.add(status=broken())
    run.wait(150)
    run.every(times[0] + late, lambda turn: turn == 1 and run.put(status=ready()))
    assert run.verdict() == verdict


@BOTH_TIMES
@pytest.mark.parametrize(
    ("field", "period", "verdict"),
    [
        ("lastReconcileTime", 2, "not_quiet"),
        ("lastReconcileTime", 7, "not_quiet"),
        ("lastReconcileTime", 10, "sound"),
        ("lastHeartbeatTime", 2, "sound"),
        ("lastHeartbeatTime", 1, "not_quiet"),
    ],
)
def test_a_time_may_move_at_a_heartbeats_pace(times, field, period, verdict):
    run = Pipeline(times)
    run.add(status=ready() | {field: stamp(run.rig.now)})
    run.every(period, lambda _: run.put(status=ready() | {field: stamp(run.rig.now)}))
    assert run.verdict() == verdict


@pytest.mark.parametrize(("period", "verdict"), [(9, "not_quiet"), (11, "sound")])
def test_among_many_objects_each_needs_only_its_own_quiet(period, verdict):
    run = Pipeline()
    for n in range(period):
        run.add(f"w{n}", status=ready() | {"syncs": 0})
        run.every(period, lambda turn, n=n: run.put(f"w{n}", status=ready() | {"syncs": turn}), after=n)
    assert set(run.verdict().split()) == {verdict}


@pytest.mark.parametrize(("writes", "verdict"), [(3, "sound"), (99, "not_quiet")])
def test_late_writes_to_ever_new_fields_fail_only_if_they_never_end(writes, verdict):
    run = Pipeline()
    run.add(status=ready())
    letters = "abcdefghijklmnop"
    run.every(6, lambda turn: turn <= writes and run.put(status=ready() | dict.fromkeys(letters[:turn], 1)))
    assert run.verdict() == verdict
    assert run.took <= 20 + 2 * 10


@BOTH_TIMES
@pytest.mark.parametrize(("up", "down"), [(1, 1), (2, 6), (6, 2), (4, 4), (9, 9)])
def test_it_flaps_at_any_rhythm(times, up, down):
    run = Pipeline(times)
    run.add(status=ready())
    run.every(
        1, lambda turn: turn % (up + down) in (0, up) and run.put(status=broken() if turn % (up + down) else ready())
    )
    assert run.verdict() in ("flapping", "not_converged")
    assert run.gate.failures()[0].field == "status.conditions"


@pytest.mark.parametrize(("is_driven", "verdict"), [(True, "sound"), (False, "not_quiet")])
def test_a_count_may_follow_what_the_command_does_to_other_objects(is_driven, verdict):
    run = Pipeline()
    run.add("gateway", status=ready() | {"attached": 0})
    for turn in range(1, 9):
        run.wait(4)
        run.put("gateway", status=ready() | {"attached": turn})
        if is_driven:
            run.add(f"route-{turn}", status=ready())
    assert run.verdict() == verdict


@pytest.mark.parametrize(("lifetime", "verdict"), [(25, "not_converged"), (15, "nothing_to_check")])
def test_cleaning_up_hides_no_object_that_had_its_time(lifetime, verdict):
    run = Pipeline()
    run.add(status=broken())
    run.wait(lifetime)
    run.put(event="DELETED", status=broken())
    assert run.verdict() == verdict


def test_the_command_may_clear_away_what_an_earlier_run_left():
    run = Pipeline(existing=[widget(KIND, "old", status=broken())])
    run.wait(60)
    run.put("old", event="DELETED", status=broken())
    run.add("new", status=ready())
    run.put("new", event="DELETED", status=ready())
    assert run.verdict() == "sound"
    assert [each.standing for each in run.gate.checked(is_complete=True)] == ["passed", "undecided"]


@pytest.mark.parametrize(("held_for", "verdict"), [(25, "finalizer_stuck"), (15, "sound")])
def test_a_finalizer_that_had_to_be_forced_fails(held_for, verdict):
    run = Pipeline()
    run.add(status=ready())
    run.wait(30)
    run.put(status=ready(), deletionTimestamp=stamp(run.rig.now), finalizers=["lab.test/cleanup"])
    run.wait(held_for)
    run.put(event="DELETED", status=ready())
    assert run.verdict() == verdict


@pytest.mark.parametrize(("answers", "verdict"), [(True, "sound"), (False, "unanswered")])
def test_a_generation_in_a_condition_alone_needs_no_precedent(answers, verdict):
    def status(generation):
        return {"conditions": [ready()["conditions"][0] | {"observedGeneration": generation}]}

    run = Pipeline()
    run.add(status=status(1))
    run.put(spec={"size": 2}, generation=2, status=status(1))
    run.put(spec={"size": 2}, generation=2, status=status(2 if answers else 1))
    assert run.verdict() == verdict


@pytest.mark.parametrize(
    ("writer", "own", "verdict"),
    [
        (None, broken("DeploymentNotReady"), "sound"),
        ("suite.test", ready(), "sound"),
        (None, broken("ReconcileError"), "not_converged"),
        ("kube-controller-manager", ready(), "not_converged"),
        ("kube-controller-manager", broken("DeploymentNotReady"), "not_converged"),
    ],
)
def test_a_workload_is_waited_for_only_where_something_runs_it(writer, own, verdict):
    run = Pipeline()
    owner = run.add(status=own)
    status = {"observedGeneration": 1, "replicas": 1, "updatedReplicas": 1, "unavailableReplicas": 1}
    child = widget(kinds.DEPLOYMENT, "a", spec={"replicas": 1}, status=writer and status, author=OPERATOR, owner=owner)
    if writer:
        child["metadata"]["managedFields"][1] = entry(kinds.DEPLOYMENT, writer, run.rig.now, {"status": status})
    run.rig.send(kinds.DEPLOYMENT, "ADDED", child)
    assert run.verdict() == verdict


@pytest.mark.parametrize(
    ("annotations", "verdict"),
    [
        ({ANNOTATION: "True"}, "sound"),
        ({"reconcile-exporter/Silence": "true"}, "sound"),
        ({ANNOTATION: " Hot-Loop ,rollout"}, "sound"),
        ({ANNOTATION: "true", UNTIL: "2099-01-01"}, "sound"),
        ({ANNOTATION: "true", UNTIL: "2020-01-01T00:00:00Z"}, "not_converged"),
        ({ANNOTATION: "hot_loop"}, "not_converged"),
        ({ANNOTATION: "false"}, "not_converged"),
    ],
)
def test_an_annotation_leaves_out_what_it_names_also_on_a_child(annotations, verdict):
    run = Pipeline()
    run.add("fine", status=ready())
    run.add("child", status=broken(), owner=run.add(status=ready(), annotations=annotations))
    assert (run.verdict(), list(run.gate.subjects.bad_annotations)) == (verdict, [])


@pytest.mark.parametrize("annotations", [{ANNOTATION: "planted"}, {ANNOTATION: "true", UNTIL: "planted"}])
def test_a_wrong_annotation_leaves_nothing_out_and_is_named(annotations):
    run = Pipeline()
    run.add(status=broken(), annotations=annotations)
    (note,) = run.gate.subjects.bad_annotations
    assert run.verdict() == "not_converged"
    assert "default/a is not left out" in note
    assert "planted" not in note


@pytest.mark.parametrize(
    ("glob", "verdict"),
    [
        ("Widget0/a", "nothing_to_check"),
        ("widget0s.bench.example.com/default/*", "nothing_to_check"),
        ("*/other/a", "not_converged"),
    ],
)
def test_leaving_everything_out_by_flag_is_no_pass(glob, verdict):
    run = Pipeline(ignore=[glob])
    run.add(status=broken())
    assert run.verdict() == verdict


@pytest.mark.parametrize(("field", "verdict"), [("status.load", "sound"), ("status.other", "not_quiet")])
def test_the_config_silences_a_field(field, verdict):
    run = Pipeline(config=Config(silences=(Silence(field=field),)))
    run.add(status=ready() | {"load": 0})
    run.every(3, lambda turn: run.put(status=ready() | {"load": turn}))
    assert run.verdict() == verdict


@pytest.mark.parametrize("event", ["ADDED", "MODIFIED", "DELETED"])
def test_a_watch_is_behind_until_it_has_delivered_what_a_list_shows(event):
    rig = Rig()
    rig.assembly.index.attach(catch_up := CatchUp(rig.assembly.index))
    stored = {"a": widget(KIND, "a")}
    rig.list(KIND, stored.values())
    change = widget(KIND, "b" if event == "ADDED" else "a", spec={"size": 2})
    stored = {} if event == "DELETED" else stored | {change["metadata"]["name"]: change}

    async def request(_, path, **__):
        items = list(stored.values()) if path.endswith(KIND.plural) else []
        return encode({"metadata": {"resourceVersion": change["metadata"]["resourceVersion"]}, "items": items})

    asyncio.run(catch_up.list_afresh(SimpleNamespace(request=request, timings=DEFAULT_TIMINGS), Selection()))
    assert catch_up.kinds_behind() == [f"{KIND.name}.{KIND.group}"]
    rig.send(KIND, event, change)
    assert catch_up.kinds_behind() == []


def test_it_ends_although_new_objects_keep_coming():
    def next_one(turn):
        run.add(f"w{turn}", status=broken("Provisioning"))
        run.put(f"w{turn - 1}", status=ready())

    run = Pipeline()
    run.add("w0", status=ready())
    run.every(2, next_one)
    assert (run.verdict(), run.took) == ("sound", 20 + 2 * 10)


def test_time_that_was_not_seen_was_not_quiet():
    run = Pipeline()
    run.add(status=ready())
    run.every(8, lambda turn: turn == 1 and run.gate.lost_sight(1))
    assert (run.verdict(), run.took) == ("sound", 18)


@pytest.mark.parametrize(("parent", "verdict"), [("absent", "sound"), ("edge", "no_status")])
def test_no_status_is_excused_only_by_a_parent_that_is_not_there(parent, verdict):
    run, gateways = Pipeline(), custom_kind(1)
    run.rig.list(gateways, [widget(gateways, "edge", status=ready())])
    run.add("answered", spec={"parentRefs": [{"name": "edge"}]}, status=ready())
    run.add("silent", spec={"parentRefs": [{"name": parent}]})
    assert run.verdict() == verdict


def test_a_crds_default_is_no_status():
    run = Pipeline()
    run.rig.send(KIND, "ADDED", widget(KIND, "a") | {"status": {"phase": "Pending"}})
    assert run.verdict() == "no_status"


@pytest.mark.parametrize(("period", "verdict"), [(3, "noop_writes"), (30, "sound")])
def test_the_audit_log_is_followed_through_rotations_and_half_lines(period, verdict, tmp_path):
    def log_a_noop(turn):
        target = {"apiGroup": KIND.group, "resource": KIND.plural, "namespace": "default"}
        line = events.lines(events.event("patch", at=run.rig.now - 0.5, **target))
        for half in (line[:50], line[50:]):
            with path.open("ab") as file:
                file.write(half)
            log.read()
        path.rename(tmp_path / f"audit-{turn}.log")
        log.read()
        path.touch()
        log.read()

    run, path = Pipeline(), tmp_path / "audit.log"
    path.write_text("What came before the check is not read.")
    with contextlib.closing(AuditLog(str(path), run.rig.assembly, run.gate.subjects)) as log:
        run.add(status=ready())
        run.wait(5)
        run.every(period, log_a_noop)
        run.wait(90)
        assert (run.verdict(), log.notes) == (verdict, [])
