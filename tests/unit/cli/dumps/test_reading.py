import gzip
import io
import json
import os
import random
import sys
import tracemalloc

import pytest

from exporter.cli.dumps import files, pieces, read_dump, resources_of, text
from exporter.cli.dumps.taken_at import Basis
from exporter.common.errors import UserError
from tests.unit.cli.dumps.samples import (
    T0,
    ago,
    as_json,
    as_yaml,
    folder,
    listed,
    tar,
    thing,
    untyped,
    widget,
    zipped,
)

POD, A, B = thing("Pod", "p"), widget("a"), widget("b")
FILES = {"shop/widgets.yaml": as_yaml(listed(A, B)), "shop/POD.JSON": as_json(POD), "shop/p/current.log": "{ hello"}


@pytest.fixture(params=["whole", "streamed"])
def either_way(request, monkeypatch):
    """A short file is parsed at once. With tiny chunks, the same file takes the way of a huge one."""
    if request.param == "streamed":
        monkeypatch.setattr(text, "CHUNK", 100)


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(contents, *paths):
        folder(tmp_path / "in", contents)
        with read_dump(paths or ["in"]) as dump:
            dump.all = [found for kind in dump.kinds() for found in dump.objects(*kind)]
            dump.resources = resources_of(dump)
        return dump

    return read


@pytest.mark.parametrize(
    "contents",
    [
        FILES,
        {"d.tar.gz": tar(FILES)},
        {"d.tar": tar(FILES, "")},
        {"joined.tar.gz": b"".join(tar({name: content}) for name, content in FILES.items())},
        {"d.tar.xz": tar(FILES, "xz")},
        {"d.tbz": tar(FILES, "bz2")},
        {"d.zip": zipped(FILES)},
        {"no-suffix": zipped({"inner.tgz": tar({"innermost.zip": zipped(FILES)})})},
        {f"{name}.gz": gzip.compress(content.encode()) for name, content in FILES.items()},
    ],
    ids=lambda contents: next(iter(contents)),
)
def test_however_it_was_packed(read, contents):
    dump = read(contents)
    assert (dump.all, dump.problems, dump.files_read, dump.files_skipped) == ([POD, A, B], [], 2, 1)


@pytest.mark.parametrize("packed", [tar(FILES), zipped(FILES), as_yaml(listed(POD, A, B)).encode()], ids=len)
def test_standard_input(read, monkeypatch, packed):
    read_end, write_end = os.pipe()
    os.write(write_end, packed)
    os.close(write_end)
    with os.fdopen(read_end, "rb") as pipe:
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(pipe))
        assert read({}, "-").all == [POD, A, B]


TYPED = listed(untyped(A), untyped(B), kind="WidgetList", api="example.com/v1")


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")])
@pytest.mark.parametrize(
    "content",
    [
        as_yaml(listed(A, B)),
        as_json(listed(A, B)),
        as_yaml(TYPED),
        as_json(TYPED),
        as_yaml([A, B]),
        as_json([A, B]),
        f"{json.dumps(A)}\n{json.dumps(B)}\n",
        f"# note\n---\n---\n{as_yaml(A)}...\n---\n# nothing\n---\n{as_yaml(listed(B))}---\n",
        f"// note\n{as_json(listed(A, B))}".replace('"kind"', '\n  # note\n"kind"'),
        f"{as_json(A)}---\n{as_yaml(B)}",
        "---\n" + as_json(listed(A, B)).replace('"apiVersion"', "apiVersion"),
        as_yaml(listed(listed(A), [B])),
    ],
    ids=range(12),
)
def test_however_it_was_saved(read, either_way, content, encoding, newline):
    dump = read({"all.yaml": content.replace("\n", newline).encode(encoding)})
    assert (dump.all, dump.problems) == ([A, B], [])


def test_an_object_with_items_of_its_own_stays_whole(read, either_way):
    access = thing("AccessList", "c", "example.com/v1", items=[{"user": "x"}, 1, {"user": "y"}, 2])
    assert read({"a.yaml": as_yaml(access), "b.json": as_json(access)}).all == [access]


@pytest.mark.parametrize(("dumps", "between"), [(as_json, ""), (as_yaml, "---\n")])
def test_cluster_info_dump_in_one_stream(read, either_way, dumps, between):
    log = (
        "==== START logs for container c of pod shop/p ====\n"
        + f"\x1b[0m{{ {as_json(B)} no line break at the end"
        + "==== END logs for container c of pod shop/p ====\n"
    )
    content = dumps(listed(untyped(POD), kind="PodList")) + log * 2 + between + dumps(listed(A)) + log
    dump = read({"dump.txt": content})
    assert (dump.all, dump.problems) == ([POD, A], [])


