"""Rolls, orphans, churn, mass deletions and floods, each beside its healthy twins, at the shipped thresholds."""

import itertools
from pathlib import Path

import pytest

from exporter.config import Config, load_config
from exporter.config.suspects import Fault, Silence
from exporter.findings.evaluator import FindingEvaluator
from exporter.state.judge import Judge
from exporter.state.profile import Profile
from tests.bench.databases import OPERATOR
from tests.bench.rig import START, Rig, custom_kind, ready, widget
from tests.lab import Kind, kinds

OWNER, CUSTOM = custom_kind(0), custom_kind(1)
FOREIGN = Kind("other.example.com", "v1", "Route", "routes")
BUILT_INS = (kinds.DEPLOYMENT, kinds.SERVICE, kinds.POD, kinds.JOB, kinds.CONFIG_MAP, kinds.SERVICE_ACCOUNT)
SITES = ("ams", "fra", "gru", "iad", "nrt", "syd")
HOUR = 3600


class World:
    """One Ready owner, `main`, and the faults that the rules have found so far."""

    def __init__(self, config=None, spec=None):
        self.rig = Rig(config)
        self.spec = spec or {"replicas": 3, "image": "app:1", "mode": "cluster", "region": "east", "ca": "trust"}
        self.owner = widget(OWNER, "main", spec=self.spec, status=ready())
        self.rig.list(OWNER, [self.owner])
        for kind in (CUSTOM, *BUILT_INS):
            self.rig.list(kind)
        self.numbers = itertools.count(1)
        self.faults = set()
        limits = self.rig.assembly.policy.thresholds
        self._evaluator = FindingEvaluator(self.rig.assembly.collect, lambda: self.rig.now, limits)
        # Past the first minute, in which a fault skips its wait.
        self.wait(240)

    def wait(self, seconds):
        for step in [60] * (seconds // 60) + [seconds % 60]:
            self.rig.now += step
            self.rig.assembly.index.tick()
            if self.rig.now - self._evaluator.history.at >= 120:
                self._evaluator.evaluate(ready=True)
            found = (each for each in self._evaluator.findings if each.standing == "fault")
            self.faults |= {each.rule.form for each in found if each.rule.alert == "OperatorChildThrashing"}
        assert not self.rig.assembly.index.observer_errors.counts

    def every(self, seconds, act, lasting=2 * HOUR):
        for _ in range(lasting // seconds):
            act()
            self.wait(seconds)

    def send(self, event, kind, name, **fields):
        obj = widget(kind, name, **{"author": OPERATOR, "at": self.rig.now, "owner": self.owner} | fields)
        self.rig.send(kind, event, obj)
        return obj

    def edit(self, annotations=None, **changes):
        self.spec = {key: value for key, value in (self.spec | changes).items() if value is not None}
        metadata = {"annotations": annotations} if annotations else {}
        self.send("MODIFIED", OWNER, "main", spec=self.spec, status=ready(), owner=None, author="helm", **metadata)

    def roll(self, name="web", kind=kinds.DEPLOYMENT, author=OPERATOR, env=None):
        env = env or [{"name": "STAMP", "value": str(next(self.numbers))}]
        spec = {"template": {"spec": {"containers": [{"name": "app", "env": env}]}}}
        self.send("MODIFIED", kind, name, spec=spec, author=author)

    def series(self, name, label):
        return {each.labels[label]: each.value for each in self.rig.scrape().series(name)}


@pytest.fixture
def world():
    return World()


def silenced(kind):
    return World(Config(silences=(Silence(kind=kind.name, faults=frozenset({Fault.THRASHING})),)))


class TestRoll:
    @pytest.mark.parametrize(("period", "kind"), [(120, kinds.DEPLOYMENT), (600, kinds.DEPLOYMENT), (120, CUSTOM)])
    def test_at_each_resync(self, world, period, kind):
        world.every(period, lambda: world.roll(kind=kind))
        assert world.faults == {"roll"}

    def test_for_a_new_order_alone_and_once_for_all_children(self, world):
        orders = itertools.cycle(itertools.permutations([{"name": "A"}, {"name": "B"}]))

        def shuffle():
            env = list(next(orders))
            for name in ("web", "api"):
                world.roll(name, env=env)

        world.every(120, shuffle)
        assert world.faults == {"roll"}
        assert world.series("reconcile_child_rolls_total", "target_name").keys() == {"api"}

    @pytest.mark.parametrize(
        ("period", "lasting", "is_asked", "faults"),
        [
            (HOUR, 5 * HOUR, False, {"roll"}),
            (HOUR, 5 * HOUR, True, set()),
            (3 * HOUR, 15 * HOUR, False, set()),
            (120, 1800, False, set()),
        ],
    )
    def test_for_a_new_order_at_a_slow_pace_too(self, world, period, lasting, is_asked, faults):
        env = [{"name": "A"}, {"name": "B"}]

        def shuffle():
            env.reverse()
            if is_asked:
                world.edit(env=env)
            world.roll(env=env)

        world.roll(env=env)
        world.every(period, shuffle, lasting)
        world.wait(HOUR)
        assert world.faults == faults

    def test_not_for_new_orders_that_an_edit_has_mended(self, world):
        env = [{"name": "A"}, {"name": "B"}]
        world.every(1200, lambda: (env.reverse(), world.roll(env=env)), 5 * 1200)
        assert world.series("reconcile_child_reorders", "target_name") == {"web": 4}
        world.edit(image="app:2")
        world.wait(HOUR)
        assert world.faults == set()

    @pytest.mark.parametrize(("period", "lasting"), [(HOUR, 7 * HOUR), (120, 1800)])
    def test_not_a_rotation_or_a_short_spell(self, world, period, lasting):
        world.every(period, world.roll, lasting)
        world.wait(HOUR)
        assert world.faults == set()

    @pytest.mark.parametrize("order", [list, reversed])
    @pytest.mark.parametrize("key", ["image", "annotations"])
    def test_not_when_asked(self, world, order, key):
        def ask():
            stamp = f"v{next(world.numbers)}"
            world.edit(**{key: {"restart": stamp} if key == "annotations" else stamp})

        world.every(120, lambda: [step() for step in order([ask, lambda: world.wait(1), world.roll, world.roll])])
        assert world.faults == set()

    @pytest.mark.parametrize(
        ("name", "author", "faults"),
        [("trust", "issuer", set()), ("other", "issuer", {"roll"}), ("trust", OPERATOR, {"roll"})],
    )
    def test_not_for_an_input_that_somebody_else_renews(self, world, name, author, faults):
        def renew():
            world.send("MODIFIED", kinds.CONFIG_MAP, name, spec={"n": next(world.numbers)}, author=author, owner=None)
            world.roll()

        world.every(120, renew)
        assert world.faults == faults

    @pytest.mark.parametrize("event", ["ADDED", "MODIFIED", "DELETED"])
    @pytest.mark.parametrize("order", [list, reversed])
    def test_not_for_each_route_that_it_serves(self, world, event, order):
        routes = [world.send("ADDED", CUSTOM, f"route-{n}", owner=None, author="helm") for n in range(30)]

        def request():
            name = "new-" * (event == "ADDED") + routes.pop()["metadata"]["name"]
            world.send(event, CUSTOM, name, spec={"port": 80}, owner=None, author="helm")

        world.every(240, lambda: [step() for step in order([request, lambda: world.wait(1), world.roll])])
        assert world.faults == set()

    @pytest.mark.parametrize(
        ("kind", "author", "before"),
        [(CUSTOM, OPERATOR, 1), (CUSTOM, "helm", 60), (OWNER, "helm", 1), (FOREIGN, "helm", 1)],
    )
    def test_beside_changes_that_do_not_explain_it(self, world, kind, author, before):
        def change_and_roll():
            world.send("ADDED", kind, f"other-{next(world.numbers)}", owner=None, author=author)
            world.wait(before)
            world.roll()

        world.rig.list(FOREIGN)
        world.every(240, change_and_roll)
        assert world.faults == {"roll"}

    def test_not_by_another_writer_or_outside_the_template(self, world):
        world.every(120, lambda: world.roll(author="reloader"))
        world.every(120, lambda: world.send("MODIFIED", kinds.DEPLOYMENT, "b", spec={"replicas": next(world.numbers)}))
        assert world.faults == set()

    def test_silenced(self):
        world = silenced(OWNER)
        world.every(120, world.roll)
        assert world.faults == set()


class TestScratchChildren:
    def run(self, world, names, outcome="Complete", cleared_after=1):
        for name in names:
            world.send("ADDED", CUSTOM, name)
        world.send("ADDED", kinds.JOB, "copy")
        world.wait(15)
        world.send("MODIFIED", kinds.JOB, "copy", status={"conditions": [{"type": outcome, "status": "True"}]})
        world.wait(cleared_after)
        world.send("DELETED", kinds.JOB, "copy")
        for name in names:
            world.send("DELETED", CUSTOM, name)

    @pytest.mark.parametrize("names", [SITES[:1], SITES])
    def test_of_a_scheduled_run_are_no_fault(self, world, names):
        world.every(180, lambda: self.run(world, names))
        assert world.faults == set()

    @pytest.mark.parametrize(("rest", "how"), [(180, {"outcome": "Failed"}), (60, {"cleared_after": 90}), (5, {})])
    def test_not_after_a_failure_or_long_after_or_remade_at_once(self, world, rest, how):
        while world.rig.now < START + 1.5 * HOUR:
            self.run(world, SITES[:1], **how)
            world.wait(rest)
        assert world.faults == {"recreation"}

    def test_not_children_that_were_there_long_before(self, world):
        faults = TestMassDeletion().play(world, before=lambda: self.run(world, ()))
        assert faults == {"mass_deletion"}


class TestOrphans:
    def come_and_go(self, world, kind=kinds.DEPLOYMENT):
        name = f"worker-{next(world.numbers)}"
        for event in ("ADDED", "DELETED"):
            world.send(event, kind, name)

    @pytest.mark.parametrize("kind", [kinds.DEPLOYMENT, CUSTOM])
    def test_of_a_deleted_owner_until_its_watch_breaks(self, world, kind):
        world.rig.send(OWNER, "DELETED", world.owner)
        world.every(30, lambda: self.come_and_go(world, kind), HOUR)
        assert world.faults == {"orphans"}
        assert world.series("reconcile_child_orphans_total", "object_name").keys() == {"main"}
        world.rig.break_watch(OWNER)
        assert world.series("reconcile_child_orphans_total", "object_name") == {}

    def test_not_once_the_owner_turns_up(self, world):
        world.owner = widget(OWNER, "late")
        world.every(3, lambda: world.send("ADDED", CUSTOM, f"part-{next(world.numbers)}"), 30)
        assert world.series("reconcile_child_orphans_total", "object_name").keys() == {"late"}
        world.rig.send(OWNER, "ADDED", world.owner)
        assert world.series("reconcile_child_orphans_total", "object_name") == {}

    @pytest.mark.parametrize("owner", [widget(OWNER, "main"), widget(custom_kind(9), "unwatched")])
    def test_not_of_an_owner_that_is_or_may_be_there(self, world, owner):
        world.owner = owner
        world.every(30, lambda: self.come_and_go(world), HOUR)
        assert world.faults == set()

    def test_silenced_by_the_absent_owner(self):
        world = silenced(OWNER)
        world.rig.send(OWNER, "DELETED", world.owner)
        world.every(30, lambda: self.come_and_go(world, CUSTOM), HOUR)
        assert world.faults == set()


class TestChurn:
    def play(self, monkeypatch, lifetime, status=None, meanwhile=lambda world: None):
        profiles = [Profile(group=OWNER.group, kind=OWNER.name, min_child_lifetime=lifetime)]
        monkeypatch.setattr("tests.bench.rig.Judge", lambda _: Judge(profiles))
        world = World()
        for number in range(24):
            world.send("ADDED", kinds.POD, f"node-{number}", status=status)
            world.wait(300)
            meanwhile(world)
            world.send("DELETED", kinds.POD, f"node-{number}")
        return world

    @pytest.mark.parametrize(("lifetime", "faults"), [(None, set()), ("4m", set()), ("30m", {"churn"})])
    def test_is_always_measured_and_a_fault_only_by_profile(self, monkeypatch, lifetime, faults):
        world = self.play(monkeypatch, lifetime)
        buckets = world.series("reconcile_child_lifetime_seconds_bucket", "le")
        assert (buckets["60.0"], buckets["600.0"], world.faults) == (0, 24, faults)

    def test_not_of_finished_runs_or_after_edits(self, monkeypatch):
        assert self.play(monkeypatch, "30m", status={"phase": "Succeeded"}).faults == set()
        edited = self.play(monkeypatch, "30m", meanwhile=lambda world: world.edit(image=f"v{next(world.numbers)}"))
        assert edited.faults == set()

    @pytest.mark.parametrize("lifetime", ["soon", "30", "0s"])
    def test_a_bad_duration_is_refused(self, lifetime):
        with pytest.raises(ValueError, match=r"duration|longer than"):
            Profile(group="example.com", kind="Pool", min_child_lifetime=lifetime)

    def test_the_manuals_profile_loads(self, tmp_path):
        manual = (Path(__file__).parents[3] / "docs/populations.md").read_text()
        (tmp_path / "config.yaml").write_text(manual.split("```yaml")[1].split("```")[0])
        assert load_config(str(tmp_path / "config.yaml")).profiles[0].min_child_seconds == 1800


class TestMassDeletion:
    def play(self, world, *, names=SITES, lost=6, kind=CUSTOM, away=180, before=lambda: None, author=OPERATOR):
        for name in names:
            world.send("ADDED", kind, name)
        world.wait(HOUR)
        before()
        for name in names[-lost:]:
            world.send("DELETED", kind, name)
        world.wait(away)
        for name in names[-lost:]:
            world.send("ADDED", kind, name, author=author)
        world.wait(300)
        return world.faults

    @pytest.mark.parametrize(("names", "lost"), [(SITES, 6), (SITES, 4), ([f"app-{n}" for n in range(300)], 300)])
    def test_shows_for_an_hour(self, world, names, lost):
        assert self.play(world, names=names, lost=lost) == {"mass_deletion"}
        assert world.series("reconcile_child_mass_deletion_size", "child_kind") == {CUSTOM.name: lost}
        world.wait(HOUR)
        assert world.series("reconcile_child_mass_deletion_size", "child_kind") == {}

    @pytest.mark.parametrize(
        "how",
        [
            pytest.param({"names": SITES + tuple("abcdef")}, id="only half"),
            pytest.param({"names": SITES[:3], "lost": 3}, id="a few"),
            pytest.param({"kind": kinds.POD}, id="a drain"),
            pytest.param({"away": 1}, id="mended at once"),
            pytest.param({"away": HOUR}, id="away for the night"),
            pytest.param({"author": "kubectl"}, id="restored by hand"),
            pytest.param({"names": [f"worker-{n}" for n in range(7)]}, id="autoscaled"),
        ],
    )
    def test_not(self, world, how):
        assert self.play(world, **how) == set()

    @pytest.mark.parametrize("edit", [{"image": "app:2"}, {"annotations": {"sleep": "now"}}])
    @pytest.mark.parametrize(("ago", "faults"), [(60, set()), (1200, {"mass_deletion"})])
    def test_not_soon_after_an_edit(self, world, edit, ago, faults):
        assert self.play(world, before=lambda: (world.edit(**edit), world.wait(ago))) == faults

    def test_not_with_its_namespace(self, world):
        def delete_namespace():
            for event in ("ADDED", "DELETED"):
                world.send(event, kinds.SERVICE_ACCOUNT, "default", owner=None)

        assert self.play(world, before=delete_namespace) == set()

    def test_not_one_at_a_time(self, world):
        for name in SITES:
            world.send("ADDED", CUSTOM, name)
        for name in SITES:
            world.send("DELETED", CUSTOM, name)
            world.wait(8)
            world.send("ADDED", CUSTOM, name)
        world.wait(300)
        assert world.faults == set()

    def test_silenced(self):
        assert self.play(silenced(OWNER)) == set()


class TestFlood:
    def make(self, world, **fields):
        fields = {"owner": None, "generateName": "scan-"} | fields
        return world.send("ADDED", CUSTOM, f"scan-{next(world.numbers)}", **fields)

    @pytest.mark.parametrize(
        "fields", [{}, {"owner": widget(kinds.SERVICE, "cart"), "generateName": ""}, {"status": {"phase": "Pending"}}]
    )
    def test_of_objects_that_nothing_takes(self, world, fields):
        world.every(15, lambda: self.make(world, **fields), HOUR)
        assert world.faults == set()
        world.every(15, lambda: self.make(world, **fields), HOUR + 1800)
        assert world.faults == {"flood"}

    @pytest.mark.parametrize("fields", [{"author": "helm"}, {"generateName": ""}, {"status": {"phase": "Completed"}}])
    def test_not_an_onboarding_or_backups(self, world, fields):
        world.every(10, lambda: self.make(world, **fields), 600)
        assert world.series("reconcile_pile_changes_total", "action") == {}

    def test_not_a_report_for_each_pod(self, world):
        world.every(10, lambda: self.make(world, owner=widget(kinds.POD, f"web-{next(world.numbers)}")), 600)
        assert world.series("reconcile_pile_changes_total", "action") == {}

    @pytest.mark.parametrize(("pod_events", "faults"), [(["ADDED"], set()), (["ADDED", "DELETED"], {"flood"})])
    def test_of_one_object_for_each_pod_only_if_the_pods_go(self, world, pod_events, faults):
        def start_pod():
            name = f"batch-{next(world.numbers)}"
            world.send(pod_events[0], kinds.POD, name, owner=None)
            self.make(world)
            world.send(pod_events[-1], kinds.POD, name, owner=None)

        world.every(15, start_pod, 2 * HOUR + 1800)
        assert world.faults == faults

    @pytest.mark.parametrize("event", ["DELETED", "MODIFIED"])
    def test_not_a_long_queue_that_moves(self, world, event):
        queue = [self.make(world) for _ in range(100)]

        def one_in_one_out():
            queue.append(self.make(world))
            world.rig.send(CUSTOM, event, queue.pop(0) | {"status": {"phase": "Completed"}})

        world.every(15, one_in_one_out, 2 * HOUR + 900)
        assert world.series("reconcile_pile_changes_total", "action")["taken"] > 500
        assert world.faults == set()

    def test_silenced(self):
        world = silenced(CUSTOM)
        world.every(10, lambda: self.make(world), 600)
        assert world.series("reconcile_pile_changes_total", "action") == {}


class TestMissingThroughAnEdit:
    def lose(self, world, name, kind=kinds.SERVICE):
        world.send("ADDED", kind, name)
        world.wait(HOUR)
        world.send("DELETED", kind, name)
        world.wait(HOUR)

    def missing(self, world):
        world.wait(10)
        return set(world.series("reconcile_child_missing_seconds", "target_name"))

    @pytest.mark.parametrize("edit", [{"replicas": 5}, {"replicas": 2}, {"image": "app:2"}, {"logLevel": "debug"}])
    def test_that_is_unrelated_until_one_that_is_not(self, world, edit):
        self.lose(world, "main-front")
        world.edit(**edit)
        assert self.missing(world) == {"main-front"}
        world.edit(mode="standalone")
        world.edit(image="app:3")
        assert self.missing(world) == set()

    @pytest.mark.parametrize(
        ("name", "edit"),
        [
            ("main-front", {"region": None}),
            ("main-front", {"front": {"enabled": False}}),
            ("main-front", {"replicas": 1}),
            ("main-2", {"replicas": 2}),
            ("main-east", {"region": "west"}),
            ("main-redis", {"externalRedis": "redis.example"}),
            ("trust", {"ca": "other"}),
        ],
    )
    def test_not_one_that_may_retire_it(self, world, name, edit):
        self.lose(world, name)
        assert self.missing(world) == {name}
        world.edit(**edit)
        assert self.missing(world) == set()

    @pytest.mark.parametrize(("kind", "still"), [(kinds.DEPLOYMENT, {"main-1"}), (CUSTOM, set())])
    def test_a_scale_up_retires_no_shard(self, world, kind, still):
        self.lose(world, "main-1", kind)
        world.edit(replicas=4)
        assert self.missing(world) == still

    @pytest.mark.parametrize("order", [list, reversed])
    @pytest.mark.parametrize(("edit", "still"), [({"replicas": 4}, {"main-front"}), ({"image": "app:2"}, set())])
    def test_a_sibling_replaces_it_unless_made_for_a_scale_up(self, world, order, edit, still):
        self.lose(world, "main-front")
        steps = [lambda: world.edit(**edit), lambda: world.wait(1), lambda: world.send("ADDED", kinds.SERVICE, "new")]
        for step in order(steps):
            step()
        assert self.missing(world) == still
