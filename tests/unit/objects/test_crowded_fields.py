"""Free-form values must not take the field numbers that the rest of a kind needs, nor switch anything off."""

import random
import string

import pytest

from exporter.objects.fields import MAX_FIELDS, FieldTree
from tests.bench.databases import stamp
from tests.bench.rig import START, Rig, ready, widget
from tests.unit.objects.versions import KIND, Writes

_AS_LETTERS = str.maketrans(string.digits, string.ascii_lowercase[:10])


def word(number):
    return str(number).translate(_AS_LETTERS)


def values(release):
    return {word(release % 100): {word(release * 25 + number): 1 for number in range(25)}}


CROWDS = {
    "Helm values": lambda release: {"spec": {"values": values(release)}},
    "a free-form spec": lambda release: {"spec": values(release)},
    "free-form top-level fields": values,
    "outputs in the status": lambda release: {"status": {"outputs": values(release)}},
}


def crowded_rig(*crowds):
    rig, writes = Rig(), Writes()
    rig.assembly.index.attach(writes)
    rig.list(KIND, [widget(KIND, f"r-{n}-{at}") | crowd(n) for n in range(300) for at, crowd in enumerate(crowds)])
    return rig, writes


def change_between(rig, writes, before, after):
    rig.send(KIND, "ADDED", widget(KIND, "late") | before)
    rig.send(KIND, "MODIFIED", widget(KIND, "late") | after)
    rig.send(KIND, "DELETED", widget(KIND, "late"))
    return writes.seen[-1].change, [change.field.path for change in writes.seen[-1].fields]


@pytest.mark.parametrize("crowd", CROWDS)
def test_fields_elsewhere_keep_their_names(crowd):
    rig, writes = crowded_rig(CROWDS[crowd])
    flap = change_between(rig, writes, {"status": ready()}, {"status": ready(at=START)})
    assert flap == ("transition", ["status.conditions[].lastTransitionTime"])


def test_a_fight_beside_helm_values_is_named_and_one_among_them_is_still_caught():
    rig, _ = crowded_rig(CROWDS["Helm values"])
    for turn in range(6):
        traits = {"author": ("flux", "autoscaler")[turn % 2], "at": START + turn}
        rig.send(KIND, "MODIFIED", widget(KIND, "beside", spec={"replicas": turn % 2}, **traits))
        rig.send(KIND, "MODIFIED", widget(KIND, "among", spec={"values": {"late": turn % 2}}, **traits))
    fights = {each.labels["field"]: each.value for each in rig.scrape().series("reconcile_fight_recent_reverts")}
    assert fights == {"spec.replicas": 4, "spec.values.**": 4}


@pytest.mark.parametrize("path", ["status.**", "status.nodes.*"])
def test_a_change_is_classed_alike_whether_or_not_its_field_has_a_name(path):
    if path == "status.**":
        rig, writes = crowded_rig(lambda release: {"status": values(release)})
    else:
        rig, writes = crowded_rig(lambda release: {"status": {"nodes": {word(release): 1}}})
    for key, before, after, expected in (
        ("lastTransitionTime", stamp(START), stamp(START + 1), "transition"),
        ("lastSeen", int(START), int(START + 1), "timestamps"),
        ("total", int(START), int(START + 1), "content"),
        ("order", [1, 2], [2, 1], "order"),
    ):
        change, paths = change_between(rig, writes, *({"status": {"nodes": {key: each}}} for each in (before, after)))
        assert (change, paths[0][: len(path)]) == (expected, path)


def test_the_table_never_passes_its_size_and_the_answer_for_a_path_never_changes():
    rng, tree, answers = random.Random(4), FieldTree(), {}
    tops = ["spec", "spec", "status", "metadata", *map(word, range(5))]

    def field_of(keys):
        field = tree.root
        for key in keys:
            field = field.member(key)
        return field

    for _ in range(12_000):
        keys = (rng.choice(tops), *(word(int(rng.expovariate(0.1))) for _ in range(rng.randint(1, 4))))
        answers.setdefault(keys, field_of(keys))
    assert MAX_FIELDS * 0.8 < len(tree.fields) <= MAX_FIELDS
    assert all(field_of(keys) is field for keys, field in answers.items())
    assert all(tree.field_at(field.path) is field for field in answers.values())