def test_a_support_bundle(read):
    names = {"plural": "widgetry", "kind": "Widget"}
    crd = thing(
        "CustomResourceDefinition",
        "widgetry.example.com",
        "apiextensions.k8s.io/v1",
        namespace="",
        spec={"group": "example.com", "scope": "Namespaced", "versions": [{"name": "v1", "served": True}]},
        status={"acceptedNames": names, "conditions": [{"type": "Established", "status": "True"}]},
    )
    inside = {
        "custom-resource-definitions.json": as_json({"metadata": {}, "items": [untyped(crd)]}),
        "custom-resources/widgetry.example.com/shop.json": as_json([A]),
        "custom-resources/widgetry.example.com/shop.yaml": as_yaml([A]),
        "pods/shop.json": as_json([untyped(POD)]),
        "pods-errors.json": as_json(["forbidden"]),
        "groups.json": as_json([{"name": "apps", "versions": []}]),
        "resources.json": as_json([{"kind": "APIResourceList", "apiVersion": "v1", "resources": []}]),
    }
    bundle = {f"support-bundle/cluster-resources/{name}": content for name, content in inside.items()}
    bundle["support-bundle/version.yaml"] = "apiVersion: troubleshoot.sh/v1beta2\nkind: SupportBundle\nspec: {}\n"
    dump = read({"bundle.tar.gz": tar(bundle)})
    assert (dump.all, dump.problems, dump.files_skipped) == ([POD, crd, A], [], 4)
    assert dump.resources["example.com", "Widget"].plural == "widgetry"


def test_of_several_copies_the_newest_counts_and_then_the_wanted_version(tmp_path):
    beta, newer = widget("a", api="example.com/v1beta1"), widget("b", "False", resourceVersion="10")
    contents = {
        "resources/widgets.example.com/namespaces/shop/a.json": A,
        "resources/widgets.example.com/v1-preferredversion/namespaces/shop/a.json": A,
        "resources/widgets.example.com/v1beta1/namespaces/shop/a.json": beta,
        "later.json": listed(B, newer, B),
    }
    with read_dump([str(folder(tmp_path, {name: json.dumps(each) for name, each in contents.items()}))]) as dump:
        assert list(dump.objects("example.com", "Widget", version="v1")) == [A, newer]
        assert list(dump.objects("example.com", "Widget", "shop", "a", version="v1beta1")) == [beta]
        assert list(dump.in_order()) == [B, newer, B, A, A, beta]


def test_openshifts_own_kinds_are_not_custom(read):
    dump = read({"all.yaml": as_yaml(listed(A, thing("Route", "r", "route.openshift.io/v1")))})
    assert [key for key, resource in dump.resources.items() if resource.custom] == [("example.com", "Widget")]


def test_a_secrets_data_is_not_kept(read):
    applied = {"annotations": {"kubectl.kubernetes.io/last-applied-configuration": "MARKER"}}
    (secret,) = read({"s.yaml": as_yaml(thing("Secret", "s", metadata=applied, data={"key": "MARKER"}))}).all
    assert "MARKER" not in str(secret)


def test_links_are_not_followed_and_odd_names_are_only_names(read, tmp_path):
    outside = folder(tmp_path / "outside", {"b.yaml": as_yaml(B)})
    (tmp_path / "in").mkdir()
    (tmp_path / "in/link").symlink_to(outside)
    os.mkfifo(tmp_path / "in/pipe.yaml")
    members = {"../a.yaml": as_yaml(A), "\x1b[2J\udcff.yaml": "a: b: c", "._a.yaml": b"\0\5\26\7"}
    dump = read({"d.tgz": tar(members, links={"b.yaml": outside / "b.yaml"})})
    assert (dump.all, dump.files_skipped) == ([A], 4)
    assert dump.problems[0].startswith(r"in/d.tgz/\x1b[2J\udcff.yaml: line 1: invalid YAML")
    assert sorted(path.name for path in tmp_path.rglob("*.yaml")) == ["b.yaml", "pipe.yaml"]


def test_a_broken_file_is_named_and_what_came_before_the_break_counts(read, either_way):
    whole = as_json(listed(A, B))
    noise = random.Random(1).randbytes(200_000)
    dump = read(
        {
            "cut.json": whole[: whole.index('"b"') + 2],
            "cut.tar": tar({"p.json": as_json(POD), "q.json": "{}"}, "")[:1100],
            "cut.tgz": tar({"noise": noise})[:100_000],
            "cut.zip": zipped(FILES)[:200],
            "d.zst": b"\x28\xb5\x2f\xfd",
            "tab.yaml": as_yaml(POD) + "spec:\n\ta: 1\n",
        }
    )
    line = whole[: whole.index('"b"')].count("\n") + 1
    assert dump.all == [POD, A]
    assert dump.problems == [
        f"in/cut.json: line {line}: invalid JSON: Unterminated string",
        "in/cut.tar: cut short or damaged",
        "in/cut.tgz/noise: cut short or damaged",
        "in/cut.tgz: cut short or damaged",
        "in/cut.zip: cut short or damaged",
        "in/d.zst: zstd cannot be read; unpack it first",
        "in/tab.yaml: line 10: invalid YAML: indented with a tab; use spaces",
    ]


