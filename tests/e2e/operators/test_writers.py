"""Who writes a kind's status tells its operator where rights and names do not."""

import itertools

import pytest

from exporter.signals.requests.api_requests import ApiRequests
from exporter.signals.requests.batch import split
from tests.e2e.operators.cluster import STATUS, OperatorCluster, rule
from tests.e2e.scene import GROUP
from tests.lab import kinds
from tests.unit.signals.requests.events import event, event_list

WHOLE_GROUP, EVERYTHING = [rule("*")], [rule("*", group="*")]
_numbers = itertools.count()


@pytest.fixture
def cluster(scene, widgets):
    with OperatorCluster(scene) as cluster:
        yield cluster


def answer(objects, manager, count=1):
    """Makes objects whose status this manager writes, and returns their names."""
    names = [f"object-{next(_numbers)}" for _ in range(count)]
    for name in names:
        objects.by(manager).patch_status(objects.create(name, spec={"size": 1}), phase="Ready")
    return names


def share(cluster, rules, *names):
    """Deployments on one account."""
    cluster.bind(cluster.role(rules), "shared")
    return [cluster.workload(name, account="shared") for name in names]


def named(cluster):
    return cluster.operators().get("Widget")


@pytest.mark.parametrize(
    ("manager", "name", "container"),
    [
        ("zeta", "zeta", {}),
        ("zeta-controller", "prod-zeta", {}),
        ("zeta-issuers", "prod-zeta", {}),
        ("ZetaOperator", "zeta-operator", {}),
        ("widget_reconciler", "zeta-widget", {}),
        ("pilot", "zeta", {"name": "pilot"}),
        ("pilot", "zeta", {"command": ["/bin/pilot", "--verbose"]}),
        ("pilot", "zeta", {"image": "registry:5000/team/pilot:1.2"}),
    ],
)
def test_the_writer_beats_better_rights_and_a_better_name(scene, widgets, cluster, manager, name, container):
    cluster.install("example-operator")
    cluster.install(name, WHOLE_GROUP, containers=[{"name": "app", "image": "app:1"} | container])
    assert named(cluster) == "example-operator"
    (only,) = answer(widgets, manager)
    assert named(cluster) == name
    scene.restart(order=reversed)
    assert named(cluster) == name
    widgets.delete(only)
    assert named(cluster) == name


@pytest.mark.parametrize("manager", ["manager", "controller", "main", "kopf", "Go-http-client", "OpenAPI-Generator"])
def test_a_name_that_any_program_may_have_outranks_nobody(widgets, cluster, manager):
    cluster.install("acme")
    cluster.install(manager.lower(), WHOLE_GROUP)
    answer(widgets, manager)
    assert named(cluster) == "acme"


@pytest.mark.parametrize(("rival", "expected"), [("mesh-controller", "controller"), ("sce-mesh-controller", None)])
def test_but_it_breaks_a_tie_unless_a_rival_abbreviates_the_group(widgets, cluster, rival, expected):
    share(cluster, WHOLE_GROUP, "controller", rival)
    assert named(cluster) is None
    answer(widgets, "controller")
    assert named(cluster) == expected


@pytest.mark.parametrize("tool", ["kubectl-edit", "k9s", "some-script"])
def test_a_one_off_write_moves_nothing(scene, widgets, cluster, tool):
    cluster.install("example-operator")
    cluster.install("zeta", WHOLE_GROUP)
    names = answer(widgets, "zeta", 6 if tool == "some-script" else 1)
    assert named(cluster) == "zeta"
    widgets.by(tool).patch_status(names[0], phase="Forced")
    assert named(cluster) == "zeta"
    scene.restart()
    assert named(cluster) == "zeta"


def test_a_writer_near_the_limit_does_not_come_and_go(widgets, cluster):
    cluster.install("zeta-operator")
    cluster.install("agent-of-nodes", kind=kinds.DAEMON_SET)
    answer(widgets, "zeta-operator")
    answer(widgets, "agent-of-nodes", 4)
    assert named(cluster) == "zeta-operator"
    answer(widgets, "agent-of-nodes", 4)
    assert named(cluster) == "zeta-operator"
    answer(widgets, "agent-of-nodes", 4)
    assert named(cluster) == "agent-of-nodes"


def test_an_anonymous_operator_does_not_lose_to_a_second_writer_that_signs(widgets, cluster):
    cluster.install("acme-operator")
    cluster.install("prober")
    widgets.by("prober").patch_status(answer(widgets, "manager")[0], reachable=True)
    assert named(cluster) == "acme-operator"


