import msgspec
import pytest

from exporter.common.documents import load_documents
from exporter.state.profile import Profile, load_profiles
from exporter.state.verdict import State, Verdict
from tests.unit.state.shorthand import at, conditions, outcome, verdict


def profile(text, head="group: example.com, kind: Widget"):
    (document,) = load_documents(f"{{{head}, {text}}}".encode(), "test")
    return msgspec.convert(document, Profile)


def test_the_first_rule_that_holds_decides_and_then_the_generic_rules():
    profiles = [
        profile("""rules: [
            {field: "status.nodes[].mood", equals: [sad, cross], state: failing},
            {condition: Baking, reason: Oven, state: Progressing}]""")
    ]
    status = conditions("Baking=True/Oven@3 Ready=True", nodes=[{"mood": "glad"}, {"mood": "Cross"}])
    assert verdict(status, profiles=profiles) == Verdict(State.FAILING, "Profile", None, ("status", "nodes", "mood"))
    assert verdict("Baking=True/Oven@3 Ready=True", profiles=profiles) == Verdict(
        State.PROGRESSING, "Baking", at(3), ("status", "conditions"), cause="Oven"
    )
    assert outcome("Baking=True/Sun Ready=True", profiles=profiles) == "converged Ready"


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        (("True", "yes", "on", "'true'", "'Yes'"), (True, "True", "yes")),
        (("3", "'3'", "3.0"), (3, "3")),
        (("1.10", "'1.10'"), ("1.10", 1.1)),
        (("2026-01-01", "'2026-01-01'"), ("2026-01-01",)),
    ],
)
def test_quotes_make_no_difference(typed, values):
    for spelling in typed:
        profiles = [profile(f"rules: [{{field: status.x, equals: {spelling}, state: failing}}]")]
        assert {outcome({"x": value}, profiles=profiles) for value in values} == {"failing Profile"}
        assert outcome({"x": "else"}, profiles=profiles) == "unknown NoEvidence"


def test_a_profile_applies_only_to_objects_that_meet_every_match():
    profiles = [profile("match: [{label: tier, equals: test}, {field: spec.live, present: no}], otherwise: converged")]
    assert outcome("Ready=False", labels={"tier": "test"}, profiles=profiles) == "converged Profile"
    assert outcome("Ready=False", labels={"tier": "test"}, spec={"live": {}}, profiles=profiles) == "progressing Ready"
    assert outcome("Ready=False", profiles=profiles) == "progressing Ready"


def test_group_and_kind_are_globs_in_any_case():
    found = profile("run_once: true", head="group: '*.Example.com', kind: [gadget, 'Wid*']")
    assert found.covers("a.example.com", "Widget") and found.covers("a.example.com", "Gadget")
    assert not found.covers("example.org", "Widget") and not found.covers("a.example.com", "Gizmo")


@pytest.mark.parametrize(
    ("text", "kind", "status", "expected"),
    [
        ("ignore_conditions: [degraded]", "Widget", "Ready=True Degraded=True", "converged Ready"),
        ("ignore_fields: [status.phase]", "Widget", conditions("Ready=True", phase="Pending"), "converged Ready"),
        ("run_once: yes", "Widget", {"phase": "Failed"}, "finished Failed"),
        ("run_once: no", "Job", {"phase": "Running", "completionTime": at(1)}, "converged Phase"),
        ("observed_generation: no", "Widget", conditions("Ready=True", observedGeneration=0), "converged Ready"),
        ("observed_generation: 'false'", "Widget", conditions("Ready=True", observedGeneration=0), "converged Ready"),
        ("observed_generation: status.seen", "Widget", conditions("Ready=True", seen=0), "progressing GenerationLag"),
    ],
)
def test_settings(text, kind, status, expected):
    assert outcome(status, f"{kind}.example.com", profiles=[profile(text, "group: example.com, kind: '*'")]) == expected


def test_pause_conventions_can_be_replaced():
    profiles = [profile("pause_conventions: false, paused: [{field: spec.mode.rest, equals: true}]")]
    assert outcome("Ready=True", spec={"enabled": False}, profiles=profiles) == "converged Ready"
    assert verdict("Ready=True", spec={"mode": {"rest": "yes"}}, profiles=profiles).field == ("spec", "mode", "rest")


def test_a_users_profile_replaces_the_shipped_one():
    kind, status = "ScaledObject.keda.sh", "Ready=True Fallback=True"
    own = profile("ignore_conditions: [Fallback]", head="group: keda.sh, kind: ScaledObject")
    assert outcome(status, kind, profiles=load_profiles([])) == "failing Fallback"
    assert outcome(status, kind, profiles=load_profiles([own])) == "converged Ready"
    assert list(load_profiles([own], builtin=False)) == [own]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("expectsStatus: false", "unknown field `expectsStatus`"),
        ("otherwise: fine", "`otherwise` must be one of paused, finished"),
        ("rules: [{condition: A, state: terminating}]", "`state` must be one of"),
        ("rules: [{state: failing}]", "exactly one of `field`, `condition`"),
        ("rules: [{field: phase, state: failing}]", "`field` must be a path in status"),
        ("rules: [{field: 'status.a[0]', state: failing}]", "a path is keys joined by dots"),
        ("rules: [{field: status.a, reason: B, state: failing}]", "go with `condition`"),
        ("rules: [{condition: A, present: true, state: failing}]", "`present` goes with `field`"),
        ("paused: [{field: status.paused}]", "must be outside status"),
        ("deletion_held_by: [{field: status.paused}]", "must be outside status"),
        ("deletion_held_by: [{label: a, condition: B}]", "exactly one of .*`condition`"),
        ("deletion_held_by: [{condition: A, equals: false}]", "`condition` stands alone"),
        ("match: [{label: a, annotation: b}]", "exactly one of"),
        ("match: [{label: a, equals: b, present: true}]", "not both"),
        ("match: [{label: a, equals: []}]", "at least one value"),
    ],
)
def test_a_mistake_is_named(text, cause):
    with pytest.raises(msgspec.ValidationError, match=cause):
        profile(text)


def test_a_group_with_a_version_is_refused():
    with pytest.raises(msgspec.ValidationError, match="without a version"):
        profile("run_once: true", head="group: example.com/v1, kind: Widget")


def test_other_than_stands_alone():
    with pytest.raises(msgspec.ValidationError, match="`other_than` goes with neither"):
        profile("paused: [{label: a, other_than: b, equals: c}]")


def test_a_rule_that_says_failing_is_never_excused():
    profiles = [profile("rules: [{field: status.phase, equals: Queued, state: failing}]")]
    assert outcome({"phase": "Queued"}, profiles=profiles) == "failing Profile"
