"""Waiting that only an object's relatives, siblings or past can tell from a fault. Each excuse has its faulty twin."""

import time

import pytest

from tests.e2e.scene import GROUP, owned_by, ready, stamp
from tests.e2e.signals.freshness.test_watch_freshness import next_second
from tests.lab import kinds


def pending(scene):
    scene.wait(60)
    return set(scene.series("reconcile_object_pending_seconds", "object_name"))


def stuck(scene):
    scene.wait(60)
    return set(scene.series("reconcile_object_rollout_age_seconds", "object_name"))


class TestIdleOwners:
    IDLE = (ready(), {"type": "Active", "status": "False", "reason": "NoTraffic"})
    BUSY = (ready(), {"type": "Active", "status": "True"})

    def family(self, scene, widgets, owner_conditions, reason="NoHealthyBackends", status="Unknown"):
        owner = widgets.create("owner", spec={})
        widgets.by("operator").patch_status("owner", conditions=owner_conditions)
        helpers = scene.define("Helper").by("operator")
        for name in ("helper", "its-helper"):
            owner = helpers.create(name, metadata=owned_by(owner), spec={})
            helpers.patch_status(name, conditions=[ready(status, reason=reason)])

    def test_helpers_wait_while_their_owner_is_idle_and_not_once_it_wakes(self, scene, widgets):
        self.family(scene, widgets, self.IDLE)
        assert stuck(scene) == set()
        assert scene.value("reconcile_objects", kind="Helper", state="paused") == 2
        for order in (list, lambda streams: list(streams)[::-1]):
            scene.restart(order)
            assert stuck(scene) == set()
        widgets.by("operator").patch_status("owner", conditions=self.BUSY)
        assert stuck(scene) == {"helper"}

    def test_a_helper_that_fails_is_stuck_all_the_same(self, scene, widgets):
        self.family(scene, widgets, self.IDLE, reason="CreateFailed", status="False")
        assert stuck(scene) == {"helper"}


class TestParentsAndControllers:
    @pytest.fixture
    def routes(self, scene):
        gateways, routes = scene.define("Gateway"), scene.define("Route")
        for name in ("edge", "spare"):
            gateways.create(name, spec={})
            gateways.by("operator").patch_status(name, conditions=[ready()])
        gateways.create("foreign", spec={"gatewayClassName": "not-installed"})
        for number in range(3):
            routes.create(f"old-{number}", spec=self.spec("edge", f"app-{number}"))
            routes.by("operator").patch_status(f"old-{number}", conditions=[ready()])
        return routes

    @staticmethod
    def spec(parent, backend="app-9"):
        return {"parentRefs": [{"name": parent}], "backendRef": {"name": backend}}

    @pytest.mark.parametrize(
        ("parent", "expected"), [("absent", set()), ("foreign", set()), ("edge", {"new"}), ("spare", {"new"})]
    )
    def test_a_route_owes_a_status_only_to_a_gateway_that_is_served(self, scene, routes, parent, expected):
        routes.create("new", spec=self.spec(parent))
        assert pending(scene) == expected

    @pytest.mark.parametrize(("parent", "expected"), [("absent", set()), ("spare", {"old-0"})])
    def test_nor_does_one_that_is_moved_to_another_gateway(self, scene, routes, parent, expected):
        routes.by("operator").patch_status("old-0", observedGeneration=1)
        routes.patch("old-0", spec=self.spec(parent))
        assert pending(scene) == expected

    def test_the_wait_starts_when_the_parent_comes_and_an_orphan_hides_no_other_route(self, scene, routes):
        routes.create("orphan", spec=self.spec("late"))
        routes.create("ignored", spec=self.spec("edge"))
        assert pending(scene) == {"ignored"}
        routes.delete("ignored")
        scene.wait(3600)
        gateways = scene.define("Gateway")
        gateways.create("late", spec={})
        gateways.by("operator").patch_status("late", conditions=[ready()])
        scene.wait(40)
        assert scene.value("reconcile_object_pending_seconds") < 3700

    @pytest.mark.parametrize(
        ("spec", "expected"),
        [
            ({"issuerRef": {"name": "other"}, "secretName": "s9"}, set()),
            ({"issuerRef": {"name": "shared"}, "secretName": "s9", "ingressClassName": "other"}, set()),
            ({"issuerRef": {"name": "shared"}, "secretName": "s9"}, {"new"}),
            ({"issuerRef": {"name": "shared"}, "storageClassName": "fast", "priorityClassName": "high"}, {"new"}),
        ],
    )
    def test_a_reference_or_a_class_that_no_answered_sibling_has(self, scene, widgets, spec, expected):
        for number in range(3):
            widgets.create(f"old-{number}", spec={"issuerRef": {"name": "shared"}, "secretName": f"s{number}"})
            widgets.by("operator").patch_status(f"old-{number}", conditions=[ready()])
        widgets.create("new", spec=spec)
        assert pending(scene) == expected


