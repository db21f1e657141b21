"""Rates, order and display, under a clock that the test moves."""

import msgspec
import pytest

from exporter.assembly import Assembly
from exporter.cli.report import table
from exporter.config import Config
from exporter.config.thresholds import Thresholds
from exporter.findings.evaluator import FindingEvaluator
from exporter.kube.model import Resource
from exporter.objects.intake import Intake
from exporter.signals import hot_objects, operator_health, rollout_age
from exporter.signals.children import child_churn
from exporter.signals.fights import field_fights
from exporter.signals.freshness import watch_freshness
from exporter.state.judge import Judge
from exporter.web import page

WIDGET = ("example.com", "Widget", "shop", "a")
FIELD = (*WIDGET, *WIDGET[1:], "status.at", "manager")


class Rig:
    def __init__(self):
        self.now = 1_700_000_000.0
        self.samples, self.reads = [], 0
        self.index = Assembly(Config(), Judge([]), lambda: self.now).index
        self.overseer = FindingEvaluator(self._read, self.index, Thresholds())

    def _read(self):
        self.reads += 1
        return self.samples

    def after(self, seconds, *samples):
        self.now, self.samples = self.now + seconds, samples
        self.overseer.read()
        return self.overseer.overview()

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


def test_looking_reads_no_signal_and_a_scrape_saves_a_refresh(rig):
    rig.after(0)
    rig.now += 9
    rig.overseer.overview()
    rig.overseer.refresh(older_than=10)
    assert rig.reads == 1
    rig.now += 1
    rig.overseer.refresh(older_than=10)
    assert rig.reads == 2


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
