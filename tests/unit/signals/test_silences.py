"""Silences by annotation and in the config, patience by namespace, and their changing under a running exporter."""

import pytest

from exporter.config import Config, load_config
from exporter.config.annotations import ANNOTATION, UNTIL
from exporter.config.validation import Invalid, validate
from tests.bench.databases import stamp
from tests.bench.rig import START, Rig, custom_kind, widget
from tests.lab import kinds

KIND = custom_kind(0)
AGE = "reconcile_object_rollout_age_seconds"


def broken(name, cause="BackendFailed", since=START - 7200, **metadata):
    condition = {"type": "Ready", "status": "False", "reason": cause, "lastTransitionTime": stamp(since)}
    return widget(KIND, name, status={"conditions": [condition]}, at=START - 90_000, **metadata)


def watching(*objects, **config):
    rig = Rig(validate(config, Config))
    rig.list(KIND, objects)
    rig.wait(1)
    return rig


def suspects(rig, metric=AGE):
    names = {each.labels["object_name"] for each in rig.scrape().series(metric)}
    assert not rig.assembly.index.observer_errors.counts
    return names


def reload(rig, **config):
    rig.assembly.reconfigure(validate(config, Config))


@pytest.mark.parametrize(
    ("annotations", "status"),
    [
        ({ANNOTATION: "true"}, "active"),
        ({ANNOTATION: " True\n"}, "active"),
        ({ANNOTATION.title(): "true"}, "active"),
        ({ANNOTATION: "Hot-Loop, rollout"}, "active"),
        ({ANNOTATION: "true", UNTIL: "2100-01-01"}, "active"),
        ({ANNOTATION: "true", UNTIL: "2100-01-01t08:00:00+01:00"}, "active"),
        ({ANNOTATION: "true", UNTIL: "2020-01-01"}, "expired"),
        ({ANNOTATION: "true", UNTIL: "next week"}, "invalid"),
        ({ANNOTATION: "true", UNTIL: ""}, "invalid"),
        ({ANNOTATION: "true", f"{ANNOTATION}-untill": "2020-01-01"}, "invalid"),
        ({ANNOTATION: "rollout, planted-value"}, "invalid"),
        ({ANNOTATION: ""}, "invalid"),
        ({UNTIL: "2100-01-01"}, "invalid"),
    ],
)
def test_an_annotation_silences_only_if_it_is_right_and_is_shown_either_way(annotations, status):
    rig = watching(broken("mine", annotations=annotations), broken("theirs"))
    assert suspects(rig) == ({"theirs"} if status == "active" else {"mine", "theirs"})
    assert rig.scrape().value("reconcile_annotated_objects", silence=status) == 1
    (shown,) = rig.assembly.silences.summaries()
    assert (shown.status, shown.objects[0][3], bool(shown.comment)) == (status, "mine", status == "invalid")
    assert "planted" not in shown.comment


@pytest.mark.parametrize("value", ["false", "fight"])
def test_an_annotation_silences_no_other_fault(value):
    assert suspects(watching(broken("mine", annotations={ANNOTATION: value}))) == {"mine"}


def test_an_annotation_ends_at_its_time_or_with_its_removal_and_the_age_has_gone_on():
    rig = watching(broken("timed"), broken("removed"))
    rig.send(KIND, "MODIFIED", broken("timed", annotations={ANNOTATION: "true", UNTIL: stamp(START + 60)}))
    rig.send(KIND, "MODIFIED", broken("removed", annotations={ANNOTATION: "true"}))
    rig.wait(58)
    assert suspects(rig) == set()
    rig.wait(1)
    rig.send(KIND, "MODIFIED", broken("removed"))
    assert [each.value for each in rig.scrape().series(AGE)] == [7260, 7260]


def test_annotations_silence_no_kind_and_take_no_slots():
    silenced = [broken(f"mine-{number}", since=START - 5000, annotations={ANNOTATION: "true"}) for number in range(30)]
    scrape = watching(*silenced, broken("theirs", since=START - 4000), suspects={"per_kind": 2}).scrape()
    assert [each.labels["object_name"] for each in scrape.series(AGE)] == ["theirs"]
    assert scrape.value("reconcile_regressed_objects") == 31
    assert scrape.series("reconcile_hidden_rollout_age_seconds") == []


@pytest.mark.parametrize(("annotated", "fights"), [("owner", set()), ("child", {"owner"})])
def test_a_childs_annotation_does_not_silence_its_owner(annotated, fights):
    def metadata(name):
        return {"annotations": {ANNOTATION: "true"}} if name == annotated else {}

    owner = widget(KIND, "owner", **metadata("owner"))
    rig = watching(owner)
    rig.list(kinds.SERVICE, [widget(kinds.SERVICE, "child", owner=owner, **metadata("child"))])
    for turn in range(6):
        spec, author = {"size": 2 - turn % 2}, ("policy", "operator")[turn % 2]
        child = widget(kinds.SERVICE, "child", owner=owner, spec=spec, author=author, at=rig.now, **metadata("child"))
        rig.send(kinds.SERVICE, "MODIFIED", child)
        rig.wait(5)
    assert suspects(rig, "reconcile_fight_recent_reverts") == fights
    reload(rig, silences=[{"manager": "policy", "field": "spec.size"}])
    assert suspects(rig, "reconcile_fight_recent_reverts") == set()


