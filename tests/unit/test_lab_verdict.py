"""The incident suite fails in each of the ways in which it should."""

from dataclasses import replace

from tests.lab.incidents.row import fires, row
from tests.lab.incidents.tiers import AUDIT, PLAIN, TIERS
from tests.lab.incidents.verdict import NO_ROW, Sighting, judge, table


@row(fires("Loop", "Widget", "a", field="status.x", cluster=PLAIN))
def looping(stage):
    """One object loops."""


@row(fires("Loop", "Widget", cluster=PLAIN))
def fleet(stage):
    """A whole kind loops."""


@row(fires("Fight", "Widget", "a", between=("left", "right"), needs_history=True, cluster=PLAIN))
def fight(stage):
    """Two managers fight."""


@row(fires("Down"), operator="widget-operator")
def down(stage):
    """A known operator is down, in both tiers."""


@row()
def calm(stage):
    """Nothing happens."""


def alert(home, alertname, *, lapsed=False, lost=False, **labels):
    subject = {"group": home.group, "kind": "Widget", "object_namespace": home.name, "object_name": "a"}
    return Sighting({"alertname": alertname, "cluster": PLAIN, **subject, **labels}, 40, lapsed, lost)


def down_in(tier, **labels):
    named = {"operator_namespace": "down-system", "operator": "widget-operator"}
    return Sighting({"alertname": "Down", "cluster": tier, **named, **labels}, after=20)


def wrongs(home, *sightings):
    return [problem.split()[0] for problem in judge([home], sightings)[home.name].problems]


def test_the_expected_alert_is_right_whatever_other_labels_it_has():
    assert wrongs(looping, alert(looping, "Loop", field="status.x", severity="warning")) == []


def test_no_alert_is_wrong_for_a_fault_and_right_for_health():
    assert wrongs(looping) == ["missing:"]
    assert wrongs(calm) == []


def test_another_object_or_field_is_wrong():
    assert wrongs(looping, alert(looping, "Loop", field="status.x", object_name="b")) == ["missing:", "unexpected:"]
    assert wrongs(looping, alert(looping, "Loop", field="status.y")) == ["missing:", "unexpected:"]


def test_a_field_may_be_expected_by_its_beginning():
    expected = fires("Loop", "Widget", "a", field="spec.selector*")
    assert expected.matches(alert(looping, "Loop", field="spec.selector.terms[].key").labels)
    assert not expected.matches(alert(looping, "Loop", field="spec.size").labels)


def test_an_extra_alert_is_wrong_even_if_it_has_stopped():
    assert wrongs(calm, alert(calm, "Loop", lapsed=True)) == ["unexpected:"]
    assert wrongs(looping, alert(looping, "Loop", field="status.x"), alert(looping, "Fight")) == ["unexpected:"]


def test_an_alert_that_changes_its_identity_is_wrong():
    assert wrongs(looping, *(alert(looping, "Loop", field="status.x", manager=name) for name in "ab")) == ["fired"]


def test_a_fleet_alert_must_name_no_object():
    assert wrongs(fleet, alert(fleet, "Loop", object_namespace="", object_name="")) == []
    assert wrongs(fleet, alert(fleet, "Loop")) == ["missing:", "unexpected:"]


def test_a_fight_names_both_sides_either_way_round_and_does_not_flap():
    one_way = alert(fight, "Fight", manager="left", undone_manager="right")
    other_way = alert(fight, "Fight", manager="right", undone_manager="left")
    assert wrongs(fight, one_way) == wrongs(fight, other_way) == wrongs(fight, one_way, other_way) == []
    assert wrongs(fight, alert(fight, "Fight", manager="left", undone_manager="unknown")) == ["missing:", "unexpected:"]
    assert wrongs(fight, alert(fight, "Fight", manager="left", undone_manager="right", lapsed=True)) == ["flapped:"]


def test_an_alert_must_fire_in_each_tier_unless_it_is_expected_in_one():
    assert wrongs(down, *map(down_in, TIERS)) == []
    assert wrongs(down, down_in(AUDIT)) == ["missing:"]
    assert wrongs(looping, *(alert(looping, "Loop", field="status.x", cluster=tier) for tier in TIERS)) == [
        "unexpected:"
    ]


def test_an_alert_names_the_rows_operator_and_none_where_the_row_has_none():
    assert wrongs(down, down_in(AUDIT), down_in(PLAIN, operator="other")) == ["missing:", "unexpected:"]
    assert wrongs(down, down_in(AUDIT), down_in(PLAIN, operator_namespace="down")) == ["missing:", "unexpected:"]
    assert wrongs(looping, alert(looping, "Loop", field="status.x", operator="guess")) == ["missing:", "unexpected:"]


def test_only_an_alert_that_needs_history_may_stop_and_only_with_a_restart():
    assert wrongs(looping, alert(looping, "Loop", field="status.x", lapsed=True)) == ["flapped:"]
    assert wrongs(looping, alert(looping, "Loop", field="status.x", lost=True)) == ["stopped"]
    assert wrongs(fight, alert(fight, "Fight", manager="left", undone_manager="right", lost=True)) == []


def test_the_table_shows_when_each_tier_fired_and_the_operator():
    verdicts = judge([down], [down_in(PLAIN), replace(down_in(AUDIT), after=18)])
    assert table(verdicts).splitlines()[:2] == [
        "ROW       SHOULD FIRE  DID FIRE  PLAIN  AUDIT  OPERATOR         RESULT",
        "down      Down         Down      20 s   18 s   widget-operator  ok",
    ]


def test_an_alert_of_no_row_shows_in_the_table():
    verdicts = judge([calm], [Sighting({"alertname": "ExporterDown"}, 12)])
    assert verdicts[NO_ROW].problems == ["unexpected: ExporterDown"]
    assert table(verdicts).splitlines() == [
        "ROW       SHOULD FIRE  DID FIRE      PLAIN  AUDIT  OPERATOR  RESULT",
        "calm      -            -             -      -      -         ok",
        "(no row)  -            ExporterDown  12 s   12 s   -         WRONG",
        "    unexpected: ExporterDown",
    ]
