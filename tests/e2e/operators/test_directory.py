"""Each kind gets the right operator, even beside workloads with similar permissions."""

import itertools

import pytest

from exporter.common.errors import UserError
from exporter.config import load_config
from exporter.objects.intake import Intake
from exporter.operators.directory import GRACE_SECONDS, Operator
from tests.e2e.operators.cluster import RBAC_AND_WORKLOADS, READ, STATUS, OperatorCluster, rule
from tests.e2e.scene import GROUP
from tests.lab import kinds

EVERYTHING = rule("*")


@pytest.fixture
def cluster(scene, widgets):
    with OperatorCluster(scene) as cluster:
        yield cluster


@pytest.mark.parametrize("kind", [kinds.DEPLOYMENT, kinds.STATEFUL_SET, kinds.DAEMON_SET], ids=lambda kind: kind.name)
def test_each_sort_of_workload_can_be_the_operator(scene, cluster, kind):
    assert cluster.operators() == {}
    cluster.install("acme", kind=kind)
    expected = {("Widget", GROUP, scene.namespace, "acme"): 1}
    assert scene.series("reconcile_operator_info", "kind", "group", "operator_namespace", "operator") == expected
    assert scene.assembly.operators.primary(scene.index.kinds[GROUP, "Widget"]) == Operator(scene.namespace, "acme")
    assert cluster.user("acme") == "acme"


DECOY_RULES = {
    "gitops": [rule("*", group="*")],
    "any-status": [rule("*/status", "widgets", "widgets/status", group="*")],
    "viewer": [rule("widgets", "widgets/status", verbs=READ)],
    "editor": [rule("widgets")],
    "instance-agent": [rule("widgets", "widgets/status", resourceNames=["main"])],
    "other-group": [rule("widgets", "widgets/status", group="other.example.com")],
    "no-such-pattern": [rule("widgets", "widgets/*")],
    "no-rules": None,
}


@pytest.mark.parametrize("decoy", DECOY_RULES)
def test_permissions_that_make_no_operator(cluster, decoy):
    cluster.workload("a-widget-controller")
    cluster.bind(cluster.role(DECOY_RULES[decoy]), "a-widget-controller")
    assert cluster.operators() == {}
    assert cluster.user("a-widget-controller") is None
    cluster.install("zeta")
    assert cluster.operators() == {"Widget": "zeta"}


@pytest.mark.parametrize("resources", [["*"], ["widgets", "*/status"], ["widgets/status"]], ids=" ".join)
def test_wildcards_under_a_named_group_count_as_the_server_counts_them(cluster, resources):
    cluster.install("acme", [rule(*resources)])
    assert cluster.operators() == {"Widget": "acme"}
    assert cluster.server_allows_status("acme")


def test_the_server_knows_no_wildcard_for_subresources(cluster):
    cluster.install("acme", DECOY_RULES["no-such-pattern"])
    cluster.install("later", STATUS)
    assert cluster.server_allows_status("later")
    assert not cluster.server_allows_status("acme", wait=False)


@pytest.mark.parametrize(
    "weaker",
    [
        {"rules": [EVERYTHING]},
        {"rules": [rule("widgets", "*/status")]},
        {"rules": [rule("widgets/status", verbs=["patch"])]},
        {"rules": STATUS, "cluster_wide": False},
    ],
    ids=["whole group", "any status", "no watch", "one namespace"],
)
def test_better_evidence_beats_age_and_name(cluster, weaker):
    cluster.install("a-widget-controller", **weaker)
    cluster.install("zeta")
    assert cluster.operators() == {"Widget": "zeta"}
    assert cluster.user("a-widget-controller") == "a-widget-controller"
    assert cluster.tracked() == {"zeta"}


