import pytest
from pytest import approx

from tests.e2e.scene import owned_by, ready
from tests.lab import kinds

LIMITS = {"limits": [{"type": "Pod", "max": {"cpu": "1"}}]}


@pytest.fixture
def owner(widgets):
    widgets.create("a", spec={"size": 1})
    return widgets.by("operator").patch_status("a", conditions=[ready()])


@pytest.fixture
def ranges(scene):
    return scene.built_in(kinds.LIMIT_RANGE).by("operator")


@pytest.fixture
def make(ranges, owner):
    return lambda name: ranges.create(name, metadata=owned_by(owner, controller=False), spec=LIMITS)


def missing(scene):
    scene.wait(31)
    return set(scene.series("reconcile_child_missing_seconds", "object_name", "target_name"))


class TestMissing:
    @pytest.fixture(autouse=True)
    def children(self, scene, make):
        make("left")
        make("right")
        scene.wait(20)

    def test_deleted_under_an_unchanged_owner_until_it_is_back(self, scene, ranges, make):
        ranges.delete("left")
        ranges.delete("right")
        scene.wait(86_400)
        make("right")
        assert scene.series("reconcile_child_missing_seconds", "target_kind", "target_name") == {
            ("LimitRange", "left"): approx(86_400, abs=1)
        }
        make("left")
        assert missing(scene) == set()

    @pytest.mark.parametrize("order", [list, reversed])
    def test_a_child_known_only_from_a_list(self, scene, ranges, order):
        scene.restart(order)
        ranges.delete("left")
        assert missing(scene) == {("a", "left")}

    def test_after_an_edit_that_the_child_has_taken_in(self, scene, widgets, ranges):
        widgets.patch("a", spec={"size": 2})
        ranges.patch("left", spec={"limits": [{"type": "Pod", "max": {"cpu": "2"}}]})
        scene.wait(10)
        ranges.delete("left")
        ranges.delete("right")
        assert missing(scene) == {("a", "left")}

    def test_after_an_edit_only_if_the_spec_still_names_it(self, scene, widgets, ranges):
        widgets.patch("a", spec={"template": "metadata:\n  name: left\nnote: right-hand"})
        ranges.delete("left")
        ranges.delete("right")
        assert missing(scene) == {("a", "left")}

    def test_not_where_the_edit_arrives_after_the_deletion(self, scene, widgets, ranges):
        ranges.delete("left")
        widgets.patch("a", spec={"size": 0})
        assert missing(scene) == set()

    def test_not_where_a_long_rollout_winds_it_down(self, scene, widgets, ranges):
        widgets.patch("a", spec={"size": 0})
        widgets.by("operator").patch_status("a", conditions=[ready("False", reason="ScalingDown")])
        ranges.patch("left", spec={"limits": []})
        scene.wait(300)
        ranges.delete("left")
        assert missing(scene) == set()

    @pytest.mark.parametrize("successor_first", [False, True])
    def test_not_with_a_successor(self, scene, ranges, make, successor_first):
        steps = [lambda: ranges.delete("left"), lambda: make("next")]
        for step in reversed(steps) if successor_first else steps:
            step()
        assert missing(scene) == set()

    @pytest.mark.parametrize("name", ["order-1234567890", "config-7d9f8b6c5d", "rev-00ab34cd"])
    def test_not_with_a_generated_name(self, scene, ranges, make, name):
        make(name)
        scene.wait(20)
        ranges.delete(name)
        assert missing(scene) == set()

    @pytest.mark.parametrize("namesake", ["a", "robot"])
    def test_not_where_the_spec_may_mean_its_namesake(self, scene, widgets, owner, ranges, make, namesake):
        scene.built_in(kinds.SERVICE_ACCOUNT).by("operator").create("robot", metadata=owned_by(owner))
        make(namesake)
        scene.wait(3600)
        widgets.patch("a", spec={"limits": False, "account": namesake})
        ranges.delete(namesake)
        assert missing(scene) == set()

    @pytest.mark.parametrize(("ago", "expected"), [(1, set()), (60, {("a", "left")})])
    def test_not_just_after_its_owner_was_annotated(self, scene, widgets, ranges, ago, expected):
        widgets.patch("a", metadata={"annotations": {"example.com/limits": "off"}})
        scene.wait(ago)
        ranges.delete("left")
        assert missing(scene) == expected

    @pytest.mark.parametrize(("health", "expected"), [("True", set()), ("False", {("a", "left")})])
    def test_not_where_a_content_owner_drops_it_from_its_status(self, scene, widgets, ranges, health, expected):
        widgets.by("operator").patch_status("a", generated=["left", "right"])
        ranges.delete("left")
        scene.wait(2)
        widgets.by("operator").patch_status("a", generated=["right"], conditions=[ready(health)])
        assert missing(scene) == expected

    @pytest.mark.parametrize(("replicas", "expected"), [(0, set()), (1, {("a", "pool")})])
    def test_not_once_it_was_scaled_to_zero(self, scene, owner, replicas, expected):
        pools = scene.define("Pool").by("operator")
        pools.create("pool", metadata=owned_by(owner), spec={"replicas": 3})
        pools.patch("pool", spec={"replicas": replicas})
        scene.wait(60)
        pools.delete("pool")
        assert missing(scene) == expected

    @pytest.mark.parametrize(("pruned", "expected"), [("try-9", set()), ("try-10", {("a", "try-10")})])
    def test_not_a_revision_long_after_the_next_was_made(self, scene, owner, pruned, expected):
        pools = scene.define("Pool").by("operator")
        for name in ("try-9", "try-10"):
            pools.create(name, metadata=owned_by(owner), spec={})
            scene.wait(3600)
        pools.delete(pruned)
        assert missing(scene) == expected

    def test_not_once_the_owner_is_paused_or_gone(self, scene, widgets, ranges):
        ranges.delete("left")
        widgets.patch("a", metadata={"annotations": {"example.com/paused": "true"}})
        assert missing(scene) == set()
        widgets.delete("a")
        ranges.delete("right")
        assert missing(scene) == set()

    def test_not_a_finished_run(self, scene, owner):
        backups = scene.define("Backup").by("operator")
        backups.create("nightly", metadata=owned_by(owner) | {"finalizers": ["example.com/a"]}, spec={})
        backups.patch_status("nightly", phase="Completed")
        scene.wait(20)
        backups.delete("nightly")
        backups.client.resource(backups.kind, scene.namespace).patch("nightly", metadata={"finalizers": None})
        scene.gone(backups.kind, scene.namespace, "nightly")
        assert missing(scene) == set()

    def test_not_when_its_namespace_goes(self, scene, ranges):
        accounts = scene.built_in(kinds.SERVICE_ACCOUNT)
        accounts.create("default")
        ranges.delete("left")
        accounts.delete("default")
        ranges.delete("right")
        assert missing(scene) == set()

    def test_withheld_while_its_kind_is_blind(self, scene, ranges, make):
        ranges.delete("left")
        scene.streams[ranges.kind].down("unreachable")
        assert missing(scene) == set()
        scene.relist()
        assert missing(scene) == {("a", "left")}

        scene.away = True
        make("left")
        scene.relist()
        assert missing(scene) == set()


