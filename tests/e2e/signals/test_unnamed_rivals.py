"""Fights by removal, and between writers with one manager name."""

import json

import pytest

from tests.e2e.scene import owned_by
from tests.lab import kinds
from tests.unit.signals.requests.events import account, event

PULL_SECRET = "imagePullSecrets[].name"


def fights(scene):
    return scene.series("reconcile_fight_recent_reverts", "field", "manager", "undone_manager")


@pytest.fixture
def accounts(scene, widgets):
    accounts = scene.built_in(kinds.SERVICE_ACCOUNT).by("manager")
    accounts.create("robot", metadata=owned_by(widgets.create("a", spec={"size": 0})) | {"labels": {"tier": "a"}})
    scene.wait(60)
    return accounts


class TestRemovals:
    @pytest.mark.parametrize(
        ("refiller", "delay", "owner_edited", "expected"),
        [
            ("platform", 1, False, {(PULL_SECRET, "platform", "unknown"): 3}),
            ("platform", 30, False, {(PULL_SECRET, "platform", "unknown"): 3}),
            ("platform", 200, False, {}),
            ("platform", 1, True, {}),
            ("manager", 1, False, {}),
            ("kubectl-patch", 1, False, {}),
        ],
    )
    def test_a_new_value_counts_if_a_third_party_sets_it_promptly(
        self, scene, widgets, accounts, refiller, delay, owner_edited, expected
    ):
        for serial in range(4):
            if owner_edited:
                widgets.patch("a", spec={"size": serial + 1})
            accounts.patch("robot", imagePullSecrets=None)
            scene.wait(delay)
            accounts.by(refiller).patch("robot", imagePullSecrets=[{"name": f"pull-{serial}"}])
            scene.wait(600)
        assert fights(scene) == expected

    @pytest.mark.parametrize(
        ("setter", "on", "off", "reverts"),
        [
            ("scheduler", 300, 300, 0),
            ("scheduler", 10, 10, 0),
            ("scheduler", 1, 600, 3),
            ("scheduler", 600, 1, 3),
            ("manager", 1, 600, 0),
            ("manager", 600, 1, 3),
        ],
    )
    def test_the_old_value_counts_only_if_one_side_reacts(self, scene, accounts, setter, on, off, reverts):
        for _ in range(4):
            accounts.by(setter).patch("robot", automountServiceAccountToken=True)
            scene.wait(on)
            accounts.by(setter).patch("robot", automountServiceAccountToken=None)
            scene.wait(off)
        assert sum(fights(scene).values()) == reverts


class TestNamesakes:
    @pytest.fixture
    def play(self, scene, accounts):
        """Five rounds of turns. A turn is an account, the label that it sets, and the seconds until the next."""

        def logged(user, **more):
            where = {"apiGroup": "", "resource": "serviceaccounts", "namespace": scene.namespace, "name": "robot"}
            return json.dumps(event("patch", at=scene.now, user=user, query="", **where, **more)).encode()

        def play(turns, *, late=0, status_too=False):
            for _ in range(5):
                events = []
                for user, tier, pause in turns:
                    events += [logged(user)] if user else []
                    accounts.patch("robot", metadata={"labels": {"tier": tier}})
                    events += [logged(user, subresource="status")] if status_too else []
                    scene.wait(pause)
                scene.wait(late)
                for each in events:
                    scene.assembly.audit_feed.take(each)
                scene.wait(120)
            return fights(scene)

        scene.assembly.audit_feed.take(logged("anyone"))
        scene.wait(10)
        return play

    @pytest.mark.parametrize(("reaction", "late"), [(0, 0), (0, 30), (20, 0)])
    def test_two_accounts_fight_and_are_named(self, scene, play, reaction, late):
        found = play([("one", "b", reaction), ("other", "a", 0)], late=late, status_too=True)
        assert found.keys() == {("metadata.labels.tier", "manager", "manager")}
        assert sum(found.values()) >= 4
        assert set(scene.series("reconcile_fight_account_info", "account")) == {account("one"), account("other")}

    def test_also_where_one_only_removes(self, play):
        assert sum(play([("one", None, 30), ("other", "a", 0)], late=0).values()) >= 3

    @pytest.mark.parametrize(
        "turns",
        [
            [("one", "b", 0), ("one", "a", 0)],
            [("one", "b", 20), ("one", "a", 0)],
            [("one", "b", 0), ("bystander", "b", 20), ("one", "a", 0), ("bystander", "a", 0)],
            [("one", "b", 0), (None, "a", 0)],
            [(None, "b", 0), (None, "a", 0)],
        ],
    )
    def test_not_where_one_account_may_have_done_both_or_the_log_lacks_one(self, scene, play, turns):
        assert play(turns) == {}
        assert scene.series("reconcile_fight_account_info", "account") == {}
