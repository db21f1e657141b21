import contextlib
import http.client
import logging
import re
import ssl
import sys
import threading
import time

import pytest
from msgspec.structs import replace

from exporter.kube.selection import BUILT_INS, Selection
from tests.e2e.kube.tools import Account, requests_for, write
from tests.lab import Kind, free_port, kinds, wait_for
from tests.unit.kube.recording import QUICK, Watching, only, until

SHORT_WATCHES = replace(QUICK, watch_timeout=(1, 1), shortest_watch=0.5)


def page_sizes(proxy, objects):
    return [int(re.search(r"limit=(\d+)", each)[1]) for each in requests_for(proxy, objects, watch=False)]


def test_every_built_in_kind_is_served_as_it_is_declared(plane):
    selection = Selection(include=("none",), config_maps=True, secrets=True)
    with Watching(plane.kubeconfig(), selection) as watching:
        until(lambda: watching.watcher.ready)
        assert len(watching.sinks) == len(BUILT_INS) + 3
        assert all(sink.is_up for sink in watching.sinks)
    assert "cluster-admin" in watching.sink("ClusterRole").last_list
    assert watching.sink("CustomResourceDefinition").methods == ["up"]
    for resource in (sink.resource for sink in watching.sinks):
        root = f"/apis/{resource.group}/v1" if resource.group else "/api/v1"
        served = {each["name"]: each for each in plane.client().request("GET", root)["resources"]}
        entry = served[resource.plural]
        assert (entry["kind"], entry["namespaced"]) == (resource.kind, resource.namespaced)
        if resource.kind != "NetworkPolicy":  # It had an unused status in Kubernetes 1.24 to 1.27.
            assert (f"{resource.plural}/status" in served) == resource.status_subresource


def test_a_secrets_data_is_never_fetched(plane):
    secrets = plane.client().resource(kinds.SECRET, plane.client().namespace("kube-secrets"))
    secrets.create("before", stringData={"password": "marker"})
    with Watching(plane.kubeconfig(), only("none", secrets=True, namespaces=("kube-secrets",))) as watching:
        sink = watching.sink("Secret").wait_up()
        secrets.create("after", stringData={"password": "marker"})
        until(lambda: sink.given("added"))
    assert [(item.metadata.name, item.parts) for item in sink.given("listed", "added")] == [
        ("before", {}),
        ("after", {}),
    ]


def test_lists_come_in_pages_that_shrink_for_large_objects(plane, proxy, widgets, group):
    boulders = plane.client().define("Boulder", group)
    names = [f"w{number:04}" for number in range(1300)]
    plane.etcd.load(widgets.kind, map(widgets.manifest, names))
    plane.etcd.load(boulders.kind, (boulders.manifest(name, spec={"a": "x" * 1_000_000}) for name in names[:10]))
    with Watching(plane.kubeconfig(server=proxy.url), only(f"*.{group}")) as watching:
        assert watching.sink("Widget").wait_up().names("listed") == names
        sink = watching.sink("Boulder").wait_up()
        assert sink.names("listed") == names[:10]
        boulders.patch(names[0], spec={"b": "y" * 400_000})
        assert until(lambda: sink.given("modified"))[0].size > 1_400_000
    assert page_sizes(proxy, widgets) == [50, 200, 500, 500, 500]
    assert page_sizes(proxy, boulders) == [50, 6, 3, 3]


def test_no_event_is_lost_or_repeated_across_dropped_cut_and_refused_connections(plane, proxy, widgets, group):
    with Watching(plane.kubeconfig(server=proxy.url), only(f"*.{group}")) as watching:
        sink = watching.sink("Widget").wait_up()
        versions = write(widgets, "a", range(10))
        proxy.drop()
        versions += write(widgets, "a", range(10, 20))
        sink.wait_down("disconnected").wait_up()
        proxy.cut_next_event(containing=group)
        versions += write(widgets, "a", range(20, 30))
        until(lambda: proxy.cuts)
        proxy.refuse()
        sink.wait_down("unreachable", times=2)
        versions += write(widgets, "a", range(30, 60))
        proxy.restore()
        sink.wait_up()
        assert sink.versions == versions
        widgets.delete("a")
        until(lambda: sink.given("deleted"))
    assert sink.methods.count("list_started") == 1
    assert sink.methods[-3:] == ["modified", "up", "deleted"]