class TestOwnerless:
    @pytest.fixture
    def configure(self, scene):
        configs = scene.define("Policy", namespaced=False)

        def configure(text, manager="operator"):
            name = f"{scene.namespace}-{len(list(scene.index.kinds[configs.kind.group, 'Policy'].records()))}"
            configs.create(name, spec={"template": text})
            configs.by(manager).patch_status(name, conditions=[ready()])
            return name

        return configure

    def test_belongs_to_the_one_resource_that_names_it_and_shares_a_manager(self, scene, ranges, configure):
        owner = configure("name: limits")
        configure("name: limits-extra")
        configure("name: limits", manager="other-operator")
        ranges.create("limits", spec=LIMITS)
        scene.restart()
        ranges.delete("limits")
        assert missing(scene) == {(owner, "limits")}

    def test_to_none_of_two(self, scene, ranges, configure):
        configure("name: limits")
        configure("also limits")
        ranges.create("limits", spec=LIMITS)
        ranges.delete("limits")
        assert missing(scene) == set()

    def test_to_none_that_the_same_user_merely_applied(self, scene, ranges, configure):
        configure("name: limits")
        ranges.by("user").create("limits", spec=LIMITS)
        ranges.delete("limits")
        assert missing(scene) == set()

    @pytest.mark.parametrize(("manager", "is_child"), [("skaffold", False), ("manager", True)])
    def test_without_a_status_only_to_one_that_an_operator_made(self, scene, widgets, ranges, manager, is_child):
        widgets.by(manager).create("route", spec={"to": "limits"})
        ranges.by(manager).create("limits", spec=LIMITS)
        ranges.delete("limits")
        assert bool(missing(scene)) is is_child


