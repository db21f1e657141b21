import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exporter.kube.clock import TOLERANCE
from exporter.kube.events import decode_item
from exporter.signals.requests import changes, coverage, noops
from tests.unit.signals.requests.rig import Rig

LOOPING = "reconcile_noop_looping_objects"


@pytest.mark.parametrize("late", [0, 30, 600])
@pytest.mark.parametrize("skew", [-2.5, 0, 2.5])
def test_accepted_less_observed_however_late_the_batch(rig, late, skew):
    rig.skew = skew
    rig.wait(4)
    for _ in range(20):
        rig.noop()
        rig.change()
        rig.noop(subresource="status")
        rig.change("two")
        rig.change("kubectl", logged=False)
        rig.wait(1)
    rig.wait(late)
    assert rig.settle() == {"one": 40}


def test_the_allowed_skew_covers_the_clocks():
    assert coverage.CLOCK_SKEW >= TOLERANCE + 1


def test_a_write_counts_from_the_moment_that_the_watch_is_up(rig):
    rig.watch.down("expired")
    rig.change(delivered=False)
    rig.relist()
    rig.noop()
    assert rig.settle() == {"one": 1}
    assert rig.outcomes() == {"noop": 1, "watch_gap": 1}


def test_a_fast_server_clock_does_not_move_a_write_out_of_a_gap(rig):
    rig.skew = 2.5
    rig.watch.down("expired")
    rig.change(delivered=False)
    rig.relist()
    assert rig.settle() == {}


STEPS = st.tuples(st.sampled_from(["one", "two", "unlogged"]), st.booleans(), st.integers(0, 4), st.booleans())


@settings(max_examples=60)
@given(st.lists(STEPS, max_size=25), st.randoms(use_true_random=True), st.booleans())
def test_nobody_is_blamed_for_more_than_their_own_and_names_make_it_exact(steps, random, share_a_name):
    rig, truth = Rig(), {}
    for user, is_real, pause, flush in steps:
        manager = "manager" if share_a_name else user
        if is_real:
            rig.change(user, manager=manager, logged=user != "unlogged")
        elif user != "unlogged":
            rig.noop(user, query=f"fieldManager={manager}")
            truth[user] = truth.get(user, 0) + 1
        rig.wait(pause)
        if flush:
            random.shuffle(rig.unsent)
            rig.flush()
    counted = rig.settle()
    assert all(count <= truth.get(user, 0) for user, count in counted.items())
    if not share_a_name:
        assert counted == truth


def test_without_a_field_manager_the_user_agent_names_the_writer(rig):
    rig.change(manager="manager", logged=False)
    rig.change("kubectl", logged=False)
    rig.noop(query="")
    rig.noop(query="timeout=10s")
    assert rig.settle() == {"one": 1}


@pytest.mark.parametrize(
    "write",
    [
        {"query": "dryRun=All"},
        {"query": "fieldManager=x&dry%52un=All"},
        {"code": 201},
        {"code": 409},
        {"subresource": "proxy"},
        {"resource": "gadgets"},
        {"name": "never-seen"},
        {"user": "stranger"},
    ],
    ids=str,
)
def test_what_is_no_noop(rig, write):
    rig.noop(**write)
    rig.noop("two")
    assert rig.settle() == {"two": 1}


def test_a_silently_dead_watch_blames_nobody(rig):
    rig.change(delivered=False)
    rig.flush()
    rig.wait(120)
    assert rig.outcomes() == {"watch_gap": 1}


def test_a_lagging_watch_blames_nobody(rig):
    rig.relist("b")
    backlog = []
    for second in range(100):
        if second < 50:
            backlog.append(rig.change(name="a" if second < 25 else "b", delivered=False))
            rig.flush()
        if 40 <= second < 90:
            rig.deliver(backlog.pop(0))
        rig.wait(1)
    assert rig.settle() == {}
    assert rig.outcomes() == {"changed": 50}


def test_a_relist_between_two_ticks_is_a_gap_even_if_it_shows_no_difference(rig):
    rig.noop()
    rig.watch.down("expired")
    rig.relist()
    assert rig.settle() == {}