def test_a_child_that_is_listed_before_its_owner_is_not_shown_as_silenced():
    owner, rig = widget(KIND, "owner"), Rig(Config())
    rig.list(kinds.SERVICE, [widget(kinds.SERVICE, "child", owner=owner, annotations={ANNOTATION: "true"})])
    rig.list(KIND, [owner])
    assert rig.assembly.silences.summaries() == []


@pytest.mark.parametrize(
    ("silence", "left"),
    [
        ({"labels": {"example.com/stage": "trial"}}, {"live", "plain"}),
        ({"labels": {"example.com/stage": "*"}}, {"plain"}),
        ({"labels": {"example.com/stage": "live", "tier": 1}}, {"trial", "plain"}),
        ({"labels": {"absent": "*"}}, {"trial", "live", "plain"}),
        ({"cause": "quota*"}, {"trial", "live"}),
        ({"cause": "QuotaExceeded", "namespace": "other"}, {"trial", "live", "plain"}),
        ({"name": "plain", "until": "2020-01-01"}, {"trial", "live", "plain"}),
    ],
)
def test_the_config_silences_by_label_and_cause_at_the_start_and_after_a_reload(silence, left):
    objects = [
        broken("trial", labels={"example.com/stage": "trial"}),
        broken("live", labels={"example.com/stage": "live", "tier": "1"}),
        broken("plain", "QuotaExceeded"),
    ]
    assert suspects(watching(*objects, silences=[silence])) == left
    rig = watching(*objects)
    reload(rig, silences=[silence | {"comment": "Known"}])
    assert suspects(rig) == left
    (shown,) = rig.assembly.silences.summaries()
    assert (shown.comment, {each[3] for each in shown.objects}) == ("Known", {"trial", "live", "plain"} - left)
    reload(rig)
    assert suspects(rig) == {"trial", "live", "plain"}


def test_an_object_leaves_a_silence_when_its_cause_or_its_label_changes():
    silences = [{"cause": "QuotaExceeded"}, {"labels": {"stage": "trial"}}]
    rig = watching(broken("a", "QuotaExceeded"), broken("b", labels={"stage": "trial"}), silences=silences)
    assert suspects(rig) == set()
    for name in "ab":
        rig.send(KIND, "MODIFIED", broken(name))
    assert suspects(rig) == {"a", "b"}


def test_a_silence_in_the_config_expires():
    rig = watching(broken("a"), silences=[{"name": "a", "until": stamp(START + 60)}])
    assert suspects(rig) == set()
    rig.wait(60)
    assert suspects(rig) == {"a"}
    assert [each.status for each in rig.assembly.silences.summaries()] == ["expired"]


def test_the_first_patience_that_matches_a_namespace_counts():
    objects = [broken(name, namespace=name) for name in ("dev-1", "payments", "other")]
    patience = [{"namespace": "dev-*", "wait": "1d"}, {"namespace": "payments", "wait": "1m"}]
    assert suspects(watching(*objects, patience=patience)) == {"payments", "other"}
    assert suspects(watching(*objects, patience=[*patience, {"kind": KIND.name, "wait": "3h"}])) == {"payments"}


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"silences": [{"comment": "x"}]}, "silences.0.: expected at least one of"),
        ({"silences": [{"name": "a", "until": "soon"}]}, "until to be a date or a time"),
        ({"silences": [{"labels": {"team": "a*"}}]}, "whole keys and values"),
        ({"silences": [{"labels": {"managed": True}}]}, "labels.managed: expected text; put it in quotes"),
        ({"silences": [{"cause": "A", "faults": ["fight"]}]}, "only the fault rollout beside a cause"),
        ({"patience": [{"wait": "1h"}]}, "a kind, a namespace or both"),
        ({"severities": {"OperatorDown": "page"}}, "expected one of info, warning, critical"),
        ({"team_keys": ["team=a"]}, "the key of a label or an annotation"),
        ({"watch": {"namespaces": ["team-*"]}}, r"List them all, as in \[team-a, team-b\]"),
    ],
)
def test_a_mistake_says_what_to_write(config, message):
    with pytest.raises(Invalid, match=message):
        validate(config, Config)


def test_a_file_that_has_not_changed_reads_as_equal(tmp_path):
    (tmp_path / "config.yaml").write_text("""
profiles: [{group: example.com, kind: Route, expects_status: false, min_child_lifetime: 5m}]
canaries: [{kind: Topic.example.com, namespace: shop, name: canary, field: spec.description, interval: 1m}]
""")
    assert load_config(str(tmp_path / "config.yaml")) == load_config(str(tmp_path / "config.yaml"))
