"""The drawing and the list, for timelines that would take a year to happen."""

from itertools import pairwise
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exporter.findings.model import Unit
from exporter.history.model import Ending, Entry, EntryType, ObjectName, PastFinding, Timeline
from exporter.web.markup import tag
from exporter.web.timeline.drawing import Drawing
from exporter.web.timeline.listing import listing
from exporter.web.timeline.scale import Scale

NOW, HOUR, DAY = 1_800_000_000.0, 3600, 86_400
SHOP = ObjectName("example.com", "Shop", "east", "a")
SERVICE = ObjectName("", "Service", "east", "web")
FIGHT = {"field": "spec.size", "manager": "helm", "undone_manager": "policy"}


def entry(sort, ago, until_ago=None, **fields):
    return Entry(EntryType(sort), NOW - ago, NOW - (ago if until_ago is None else until_ago), **fields)


def write(by, ago, until_ago=None, count=1):
    return entry("write", ago, until_ago, count=count, by=by, part="spec", paths=("spec.size",))


def finding(ago, ended_ago=None, labels=FIGHT):
    return PastFinding(
        id=str(ago), alert="OperatorFieldFight", form="", severity="warning", began=NOW - ago, confirmed=NOW - ago,
        ended=ended_ago and NOW - ended_ago, ending=ended_ago and Ending.CLEARED, operator=None, group=SHOP.group,
        kind=SHOP.kind, namespace=SHOP.namespace, name=SHOP.name, subject="Shop east/a", blame="unknown", cause=None,
        evidence="They fight", labels=labels, value=5, threshold=3, unit=Unit.REVERTS,
    )  # fmt: skip


def timeline(entries, *findings):
    entries = sorted(entries, key=lambda each: each.at)
    return Timeline(object=SHOP, read_at=NOW, operator=None, state="converged", findings=[*findings], entries=entries)


def drawn(of):
    return ElementTree.fromstring(Drawing(of).render())


def told(of):
    return ["".join(item[1].itertext()) for item in ElementTree.fromstring(tag("div", listing(of))).iter("li")]


def having(drawing, classes):
    return drawing.findall(f".//*[@class='{classes}']")


def turns(first_ago, last_ago, number=12):
    step = (first_ago - last_ago) / (number - 1)
    return [write(("helm", "policy")[turn % 2], first_ago - step * turn) for turn in range(number)]


A_LONG_LIFE = [
    entry("created", 365 * DAY, is_inferred=True),
    *(entry("rollout", 2 * HOUR * 1.5**step, version=str(step)) for step in range(20)),
]


@pytest.mark.parametrize(
    ("trouble", "found"),
    [
        pytest.param(turns(120, 0), finding(80), id="in the last two minutes"),
        pytest.param(turns(3000, 2940), finding(2980), id="a minute, and open for an hour"),
        pytest.param(turns(3 * DAY, 3 * DAY - 120), finding(3 * DAY - 40, 3 * DAY - HOUR), id="days ago"),
        pytest.param(turns(2400, 5, number=4), finding(5), id="slow, and only just a finding"),
    ],
)
def test_the_trouble_takes_most_of_the_width(trouble, found):
    scale = Scale(timeline([*A_LONG_LIFE, *trouble], found))
    places = [scale.place(each.at) for each in trouble]
    assert places[-1] - places[0] > 60
    assert min(later - earlier for earlier, later in pairwise(places)) > 5


def test_a_run_of_100_000_writes_is_one_entry_and_a_few_marks():
    runs = [write("helm", DAY, 0, 100_000), write("policy", DAY - 1, 0, 100_000)]
    fight = timeline(runs, finding(DAY - 3))
    assert told(fight)[0] == "helm wrote the spec, 100,000 times in 1d spec.size"
    assert len(told(fight)) == 3
    assert 100 < len(having(drawn(fight), "turn")) <= len(having(drawn(fight), "mark")) < 140


