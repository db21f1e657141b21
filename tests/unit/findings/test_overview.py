"""Rates, order and display, under a clock that the test moves."""

import msgspec
import pytest

from exporter.assembly import Assembly
from exporter.cli.report import table
from exporter.config import Config
from exporter.config.thresholds import Thresholds
from exporter.findings.evaluator import FindingEvaluator
from exporter.findings.overview import build_overview
from exporter.kube.model import Resource
from exporter.objects.intake import Intake
from exporter.signals import exporter_health, hot_objects, operator_health
from exporter.signals.children import child_churn
from exporter.signals.children.missing_children import CHILD_MISSING
from exporter.signals.fights import field_fights
from exporter.signals.freshness import watch_freshness
from exporter.signals.rollouts import rollout_age
from exporter.state.judge import Judge
from exporter.web import page

WIDGET = ("example.com", "Widget", "shop", "a")
FIELD = (*WIDGET, *WIDGET, "status.at", "manager")


class Rig:
    def __init__(self):
        self.now = 1_700_000_000.0
        self.samples, self.reads, self.ready = [], 0, False
        self.index = Assembly(Config(), Judge([]), lambda: self.now).index
        self.evaluator = FindingEvaluator(self._read, self.index.clock, Thresholds())

    def _read(self):
        self.reads += 1
        return self.samples

    def after(self, seconds, *samples):
        self.now, self.samples = self.now + seconds, samples
        self.evaluator.evaluate(ready=self.ready)
        return build_overview(self.evaluator, self.index)

    def stream(self, kind, namespace=""):
        return Intake(self.index, Resource("example.com", "v1", kind.lower(), kind, namespaced=True), namespace)


@pytest.fixture
def rig():
    return Rig()


def test_a_rate_needs_two_readings_forgets_old_bursts_and_survives_a_reset(rig):
    def loop(seconds, changes):
        samples = hot_objects.HOT_FIELD.sample(FIELD, 1), hot_objects.FIELD_CHANGES.sample(FIELD, changes)
        (suspect,) = rig.after(seconds, *samples).suspects
        return suspect.standing, suspect.value

    assert loop(0, 500) == loop(9, 509) == ("measuring", None)
    assert loop(11, 520) == ("fault", 1)
    assert [loop(30, 520) for _ in range(12)][-1] == ("below", 0)
    assert loop(10, 3) == ("measuring", None)
    assert loop(10, 23) == ("fault", 2)


def test_a_few_children_in_a_minute_are_no_endless_growth(rig):
    made = child_churn.OBJECT_CHILD_CHANGES
    rig.after(0, made.sample((*WIDGET, "Pod", "created"), 1))
    (suspect,) = rig.after(60, made.sample((*WIDGET, "Pod", "created"), 9)).suspects
    assert (suspect.standing, suspect.value, suspect.threshold) == ("below", 8, 15)


def test_worst_first_each_with_its_operator(rig):
    overview = rig.after(
        0,
        operator_health.INFO.sample(("system", "widgeteer", *WIDGET[:2]), 1),
        operator_health.INFO.sample(("system", "blameless", "example.com", "Gadget"), 1),
        watch_freshness.OBJECT_PENDING.sample((*WIDGET, "generation"), 700),
        *(
            rollout_age.OBJECT_ROLLOUT_AGE.sample((*WIDGET[:3], name), age)
            for name, age in {"a": 99_000, "young": 60, "old": 4000, "older": 9000}.items()
        ),
    )
    assert [(each.labels["object_name"], each.standing, each.gives_way_to) for each in overview.suspects] == [
        ("a", "fault", None),
        ("older", "fault", None),
        ("old", "fault", None),
        ("a", "covered", "OperatorUnresponsive"),
        ("young", "below", None),
    ]
    assert {suspect.operator for suspect in overview.suspects} == {"system/widgeteer"}
    assert [(each.operator, each.faults) for each in overview.operators] == [
        ("system/widgeteer", 3),
        ("system/blameless", 0),
    ]


def test_building_the_overview_reads_no_signal_and_an_evaluation_puts_off_the_next(rig):
    rig.after(0)
    rig.now += 9
    build_overview(rig.evaluator, rig.index)
    rig.evaluator.evaluate_if_due(ready=False)
    assert rig.reads == 1
    rig.now += 1
    rig.evaluator.evaluate_if_due(ready=False)
    assert rig.reads == 2


class TestWaits:
    DOWN = operator_health.PODS.sample(("system", "widgeteer", "true"), 0)
    STUCK = rollout_age.OBJECT_ROLLOUT_AGE.sample(WIDGET, 9000)
    IGNORED = watch_freshness.OBJECT_PENDING.sample((*WIDGET, "generation"), 700)

    @pytest.fixture
    def after(self, rig):
        rig.ready = True
        return lambda *arguments: [suspect.standing for suspect in rig.after(*arguments).suspects]

    def test_a_pod_that_is_being_replaced_is_no_fault(self, after):
        after(0)
        assert after(2, self.DOWN) == after(599, self.DOWN) == ["pending"]
        assert after(1, self.DOWN) == ["fault"]

    def test_what_was_there_from_the_start_counts_at_once(self, after):
        assert after(0, self.DOWN) == ["fault"]
        assert after(60, self.DOWN, self.STUCK) == ["fault", "fault"]

    def test_and_still_does_after_a_relist(self, after):
        after(0, self.STUCK)
        assert after(70) == []
        assert after(2, self.STUCK) == ["fault"]

    def test_a_break_starts_the_wait_again(self, after):
        after(0)
        after(61, self.STUCK)
        after(100)
        assert after(10, self.STUCK) == after(119, self.STUCK) == ["pending"]

    def test_a_fault_rides_out_a_gap_as_its_alert_does(self, after):
        after(0, self.STUCK)
        after(120, self.STUCK)
        assert after(290) == []
        assert after(10, self.STUCK) == ["fault"]
        after(301)
        assert after(10, self.STUCK) == ["pending"]

    def test_a_rival_does_not_end_a_fault_whose_alert_already_fires(self, after):
        after(0, self.STUCK)
        after(120, self.STUCK)
        assert after(10, self.STUCK, self.IGNORED) == ["fault", "pending"]