def test_without_a_status_subresource_a_role_and_a_wildcard_together_reach_everywhere(scene, cluster):
    scene.define("Plain", status=False)
    cluster.install("acme-plainset-controller", [rule("plains")])
    cluster.install("acme-plain-controller", [rule("plains")], cluster_wide=False)
    assert cluster.operators() == {"Plain": "acme-plainset-controller"}
    cluster.bind(cluster.role([rule("*", group="*")]), "acme-plain-controller")
    assert cluster.operators() == {"Plain": "acme-plain-controller"}


def test_permission_on_finalizers_tells_the_reconciler_from_a_tool_that_restores_status(cluster):
    cluster.install("a-restorer")
    cluster.install("zeta", [*STATUS, rule("widgets/finalizers", verbs=["update"])])
    assert cluster.operators() == {"Widget": "zeta"}


def test_permissions_aggregated_into_the_roles_for_people_make_no_operator(scene, cluster):
    # Seen by the index only: the shared server's own `edit` must stay as it is.
    cluster.workload("pipeline")
    edit = scene.client.resource(kinds.CLUSTER_ROLE).get("edit")
    scene.saw(kinds.CLUSTER_ROLE, edit | {"rules": [EVERYTHING]})
    cluster.bind(edit, "pipeline", cluster_wide=False)
    assert cluster.operators() == {}
    assert cluster.user("pipeline") is None


def test_an_operators_own_aggregated_role_counts_once_it_is_filled(cluster):
    cluster.role(STATUS, metadata={"labels": {"aggregate-to": cluster.scene.namespace}})
    selectors = [{"matchLabels": {"aggregate-to": cluster.scene.namespace}}]
    aggregate = cluster.role(None, aggregationRule={"clusterRoleSelectors": selectors})
    cluster.workload("acme")
    cluster.bind(aggregate, "acme")
    assert cluster.operators() == {}
    cluster.of[kinds.CLUSTER_ROLE].by("clusterrole-aggregation-controller").patch(aggregate, rules=STATUS)
    assert cluster.operators() == {"Widget": "acme"}


def test_a_namespaced_grant_serves_namespaced_kinds_only(scene, cluster):
    scene.define("Planet", namespaced=False)
    cluster.workload("acme")
    cluster.bind(cluster.role([EVERYTHING]), "acme", cluster_wide=False)
    assert cluster.operators() == {"Widget": "acme"}


def test_a_role_is_not_a_cluster_role_of_the_same_name(cluster):
    role = cluster.role(STATUS, cluster_wide=False)
    cluster.workload("acme")
    cluster.bind(role | {"kind": "ClusterRole"}, "acme", cluster_wide=False)
    assert cluster.operators() == {}


def test_one_operator_for_many_kinds_also_one_defined_later(scene, cluster):
    cluster.install("acme", [EVERYTHING])
    assert cluster.operators() == {"Widget": "acme"}
    later = scene.define("HelmRelease")
    assert cluster.operators() == {"Widget": "acme", "HelmRelease": "acme"}
    assert scene.series("reconcile_operator_desired_pods", "operator") == {"acme": 1}
    scene.streams.pop(later.kind).close()
    assert cluster.operators() == {"Widget": "acme"}


def test_of_two_equal_operators_the_older_is_primary_in_any_order_of_lists(scene, cluster):
    older = cluster.install("zeta")
    cluster.wait_until_later_than(older)
    cluster.install("alpha")
    assert cluster.operators() == {"Widget": "zeta"}
    assert cluster.tracked() == {"alpha", "zeta"}
    assert cluster.user("alpha") == "alpha"
    cluster.of[kinds.DEPLOYMENT].scale("zeta", replicas=0)
    for turn, order in itertools.product(range(len(scene.streams)), (list, lambda kinds: kinds[::-1])):
        scene.restart(order=lambda kinds, n=turn, order=order: order([*kinds][n:] + [*kinds][:n]))
        assert cluster.operators() == {"Widget": "zeta"}