def test_two_writers_of_a_field_are_no_fight_without_a_finding():
    drawing = drawn(timeline(turns(120, 0)))
    assert (len(having(drawing, "write")), having(drawing, "fought"), having(drawing, "turn")) == (12, [], [])


def test_states_that_take_turns_quickly_get_equal_stripes():
    runs = [
        entry("state", 600, 1, count=5000, state="failing"),
        entry("state", 599.9, 0.9, count=5000, state="converged"),
    ]
    (lane,) = having(drawn(timeline(runs)), "lane state")
    widths = [sum(float(each[1].get("width")[:-1]) for each in having(lane, tone)) for tone in ("bad", "good")]
    assert widths == pytest.approx([49, 49], abs=3)
    assert "failing 5,000 times, converged 5,000 times" in lane[0].itertext()


def test_a_childs_cycle_names_who_deletes_it():
    cycle = [
        entry("child_deleted", 60, 2, count=20, by="pruner", target=SERVICE),
        entry("child_created", 59, 1, count=20, by="shop-operator", target=SERVICE),
    ]
    (lane,) = having(drawn(timeline(cycle)), "lane child")
    assert list(lane[0].itertext()) == ["Service web", "created 20 times, deleted 20 times by pruner"]


def test_what_befell_the_operator_and_the_exporter_crosses_every_lane_and_is_told():
    circumstances = [
        entry("rollout", 100, version="2.1"),
        entry("blind", 90, 80, target=SERVICE, reason="forbidden"),
        entry("gap", 70, 10),
        entry("omitted", 9, 5, count=300),
    ]
    whole = timeline([*circumstances, write("helm", 1)])
    assert told(whole)[:4] == [
        "The operator was rolled out, at version 2.1",
        "The exporter was blind to Service web for 10s (forbidden)",
        "The exporter was not running for 1m",
        "300 entries from these 4s left out, to save room",
    ]
    assert [len(having(drawn(whole), each.type)) for each in circumstances] == [2, 2, 2, 2]


def test_a_crowd_of_writers_shares_a_lane_and_the_fighters_come_first():
    crowd = [write(f"writer-{number}", 50, 40, count=100) for number in range(50)]
    lanes = having(drawn(timeline([*crowd, *turns(30, 0)], finding(20))), "lane writer")
    titles = [next(lane.itertext()) for lane in lanes]
    assert (titles[:2], titles[8:]) == (["helm", "policy"], ["44 other writers"])


AGO = st.floats(-100, 100) | st.floats(-1e12, 1e11)
TEXT = st.sampled_from(["", "helm", "policy", "</svg><script>&", "\x00\N{RIGHT-TO-LEFT OVERRIDE}"])


@st.composite
def entries(draw):
    ago, lasted, is_inferred = draw(AGO), draw(st.sampled_from([0, 0.001, 30, 400 * DAY])), draw(st.booleans())
    texts = {name: draw(TEXT) for name in ("by", "state", "cause", "version")}
    count, sort = draw(st.sampled_from([1, 2, 10**6])), draw(st.sampled_from(EntryType))
    return entry(sort, ago, ago - lasted, count=count, paths=("spec.size",), is_inferred=is_inferred, **texts)


@given(st.lists(entries(), max_size=8), st.lists(st.builds(finding, AGO, st.none() | st.floats(1, 100)), max_size=2))
def test_any_timeline_is_drawn_within_its_lanes_and_in_order(some, findings):
    whole = timeline(some, *findings)
    drawing, scale = drawn(whole), Scale(whole)
    lengths = [value for each in drawing.iter() for value in each.attrib.values() if value.endswith("%")]
    assert all(0 <= float(length[:-1]) <= 100 for length in lengths)
    assert all(scale.place(one.at) <= scale.place(other.at) + 1e-6 for one, other in pairwise(whole.entries))
    assert not list(drawing.iter("script"))
    assert len(told(whole)) >= len(some) + len(findings)
