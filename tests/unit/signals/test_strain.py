"""Late watches, wrong clocks and broken text, from the bytes of a watch to the scrape."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exporter.kube.pages import decode_page
from exporter.kube.surrogates import mend_surrogates
from tests.bench.rig import Rig, custom_kind, encode, line, ready, widget
from tests.lab import kinds

KIND = custom_kind(0)
MISSING = "reconcile_child_missing_seconds"
HALVES = [rb"\ud83d", rb"\uDE00", rb"\ud83d\ud83d", rb"\\\ud83dx"]


@pytest.fixture
def rig():
    return Rig()


def lose_a_child(rig):
    owner = widget(KIND, "a", spec={"size": 1}, status=ready())
    child = widget(kinds.SERVICE, "web", author="database-operator", owner=owner)
    rig.list(KIND, [owner])
    rig.list(kinds.SERVICE, [child])
    rig.wait(60)
    rig.send(kinds.SERVICE, "DELETED", child)
    rig.wait(60)
    assert rig.scrape().value(MISSING) == 60


def test_no_child_is_missing_while_its_owners_kind_is_behind(rig):
    lose_a_child(rig)
    rig.delay_watch(KIND, 60)
    scrape = rig.scrape()
    assert scrape.value(MISSING) is None
    assert scrape.value("reconcile_exporter_watch_up", kind=KIND.name) == 0
    assert scrape.value("reconcile_exporter_watch_delay_seconds", kind=KIND.name) == 60


@pytest.mark.parametrize(("delay", "missing"), [(60, None), (20, 61)])
def test_an_edit_that_is_read_late_explains_only_a_deletion_of_its_own_time(rig, delay, missing):
    lose_a_child(rig)
    rig.delay_watch(KIND, delay)
    edited = widget(KIND, "a", spec={"size": 1, "color": "red"}, status=ready(), at=rig.now - delay)
    rig.send(KIND, "MODIFIED", edited)
    rig.list(KIND, [edited])
    rig.wait(1)
    assert rig.scrape().value(MISSING) == missing


@pytest.mark.parametrize("half", HALVES)
def test_half_a_surrogate_pair_costs_neither_a_list_nor_an_event(rig, half):
    odd = widget(KIND, "odd", spec={"HALF": "HALF"}, status=ready(), annotations={"note": "HALF"})
    listing = encode({"metadata": {"resourceVersion": "1"}, "items": [odd, widget(KIND, "plain", status=ready())]})
    rig.list(KIND, decode_page(listing.replace(b"HALF", half)).items)
    assert rig.scrape().value("reconcile_objects", state="converged") == 2

    rig.feed(KIND, line("MODIFIED", odd | {"status": ready(False)}).replace(b"HALF", half))
    scrape = rig.scrape()
    assert scrape.value("reconcile_objects", state="converged") == 1
    assert scrape.total("reconcile_writes_total", part="status") == 1
    assert scrape.series("reconcile_exporter_signal_errors_total") == []


@given(st.lists(st.sampled_from(["\ud83d", "\ude00", "😀", "\\", "ud83d", '"', "é"])).map("".join))
def test_only_lone_halves_are_replaced(text):
    data = json.dumps(text).encode()
    expected = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    assert (json.loads(mend_surrogates(data)), len(mend_surrogates(data))) == (expected, len(data))
