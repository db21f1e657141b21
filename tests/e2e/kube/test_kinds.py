import base64
import socket

import pytest
from msgspec.structs import replace

from exporter.kube.model import Resource
from exporter.kube.slots import HEALTHY_SLOTS
from tests.e2e.kube.tools import Account
from tests.lab import free_port, kinds
from tests.unit.kube.recording import QUICK, Watching, only, until

CRDS = "CustomResourceDefinition"
SCHEMA = {
    "type": "object",
    "properties": {
        "spec": {
            "type": "object",
            "properties": {"nodes": {"type": "object", "additionalProperties": {"type": "string"}}},
        }
    },
}


@pytest.fixture
def crds(plane):
    return plane.client().resource(kinds.CRD)


def delete(crds, name):
    crds.delete(name)
    until(lambda: crds.find(name) is None)


def test_a_crd_is_followed_as_it_is_added_changed_deleted_and_made_again(plane, crds, group):
    admin, name = plane.client(), f"widgets.{group}"
    overlaps = []

    def note_open_sinks(_):
        overlaps.extend(sink for sink in watching.sinks_of("Widget") if "close" not in sink.methods)

    watching = Watching(plane.kubeconfig(), only(f"*.{group}"), prepare=note_open_sinks)
    with watching:
        until(lambda: watching.watcher.ready)
        admin.define("Widget", group, schema=SCHEMA).create("a")
        first = watching.sink("Widget").wait_up()
        assert first.resource == Resource(
            group, "v1", "widgets", "Widget", True, map_fields=frozenset({"spec.nodes"}), status_has_fields=False
        )

        crds.patch(name, metadata={"labels": {"beside": "the-point"}}, spec={"names": {"shortNames": ["wdg"]}})
        admin.define("Widget", group, schema=SCHEMA, versions=("v2", "v1"))
        second = watching.sink("Widget", 1).wait_up()
        assert (second.resource.version, second.last_list) == ("v2", ["a"])

        delete(crds, name)
        until(lambda: "close" in second.methods)
        until(lambda: f"Widget.{group}" not in watching.task_names())
        admin.define("Widget", group, status=False).create("b")
        third = watching.sink("Widget", 2).wait_up()
        assert not third.resource.status_subresource
        assert until(lambda: third.names("listed", "added")) == ["b"]
        assert watching.task_names().count(f"Widget.{group}") == 1
        assert watching.watcher.ready
    assert overlaps == []
    assert [sink.methods.index("close") for sink in (first, second)] == [len(first.calls) - 1, len(second.calls) - 1]


def test_a_crd_that_was_replaced_unseen_gets_new_sinks(plane, proxy, crds, widgets, group):
    with Watching(plane.kubeconfig(server=proxy.url), only(f"*.{group}")) as watching:
        old = watching.sink("Widget").wait_up()
        proxy.refuse()
        delete(crds, f"widgets.{group}")
        plane.client().define("Widget", group).create("new")
        proxy.restore()
        assert watching.sink("Widget", 1).wait_up().last_list == ["new"]
        assert old.methods[-1] == "close"


def test_namespaces_get_a_stream_each(plane, widgets, group):
    plane.client().define("Planet", group, namespaced=False)
    for namespace in ("kube-a", "kube-b", "kube-c"):
        widgets.within(plane.client().namespace(namespace)).create(f"in-{namespace}")
    with Watching(plane.kubeconfig(), only(f"*.{group}", namespaces=("kube-a", "kube-b"))) as watching:
        until(lambda: watching.watcher.ready)
    assert [(sink.resource.kind, sink.namespace, sink.last_list) for sink in watching.sinks] == [
        (CRDS, "", []),
        ("Widget", "kube-a", ["in-kube-a"]),
        ("Widget", "kube-b", ["in-kube-b"]),
    ]


def strand(plane, crds, kind, group, port):
    """Leaves an object stored at an old version, which only a webhook on this port can convert."""
    plane.client().define(kind, group, versions=("v1", "v2")).create("marker")
    config = {
        "url": f"https://127.0.0.1:{port}/",
        "caBundle": base64.b64encode(plane.authority.certificate.read_bytes()).decode(),
    }
    webhook = {"strategy": "Webhook", "webhook": {"conversionReviewVersions": ["v1"], "clientConfig": config}}
    name = f"{kind.lower()}s.{group}"
    versions = [version | {"storage": not version["storage"]} for version in crds.get(name)["spec"]["versions"]]
    crds.patch(name, spec={"conversion": webhook, "versions": versions})
    return name


