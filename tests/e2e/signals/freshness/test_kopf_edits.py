import pytest


def pending(scene, after=3640):
    scene.wait(after)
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


@pytest.mark.parametrize(("answered_after", "expected"), [([], set()), ([1, 1], {"a"}), ([1, 1, 900], set())])
def test_a_silent_handler_gets_an_hour_unless_it_is_known_to_be_quick(scene, widgets, answered_after, expected):
    handled(widgets, "1")
    for size, seconds in enumerate(answered_after, 2):
        widgets.patch("a", spec={"size": size})
        scene.wait(seconds)
        handled(widgets, str(size))
        scene.wait(20)
    widgets.patch("a", spec={"size": 9})
    assert pending(scene, 900) == expected
    assert pending(scene, 2740) == {"a"}


@pytest.mark.parametrize(("finalizers", "expected"), [([], set()), (["kopf.zalando.org/marker"], {"new"})])
def test_so_does_a_creation_unless_a_finalizer_would_come_first(scene, widgets, finalizers, expected):
    for name in ("b", "c"):
        widgets.create(name, spec={"size": 1})
        widgets.by("kopf").patch_status(name, phase="Running")
    handled(widgets, "1")
    widgets.by("kopf").patch("a", metadata={"finalizers": finalizers})
    scene.wait(5)
    widgets.create("new", spec={"size": 1})
    assert pending(scene, 900) == expected
    assert pending(scene, 2740) == {"new"}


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
