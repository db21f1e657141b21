"""A scrape that takes a shortlist from tables kept in order is the scrape that looks at every object."""

import math
import random

import pytest

from exporter.config import Config
from exporter.signals.rollouts.blame import KindHealth
from exporter.signals.support import record_times
from exporter.signals.support.policy import Caps
from tests.bench.databases import OPERATOR
from tests.bench.rig import START, Rig, custom_kind, ready, widget
from tests.unit.signals.test_labels import condition

OWNERS, CHILDREN = KINDS = custom_kind(0), custom_kind(1)
AGES = (10, 600, 3000, 80_000, 90_000, 400_000)


def any_object(rng, kind, number, namespaces, at):
    """No two have the same age, since either of two equals may get the last slot."""
    own_fault = {"conditions": [condition("Ready", "InvalidSpec") | ready(False, at)["conditions"][0]]}
    traits = rng.choices(
        [
            {"status": ready(), "generation": 2},
            {"status": ready(False, at)},
            {"status": own_fault},
            {"status": ready()},
            {"status": ready(False, at), "deletionTimestamp": ready(at=at)["conditions"][0]["lastTransitionTime"]},
        ],
        weights=(8, 4, 1, 2, 2),
    )[0]
    owner = widget(OWNERS, f"w-{number}") if kind is CHILDREN and number % 20 == 0 else None
    obj = widget(kind, f"w-{number}", at=at, owner=owner, namespace=f"ns-{number % namespaces}", **traits)
    obj["metadata"]["creationTimestamp"] = obj["metadata"]["managedFields"][0]["time"]
    return obj


def scrapes_of(seed):
    rng = random.Random(seed)
    rig = Rig(Config(suspects=Caps(per_kind=rng.randint(1, 6), in_all=rng.randint(2, 12))))
    namespaces, ages = rng.choice([1, 2, 4, 15]), rng.sample(AGES, rng.randint(2, 6))
    for place, kind in enumerate(KINDS):
        times = [START - rng.choice(ages) - 2 * number - place for number in rng.sample(range(60), 60)]
        rig.list(kind, [any_object(rng, kind, number, namespaces, at) for number, at in enumerate(times)])
    for _ in range(6):
        yield {
            (each.metric.name, each.labels): each.value
            for each in rig.assembly.read()
            if "bytes" not in each.metric.name
        }
        for _ in range(15):
            rig.now += rng.choice([1, 4, 30])
            kind, event = rng.choice(KINDS), rng.choice(["MODIFIED"] * 5 + ["DELETED"])
            rig.send(kind, event, any_object(rng, kind, rng.randrange(60), namespaces, rig.now))


@pytest.mark.parametrize("seed", range(25))
def test_the_shortlist_changes_no_sample(seed, monkeypatch):
    monkeypatch.setattr(record_times, "LARGE", math.inf)
    plain = list(scrapes_of(seed))
    monkeypatch.setattr(record_times, "LARGE", 3)
    assert list(scrapes_of(seed)) == plain
    assert plain[0]["reconcile_exporter_suspects_dropped", (OWNERS.group, OWNERS.name)] > 10


def test_a_child_whose_owner_is_found_later_gives_way_to_it(monkeypatch):
    monkeypatch.setattr(record_times, "LARGE", 1)
    rig, failing = Rig(), {"status": ready(False, START - 600), "at": START - 700}
    rig.list(OWNERS, [widget(OWNERS, "owner", spec={"part": "child"}, **failing)])
    elder = widget(CHILDREN, "elder", status=ready(False, START - 900), at=START - 900)
    rig.list(CHILDREN, [elder, widget(CHILDREN, "child", author=OPERATOR, **failing)])
    rig.wait(30)
    suspects = rig.scrape().series("reconcile_object_rollout_age_seconds")
    assert {each.labels["object_name"] for each in suspects} == {"owner", "elder"}


def test_a_scrape_weighs_only_a_few_of_a_fleet_that_is_all_waiting(monkeypatch):
    rig, weighed, blame_for = Rig(), [], KindHealth.blame_for
    rig.list(OWNERS, [widget(OWNERS, f"w-{n}", status=ready(), generation=2, at=START - 60 - n) for n in range(1000)])
    monkeypatch.setattr(KindHealth, "blame_for", lambda *args: weighed.append(1) or blame_for(*args))
    ages = [each.value for each in rig.assembly.read() if each.metric.name == "reconcile_object_rollout_age_seconds"]
    assert max(ages) == 60 + 999
    assert len(weighed) < 100