class TestChurn:
    def changes(self, scene, name="reconcile_child_changes_total"):
        return scene.series(name, "action", child_kind="LimitRange")

    def test_every_change_counts_once_and_a_list_adds_none(self, scene, ranges, make):
        make("x")
        ranges.patch("x", metadata={"labels": {"a": "b"}})
        ranges.delete("x")
        make("x")
        make("y")
        scene.relist()
        assert self.changes(scene) == {"created": 2, "updated": 1, "deleted": 1, "recreated": 1}

    def test_a_recreate_loop_names_the_child(self, scene, ranges, make):
        for _ in range(20):
            make("x")
            scene.wait(1)
            ranges.delete("x")
        before = scene.value("reconcile_child_recreations_total", object_name="a", target_name="x")
        make("x")
        assert scene.value("reconcile_child_recreations_total") == before + 1

    def test_remaking_each_of_many_children_once_names_none(self, scene, ranges, make):
        for name in "abcdefgh":
            make(name)
        for name in "abcdefgh":
            scene.wait(60)
            ranges.delete(name)
            make(name)
        assert scene.value("reconcile_child_recreations_total") is None

    def test_growth_makes_a_suspect_and_one_burst_does_not(self, scene, make):
        for n in range(10):
            make(f"burst-{n}")
        scene.wait(30)
        assert self.changes(scene, "reconcile_object_child_changes_total") == {}

        for n in range(20):
            make(f"more-{n}")
            scene.wait(1)
        changes = self.changes(scene, "reconcile_object_child_changes_total")
        assert changes["created"] >= 10
        assert changes["deleted"] == 0


def test_size_shows_only_near_the_limit(scene, widgets, owner):
    widgets.by("operator").patch_status("a", log="x" * 500_000)
    assert scene.value("reconcile_object_size_bytes") is None
    widgets.by("operator").patch_status("a", log="x" * 1_200_000)
    assert scene.value("reconcile_object_size_bytes", object_name="a") == approx(1_200_000, rel=0.01)
    widgets.by("operator").patch_status("a", log=None)
    assert scene.value("reconcile_object_size_bytes") is None


def test_children_of_one_kind_and_name_in_two_groups_are_told_apart(scene, widgets):
    owner = widgets.create("owner", spec={})
    core, custom = scene.built_in(kinds.SERVICE).by("operator"), scene.define("Service").by("operator")
    for services in (core, custom):
        services.create("web", metadata=owned_by(owner), spec={"clusterIP": "None"})
        for turn in range(4):
            services.by("ab"[turn % 2]).patch("web", metadata={"labels": {"side": "ab"[turn % 2]}})
    scene.wait(60)
    assert scene.series("reconcile_fight_recent_reverts", "target_group").keys() == {"", custom.kind.group}

    for services in (core, custom):
        services.delete("web")
    scene.wait(60)
    missing = scene.series("reconcile_child_missing_seconds", "target_group", target_kind="Service", target_name="web")
    assert missing.keys() == {"", custom.kind.group}
