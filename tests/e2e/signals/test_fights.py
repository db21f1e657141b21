import pytest

from tests.e2e.scene import names_who_scales, owned_by
from tests.lab import kinds


def reverts(scene):
    return scene.series("reconcile_field_recent_reverts", "field", "manager", "undone_manager")


def fights(scene):
    return scene.series("reconcile_fight_recent_reverts", "field", "manager", "undone_manager")


@pytest.fixture
def write(widgets):
    widgets.by("gitops").create("a", spec={"path": "/x", "replicas": 1})
    return lambda manager, **spec: widgets.by(manager).patch("a", spec=spec)


def test_a_slow_fight_names_both_sides_and_is_forgotten_after_an_hour(scene, write):
    for _ in range(3):
        write("operator", path="/x/")
        write("gitops", path="/x")
        scene.wait(600)

    assert reverts(scene) == {("spec.path", "gitops", "operator"): 3, ("spec.path", "operator", "gitops"): 2}
    assert fights(scene) == {("spec.path", "gitops", "operator"): 5}
    scene.wait(2000)
    assert fights(scene) == {("spec.path", "gitops", "operator"): 4}
    scene.wait(1200)
    assert reverts(scene) == {}


def test_new_values_and_a_change_of_ones_own_mind_are_no_reverts(scene, write):
    for n in range(4):
        write("operator", path=f"/a{n}")
        write("gitops", path=f"/b{n}")
    for replicas in (2, 1, 2, 1):
        write("gitops", replicas=replicas)
    assert reverts(scene) == {}


@names_who_scales
def test_all_who_scale_are_one_writer_whom_another_can_undo(scene, widgets, write):
    for manager, replicas in zip(["hpa", "keda"] * 3, (2, 1, 2, 3, 4, 5), strict=True):
        widgets.by(manager).scale("a", replicas=replicas)
    assert reverts(scene) == {}

    write("gitops", replicas=1)
    assert reverts(scene) == {("spec.replicas", "gitops", "hpa"): 1}


def test_a_removal_without_a_name_is_another_manager(scene, write):
    for _ in range(2):
        write("policy", extra=True)
        write("operator", extra=None)
    assert reverts(scene) == {("spec.extra", "unknown", "policy"): 2, ("spec.extra", "policy", "unknown"): 1}
    assert fights(scene) == {("spec.extra", "policy", "unknown"): 1}


def test_pausing_and_resuming_is_no_fight(scene, write):
    for _ in range(5):
        write("cli", suspend=True)
        write("cli", suspend=None)
    assert fights(scene) == {}


@pytest.mark.parametrize(
    ("asking", "served"),
    [
        ({"operation": {"sync": {"prune": True}}}, {"operation": None}),
        ({"metadata": {"annotations": {"refresh": "now"}}}, {"metadata": {"annotations": {"refresh": None}}}),
    ],
)
def test_removing_a_request_answers_it(scene, widgets, write, asking, served):
    for _ in range(4):
        widgets.by("server").patch("a", **asking)
        widgets.by("operator").patch("a", **served)
    assert reverts(scene) == {}


def test_a_person_who_tries_twice_starts_no_fight(scene, write):
    for _ in range(2):
        write("kubectl-edit", path="/mine")
        write("gitops", path="/x")
    assert fights(scene) == {("spec.path", "gitops", "kubectl-edit"): 2}


@pytest.mark.parametrize(("owned", "subject"), [(True, ("Widget", "a")), (False, ("ServiceAccount", "robot"))])
def test_a_fight_on_a_built_in_object_is_reported_under_its_owner_if_any(scene, widgets, write, owned, subject):
    accounts = scene.built_in(kinds.SERVICE_ACCOUNT)
    accounts.by("operator").create("robot", metadata=owned_by(widgets.get("a")) if owned else {"labels": {"a": "b"}})
    for manager, tier in [("operator", "a"), ("policy", "b")] * 3:
        accounts.by(manager).patch("robot", metadata={"labels": {"app.kubernetes.io/tier": tier}})

    found = scene.series("reconcile_fight_recent_reverts", "kind", "object_name", "target_name", "field")
    assert found == {(*subject, "robot", "metadata.labels.app.kubernetes.io/tier"): 4}
    scene.streams[accounts.kind].down("forbidden")
    assert fights(scene) == {}


@pytest.mark.parametrize(
    "silence", [{"manager": "git*"}, {"field": "spec.path"}, {"kind": "Widget", "faults": "fight"}]
)
def test_silences(scene, write, silence):
    scene.restart(silences=[silence])
    for _ in range(3):
        write("operator", path="/x/")
        write("gitops", path="/x")
    assert reverts(scene) == {}


@pytest.mark.parametrize(("name", "silenced"), [("a", True), ("b", False)])
def test_a_silence_holds_for_the_child_of_an_owner_that_only_another_shard_watches(scene, name, silenced):
    accounts = scene.built_in(kinds.SERVICE_ACCOUNT)
    scene.restart(silences=[{"kind": "Db.data.example", "name": name}])
    owner = {"apiVersion": "data.example/v1", "kind": "Db", "metadata": {"name": "a", "uid": "1"}}
    accounts.by("operator").create("robot", metadata=owned_by(owner))
    for manager, tier in [("operator", "a"), ("policy", "b")] * 3:
        accounts.by(manager).patch("robot", metadata={"labels": {"tier": tier}})
    assert (fights(scene) == {}) is silenced