def test_damage_anywhere_is_read_or_named(read, either_way):
    rng = random.Random(1)
    samples = [tar(FILES), tar(FILES, ""), zipped(FILES), as_json(TYPED).encode(), as_yaml(TYPED).encode()]
    for _ in range(300):
        data = bytearray(rng.choice(samples))
        for _ in range(rng.randrange(1, 4)):
            data[rng.randrange(len(data))] = rng.choice(b"{}[]:,&*!|'\"\\#-\t\n \0\xff\xed9")
        assert all(
            line.startswith("in/d.yaml") and line.isprintable() for line in read({"d.yaml": bytes(data)}).problems
        )


@pytest.mark.parametrize(
    ("limit", "value", "contents", "message"),
    [
        ("MAX_BYTES", 2**20, {"d.zip": zipped({"a.log": "a" * 2**21})}, "larger than the limit"),
        ("MAX_BYTES", 2**20, {"d.tgz": tar({"a.log": "a" * 2**21})}, "larger than the limit"),
        ("EXPANSION_FREE_BYTES", 2**20, {"d.tbz": tar({"a.log": "a" * 2**21}, "bz2")}, "expands past the limit of 500"),
        ("MAX_FILES", 2, FILES, "more than the limit of 2 files"),
    ],
    ids=range(4),
)
def test_input_past_a_limit_is_refused(read, monkeypatch, limit, value, contents, message):
    monkeypatch.setattr(files, limit, value)
    with pytest.raises(UserError, match=message):
        read(contents)


def test_the_limits_of_one_file(read, monkeypatch):
    monkeypatch.setattr(pieces, "MAX_OBJECT_CHARACTERS", 2**20)
    huge, packed = thing("ConfigMap", "c", data={"a": "a" * 5 * 2**20}), b""
    for _ in range(9):
        packed = gzip.compress(packed)
    deep = '{"a": ' + "[" * 300 + "]" * 300 + "}"
    dump = read({"a.json": as_json([A, huge]), "b.yaml": as_yaml([B, huge]), "c.gz": packed, "d.json": deep})
    assert dump.all == [A, B]
    assert [problem.rpartition(": ")[2] for problem in dump.problems] == [
        *["an object is larger than the limit of 1 MiB"] * 2,
        "archives are nested deeper than the limit of 8 levels",
        "nested deeper than the limit of 200 levels",
    ]


@pytest.mark.parametrize("dumps", [as_json, as_yaml])
def test_one_huge_list_is_never_in_memory(tmp_path, monkeypatch, dumps):
    monkeypatch.setattr(text, "CHUNK", 2**16)
    path = tmp_path / "all"
    path.write_text(dumps(listed(*(thing("ConfigMap", str(n), data={"a": "a" * 50_000}) for n in range(200)))))
    tracemalloc.start()
    with read_dump([str(path)]) as dump:
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert sum(1 for _ in dump.in_order()) == 200
    assert peak < path.stat().st_size / 5


def lease(name, namespace, renewed):
    return thing("Lease", name, "coordination.k8s.io/v1", namespace, spec={"renewTime": ago(renewed)})


@pytest.mark.parametrize(
    ("others", "seconds_ago", "basis"),
    [
        ({}, 7200, Basis.NEWEST),
        ({"e.json": thing("Event", "e", lastTimestamp=ago(30))}, 30, Basis.NEWEST),
        ({"l.json": lease("n", "kube-node-lease", 5), "b.json": widget("b", since=0)}, 0, Basis.NEWEST),
        ({"l.json": lease("n", "kube-node-lease", 900), "b.json": widget("b", since=0)}, 900, Basis.LEASES),
        ({"l.json": lease("an-operator", "shop", 900), "b.json": widget("b", since=0)}, 0, Basis.NEWEST),
        ({"b.json": widget("b", since=-1e10, deletionTimestamp=ago(-600))}, 7200, Basis.NEWEST),
        (
            {"timestamp": "2026-03-01 12:50:00.12 +0100 CET m=+0.5\n2026-03-01 13:00:00.3 +0100 CET m=+600.7\n"},
            600,
            Basis.MUST_GATHER,
        ),
    ],
)
def test_the_dumps_own_time(read, others, seconds_ago, basis):
    contents = {name: each if isinstance(each, str) else as_json(each) for name, each in others.items()}
    assert read({"a.json": as_json(A)} | contents).time == (T0 - seconds_ago, basis)
