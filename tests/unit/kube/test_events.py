import itertools
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exporter.kube import events
from exporter.kube.events import EventReader, decode_item
from exporter.kube.failures import Failure
from exporter.kube.nesting import empty_below
from exporter.kube.pages import decode_page, next_page_items
from tests.unit.kube.recording import Recorder

TOO_DEEP = b"[" * 20_000 + b"]" * 20_000  # for every supported Python
TRICKY_TEXT = st.text('ab"\\[]{}\n,é😀', max_size=6)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | TRICKY_TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TRICKY_TEXT, inner, max_size=3),
    max_leaves=12,
)


def compact(value):
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode()


def thing(version, spec=None):
    metadata = {"name": f"thing-{version}", "resourceVersion": str(version)}
    return {"apiVersion": "a.test/v1", "kind": "Thing", "metadata": metadata, "spec": spec}


def line(kind, obj):
    return compact({"type": kind, "object": obj}) + b"\n"


def read(*chunks):
    sink = Recorder()
    reader = EventReader(sink)
    for chunk in chunks:
        reader.feed(chunk)
    return sink, reader


def test_an_item_has_every_top_level_field_but_its_header():
    data = compact(thing(7, {"a": 1}) | {"rules": [], "status": None})
    item = decode_item(data)
    assert {name: bytes(raw) for name, raw in item.parts.items()} == {
        "spec": b'{"a":1}',
        "rules": b"[]",
        "status": b"null",
    }
    assert (item.metadata.name, item.size, item.whole) == ("thing-7", len(data), True)


def test_an_event_gives_the_same_item_as_the_bare_object():
    sink, _ = read(line("MODIFIED", thing(1, [1])))
    assert sink.calls == [("modified", decode_item(compact(thing(1, [1]))))]


def test_null_in_metadata_counts_as_absent():
    managed = [None, {"manager": None, "operation": "Update", "time": None}]
    metadata = {"name": "a", "namespace": None, "generation": None, "managedFields": managed}
    decoded = decode_item(compact({"metadata": metadata})).metadata
    assert (decoded.name, decoded.namespace, decoded.generation) == ("a", "", 0)
    assert [(entry.manager, entry.operation) for entry in decoded.managed_fields] == [("", "Update")]
    assert decode_item(b'{"metadata":{"name":"a","managedFields":null}}').metadata.managed_fields == ()


@given(
    st.lists(st.tuples(st.sampled_from(["ADDED", "MODIFIED", "DELETED", "BOOKMARK"]), VALUES), min_size=1, max_size=6),
    st.data(),
)
def test_any_split_into_chunks_gives_the_same_calls(script, data):
    stream = b"".join(line(kind, thing(number, spec)) for number, (kind, spec) in enumerate(script))
    cuts = sorted(data.draw(st.lists(st.integers(0, len(stream)), max_size=12)))
    expected = [
        (kind.lower(), decode_item(compact(thing(number, spec))))
        for number, (kind, spec) in enumerate(script)
        if kind != "BOOKMARK"
    ]
    for edges in ([0, *cuts, len(stream)], range(len(stream) + 1)):
        sink, reader = read(*(stream[start:end] for start, end in itertools.pairwise(edges)))
        assert sink.calls == expected
        assert (reader.resource_version, reader.mid_line) == (str(len(script) - 1), False)


def test_a_cut_at_any_byte_resumes_after_the_last_delivered_event():
    stream = b"".join(line("ADDED", thing(number)) for number in (1, 2, 3))
    for cut in range(len(stream)):
        sink, reader = read(stream[:cut])
        assert sink.versions == ["1", "2", "3"][: int(reader.resource_version or 0)]
        assert len(sink.versions) == stream[:cut].count(b"\n")


def test_contact_is_once_a_chunk_and_never_for_half_a_line_or_noise():
    whole = line("ADDED", thing(1))
    assert read(whole * 5)[0].contacts == 1
    assert read(line("BOOKMARK", thing(2)))[0].contacts == 1
    assert read(b"<html>\n", whole[:-1])[0].contacts == 0


@pytest.mark.parametrize(
    "bad",
    [
        b"{\n",
        b"[]\n",
        b'{"type":"ADDED","object":null}\n',
        b'{"type":"ADDED","object":{"\xff":1}}\n',
        line("ADDED", {"metadata": {"name": 5}}),
        line("ADDED", {"spec": {}}),
        b'{"type":"ADDED","object":{"spec":' + b"[" * 20_000 + b"\n",
    ],
    ids=range(7),
)
def test_an_undecodable_line_is_skipped(bad):
    sink, reader = read(line("ADDED", thing(1)) + bad + line("ADDED", thing(2)))
    assert (sink.versions, reader.skipped) == (["1", "2"], 1)


def test_a_line_past_the_limit_is_skipped(monkeypatch):
    monkeypatch.setattr(events, "MAX_EVENT_BYTES", 200)
    long = line("ADDED", thing(1, "x" * 500))
    sink, reader = read(long[:150], long[150:400], long[400:] + line("ADDED", thing(2)))
    assert (sink.versions, reader.skipped) == (["2"], 1)


def test_an_error_event_ends_the_stream_after_what_came_before():
    sink = Recorder()
    reader = EventReader(sink)
    error = line("ERROR", {"kind": "Status", "metadata": {}, "code": 410, "message": "marker"})
    with pytest.raises(Failure, match=r"^expired: error 410 in the watch$"):
        reader.feed(line("ADDED", thing(1)) + error + line("ADDED", thing(2)))
    assert (sink.versions, reader.resource_version) == (["1"], "1")


def test_an_object_that_is_too_deep_arrives_cut_off_in_watches_and_lists():
    deep = compact(thing(2, "DEEP") | {"status": {"a": "]["}}).replace(b'"DEEP"', TOO_DEEP)
    page = b'{"metadata":{"resourceVersion":"9","continue":"c"},"items":[%b,%b]}' % (compact(thing(1)), deep)
    plain, listed = (decode_item(raw) for raw in decode_page(page).items)
    (watched,) = read(b'{"type":"ADDED","object":%b}\n' % deep)[0].given("added")
    assert plain == decode_item(compact(thing(1)))
    assert listed == watched
    assert (listed.whole, listed.size, listed.metadata.name) == (False, len(deep), "thing-2")
    assert json.loads(bytes(listed.parts["status"])) == {"a": "]["}
    assert decode_page(page).metadata.next_page == "c"


@given(VALUES, st.integers(0, 4))
def test_cutting_off_agrees_with_a_recursive_walk(value, depth):
    def cut(value, room):
        if isinstance(value, dict):
            return {key: cut(inner, room - 1) for key, inner in value.items()} if room else {}
        if isinstance(value, list):
            return [cut(inner, room - 1) for inner in value] if room else []
        return value

    assert json.loads(empty_below(compact(value), depth)) == cut(value, depth)


def test_a_list_may_have_null_for_items_but_must_have_a_version():
    assert not decode_page(b'{"metadata":{"resourceVersion":"1"},"items":null}').items
    with pytest.raises(Failure, match="malformed"):
        decode_page(b'{"kind":"Status","metadata":{}}')


@pytest.mark.parametrize(
    ("asked", "object_size", "expected"),
    [(50, 2_400, 200), (200, 2_400, 500), (500, 100_000, 31), (6, 1_500_000, 2), (1, 9_000_000, 1)],
)
def test_pages_grow_to_500_objects_or_a_few_megabytes(asked, object_size, expected):
    assert next_page_items(asked, asked, asked * object_size) == expected