def test_blame_cause_and_the_operators_rollout_are_shown(rig):
    operator = ("system", "widgeteer")
    overview = rig.after(
        0,
        operator_health.INFO.sample((*operator, *WIDGET[:2]), 1),
        operator_health.VERSION.sample((*operator, "2.1"), 1),
        operator_health.UPDATED.sample(operator, rig.now - 5000),
        *(
            sample
            for name, age, blame in (("typo", 4900, "object"), ("after", 4000, "unknown"), ("before", 9000, "unknown"))
            for sample in (
                rollout_age.OBJECT_ROLLOUT_AGE.sample((*WIDGET[:3], name), age),
                rollout_age.OBJECT_STATE.sample((*WIDGET[:3], name, "failing", "Ready"), 1),
                rollout_age.OBJECT_BLAME.sample((*WIDGET[:3], name, blame, "IssuerNotFound"), 1),
            )
        ),
    )
    assert [(each.labels["object_name"], each.severity, each.blame, each.cause) for each in overview.suspects] == [
        ("before", "warning", "unknown", "IssuerNotFound"),
        ("after", "warning", "unknown", "IssuerNotFound"),
        ("typo", "info", "object", "IssuerNotFound"),
    ]
    assert [
        each.detail.removeprefix("Not converged: failing (Ready: IssuerNotFound)") for each in overview.suspects
    ] == [
        "",
        ". The operator was rolled out shortly before this began, at version 2.1",
        ". The fault is in its own spec, or in something that it refers to",
    ]
    assert "3 faults (1 in objects' own specs)." in table.lines(overview, 60)


def test_a_rule_that_raises_costs_only_its_own_suspects(rig, monkeypatch):
    monkeypatch.setattr("exporter.findings.rules.child_missing.target_name", lambda _: 1 / 0)
    overview = rig.after(0, CHILD_MISSING.sample((*WIDGET, *WIDGET), 9000), TestWaits.STUCK)
    assert ([each.alert for each in overview.suspects], overview.failed_signals) == (
        ["OperatorRolloutStuck"],
        ["OperatorChildMissing"],
    )


def test_a_failed_signal_is_no_sign_of_health(rig):
    overview = rig.after(0, exporter_health.SIGNAL_UP.sample(("hot_objects",), 0))
    for text in ("\n".join(table.lines(overview, 60)), page.render(overview, ready=True, grant_command="")):
        assert "No fault in sight, but 1 signal failed" in text
        assert "suspects may be missing: hot_objects" in text


def test_a_kind_can_be_blind_in_one_namespace(rig):
    rig.stream("Widget", "open").up()
    rig.stream("Widget", "shut").down("forbidden")
    rig.stream("Gadget")
    overview = rig.after(0)
    assert msgspec.to_builtins(overview.blind) == [
        {"kind": "Widget.example.com", "reason": "forbidden", "namespaces": ("shut",)},
        {"kind": "Gadget.example.com", "reason": "listing", "namespaces": ()},
    ]
    assert overview.saw_nothing


def test_a_thousand_empty_kinds_are_one_fold(rig):
    for number in range(1000):
        rig.stream(f"Kind{number}").up()
    html = page.render(rig.after(0), ready=True, grant_command="")
    assert "<summary>1,000 without objects</summary>" in html
    assert "<tr" not in html


def test_no_name_can_steer_a_terminal(rig):
    hostile = "\x1b[2J\r\n\x9b\u202e{0}"
    overview = rig.after(
        0,
        operator_health.INFO.sample((hostile,) * 4, 1),
        field_fights.FIGHT_REVERTS.sample((hostile,) * len(field_fights.FIGHT_REVERTS.labels), 3),
    )
    lines = list(table.lines(overview, 60))
    assert all(line.isprintable() for line in lines)
    assert lines[1].count(r"\x1b[2J\r\n\x9b\u202e{0}") == 5


def test_only_a_kind_that_was_never_allowed_counts_as_not_granted(rig):
    rig.stream("Gadget").down("forbidden")
    rig.stream("Gizmo").down("server_error")
    lost = rig.stream("Widget")
    lost.up()
    lost.down("forbidden")
    overview = rig.after(0)
    assert (len(overview.blind), overview.not_granted) == (3, ["Gadget.example.com"])
    text = page.render(overview, ready=True, grant_command="grant")
    assert all(pill in text for pill in ('plain">not granted<', 'warn">forbidden<'))