def test_a_kind_that_is_never_quiet_comes_up_after_its_backlog(plane, proxy, widgets, group):
    versions, stop = [], threading.Event()

    def keep_writing():
        while not stop.wait(0.005):
            versions.extend(write(widgets, "a", [len(versions)]))

    writer = threading.Thread(target=keep_writing)
    writer.start()
    try:
        with Watching(plane.kubeconfig(server=proxy.url), only(f"*.{group}"), replace(QUICK, settle=600)) as watching:
            sink = watching.sink("Widget").wait_up()
            proxy.refuse()
            sink.wait_down("unreachable")
            goal = len(versions) + 50
            missed = until(lambda: versions[goal:])[0]
            seen_at_up = []
            sink.after = lambda method, _: method == "up" and seen_at_up.extend(sink.versions)
            proxy.restore()
            assert missed in until(lambda: seen_at_up)
    finally:
        stop.set()
        writer.join()
    first = versions.index(sink.versions[0])
    assert sink.versions == versions[first : first + len(sink.versions)]


def test_a_watch_that_the_server_ends_is_contact_and_one_that_it_fails_to_end_is_dead(plane, proxy, widgets, group):
    timings = replace(SHORT_WATCHES, watch_grace=2)
    with Watching(plane.kubeconfig(server=proxy.url), only(f"*.{group}"), timings) as watching:
        sink = watching.sink("Widget").wait_up()
        before, contacts = len(sink.calls), sink.contacts
        watches = len(requests_for(proxy, widgets, watch=True))
        until(lambda: len(requests_for(proxy, widgets, watch=True)) > watches)
        assert sink.calls[before:] == []
        assert sink.contacts > contacts
        proxy.go_silent()
        proxy.restore()
        versions = write(widgets, "a", range(3))
        sink.wait_down("timeout").wait_up()
        assert (sink.versions, sink.methods.count("list_started")) == (versions, 1)


def test_an_unreachable_server_shows_on_every_sink_and_once_in_the_log(plane, caplog):
    with Watching(plane.kubeconfig(server=f"https://127.0.0.1:{free_port()}"), Selection()) as watching:
        until(lambda: watching.watcher.ready)
        assert {sink.calls[0] for sink in watching.sinks} == {("down", "unreachable")}
        watching.sink("CustomResourceDefinition").wait_down("unreachable", times=3)
    (message,) = caplog.messages
    assert "Connection refused" in message


def test_a_kind_that_may_be_listed_but_not_watched_neither_flaps_nor_relists(plane, widgets, group, caplog):
    caplog.set_level(logging.INFO, "exporter")
    account = Account(plane, "kube-lister")
    account.grant_crds()
    account.grant([group], verbs=["list"])
    until(lambda: account.may(widgets.kind.path()))
    with Watching(account.kubeconfig(), only(f"*.{group}"), SHORT_WATCHES) as watching:
        sink = watching.sink("Widget").wait_down("forbidden", times=4)
        assert "up" not in sink.methods
        revoke = account.grant([group], verbs=["watch"])
        sink.wait_up()
        revoke()
        until(lambda: not sink.is_up)
        versions = write(widgets, "a", range(3))
        assert watching.sink("CustomResourceDefinition").is_up
        account.grant([group], verbs=["watch"])
        assert sink.wait_up().versions == versions
    assert sink.methods.count("list_started") == 1
    # A right that it never had gets a calm notice, and one that it loses a warning.
    assert "are not granted" in caplog.messages[0]
    assert [message.split()[0] for message in caplog.messages[1:]] == ["Blind", "Watching"]


