"""A reader that is slower than the real API server. The sink sets its pace, and the timings are cut short."""

import itertools
import threading
import time

import pytest
from msgspec.structs import replace

from tests.e2e.kube.tools import requests_for, write
from tests.unit.kube.recording import QUICK, Watching, only, until

TIMINGS = replace(
    QUICK, delay_interval=0.1, checkpoint_after=0.5, behind_after=3, recovery=0.3, long_recovery=1, relist_after=600
)
OBJECTS, REVISIONS = 20, 15
BACKLOG = OBJECTS * REVISIONS
# A few events then fill a piece, after which another stream may have a turn.
PADDING = "x" * 33_000


def slow_down(plane, sink, objects):
    """Has the sink face a whole backlog, and take a while over each event until the returned flag is set."""
    written, hurry = threading.Event(), threading.Event()
    sink.after = lambda method, _: method in ("added", "modified") and written.wait() and hurry.wait(0.1)
    try:
        for revision, number in itertools.product(range(REVISIONS), range(OBJECTS)):
            metadata = {"uid": "1", "generation": revision + 1}
            plane.etcd.write((objects.kind, objects.manifest(f"o{number}", metadata=metadata, spec={"a": PADDING})))
    finally:
        written.set()
    return hurry


def test_a_late_kind_is_down_until_it_has_caught_up_and_starves_no_other(plane, group, widgets):
    gadgets = plane.client().define("Gadget", group)
    with Watching(plane.kubeconfig(), only(f"*.{group}"), TIMINGS) as watching:
        busy, calm = watching.sink("Widget").wait_up(), watching.sink("Gadget").wait_up()
        hurry = slow_down(plane, busy, widgets)
        versions = write(gadgets, "calm", range(3))
        busy.wait_down("behind")
        assert busy.delay > TIMINGS.behind_after / 2
        until(lambda: calm.versions == versions)
        assert len(busy.versions) < BACKLOG
        assert (busy.is_up, calm.reasons) == (False, [])

        hurry.set()
        busy.wait_up()
        until(lambda: (len(busy.versions), busy.delay), lambda seen: seen == (BACKLOG, 0))
        assert (busy.methods.count("list_started"), busy.reasons) == (1, ["behind"])


def test_a_long_backlog_on_few_objects_is_given_up_for_a_list(plane, group, widgets):
    with Watching(plane.kubeconfig(), only(f"*.{group}"), replace(TIMINGS, relist_after=0.5)) as watching:
        busy = watching.sink("Widget").wait_up()
        slow_down(plane, busy, widgets)
        busy.wait_down("behind")
        busy.wait_up()
        assert [item.metadata.generation for item in busy.given("listed")] == [REVISIONS] * OBJECTS
        assert set(busy.reasons) == {"behind"}
        assert len(busy.versions) < BACKLOG


@pytest.mark.parametrize("year", [2020, 2090])
def test_a_busy_kind_whose_objects_carry_wrong_times_stays_up(plane, proxy, group, widgets, year):
    entry = {"manager": "restore", "operation": "Update", "apiVersion": widgets.kind.api_version}
    entry |= {"time": f"{year}-01-01T00:00:00Z", "fieldsType": "FieldsV1", "fieldsV1": {"f:spec": {}}}
    restored = widgets.manifest("restored", metadata={"uid": "1", "managedFields": [entry]})
    with Watching(plane.kubeconfig(server=proxy.url), only(f"*.{group}"), TIMINGS) as watching:
        sink = watching.sink("Widget").wait_up()
        began, writes = time.monotonic(), 0
        while time.monotonic() - began < TIMINGS.behind_after + 1 or len(requests_for(proxy, widgets, watch=False)) < 3:
            plane.etcd.write((widgets.kind, restored | {"spec": {"n": (writes := writes + 1)}}))
            until(lambda: len(sink.versions), lambda count, sent=writes: count == sent)
        assert sink.given("modified")[-1].metadata.managed_fields[0].time == entry["time"]
        assert sink.reasons == []