def test_a_later_change_of_any_object_settles_at_once(rig):
    rig.relist("b")
    rig.noop()
    rig.flush()
    rig.wait(2)
    rig.change("kubectl", "b", logged=False)
    assert rig.outcomes() == {"noop": 1}


def test_a_busy_watch_whose_events_carry_no_time_still_settles(rig):
    bare = decode_item(b'{"metadata": {"name": "bare", "namespace": "shop"}}')
    rig.watch.added(bare)
    rig.noop()
    rig.flush()
    for _ in range(32):
        assert rig.outcomes() == {} or rig.now > rig.feed.last_event + 30
        rig.deliver(bare)
        rig.wait(1)
    assert rig.outcomes() == {"noop": 1}


@pytest.mark.parametrize("forgotten_by", ["age", "number"])
def test_a_write_whose_change_may_be_forgotten_is_not_judged(rig, monkeypatch, forgotten_by):
    rig.change()
    if forgotten_by == "age":
        rig.wait(int(changes.KEPT_SECONDS) + 1)
    else:
        monkeypatch.setattr(changes, "MAX_CHANGES", 1)
        rig.change("kubectl", logged=False)
    assert rig.settle() == {}
    assert rig.outcomes() == {"too_late": 1}


def test_the_queue_is_bounded_and_drains(rig, monkeypatch):
    monkeypatch.setattr(noops, "MAX_WAITING", 5)
    for _ in range(2):
        for _ in range(8):
            rig.noop()
        rig.settle()
    assert rig.outcomes() == {"noop": 10, "overload": 6}


def play(rig, objects, period, offsets=(0,), seconds=150):
    """Batches come every 30 s, and the watch stays idle. Returns the looping objects, every 5 s."""
    names = [f"o{n}" for n in range(objects)]
    rig.relist(*names)
    start, readings = rig.now, []
    for second in range(seconds):
        for number, name in enumerate(names):
            if (second - number) % period in offsets:
                rig.noop(name=name)
        if second % 30 == 29:
            rig.flush()
        rig.now = start + second
        rig.wait(1)
        if second % 5 == 0:
            readings.append(rig.series(LOOPING, "operator").get("one", 0))
    return readings


@pytest.mark.parametrize(("period", "offsets"), [(60, [0]), (60, [0, 1]), (60, [0, 1, 2, 3]), (60, [0, 12]), (30, [0])])
def test_polling_is_no_loop(rig, period, offsets):
    assert set(play(rig, 40, period, offsets)) == {0}
    assert rig.settle()["one"] >= 80


def test_a_burst_is_no_loop(rig):
    assert set(play(rig, 1, 1000, range(15))) == {0}


@pytest.mark.parametrize(("objects", "period"), [(30, 15), (1, 1)])
def test_empty_patches_and_a_webhook_loop_show_steadily_and_then_end(rig, objects, period):
    assert set(play(rig, objects, period)[13:]) == {objects}
    assert rig.series("reconcile_noop_loop_writes_per_second", "kind") == pytest.approx(
        {"Widget": objects / period}, rel=0.05
    )
    named = rig.series("reconcile_object_noop_writes_per_second", "target_name")
    assert list(named.values()) == pytest.approx([1 / period] * min(objects, 20), rel=0.05)
    rig.wait(70)
    assert rig.series(LOOPING, "operator") == {"one": 0}


def test_a_gap_withdraws_a_loop(rig):
    assert play(rig, 1, 1, seconds=40)[-1] == 1
    rig.watch.down("disconnected")
    assert rig.series(LOOPING, "operator") == {}
    rig.watch.up()
    assert rig.series(LOOPING, "operator") == {"one": 0}


def test_a_silenced_loop_is_only_counted():
    rig = Rig(silences=[{"kind": "Widget", "faults": ["hot_loop"]}])
    assert set(play(rig, 1, 1, seconds=60)) == {0}
    assert rig.settle() == {"one": 60}