def test_a_dead_conversion_webhook_blinds_only_its_kind_until_it_is_mended(plane, crds, widgets, group, caplog):
    name = strand(plane, crds, "Stranded", group, free_port())
    until(lambda: not plane.client().serves(f"/apis/{group}/v2/strandeds"))
    with Watching(plane.kubeconfig(), only(f"*.{group}")) as watching:
        until(lambda: watching.watcher.ready)
        sink = watching.sink("Stranded")
        assert watching.sink("Widget").is_up
        assert set(sink.methods) == {"down"}
        assert set(sink.reasons) <= {"server_error", "throttled"}
        crds.patch(name, spec={"conversion": {"strategy": "None", "webhook": None}})
        assert sink.wait_up().last_list == ["marker"]
    assert "marker" not in caplog.text


def test_kinds_that_hang_starve_no_other(plane, crds, widgets, group):
    namespaces = tuple(f"kube-{number}" for number in range(HEALTHY_SLOTS + 2))
    stuck = plane.client().define("Stuck", group, versions=("v1", "v2"))
    plane.etcd.load(stuck.kind, (stuck.within(namespace).manifest("a") for namespace in namespaces))
    with socket.create_server(("127.0.0.1", 0)) as never_answers:
        name = strand(plane, crds, "Stuck", group, never_answers.getsockname()[1])
        with Watching(plane.kubeconfig(), only(f"*.{group}", namespaces=namespaces)) as watching:
            for number in range(len(namespaces)):
                watching.sink("Widget", number).wait_up()
            assert [sink.calls for sink in watching.sinks_of("Stuck")] == [[]] * len(namespaces)
            assert not watching.watcher.ready
    crds.patch(name, spec={"conversion": {"strategy": "None", "webhook": None}})


def test_a_namespace_only_install_finds_kinds_through_discovery(plane, crds, group):
    admin, namespace = plane.client(), plane.client().namespace("kube-tenant")
    admin.define("Widget", group, versions=("v1beta1", "v1")).within(namespace).create("a")
    account = Account(plane, "kube-tenant")
    account.grant([group], namespace=namespace)
    timings = replace(QUICK, discovery_interval=0.5)
    with Watching(account.kubeconfig(), only(f"*.{group}", namespaces=(namespace,)), timings) as watching:
        until(lambda: watching.watcher.ready)
        widget = watching.sink("Widget").wait_up()
        assert widget.resource == Resource(group, "v1beta1", "widgets", "Widget", True)
        assert widget.last_list == ["a"]
        admin.define("Gadget", group, status=False)
        gadget = watching.sink("Gadget").wait_up()
        assert not gadget.resource.status_subresource
        delete(crds, f"gadgets.{group}")
        until(lambda: "close" in gadget.methods)
        assert "close" not in widget.methods
        assert watching.sink(CRDS).methods == ["up"]


def test_a_cluster_wide_install_without_crds_is_blind_to_them_yet_finds_the_kinds(plane, proxy, group):
    plane.client().define("Widget", group, schema=SCHEMA)
    account = Account(plane, "kube-no-crds")
    account.grant([group])
    with Watching(account.kubeconfig(server=proxy.url), only("Widget." + group, "*.k8s.io")) as watching:
        assert watching.sink("Widget").wait_up().resource.map_fields == set()
        assert {sink.resource.kind for sink in watching.sinks} == {CRDS, "Widget"}
        assert set(watching.sink(CRDS).calls) == {("down", "forbidden")}

        revoke = account.grant_crds()
        watching.sink(CRDS).wait_up()
        informed = watching.sink("Widget", 1).wait_up()
        assert informed.resource.map_fields == {"spec.nodes"}
        assert "discovery" not in watching.task_names()

        revoke()
        until(lambda: not account.may(kinds.CRD.path() + "?limit=1"))
        polls = proxy.requests.count("GET /apis")
        proxy.drop()
        until(lambda: proxy.requests.count("GET /apis") >= polls + 2)
        assert "close" not in informed.methods
