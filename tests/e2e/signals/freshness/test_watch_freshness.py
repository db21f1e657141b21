import time

import pytest
from pytest import approx

from tests.e2e.scene import owned_by, ready, stamp
from tests.lab import kinds, wait_for


def pending(scene):
    return set(scene.series("reconcile_object_pending_seconds", "object_name", "evidence"))


def lag(scene):
    return scene.value("reconcile_watch_lag_seconds")


def next_second(scene):
    """The server stamps whole seconds of real time."""
    start = stamp(time.time())
    wait_for(lambda: stamp(time.time() - 0.05) > start, interval=0.02)
    scene.now = max(scene.now, time.time())


def answered(widgets, name, **status):
    obj = widgets.create(name, spec={"size": 0, "note": 0})
    widgets.by("operator").patch_status(name, conditions=[ready()], **status)
    return obj


class TestGeneration:
    def test_an_edit_is_a_suspect_after_thirty_seconds_until_it_is_answered(self, scene, widgets):
        answered(widgets, "a", observedGeneration=1)
        assert lag(scene) == 0

        widgets.patch("a", spec={"size": 1})
        scene.wait(29)
        widgets.patch("a", spec={"size": 2})
        assert (lag(scene), pending(scene)) == (approx(29, abs=0.1), set())
        scene.wait(2)
        assert pending(scene) == {("a", "generation")}

        widgets.by("operator").patch_status("a", observedGeneration=3)
        assert (lag(scene), pending(scene)) == (0, set())
        assert scene.value("reconcile_last_answer_timestamp_seconds") == scene.now
        reactions = scene.value("reconcile_reaction_seconds")
        assert (reactions.buckets[30.0], reactions.buckets[120.0]) == (1, 2)

    def test_an_operator_that_is_always_one_edit_behind_does_not_age(self, scene, widgets):
        answered(widgets, "a", observedGeneration=1)
        widgets.patch("a", spec={"size": 1})
        for generation in range(2, 8):
            scene.wait(10)
            widgets.patch("a", spec={"size": generation})
            widgets.by("operator").patch_status("a", observedGeneration=generation)

        assert 0 < lag(scene) < 1

    def test_the_lag_outlasts_a_restart(self, scene, widgets):
        answered(widgets, "a", observedGeneration=1)
        next_second(scene)
        edited = widgets.patch("a", spec={"size": 1}) and time.time()
        scene.now = edited + 7200
        scene.restart()

        assert lag(scene) == approx(7200, abs=5)

    @pytest.mark.parametrize("untimed", ["removal", "scale"])
    def test_an_edit_that_leaves_no_time_is_not_dated_by_an_older_one(self, scene, widgets, untimed):
        widgets.create("a", spec={"replicas": 1, "note": 1})
        next_second(scene)
        widgets.by("operator").patch_status("a", observedGeneration=1)
        scene.wait(7200)
        if untimed == "scale":
            widgets.scale("a", replicas=2)
        else:
            widgets.patch("a", spec={"note": None})
        scene.restart()
        scene.wait(40)

        assert lag(scene) == approx(40)

    def test_time_spent_paused_does_not_count(self, scene, widgets):
        answered(widgets, "a", observedGeneration=1)
        widgets.patch("a", spec={"suspend": True})
        scene.wait(3600)
        assert lag(scene) == 0

        widgets.patch("a", spec={"suspend": False})
        scene.wait(5)
        assert lag(scene) == approx(5)

    @pytest.mark.parametrize("observed", [-1, "1", "6d4f7c9b", 99])
    def test_an_odd_generation_is_no_evidence(self, scene, widgets, observed):
        answered(widgets, "a", observedGeneration=observed)
        widgets.patch("a", spec={"size": 1})
        scene.wait(60)

        assert lag(scene) == 0

    def test_deletion_raises_the_generation_and_is_no_edit(self, scene, widgets):
        answered(widgets, "a", observedGeneration=1)
        widgets.by("operator").patch("a", metadata={"finalizers": ["example.com/drain"]})
        widgets.delete("a")
        scene.wait(60)

        assert lag(scene) == 0

    def test_without_a_status_subresource_only_a_witnessed_edit_counts(self, scene):
        plain = scene.define("Plain", status=False)
        plain.create("a", spec={"size": 0})
        plain.by("operator").patch("a", status={"observedGeneration": 1})
        scene.restart()
        scene.wait(60)
        assert lag(scene) == 0

        plain.patch("a", spec={"size": 1})
        scene.wait(60)
        assert pending(scene) == {("a", "generation")}

        plain.by("operator").patch("a", status={"observedGeneration": 3})
        assert pending(scene) == set()

    def test_work_on_a_pending_object_shows_as_progress_and_a_heartbeat_does_not(self, scene, widgets):
        answered(widgets, "a", observedGeneration=1, seen=stamp(scene.now))
        widgets.patch("a", spec={"size": 1})
        scene.wait(40)
        widgets.by("operator").patch_status("a", seen=stamp(scene.now))
        assert scene.value("reconcile_object_progress_age_seconds") is None

        widgets.by("operator").patch_status("a", updated=3)
        scene.wait(7)
        assert scene.value("reconcile_object_progress_age_seconds") == approx(7)

    @pytest.mark.parametrize("child_arrives_first", [False, True])
    def test_work_on_a_child_is_progress_and_then_so_is_the_childs_own(self, scene, widgets, child_arrives_first):
        pools = scene.define("Pool")
        owner = answered(widgets, "a", observedGeneration=1)
        pools.by("operator").create("child", metadata=owned_by(owner), spec={"size": 0})
        scene.held = held = []
        widgets.patch("a", spec={"size": 1})
        pools.by("operator").patch("child", spec={"size": 1})
        scene.held = None
        for deliver in reversed(held) if child_arrives_first else held:
            deliver()
        scene.wait(40)
        assert scene.value("reconcile_object_progress_age_seconds") == approx(40, abs=0.1)

        pools.by("pool-operator").patch_status("child", updated=1)
        assert scene.value("reconcile_object_progress_age_seconds") == 0

    def test_a_child_that_changes_by_itself_is_no_progress(self, scene, widgets):
        pools = scene.define("Pool")
        owner = answered(widgets, "a", observedGeneration=1)
        pools.by("operator").create("child", metadata=owned_by(owner), spec={"size": 0})
        widgets.patch("a", spec={"size": 1})
        pools.by("pool-operator").patch_status("child", updated=1)
        scene.wait(40)
        assert pending(scene) == {("a", "generation")}
        assert scene.value("reconcile_object_progress_age_seconds") is None

    def test_a_blind_kind_has_no_verdict_and_keeps_its_age(self, scene, widgets):
        answered(widgets, "a", observedGeneration=1)
        widgets.patch("a", spec={"size": 1})
        scene.streams[widgets.kind].down("forbidden")
        scene.wait(60)
        assert (lag(scene), pending(scene)) == (None, set())

        scene.relist()
        assert lag(scene) == approx(60)


