"""Whatever events were missed before a relist, the index ends as if it had seen them all."""

import random

import pytest

from tests.bench.databases import OPERATOR, stamp
from tests.bench.rig import START, Rig, ready, widget
from tests.lab.kinds import DEPLOYMENT
from tests.unit.objects.versions import KIND

ROLLING = {"observedGeneration": 1, "replicas": 1}
ROLLED_OUT = ROLLING | {"updatedReplicas": 1, "readyReplicas": 1, "availableReplicas": 1}


def history(rng, length):
    """Events on a few owners and children, each with all objects as they are after it."""
    objects = {KIND: {}, DEPLOYMENT: {}}
    for number in range(length):
        kind, name = rng.choice(list(objects)), rng.choice("abc")
        before = objects[kind].get(name)
        if before and rng.random() < 0.2:
            event, obj = "DELETED", objects[kind].pop(name)
        else:
            uid = before["metadata"]["uid"] if before else f"uid-{number}"
            traits = _owner(rng, before) if kind is KIND else _child(rng, objects[KIND])
            event, obj = "MODIFIED" if before else "ADDED", widget(kind, name, uid=uid, at=START + number, **traits)
            objects[kind][name] = obj
        yield kind, event, obj, {kind: list(named.values()) for kind, named in objects.items()}


def _owner(rng, before):
    metadata = before["metadata"] if before else {"generation": 0}
    edit = not before or rng.random() < 0.4
    generation = metadata["generation"] + edit
    spec = {"revision": generation, "suspend": rng.random() < 0.2} if edit else before["spec"]
    status = rng.choice([None, ready(generation=generation), ready(False, generation=generation), ready()])
    deleting = "deletionTimestamp" in metadata or (before and rng.random() < 0.1)
    deletion = {"deletionTimestamp": stamp(START)} if deleting else {}
    return {"spec": spec, "status": status, "generation": generation, **deletion}


def _child(rng, owners):
    owner = rng.choice([None, *owners.values(), *owners.values()])
    return {"spec": {"replicas": 1}, "status": rng.choice([ROLLING, ROLLED_OUT]), "author": OPERATOR, "owner": owner}


def state(rig):
    """All but ages and counts, which rightly depend on what was witnessed."""
    records = {
        repr(record): (
            record.verdict,
            record.unconverged_since is None,
            (record.generation, record.observed_generation, record.deleted_at, record.roles),
            (record.spec_digest[:8], record.status_digest[:8], record.metadata_digest[:8], record.manager_stamps),
            [(repr(links.owner), links.child_count, len(links.rolling_children or ())) for links in record.owner_links],
        )
        for kind in rig.assembly.index.kinds.values()
        for record in kind.records()
    }
    rig.wait(60)
    scrape = rig.scrape()
    census = {sample.labels["state"]: sample.value for sample in scrape.series("reconcile_objects")}
    lagging = scrape.series("reconcile_object_pending_seconds", evidence="generation")
    return records, census, {sample.labels["object_name"] for sample in lagging}


def play(events, missed, order):
    rig = Rig()
    for kind in order:
        rig.list(kind)
    for number, (kind, event, obj, objects) in enumerate(events):
        rig.wait(1)
        if number not in missed:
            rig.send(kind, event, obj)
        elif number == missed[-1]:
            for relisted in order:
                rig.list(relisted, objects[relisted])
    return rig


@pytest.mark.parametrize("seed", range(5))
def test_a_relist_at_any_point_gives_the_same_state_and_invents_no_event(seed):
    rng = random.Random(seed)
    events = list(history(rng, 30))
    for last_missed in range(len(events)):
        missed = range(rng.randint(0, last_missed), last_missed + 1)
        until = events[: rng.choice([last_missed + 1, len(events)])]
        rig = play(until, missed, rng.sample([KIND, DEPLOYMENT], 2))
        assert state(rig) == state(play(until, (), [KIND, DEPLOYMENT]))
        witnessed = [event for number, (kind, event, *_) in enumerate(until) if number not in missed and kind is KIND]
        assert rig.scrape().total("reconcile_writes_total") == witnessed.count("MODIFIED")
