"""Skipping the unchanged blocks of a large status gives the results of reading all of it."""

import json
import math
import random
from collections import Counter

import pytest

from exporter.objects import big_status, diffing, fields
from exporter.objects.digest import FieldHasher
from exporter.objects.facts import Observer
from exporter.state.judge import ITEMS_READ
from exporter.state.profile import Profile, Rule
from exporter.state.vocabulary import FIELDS
from tests.bench.big import APPLICATION, application
from tests.bench.rig import START, Rig, line, widget
from tests.unit.objects.test_diff import NAMES, any_value, as_stored, edited
from tests.unit.objects.versions import KIND

GOOD = {"type": "Ready", "status": "True", "phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}
BAD = {"type": "Ready", "status": "False", "phase": "Failed", "conditions": [{"type": "Ready", "status": "False"}]}


class Results(Observer):
    def __init__(self):
        self.seen = []

    def written(self, write):
        changes = {(each.field.path, each.before is None, each.after is None) for each in write.fields}
        self.seen.append((write.change, changes, write.status_shrank, write.record.verdict))


@pytest.fixture
def both_ways(monkeypatch):
    """Plays statuses with every one taken for large, and with none. Counts the blocks that were skipped."""
    monkeypatch.setattr(big_status, "SMALLEST_BLOCK", 60)
    skipped, decode_head = Counter(), big_status._decode_head
    monkeypatch.setattr(big_status, "_decode_head", lambda *args: skipped.update(["blocks"]) or decode_head(*args))

    def play(statuses, threshold, profiles, spaced):
        monkeypatch.setattr(diffing, "BIG_STATUS", threshold)
        rig, results = Rig(profiles=profiles), Results()
        rig.assembly.index.attach(results)
        first, *later = [widget(KIND, "w") | {"status": as_stored(status)} for status in statuses]
        rig.list(KIND, [first])
        for obj in later:
            event = {"type": "MODIFIED", "object": obj}
            rig.feed(KIND, json.dumps(event).encode() + b"\n" if spaced else line("MODIFIED", obj))
        assert not rig.assembly.index.observer_errors.counts
        return results.seen

    def compare(statuses, profiles=(), spaced=False):
        plain = play(statuses, math.inf, profiles, spaced)
        assert play(statuses, 1, profiles, spaced) == plain
        assert len(plain) == len(statuses) - 1
        return plain

    compare.skipped = skipped
    return compare


@pytest.mark.parametrize("most_fields", [fields.MAX_FIELDS, 40])
def test_any_edits_give_the_same_changes(both_ways, monkeypatch, most_fields):
    # Fields get their numbers in another order, so in a full table only the class of a change is sure to agree.
    if most_fields < fields.MAX_FIELDS:
        monkeypatch.setattr(fields, "MAX_FIELDS", most_fields)
        monkeypatch.setattr(Results, "written", lambda self, write: self.seen.append((write.change,)))
    rng, classes = random.Random(2), Counter()
    for _ in range(40):
        statuses = [{name: any_value(rng, 4) for name in NAMES}]
        for _ in range(20):
            statuses.append(edited(rng, statuses[-1]) if rng.random() < 0.9 else rng.choice(statuses))
        classes.update(change for change, *_ in both_ways(statuses, spaced=rng.random() < 0.1))
    assert both_ways.skipped["blocks"] > 100
    assert min(classes[change] for change in ("content", "transition", "timestamps", "order")) >= 2


def test_a_fault_anywhere_in_a_long_list_gives_the_same_verdict(both_ways):
    rng, states = random.Random(5), Counter()
    keys = ["members", "conditions", "parents", "ancestors", "errors", "messages", "replicas", "state", "named"]
    rule = Rule(field="status.named[].phase", equals="Failed", state="failing")
    assert "parents" in FIELDS["attachments"]
    for key in keys:
        for place in (0, ITEMS_READ - 1, ITEMS_READ):
            items = [GOOD] * place + [BAD] + [{}] * (2 * ITEMS_READ - place - 1)
            status = {key: items} if rng.random() < 0.7 or key in ("conditions", "named") else {"health": {key: items}}
            profiles = [Profile(group=KIND.group, kind=KIND.name, rules=(rule,))] if key == "named" else []
            results = both_ways([status | {"tick": tick} for tick in range(3)], profiles)
            states[results[-1][-1].state] += 1
    assert len(states) >= 3


def test_a_block_that_moves_to_another_place_is_read_there(both_ways):
    block = [{"name": f"item-{number}"} for number in range(20)]
    here, there = {"a": {"items": block}, "b": {"items": 1}}, {"a": {"items": 1}, "b": {"items": block}}
    results = both_ways([here, there, here, {"a": block}, {"a": {"items": block, "note": "x" * 80}}, here])
    assert {change for change, *_ in results} == {"content"}


def test_a_timestamp_beside_large_lists_walks_none_of_them(monkeypatch):
    rig, visits, visit_map = Rig(), [], FieldHasher._visit_map
    rig.list(APPLICATION, [application("app", 300, START)])
    monkeypatch.setattr(FieldHasher, "_visit_map", lambda *args: visits.append(1) or visit_map(*args))
    rig.send(APPLICATION, "MODIFIED", application("app", 300, START + 1))
    assert rig.scrape().total("reconcile_writes_total", change="timestamps") == 1
    assert len(visits) < 30
