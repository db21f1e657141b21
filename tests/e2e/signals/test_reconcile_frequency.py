import pytest

from tests.e2e.scene import owned_by
from tests.lab import kinds


def passes(scene):
    return scene.value("reconcile_passes_total", kind="Widget")


@pytest.fixture
def services(scene, widgets):
    services = scene.built_in(kinds.SERVICE)
    spec = {"clusterIP": "None", "selector": {"app": "first"}, "ports": [{"port": 80}]}
    owner = widgets.create("a", spec={})
    for name in ("left", "right"):
        services.by("operator").create(name, metadata=owned_by(owner), spec=spec)
    widgets.by("operator").patch_status("a", n=0)
    assert passes(scene) == 1
    scene.wait(2)
    return services


def test_a_second_of_quiet_ends_a_pass(scene, widgets, services):
    services.by("operator").patch("left", spec={"selector": {"app": "a"}})
    scene.wait(0.9)
    services.by("operator").patch("right", spec={"selector": {"app": "a"}})
    assert passes(scene) == 2
    scene.wait(1)
    widgets.by("operator").patch_status("a", n=1)
    assert passes(scene) == 3


def test_so_does_writing_the_same_part_of_the_same_object_again(scene, widgets, services):
    for n in range(1, 6):
        services.by("operator").patch("left", spec={"selector": {"app": str(n)}})
        widgets.by("operator").patch_status("a", n=n)
    assert passes(scene) == 6


def test_what_others_write_is_no_pass(scene, widgets, services):
    widgets.patch("a", spec={"size": 2})
    widgets.by("kubectl-edit").patch_status("a", n=5)
    services.by("kube-controller-manager").patch_status("left", conditions=[])
    services.by("cloud-controller").patch_status(
        "left",
        conditions=[{"type": "A", "status": "True", "reason": "A", "lastTransitionTime": "2024-01-01T00:00:00Z"}],
    )
    services.by("policy-engine").patch("left", metadata={"labels": {"checked": "yes"}})
    services.delete("right")
    assert passes(scene) == 1


def test_a_custom_child_has_passes_of_its_own(scene, widgets):
    gadgets = scene.define("Gadget")
    gadgets.by("operator").create("part", metadata=owned_by(widgets.create("a", spec={})), spec={})
    for n in range(3):
        gadgets.by("operator").patch_status("part", n=n)
    assert scene.series("reconcile_passes_total", "kind") == {"Widget": 1, "Gadget": 3}
