import codecs
import contextlib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exporter.signals.requests import batch
from exporter.signals.requests.audit_event import read_request
from exporter.signals.requests.batch import OversizedBatch, TruncatedBatch, split
from exporter.web.exposition import build_registry
from tests.unit.signals.requests.events import event, event_list, lines
from tests.unit.signals.requests.rig import Rig

TWO = (event("get"), event("list"))

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["items", "code", "x"]), inner),
    max_leaves=5,
)
TIMES = st.sampled_from(["0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59.999999999-23:59", "2027-01-15T08:00:02"])
PLACES = [(key,) for key in event()] + [(k, sub) for k, v in event().items() if isinstance(v, dict) for sub in v]


def verbs(body):
    return [request.verb for raw in split(body) if raw is not None and (request := read_request(raw))]


@pytest.mark.parametrize(
    "body",
    [
        event_list(*TWO),
        json.dumps({"items": TWO}, indent="\t").encode(),
        json.dumps(TWO).encode(),
        lines(*TWO),
        lines(*TWO).rstrip(),
        codecs.BOM_UTF8 + lines(*TWO).replace(b"\n", b"\r\n\r\n"),
        event_list(TWO[0]) + b"\n" + event_list(TWO[1]),
    ],
    ids=range(7),
)
def test_each_form_gives_the_same_events(body):
    assert verbs(body) == ["get", "list"]


@pytest.mark.parametrize("items", [[], None])
def test_an_empty_list_is_sound(items):
    assert verbs(json.dumps({"kind": "EventList", "items": items}).encode()) == []


def test_a_batch_cut_anywhere_is_torn():
    whole, first_line = event_list(*TWO), len(lines(TWO[0]))
    cuts = [whole[:size] for size in range(len(whole))]
    cuts += [lines(*TWO)[:size] for size in range(first_line + 1, len(lines(*TWO)) - 1)]
    for body in cuts:
        with pytest.raises(TruncatedBatch):
            list(split(body))


@pytest.mark.parametrize(
    "odd",
    [
        b"null",
        b"1e999",
        rb'"\ud800"',
        b'{"auditID": 7}',
        b'{"auditID": "\xff", "stage": "Panic", "verb": "get"}',
        b'{"auditID": "x", "stage": "Panic", "verb": "get", "user": ' + b"[" * 5000 + b"]" * 5000 + b"}",
    ],
    ids=["null", "number", "surrogate", "wrong type", "not UTF-8", "deep"],
)
@pytest.mark.parametrize("form", [event_list, lines])
def test_one_odd_event_loses_no_other(form, odd):
    assert verbs(form(TWO[0], "ODD", TWO[1]).replace(b'"ODD"', odd)) == ["get", "list"]


@pytest.mark.parametrize(
    "body",
    [
        b"[" + b"0," * (batch.MAX_COMMAS + 1) + b"0]",
        b"[" + b"0," * batch.MAX_EVENTS + b"0]",
        b"0\n" * (2 * batch.MAX_EVENTS + 1),
        b"[" * (batch.MAX_BRACKETS_IF_DEEP + 1),
    ],
    ids=["values", "events", "lines", "depth"],
)
def test_past_a_limit_is_oversized(body):
    with pytest.raises(OversizedBatch):
        list(split(body))


@settings(max_examples=200)
@given(st.sampled_from(["patch", "watch"]), st.sampled_from(PLACES), JSON | TIMES, JSON)
def test_no_json_value_crashes_it_or_loses_a_sound_event(verb, place, value, whole):
    rig = Rig()
    odd = holder = event(verb, at=rig.now)
    for key in place[:-1]:
        holder = holder[key]
    holder[place[-1]] = value
    rig.post(odd, whole, event("delete", 409))
    with contextlib.suppress(TruncatedBatch):
        rig.post_body(json.dumps(whole).encode())
    rig.settle()
    assert rig.series("reconcile_api_requests_total", "verb", "code")["delete", "409"] == 1
    assert list(build_registry(rig.assembly.read, lambda: rig.now).collect())