def test_peers_that_each_serve_a_namespace_are_tracked_but_neither_is_named(cluster):
    cluster.install("tenant-a", cluster_wide=False)
    cluster.install("tenant-b", cluster_wide=False)
    assert cluster.operators() == {}
    assert cluster.tracked() == {"tenant-a", "tenant-b"}


def test_names_tell_apart_controllers_that_share_one_broad_role(scene, cluster):
    scene.define("HelmRelease")
    scene.define("Bucket")
    role = cluster.role([EVERYTHING])
    for name in ("helm-controller", "widget-controller"):
        cluster.workload(name)
        cluster.bind(role, name)
    assert cluster.operators() == {"Widget": "widget-controller", "HelmRelease": "helm-controller"}


def test_without_a_status_subresource_it_must_write_and_watch(scene, cluster):
    scene.define("Plain", status=False)
    cluster.install("restorer", [rule("plains", verbs=["list", "create", "patch"])])
    cluster.install("plain-ui", [rule("plains")])
    assert cluster.operators() == {}
    cluster.install("acme", [rule("plains", verbs=["update"])])
    cluster.bind(cluster.role([rule("*", group="*", verbs=READ)]), "acme")
    assert cluster.operators() == {"Plain": "acme"}
    cluster.install("portal", [rule("plains")])
    assert cluster.operators() == {}


@pytest.mark.parametrize(
    ("subject", "found"),
    [
        (("User", "system:serviceaccount:{}:acme"), True),
        (("Group", "system:serviceaccounts:{}"), True),
        (("User", "acme"), False),
        (("Group", "system:serviceaccount:{}:acme"), False),
        (("Group", "system:serviceaccounts:elsewhere"), False),
        (("User", "system:serviceaccount:{}:*"), False),
    ],
)
def test_user_and_group_subjects(scene, cluster, subject, found):
    cluster.workload("acme")
    cluster.bind(cluster.role(STATUS), {"kind": subject[0], "name": subject[1].format(scene.namespace)})
    assert cluster.operators() == ({"Widget": "acme"} if found else {})


def test_a_grant_to_a_group_gives_way_to_one_by_name(scene, cluster):
    role = cluster.role(STATUS)
    for name in ("a-controller", "b-controller", "zeta"):
        cluster.workload(name)
    cluster.bind(role, {"kind": "Group", "name": "system:serviceaccounts"}, cluster_wide=False)
    cluster.bind(role, {"kind": "Group", "name": f"system:serviceaccounts:{scene.namespace}"})
    assert cluster.operators() == {}
    cluster.bind(role, "zeta")
    assert cluster.operators() == {"Widget": "zeta"}


def test_a_binding_without_a_workload_names_nobody_until_one_runs_as_it(cluster):
    cluster.bind(cluster.role(STATUS), "robot")
    cluster.workload("acme")
    assert cluster.operators() == {}
    cluster.of[kinds.DEPLOYMENT].patch("acme", spec={"template": {"spec": {"serviceAccountName": "robot"}}})
    assert cluster.operators() == {"Widget": "acme"}
    assert (cluster.user("robot"), cluster.user("acme")) == ("acme", None)


def test_a_webhook_that_shares_the_account_is_never_the_operator(cluster):
    cluster.workload("widget-operator-webhook", account="shared")
    cluster.workload("zeta", account="shared")
    cluster.bind(cluster.role(STATUS), "shared")
    assert cluster.operators() == {"Widget": "zeta"}
    assert cluster.user("shared") == "zeta"
    cluster.of[kinds.DEPLOYMENT].delete("zeta")
    assert cluster.operators() == {}
    assert cluster.user("shared") is None


def test_the_default_account_names_an_operator_only_where_one_stands_out(cluster):
    cluster.bind(cluster.role(STATUS), "default")
    cluster.workload("nginx", account="")
    assert cluster.user("default") == "nginx"
    cluster.workload("redis", account="")
    assert cluster.operators() == {}
    assert cluster.user("default") is None
    cluster.workload("acme-operator", account="")
    assert cluster.operators() == {"Widget": "acme-operator"}
    assert cluster.tracked() == {"acme-operator"}