@pytest.mark.parametrize(
    ("manager", "expected"),
    [
        ("example-server", "example"),
        ("node-agent-server", "node-agent"),
        ("kopf", "example"),
        ("cluster-api-manager", "example"),
        ("kubectl-edit", None),
    ],
)
def test_rights_to_everything_count_once_status_is_written(widgets, cluster, manager, expected):
    share(cluster, EVERYTHING, "example")
    cluster.workload("node-agent", account="shared", kind=kinds.DAEMON_SET)
    cluster.install("cluster-version-operator", EVERYTHING)
    assert named(cluster) is None
    answer(widgets, manager)
    assert named(cluster) == expected


def test_a_tool_that_restores_or_applies_status_is_no_operator(scene, widgets, cluster):
    cluster.install("restorer", EVERYTHING)
    cluster.install("example-operator")
    scene.define("Plain", status=False).by("restorer").create("old", spec={"size": 1}, status={"phase": "Ready"})
    answer(widgets, "restorer")
    assert cluster.operators() == {"Widget": "example-operator"}


@pytest.mark.parametrize(("manager", "expected"), [("acme", "zeta"), ("webhook", "acme-webhook")])
def test_a_helper_is_the_operator_only_if_it_signs_as_one(widgets, cluster, manager, expected):
    share(cluster, STATUS, "zeta", "acme-webhook")
    answer(widgets, manager)
    assert named(cluster) == expected


def test_of_one_program_deployed_twice_on_one_account_neither_is_named(widgets, cluster):
    share(cluster, STATUS, "acme-controller", "acme-audit")
    answer(widgets, "acme")
    assert named(cluster) is None


def test_controllers_on_one_account_are_not_told_apart_by_the_products_name(cluster):
    share(cluster, STATUS, "example-controller", "broker-controller")
    assert named(cluster) is None


def test_a_node_agent_with_equal_rights_leaves_it_open_until_status_is_written(widgets, cluster):
    cluster.install("controller")
    cluster.install("speaker", kind=kinds.DAEMON_SET)
    assert named(cluster) is None
    answer(widgets, "speaker")
    assert named(cluster) == "speaker"


def test_different_controllers_are_not_told_apart_by_age(cluster):
    cluster.install("admit-controller", [*STATUS, rule("gadgets")])
    cluster.install("background-controller")
    assert named(cluster) is None


def test_rights_held_only_to_grant_them_go_to_the_one_that_gets_them(scene, cluster):
    scene.define("Bucket")
    cluster.install("example-operator", [*STATUS, rule("buckets", "buckets/status")])
    cluster.install("tenant-sidecar", cluster_wide=False)
    assert named(cluster) == "example-operator"
    cluster.of[kinds.DEPLOYMENT].delete("tenant-sidecar")
    cluster.install("entity-operator", cluster_wide=False)
    assert cluster.operators() == {"Widget": "entity-operator", "Bucket": "example-operator"}


def test_a_sibling_is_not_named_in_place_of_a_writer_that_is_gone(widgets, cluster):
    cluster.install("widget-controller", WHOLE_GROUP)
    cluster.bind(cluster.role(WHOLE_GROUP), "source-controller")
    answer(widgets, "source-controller")
    assert named(cluster) is None


def test_a_lease_ties_a_manager_to_its_holder(widgets, cluster):
    _, zeta = share(cluster, STATUS, "alpha", "zeta")
    answer(widgets, "pilot")
    assert named(cluster) is None
    cluster.renew(cluster.pod(zeta), manager="pilot")
    assert named(cluster) == "zeta"


@pytest.mark.parametrize(("manager", "expected"), [("kopf", "zeta-watcher"), ("user", None)])
def test_the_audit_log_ties_a_manager_to_an_account(scene, widgets, cluster, manager, expected):
    assembly = scene.assembly
    assembly.add(ApiRequests(scene.index, assembly.policy, assembly.operators, assembly.audit_feed))
    share(cluster, EVERYTHING, "zeta", "zeta-watcher")
    (name,) = answer(widgets, "kopf")
    assert named(cluster) is None
    write = event("patch", at=scene.now, query=f"fieldManager={manager}") | {
        "user": {"username": f"system:serviceaccount:{scene.namespace}:shared"},
        "objectRef": {"apiGroup": GROUP, "resource": "widgets", "namespace": scene.namespace, "name": name},
    }
    for raw in filter(None, list(split(event_list(write)))):
        assembly.audit_feed.take(raw)
    assert named(cluster) == expected