class TestSilentEdits:
    @pytest.fixture
    def edit(self, scene, widgets):
        numbers = iter(range(1, 1000))

        def edit(name, field="size", *, answer=False, resource=widgets):
            number = next(numbers)
            resource.patch(name, spec={field: number})
            if answer:
                resource.by("operator").patch_status(name, done=number)
            scene.wait(40)

        answered(widgets, "a")
        answered(widgets, "b")
        return edit

    @pytest.fixture
    def trained(self, edit):
        edit("a", answer=True)
        edit("b", answer=True)

    def test_two_answers_make_silence_evidence(self, scene, edit, trained):
        edit("a")
        edit("b")
        assert pending(scene) == {("a", "silence"), ("b", "silence")}

    @pytest.mark.parametrize(("manager", "expected"), [("operator", {("a", "silence")}), ("cost-tagger", set())])
    def test_an_annotation_is_an_answer_only_from_who_writes_the_status(self, scene, widgets, edit, manager, expected):
        for size in (-1, -2):
            widgets.patch("a", spec={"size": size})
            widgets.by(manager).patch("a", metadata={"annotations": {"last-handled": str(size)}})
            scene.wait(40)
        edit("a")
        assert pending(scene) == expected

    def test_one_answer_does_not(self, scene, edit):
        edit("a", answer=True)
        edit("a")
        assert pending(scene) == set()

    def test_nor_do_answers_to_another_field(self, scene, edit, trained):
        edit("a", "note")
        assert pending(scene) == set()

    def test_nor_do_answers_to_that_field_along_with_another(self, scene, widgets, edit):
        for n in (11, 12):
            widgets.patch("a", spec={"size": n, "note": n})
            widgets.by("operator").patch_status("a", done=n)
        edit("a", "note")
        assert pending(scene) == set()

    @pytest.mark.parametrize("ignored_on", ["a", "b"])
    def test_nor_do_any_once_such_an_edit_went_unanswered(self, scene, edit, ignored_on):
        edit(ignored_on)
        for _ in range(3):
            edit("a", answer=True)
        edit("a")
        assert pending(scene) == set()

    def test_two_quick_edits_may_share_an_answer(self, scene, widgets, edit):
        widgets.patch("a", spec={"size": 50})
        edit("a", answer=True)
        edit("a", answer=True)
        edit("a")
        assert pending(scene) == {("a", "silence")}

    def test_an_object_that_never_got_anything_expects_nothing(self, scene, widgets, edit, trained):
        widgets.create("config-only", spec={"size": 0})
        edit("config-only")
        assert pending(scene) == set()

    @pytest.mark.parametrize(("manager", "waits"), [("kubectl-annotate", True), ("helm", True), ("operator", False)])
    def test_a_nudge_does_not_end_the_silence(self, scene, widgets, edit, trained, manager, waits):
        edit("a")
        widgets.by(manager).patch("a", metadata={"annotations": {"nudge": "1"}})
        assert bool(pending(scene)) is waits

    def test_a_heartbeat_is_no_answer(self, scene, widgets, edit, trained):
        widgets.by("operator").patch_status("a", seen=stamp(scene.now))
        edit("a")
        widgets.by("operator").patch_status("a", seen=stamp(scene.now))
        assert pending(scene) == {("a", "silence")}

    def test_a_later_answer_clears_it_in_the_same_namespace_only(self, scene, widgets, edit, trained):
        elsewhere = widgets.within(scene.client.namespace(f"{scene.namespace}-2"))
        answered(elsewhere, "c")
        edit("a")
        edit("c", answer=True, resource=elsewhere)
        assert pending(scene) == {("a", "silence")}

        edit("b", answer=True)
        assert pending(scene) == set()

    @pytest.mark.parametrize("child_arrives_first", [False, True])
    def test_a_write_to_a_child_is_an_answer(self, scene, widgets, trained, child_arrives_first):
        accounts = scene.built_in(kinds.SERVICE_ACCOUNT).by("operator")
        scene.held = held = []
        owner = widgets.patch("a", spec={"size": 99})
        accounts.create("child", metadata=owned_by(owner))
        scene.held = None
        for deliver in reversed(held) if child_arrives_first else held:
            deliver()
        scene.wait(40)

        assert pending(scene) == set()

    def test_a_child_written_just_before_the_edit_is_none_and_a_blind_one_may_be(self, scene, widgets, edit, trained):
        accounts = scene.built_in(kinds.SERVICE_ACCOUNT).by("operator")
        accounts.create("child", metadata=owned_by(widgets.get("a")))
        edit("a")
        assert pending(scene) == {("a", "silence")}

        scene.streams[accounts.kind].down("unreachable")
        assert pending(scene) == set()

    def test_what_was_learnt_does_not_outlast_a_restart(self, scene, edit, trained):
        scene.restart()
        edit("a")
        assert pending(scene) == set()