class TestDefaultStatus:
    WAITING = ({"type": "Accepted", "status": "Unknown", "reason": "Pending", "lastTransitionTime": stamp(0)},)

    @pytest.fixture
    def classes(self, scene):
        free = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
        schema = {
            "type": "object",
            "properties": {"spec": free, "status": free | {"default": {"conditions": self.WAITING}}},
        }
        return scene.define("GatewayClass", schema=schema)

    def test_nobody_wrote_it_so_it_waits_for_a_controller(self, scene, classes):
        assert classes.create("foreign", spec={"controllerName": "other.example/gw"})["status"]["conditions"]
        assert (stuck(scene), scene.value("reconcile_objects", state="paused")) == (set(), 1)

    def test_the_same_words_from_a_controller_are_stuck(self, scene, classes):
        classes.create("ours", spec={})
        classes.by("operator").patch_status("ours", conditions=[self.WAITING[0] | {"message": "Working on it"}])
        assert stuck(scene) == {"ours"}

    @pytest.mark.parametrize(("controller", "expected"), [("ours", {"new"}), ("other", set())])
    def test_beside_answered_siblings_it_is_no_answer(self, scene, classes, controller, expected):
        for number in range(3):
            classes.create(f"old-{number}", spec={"controllerName": "ours"})
            classes.by("operator").patch_status(f"old-{number}", conditions=[ready()])
        classes.create("new", spec={"controllerName": controller})
        assert pending(scene) == expected


class TestConditionStamps:
    def answer(self, widgets, name, generation, **more):
        widgets.by("operator").patch_status(name, conditions=[ready(observedGeneration=generation, **more)])

    @pytest.fixture(autouse=True)
    def two(self, widgets):
        for name in ("a", "b"):
            widgets.create(name, spec={"size": 1})
            self.answer(widgets, name, 1)

    def test_left_behind_by_a_harmless_edit_they_fire_nothing(self, scene, widgets):
        widgets.patch("a", spec={"size": 2})
        self.answer(widgets, "a", 2, reason="Resized")
        widgets.patch("a", spec={"note": "harmless"})
        assert (pending(scene), stuck(scene)) == (set(), set())

    def test_they_count_once_the_operator_has_restamped_a_condition_that_did_not_change(self, scene, widgets):
        widgets.patch("a", spec={"size": 2})
        self.answer(widgets, "a", 2)
        next_second(scene)
        widgets.patch("b", spec={"size": 2})
        assert pending(scene) == {"b"}
        scene.restart()
        assert pending(scene) == {"b"}

    def test_and_no_longer_once_it_has_written_a_status_and_left_them_behind(self, scene, widgets):
        widgets.patch("a", spec={"size": 2})
        self.answer(widgets, "a", 2)
        widgets.patch("b", spec={"size": 2})
        widgets.by("operator").patch_status("b", size=2)
        scene.wait(700)
        assert (pending(scene), stuck(scene)) == (set(), set())


class TestFailuresAsAnswers:
    @pytest.fixture(autouse=True)
    def edited(self, scene, widgets):
        widgets.create("a", spec={"size": 1})
        widgets.by("operator").patch_status("a", observedGeneration=1, conditions=[ready()])

    def test_a_failure_after_the_edit_answers_it_though_the_generation_lags(self, scene, widgets):
        widgets.patch("a", spec={"size": -1})
        widgets.by("operator").patch_status("a", conditions=[ready("False", time.time(), reason="InvalidSpec")])
        assert (pending(scene), stuck(scene)) == (set(), {"a"})
        widgets.patch("a", spec={"size": -2})
        scene.restart()
        assert (pending(scene), stuck(scene)) == (set(), {"a"})

    def test_a_failure_from_before_the_edit_does_not(self, scene, widgets):
        widgets.by("operator").patch_status("a", conditions=[ready("False", reason="InvalidSpec")])
        next_second(scene)
        widgets.patch("a", spec={"size": 2})
        assert pending(scene) == {"a"}
        scene.restart()
        assert pending(scene) == {"a"}


def test_a_deletion_is_late_only_after_the_grace_that_it_declares(scene, widgets):
    for name, spec in (("patient", {"terminationGracePeriod": "2h"}), ("plain", {})):
        widgets.create(name, metadata={"finalizers": [f"{GROUP}/drain"]}, spec=spec)
        widgets.delete(name)
    scene.wait(7000)
    assert scene.series("reconcile_object_terminating_seconds", "object_name").keys() == {"plain"}
    scene.wait(4000)
    assert scene.value("reconcile_object_terminating_seconds", object_name="patient") == pytest.approx(3800, abs=30)


@pytest.mark.parametrize(
    ("edit", "is_missing"),
    [
        ({"metrics": {"enabled": False}}, False),
        ({"metrics": {"enabled": None}}, False),
        ({"metrics": {"mode": "Disabled"}}, False),
        ({"disableExtras": True}, False),
        ({"metrics": {"port": 9091}}, True),
        ({"debug": False}, True),
        ({"tracing": {"enabled": False}}, True),
    ],
)
def test_a_child_may_go_when_its_feature_is_switched_off_though_its_name_stays(scene, widgets, edit, is_missing):
    spec = {"metrics": {"enabled": True, "account": "scraper"}, "tracing": {"enabled": True}, "debug": True}
    owner = widgets.create("owner", spec=spec)
    accounts = scene.built_in(kinds.SERVICE_ACCOUNT).by("operator")
    accounts.create("scraper", metadata=owned_by(owner))
    scene.wait(60)
    widgets.patch("owner", spec=edit)
    accounts.delete("scraper")
    scene.wait(1200)
    assert bool(scene.series("reconcile_child_missing_seconds", "target_name")) is is_missing