def test_lost_permissions_keep_the_name_through_an_upgrade_and_the_user_for_good(scene, cluster):
    role = cluster.role(STATUS)
    cluster.install("runner-up", [EVERYTHING])
    cluster.workload("acme")
    binding = cluster.bind(role, "acme")
    assert cluster.operators() == {"Widget": "acme"}
    cluster.of[kinds.CLUSTER_ROLE_BINDING].delete(binding["metadata"]["name"])
    scene.wait(GRACE_SECONDS - 2)
    assert cluster.operators() == {"Widget": "acme"}
    scene.wait(4)
    assert cluster.operators() == {"Widget": "runner-up"}
    scene.wait(7200)
    assert cluster.user("acme") == "acme"
    cluster.of[kinds.DEPLOYMENT].delete("acme")
    assert cluster.user("acme") is None


@pytest.mark.parametrize("kind", RBAC_AND_WORKLOADS, ids=lambda kind: kind.name)
def test_nobody_is_named_while_rbac_or_workloads_are_unwatched_or_excluded(scene, cluster, kind):
    cluster.install("acme")
    assert cluster.operators() == {"Widget": "acme"}
    scene.streams[kind].down("forbidden")
    assert (cluster.operators(), cluster.tracked()) == ({}, set())
    assert scene.assembly.operators.primary(scene.index.kinds[GROUP, "Widget"]) is None
    assert cluster.user("acme") == "acme"
    scene.relist(kind)
    assert cluster.operators() == {"Widget": "acme"}
    scene.streams[kind].close()
    assert cluster.operators() == {}


def test_when_namespace_scoped_roles_alone_decide(scene, cluster):
    cluster.install("status-poster", [rule("widgets/status", verbs=["patch"])], cluster_wide=False)
    for kind in RBAC_AND_WORKLOADS:
        resource = scene.index.kinds[kind.group, kind.name].resource
        scene.streams.pop(kind).close()
        if kind.namespaced:
            scene.streams[kind] = Intake(scene.index, resource, scene.namespace)
    scene.relist()
    assert cluster.operators() == {}
    cluster.install("acme", cluster_wide=False)
    assert cluster.operators() == {"Widget": "acme"}


def test_config_states_the_operator_whatever_rbac_says(scene, cluster):
    cluster.install("acme")
    cluster.workload("admin-bound")
    scene.restart(operators=[{"kind": f"*.{GROUP.upper()}", "namespace": scene.namespace, "name": "admin-bound"}])
    scene.streams[kinds.CLUSTER_ROLE].down("forbidden")
    assert cluster.operators() == {"Widget": "admin-bound"}
    assert cluster.tracked() == {"admin-bound"}
    assert cluster.user("admin-bound") == "admin-bound"
    scene.relist()
    cluster.of[kinds.DEPLOYMENT].delete("admin-bound")
    assert (cluster.operators(), cluster.tracked()) == ({}, set())


def test_a_stated_operator_is_named_where_workloads_cannot_be_seen(scene, cluster):
    scene.restart(operators=[{"kind": "Widget", "namespace": "unseen", "name": "acme"}])
    assert cluster.operators() == {}
    scene.streams[kinds.DEPLOYMENT].close()
    assert (cluster.operators(), cluster.tracked()) == ({"Widget": "acme"}, set())


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("{kind: Widget, name: acme}", r"operators\[0\]: expected the key `namespace`"),
        ("{kind: Widget, namespace: x, name: deployment/acme}", r"operators\[0\]\.name: expected a whole name"),
    ],
)
def test_a_wrong_config_entry_names_its_key(tmp_path, entry, message):
    path = tmp_path / "config.yaml"
    path.write_text(f"operators: [{entry}]")
    with pytest.raises(UserError, match=message):
        load_config(str(path))
