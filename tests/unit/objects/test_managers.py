"""Who made a write, whatever managedFields hold."""

import logging

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.bench.rig import widget
from tests.unit.objects.versions import KIND, writes_of

MERGED = "ancient-changes"


def entry(manager, second, *fields):
    time = {"time": f"2026-01-01T00:00:{second:02}Z"} if second else {}
    return {"manager": manager, "operation": "Update", "fieldsV1": {"f:spec": {f"f:{f}": {} for f in fields}}} | time


def version(entries, **spec):
    return {"metadata": widget(KIND, "w")["metadata"] | {"managedFields": entries}, "spec": spec}


@pytest.mark.parametrize("name", ["anybody", MERGED])
@pytest.mark.parametrize("spec", [{"a": 1}, {"a": 2}], ids=["only managedFields change", "a field changes"])
def test_an_entry_named_ancient_changes_is_read_like_any_other(name, spec):
    _, (write,) = writes_of(version([entry(name, 1, "a")], a=1), version([entry(name, 2, "a")], **spec))
    assert write.manager == name


def test_the_writer_whose_entry_made_the_server_merge_an_old_one_is_still_found():
    before = version([entry(MERGED, 1, "a"), entry("old", 2, "b")], a=1, b=1)
    _, (write,) = writes_of(before, version([entry(MERGED, 2, "a", "b"), entry("new", 3, "b")], a=1, b=1))
    assert write.manager == "new"


ENTRIES = st.lists(
    st.builds(entry, st.sampled_from([MERGED, "a", "b", ""]), st.integers(0, 2), st.sampled_from("xy")), max_size=4
)


@given(st.lists(st.builds(version, ENTRIES, x=st.integers(0, 1)), min_size=2, max_size=4))
def test_any_entries_give_one_write_a_version(versions):
    _, writes = writes_of(*versions)
    assert len(writes) == len(versions) - 1


def test_an_unreadable_entry_leaves_a_trace(caplog):
    odd = entry("a", 1) | {"fieldsV1": ["a secret value"]}
    with caplog.at_level(logging.WARNING):
        writes_of(version([odd], a=1))
    assert "An entry in managedFields cannot be read" in caplog.text
    assert "secret" not in caplog.text
