import pytest


def pending(scene):
    scene.wait(40)
    return set(scene.series("reconcile_object_pending_seconds", "object_name"))


def handled(widgets, text, key="kopf.zalando.org/last-handled-configuration"):
    widgets.by("kopf").patch("a", metadata={"annotations": {key: text}})


@pytest.fixture(autouse=True)
def running(widgets):
    widgets.create("a", spec={"size": 1})
    widgets.by("kopf").patch_status("a", phase="Running")


def test_the_first_edit_is_due_an_answer(scene, widgets):
    handled(widgets, "1")
    widgets.patch("a", spec={"note": "new"})
    assert pending(scene) == {"a"}
    handled(widgets, "2")
    assert pending(scene) == set()


def test_not_for_the_copy_that_kubectl_keeps(scene, widgets):
    handled(widgets, "1", "kubectl.kubernetes.io/last-applied-configuration")
    widgets.patch("a", spec={"note": "new"})
    assert pending(scene) == set()


@pytest.mark.parametrize(("between", "expected"), [({}, set()), ({"note": "new"}, {"a"})])
def test_an_edit_that_is_wholly_taken_back_needs_none(scene, widgets, between, expected):
    handled(widgets, "1")
    for edit in ({"size": 2}, between, {"size": 1}):
        widgets.patch("a", spec=edit)
    assert pending(scene) == expected
