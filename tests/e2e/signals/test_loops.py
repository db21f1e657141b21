import itertools

import pytest

from tests.e2e.scene import owned_by, ready, stamp
from tests.lab import kinds

TRANSITION_TIME = "status.conditions[].lastTransitionTime"


def repeat(scene, write, *, every=1, seconds=40):
    for n in range(seconds // every):
        write(n)
        scene.wait(every)


def hot_fields(scene):
    return set(scene.series("reconcile_object_hot_field_info", "object_name", "target_name", "field", "manager"))


def suspects(scene):
    return set(scene.series("reconcile_object_writes_total", "object_name"))


@pytest.fixture
def operator(widgets):
    widgets.create("a", spec={})
    return widgets.by("operator")


def test_a_loop_is_named_within_thirty_seconds_counted_exactly_and_lingers(scene, operator):
    def loop(_):
        operator.patch_status("a", conditions=[ready(at=scene.now)], checked=stamp(scene.now))

    repeat(scene, loop, seconds=30)
    assert hot_fields(scene) == {("a", "a", TRANSITION_TIME, "operator")}
    before = scene.series("reconcile_field_changes_total", "field")
    writes_before = scene.value("reconcile_object_writes_total")

    repeat(scene, loop, seconds=25)
    scene.wait(500)
    assert scene.value("reconcile_object_writes_total") == writes_before + 25
    assert scene.series("reconcile_field_changes_total", "field") == {
        field: before[field] + 25 for field in (TRANSITION_TIME, "status.checked")
    }
    scene.wait(200)
    assert suspects(scene) == set()


def test_a_heartbeat_and_a_burst_make_no_suspect(scene, operator):
    repeat(scene, lambda _: operator.patch_status("a", seen=stamp(scene.now)), every=15, seconds=120)
    for n in range(30):
        operator.patch_status("a", step=n)
    scene.wait(30)
    assert suspects(scene) == set()


@pytest.mark.parametrize(
    ("status", "field"),
    [
        (lambda n: {"members": ["a", "b"][:: 1 if n % 2 else -1]}, "status.members[]"),
        (lambda n: {"nodes": {"10.0.0.7": {"load": n}}}, "status.nodes.*.load"),
        (lambda n: {"nodes": {"worker-a": n}}, "status.nodes.*"),
    ],
)
def test_fields_hold_no_positions_or_data(scene, operator, status, field):
    repeat(scene, lambda n: operator.patch_status("a", **status(n)), seconds=30)
    assert set(scene.series("reconcile_field_changes_total", "field")) == {field}


def test_a_rollout_that_reports_progress_is_no_loop(scene, operator):
    repeat(scene, lambda n: operator.patch_status("a", phase="Restoring", copied=n), seconds=50)
    assert (suspects(scene), hot_fields(scene)) == ({"a"}, set())

    repeat(scene, lambda n: operator.patch_status("a", phase="Ready", copied=-n), seconds=12)
    assert hot_fields(scene) == {("a", "a", "status.copied", "operator")}


def test_one_looping_child_stands_out_among_many_that_beat(scene, operator):
    accounts = scene.built_in(kinds.SERVICE_ACCOUNT).by("operator")
    names = [f"calm-{letter}" for letter in "abcdefghijklmnopqrst"]
    for name in (*names, "looping"):
        accounts.create(name, metadata=owned_by(operator.get("a")))
    calm = itertools.cycle(names)

    def second(_):
        for name in (next(calm), "looping"):
            accounts.patch(name, metadata={"annotations": {"example.com/synced": stamp(scene.now)}})

    repeat(scene, second)
    assert hot_fields(scene) == {("a", "looping", "metadata.annotations.example.com/synced", "operator")}
    assert len(scene.series("reconcile_field_changes_total", "target_name")) == 5


def test_locks_and_silenced_fields_make_no_suspect(scene, operator):
    scene.restart(silences=[{"kind": "Widget", "field": "status.stats"}])
    leases = scene.built_in(kinds.LEASE).by("operator")
    maps = scene.built_in(kinds.CONFIG_MAP).by("operator")
    leases.create("lock", metadata=owned_by(operator.get("a")))
    maps.create("lock")

    def second(n):
        leases.patch("lock", spec={"leaseTransitions": n})
        maps.patch("lock", metadata={"annotations": {"control-plane.alpha.kubernetes.io/leader": str(n)}})
        operator.patch_status("a", stats={"requests": n})

    repeat(scene, second, seconds=30)
    assert suspects(scene) == set()
    assert scene.value("reconcile_writes_total", part="status") == 30


def test_waste_on_one_owners_many_children_is_a_fleet(scene, operator):
    accounts = scene.built_in(kinds.SERVICE_ACCOUNT).by("operator")
    secrets = [{"name": "b"}, {"name": "c"}]
    for name in "xyz":
        accounts.create(name, metadata=owned_by(operator.get("a")), imagePullSecrets=secrets)

    def shuffle(_):
        secrets.reverse()
        for name in "xyz":
            accounts.patch(name, imagePullSecrets=secrets)

    repeat(scene, shuffle, every=15, seconds=60)
    assert scene.value("reconcile_looping_objects") == 3


@pytest.mark.parametrize(("every", "looping"), [(15, 3), (60, 0)])
def test_a_fleet_loops_where_waste_repeats_faster_than_a_resync(scene, widgets, every, looping):
    for name in "abc":
        widgets.create(name, spec={})
        widgets.by("operator").patch_status(name, conditions=[ready()])

    def resync(_):
        for name, offset in itertools.product("abc", (0, 1)):
            widgets.by("operator").patch_status(name, conditions=[ready(at=scene.now + offset)])

    repeat(scene, resync, every=every, seconds=4 * every)
    assert scene.value("reconcile_wasted_writes_total") == 24
    assert scene.value("reconcile_looping_objects") == looping
    scene.wait(100)
    assert scene.value("reconcile_looping_objects") == 0
