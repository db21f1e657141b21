"""No JSON value crashes the diff or a signal. The rig has no guard that would swallow an exception."""

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.bench.rig import widget
from tests.unit.objects.versions import KIND, json_of, writes_of

KEYS = st.text(max_size=6) | st.sampled_from(
    ["*", "[]", "", ".", "other", "labels", "conditions", "lastTransitionTime", "f:spec", "f:status", "k" * 300]
)
TIMES = st.sampled_from(["2026-01-02T03:04:05Z", "9999-99-99T99:99", "0001-01-01T00:00:00+23:59", 1_700_000_000])
NUMBERS = st.integers() | st.floats(allow_nan=False, allow_infinity=False)
ANY_JSON = json_of(st.none() | st.booleans() | NUMBERS | st.text(max_size=12) | TIMES, KEYS, size=10)
ENTRIES = st.lists(
    st.fixed_dictionaries({}, optional={"manager": st.text(max_size=3), "time": TIMES.map(str), "fieldsV1": ANY_JSON}),
    max_size=3,
)
VERSIONS = st.fixed_dictionaries(
    {"metadata": ENTRIES.map(lambda entries: widget(KIND, "w", managedFields=entries, generation=2)["metadata"])},
    optional={"spec": ANY_JSON, "status": ANY_JSON, "other": ANY_JSON},
)


@settings(max_examples=150)
@given(st.lists(VERSIONS, min_size=2, max_size=3))
def test_every_version_is_one_write_whatever_it_holds(versions):
    rig, writes = writes_of(*versions)
    assert len(writes) == rig.scrape().total("reconcile_writes_total") == len(versions) - 1


@pytest.mark.parametrize("part", ["spec", "status"])
@pytest.mark.parametrize(
    "text",
    [b"1e999", b"9" * 5000, b'"\xff"', b"[" * 700 + b"]" * 700, b'{"a":' * 5000 + b"1" + b"}" * 5000],
    ids=["infinite", "endless number", "not UTF-8", "too deep to walk", "too deep to decode"],
)
def test_a_value_that_cannot_be_read_is_an_unknown_change_and_the_object_recovers(part, text):
    _, writes = writes_of({part: {"a": 1}}, {part: {"a": msgspec.Raw(text)}}, {part: {"a": 1}}, {part: {"a": 2}})
    assert [write.change for write in writes] == ["unknown", "unknown", "content"]