def test_retry_after_is_honoured(plane, widgets, group):
    flow_control = "flowcontrol.apiserver.k8s.io"
    if not plane.client().serves(f"/apis/{flow_control}/v1"):
        pytest.skip("this version of the flow control API needs Kubernetes 1.29")
    levels, schemas = (
        plane.client().resource(Kind(flow_control, "v1", name, f"{name.lower()}s", False))
        for name in ("PriorityLevelConfiguration", "FlowSchema")
    )
    account = Account(plane, "kube-throttled")
    account.grant([group, kinds.CRD.group], verbs=["*"])
    few_seats = {"nominalConcurrencyShares": 1, "borrowingLimitPercent": 0, "limitResponse": {"type": "Reject"}}
    levels.create("kube-throttled", spec={"type": "Limited", "limited": few_seats})
    rule = {
        "subjects": [{"kind": "User", "user": {"name": account.user}}],
        "resourceRules": [
            {"verbs": ["*"], "apiGroups": [group], "resources": ["*"], "clusterScope": True, "namespaces": ["*"]}
        ],
    }
    until(lambda: account.may(widgets.kind.path()))
    spec = {"priorityLevelConfiguration": {"name": "kube-throttled"}, "matchingPrecedence": 10, "rules": [rule]}
    schemas.create("kube-throttled", spec=spec)
    times = []

    def note_times(sink):
        sink.after = lambda method, reason: reason == "throttled" and times.append(time.monotonic())

    with contextlib.ExitStack() as uploads:
        # Uploads that never end take the level's seats one by one.
        def throttled():
            tls = ssl.create_default_context(cafile=plane.authority.certificate)
            upload = http.client.HTTPSConnection("127.0.0.1", plane.port, context=tls)
            uploads.callback(upload.close)
            headers = {"Authorization": f"Bearer {account.token}", "Content-Length": "9"}
            upload.request("POST", widgets.kind.path("default"), headers=headers | {"Content-Type": "application/json"})
            # Past the lab's client, which waits a 429 out.
            url, token = plane.url + widgets.kind.path(), {"Authorization": headers["Authorization"]}
            return plane.client().pool.request("GET", url, headers=token, retries=False).status == 429

        wait_for(throttled, interval=0.15)
        with Watching(account.kubeconfig(), only(f"*.{group}"), prepare=note_times) as watching:
            until(lambda: len(times) >= 2)
            uploads.close()
            watching.sink("Widget").wait_up()
    assert times[1] - times[0] >= 1


def test_nesting_thousands_deep_spoils_only_that_object(plane, widgets, group):
    def create_deep(name):
        body = '{"apiVersion":"%s/v1","kind":"Widget","metadata":{"name":"%s"},"spec":{"a":%s}}'
        client = plane.client()
        response = client.pool.request(
            "POST",
            client.url + widgets.kind.path("default"),
            body=body % (group, name, "[" * 9990 + "]" * 9990),
            headers={"Authorization": f"Bearer {client.token}", "Content-Type": "application/json"},
        )
        assert response.status == 201

    create_deep("a-deep")
    widgets.create("b")
    with Watching(plane.kubeconfig(), only(f"*.{group}")) as watching:
        sink = watching.sink("Widget").wait_up()
        create_deep("c-deep")
        widgets.create("d")
        items = until(lambda: sink.given("listed", "added"), lambda items: len(items) == 4)
    whole = {item.metadata.name: item.whole for item in items}
    assert (list(whole), whole["b"], whole["d"]) == (["a-deep", "b", "c-deep", "d"], True, True)
    if sys.version_info < (3, 13):  # Later ones decode about as deep as the API server does.
        assert (whole["a-deep"], whole["c-deep"]) == (False, False)