class TestSilentCreations:
    def siblings(self, scene, widgets, count=3):
        for n in range(count):
            answered(widgets, f"old-{n}")

    def test_after_three_answered_siblings_also_across_a_restart(self, scene, widgets):
        self.siblings(scene, widgets)
        next_second(scene)
        widgets.create("new", spec={})
        scene.wait(60)
        assert pending(scene) == {("new", "silence")}

        scene.restart()
        assert lag(scene) == approx(60, abs=5)

        widgets.by("operator").patch_status("new", phase="Ready")
        assert pending(scene) == set()

    def test_also_once_a_deploy_tool_has_labelled_it(self, scene, widgets):
        self.siblings(scene, widgets)
        widgets.create("new", spec={})
        widgets.by("argocd-controller").patch("new", metadata={"labels": {"app": "a"}})
        scene.wait(60)
        assert pending(scene) == {("new", "silence")}

    @pytest.mark.parametrize(("manager", "expected"), [("operator", set()), ("kubectl-patch", {("new", "silence")})])
    def test_a_finalizer_is_an_answer_also_beside_defaults_but_not_a_persons(self, scene, widgets, manager, expected):
        self.siblings(scene, widgets)
        widgets.create("new", spec={"size": 1})
        widgets.by(manager).patch("new", metadata={"finalizers": ["example.com/hold"]}, spec={"note": "default"})
        scene.wait(60)
        assert pending(scene) == expected

    @pytest.mark.parametrize(("running", "is_pending"), [(0, True), (1, False), (2, True)])
    def test_not_behind_the_one_run_that_is_at_work(self, scene, running, is_pending):
        backups = scene.define("Backup")
        for number in range(3):
            backups.create(f"old-{number}", spec={})
            phase = "InProgress" if number < running else "Completed"
            backups.by("operator").patch_status(f"old-{number}", phase=phase)
        backups.create("new", spec={})
        scene.wait(40)
        assert bool(pending(scene)) is is_pending

    def test_not_after_two(self, scene, widgets):
        self.siblings(scene, widgets, 2)
        widgets.create("new", spec={})
        scene.wait(60)
        assert pending(scene) == set()

    def test_not_where_an_older_sibling_got_nothing_either(self, scene, widgets):
        widgets.create("config-only", spec={})
        self.siblings(scene, widgets)
        widgets.create("new", spec={})
        scene.wait(60)
        assert pending(scene) == set()

    @pytest.mark.parametrize("old_spec", [{}, {"size": 0, "note": 0}, {"size": 0, "note": 0, "type": "static"}])
    def test_in_spite_of_an_older_one_that_got_nothing_and_that_it_is_not_like(self, scene, widgets, old_spec):
        widgets.create("statusless", spec=old_spec)
        self.siblings(scene, widgets)
        next_second(scene)
        widgets.create("new", spec={"size": 7, "note": 0})
        scene.wait(60)
        assert pending(scene) == {("new", "silence")}
        scene.restart()
        assert pending(scene) == {("new", "silence")}

    @pytest.mark.parametrize(
        "trait",
        [
            {"spec": {"size": 0, "note": 0, "class": "other"}},
            {"spec": {"size": 0}},
            {"spec": {"size": 0, "note": 0}, "metadata": {"labels": {"shard": "b"}}},
        ],
    )
    def test_not_where_it_shares_what_sets_that_older_one_apart(self, scene, widgets, trait):
        widgets.create("statusless", **trait)
        self.siblings(scene, widgets)
        widgets.create("new", **trait)
        scene.wait(60)
        assert pending(scene) == set()

    def test_not_in_a_namespace_in_which_nothing_was_ever_answered(self, scene, widgets):
        unserved = widgets.within(scene.client.namespace(f"{scene.namespace}-unserved"))
        unserved.create("statusless", spec={"size": 0, "note": 0})
        self.siblings(scene, widgets)
        unserved.create("new", spec={"size": 0, "note": 0})
        scene.wait(60)
        assert pending(scene) == set()

    def test_not_where_many_older_ones_got_nothing(self, scene, widgets):
        for name in ("one", "another"):
            widgets.create(name, spec={"size": 0, "note": 0})
        self.siblings(scene, widgets)
        widgets.create("new", spec={"size": 0, "note": 0})
        scene.wait(60)
        assert pending(scene) == set()

    def test_one_outage_is_one_report_and_a_silenced_object_hides_no_other(self, scene, widgets):
        scene.restart(silences=[{"name": "known"}])
        self.siblings(scene, widgets, 8)
        for name in ("known", "first", "second"):
            widgets.create(name, spec={"size": 0, "note": 0})
        scene.wait(3700)
        assert pending(scene) == {("first", "silence")}
        widgets.create("much-later", spec={"size": 0, "note": 0})
        scene.wait(60)
        assert pending(scene) == {("first", "silence"), ("much-later", "silence")}

    def test_not_once_a_younger_sibling_was_answered(self, scene, widgets):
        self.siblings(scene, widgets)
        widgets.create("new", spec={})
        answered(widgets, "newer")
        scene.wait(60)
        assert pending(scene) == set()

    def test_not_with_a_child(self, scene, widgets):
        self.siblings(scene, widgets)
        next_second(scene)
        owner = widgets.create("new", spec={})
        scene.built_in(kinds.SERVICE_ACCOUNT).by("operator").create("child", metadata=owned_by(owner))
        scene.wait(60)
        assert pending(scene) == set()
        scene.restart()
        assert pending(scene) == set()

    def test_not_where_a_profile_excuses_it(self, scene, widgets):
        scene.restart(
            profiles=[{"group": "*", "kind": "Widget", "match": [{"field": "spec.static"}], "expects_status": False}]
        )
        self.siblings(scene, widgets)
        widgets.create("static", spec={"static": True})
        widgets.create("new", spec={})
        scene.wait(60)
        assert pending(scene) == {("new", "silence")}

    def test_siblings_that_a_second_tool_labelled_were_not_answered(self, scene, widgets):
        for n in range(3):
            widgets.create(f"old-{n}", spec={})
            widgets.by("cost-tagger").patch(f"old-{n}", metadata={"labels": {"team": "a"}})
        widgets.create("new", spec={})
        scene.wait(60)
        assert pending(scene) == set()
