"""What is kept between scrapes about the oldest unanswered objects changes no verdict."""

import random

from exporter.signals.freshness import creations
from tests.bench.databases import stamp
from tests.bench.rig import START, Rig, custom_kind, ready, widget

KIND = custom_kind(0)


def pending(rig):
    return {each.labels["object_name"] for each in rig.scrape().series("reconcile_object_pending_seconds")}


def made(number, *, is_answered):
    at, status = START - 100 * (50 - number), {"status": ready()} if is_answered else {}
    return widget(KIND, f"w-{number}", at=at, creationTimestamp=stamp(at), **status)


def test_after_any_deletion_the_same_objects_are_pending_as_after_a_fresh_list(monkeypatch):
    monkeypatch.setattr(creations, "MAX_COMPARED", 3)
    objects = {number: made(number, is_answered=number < 12) for number in range(30)}
    running, outcomes = Rig(), set()
    running.list(KIND, objects.values())
    for number in random.Random(1).sample(range(30), 30):
        running.send(KIND, "DELETED", objects.pop(number))
        fresh = Rig()
        fresh.list(KIND, objects.values())
        assert pending(running) == pending(fresh)
        outcomes.add(frozenset(pending(fresh)))
    assert len(outcomes) > 2
