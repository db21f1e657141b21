"""Finding each kind's operator, past the decoys."""

import itertools

import pytest

from exporter.common.errors import UserError
from exporter.config import load_config
from exporter.objects.intake import Intake
from exporter.operators.directory import GRACE_SECONDS, Operator
from tests.e2e.operators.site import EVIDENCE, READ, STATUS, Site, rule
from tests.e2e.scene import GROUP
from tests.lab import kinds

EVERYTHING = rule("*")


@pytest.fixture
def site(scene, widgets):
    with Site(scene) as site:
        yield site


@pytest.mark.parametrize("kind", [kinds.DEPLOYMENT, kinds.STATEFUL_SET, kinds.DAEMON_SET], ids=lambda kind: kind.name)
def test_each_sort_of_workload_can_be_the_operator(scene, site, kind):
    assert site.operators() == {}
    site.install("acme", kind=kind)
    expected = {("Widget", GROUP, scene.namespace, "acme"): 1}
    assert scene.series("reconcile_operator_info", "kind", "group", "operator_namespace", "operator") == expected
    assert scene.assembly.operators.primary(scene.index.kinds[GROUP, "Widget"]) == Operator(scene.namespace, "acme")
    assert site.user("acme") == "acme"


NO_OPERATORS = {
    "gitops": [rule("*", group="*")],
    "any-status": [rule("*/status", "widgets", "widgets/status", group="*")],
    "viewer": [rule("widgets", "widgets/status", verbs=READ)],
    "editor": [rule("widgets")],
    "instance-agent": [rule("widgets", "widgets/status", resourceNames=["main"])],
    "other-group": [rule("widgets", "widgets/status", group="other.example.com")],
    "no-such-pattern": [rule("widgets", "widgets/*")],
    "no-rules": None,
}


@pytest.mark.parametrize("decoy", NO_OPERATORS)
def test_rights_that_make_no_operator(site, decoy):
    site.workload("a-widget-controller")
    site.bind(site.role(NO_OPERATORS[decoy]), "a-widget-controller")
    assert site.operators() == {}
    assert site.user("a-widget-controller") is None
    site.install("zeta")
    assert site.operators() == {"Widget": "zeta"}


@pytest.mark.parametrize("resources", [["*"], ["widgets", "*/status"], ["widgets/status"]], ids=" ".join)
def test_wildcards_under_a_named_group_count_as_the_server_counts_them(site, resources):
    site.install("acme", [rule(*resources)])
    assert site.operators() == {"Widget": "acme"}
    assert site.server_allows_status("acme")


def test_the_server_knows_no_wildcard_for_subresources(site):
    site.install("acme", NO_OPERATORS["no-such-pattern"])
    site.install("later", STATUS)
    assert site.server_allows_status("later")
    assert not site.server_allows_status("acme", wait=False)


@pytest.mark.parametrize(
    "lesser",
    [
        {"rules": [EVERYTHING]},
        {"rules": [rule("widgets", "*/status")]},
        {"rules": [rule("widgets/status", verbs=["patch"])]},
        {"rules": STATUS, "cluster_wide": False},
    ],
    ids=["whole group", "any status", "no watch", "one namespace"],
)
def test_better_evidence_beats_age_and_name(site, lesser):
    site.install("a-widget-controller", **lesser)
    site.install("zeta")
    assert site.operators() == {"Widget": "zeta"}
    assert site.user("a-widget-controller") == "a-widget-controller"
    assert site.followed() == {"zeta"}


def test_without_a_status_subresource_a_role_and_a_wildcard_together_reach_everywhere(scene, site):
    scene.define("Plain", status=False)
    site.install("acme-plainset-controller", [rule("plains")])
    site.install("acme-plain-controller", [rule("plains")], cluster_wide=False)
    assert site.operators() == {"Plain": "acme-plainset-controller"}
    site.bind(site.role([rule("*", group="*")]), "acme-plain-controller")
    assert site.operators() == {"Plain": "acme-plain-controller"}


def test_a_right_to_finalizers_tells_the_reconciler_from_a_tool_that_restores_status(site):
    site.install("a-restorer")
    site.install("zeta", [*STATUS, rule("widgets/finalizers", verbs=["update"])])
    assert site.operators() == {"Widget": "zeta"}


def test_rights_aggregated_into_the_roles_for_people_make_no_operator(scene, site):
    # Seen by the index only: the shared server's own `edit` must stay as it is.
    site.workload("pipeline")
    edit = scene.client.resource(kinds.CLUSTER_ROLE).get("edit")
    scene.saw(kinds.CLUSTER_ROLE, edit | {"rules": [EVERYTHING]})
    site.bind(edit, "pipeline", cluster_wide=False)
    assert site.operators() == {}
    assert site.user("pipeline") is None


def test_an_operators_own_aggregated_role_counts_once_it_is_filled(site):
    site.role(STATUS, metadata={"labels": {"aggregate-to": site.scene.namespace}})
    selectors = [{"matchLabels": {"aggregate-to": site.scene.namespace}}]
    aggregate = site.role(None, aggregationRule={"clusterRoleSelectors": selectors})
    site.workload("acme")
    site.bind(aggregate, "acme")
    assert site.operators() == {}
    site.of[kinds.CLUSTER_ROLE].by("clusterrole-aggregation-controller").patch(aggregate, rules=STATUS)
    assert site.operators() == {"Widget": "acme"}


def test_a_namespaced_grant_serves_namespaced_kinds_only(scene, site):
    scene.define("Planet", namespaced=False)
    site.workload("acme")
    site.bind(site.role([EVERYTHING]), "acme", cluster_wide=False)
    assert site.operators() == {"Widget": "acme"}


def test_a_role_is_not_a_cluster_role_of_the_same_name(site):
    role = site.role(STATUS, cluster_wide=False)
    site.workload("acme")
    site.bind(role | {"kind": "ClusterRole"}, "acme", cluster_wide=False)
    assert site.operators() == {}


def test_one_operator_for_many_kinds_also_one_defined_later(scene, site):
    site.install("acme", [EVERYTHING])
    assert site.operators() == {"Widget": "acme"}
    later = scene.define("HelmRelease")
    assert site.operators() == {"Widget": "acme", "HelmRelease": "acme"}
    assert scene.series("reconcile_operator_desired_pods", "operator") == {"acme": 1}
    scene.streams.pop(later.kind).close()
    assert site.operators() == {"Widget": "acme"}


def test_of_two_equal_operators_the_older_is_primary_in_any_order_of_lists(scene, site):
    older = site.install("zeta")
    site.wait_until_later_than(older)
    site.install("alpha")
    assert site.operators() == {"Widget": "zeta"}
    assert site.followed() == {"alpha", "zeta"}
    assert site.user("alpha") == "alpha"
    site.of[kinds.DEPLOYMENT].scale("zeta", replicas=0)
    for turn, order in itertools.product(range(len(scene.streams)), (list, lambda kinds: kinds[::-1])):
        scene.restart(order=lambda kinds, n=turn, order=order: order([*kinds][n:] + [*kinds][:n]))
        assert site.operators() == {"Widget": "zeta"}


def test_peers_that_each_serve_a_namespace_are_followed_but_neither_is_named(site):
    site.install("tenant-a", cluster_wide=False)
    site.install("tenant-b", cluster_wide=False)
    assert site.operators() == {}
    assert site.followed() == {"tenant-a", "tenant-b"}


def test_names_tell_apart_controllers_that_share_one_broad_role(scene, site):
    scene.define("HelmRelease")
    scene.define("Bucket")
    role = site.role([EVERYTHING])
    for name in ("helm-controller", "widget-controller"):
        site.workload(name)
        site.bind(role, name)
    assert site.operators() == {"Widget": "widget-controller", "HelmRelease": "helm-controller"}


def test_without_a_status_subresource_it_must_write_and_watch(scene, site):
    scene.define("Plain", status=False)
    site.install("restorer", [rule("plains", verbs=["list", "create", "patch"])])
    site.install("plain-ui", [rule("plains")])
    assert site.operators() == {}
    site.install("acme", [rule("plains", verbs=["update"])])
    site.bind(site.role([rule("*", group="*", verbs=READ)]), "acme")
    assert site.operators() == {"Plain": "acme"}
    site.install("portal", [rule("plains")])
    assert site.operators() == {}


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
def test_user_and_group_subjects(scene, site, subject, found):
    site.workload("acme")
    site.bind(site.role(STATUS), {"kind": subject[0], "name": subject[1].format(scene.namespace)})
    assert site.operators() == ({"Widget": "acme"} if found else {})


def test_a_grant_to_a_group_gives_way_to_one_by_name(scene, site):
    role = site.role(STATUS)
    for name in ("a-controller", "b-controller", "zeta"):
        site.workload(name)
    site.bind(role, {"kind": "Group", "name": "system:serviceaccounts"}, cluster_wide=False)
    site.bind(role, {"kind": "Group", "name": f"system:serviceaccounts:{scene.namespace}"})
    assert site.operators() == {}
    site.bind(role, "zeta")
    assert site.operators() == {"Widget": "zeta"}


def test_a_binding_without_a_workload_names_nobody_until_one_runs_as_it(site):
    site.bind(site.role(STATUS), "robot")
    site.workload("acme")
    assert site.operators() == {}
    site.of[kinds.DEPLOYMENT].patch("acme", spec={"template": {"spec": {"serviceAccountName": "robot"}}})
    assert site.operators() == {"Widget": "acme"}
    assert (site.user("robot"), site.user("acme")) == ("acme", None)


def test_a_webhook_that_shares_the_account_is_never_the_operator(site):
    site.workload("widget-operator-webhook", account="shared")
    site.workload("zeta", account="shared")
    site.bind(site.role(STATUS), "shared")
    assert site.operators() == {"Widget": "zeta"}
    assert site.user("shared") == "zeta"
    site.of[kinds.DEPLOYMENT].delete("zeta")
    assert site.operators() == {}
    assert site.user("shared") is None


def test_the_default_account_names_an_operator_only_where_one_stands_out(site):
    site.bind(site.role(STATUS), "default")
    site.workload("nginx", account="")
    assert site.user("default") == "nginx"
    site.workload("redis", account="")
    assert site.operators() == {}
    assert site.user("default") is None
    site.workload("acme-operator", account="")
    assert site.operators() == {"Widget": "acme-operator"}
    assert site.followed() == {"acme-operator"}


def test_lost_rights_keep_the_name_through_an_upgrade_and_the_user_for_good(scene, site):
    role = site.role(STATUS)
    site.install("runner-up", [EVERYTHING])
    site.workload("acme")
    binding = site.bind(role, "acme")
    assert site.operators() == {"Widget": "acme"}
    site.of[kinds.CLUSTER_ROLE_BINDING].delete(binding["metadata"]["name"])
    scene.wait(GRACE_SECONDS - 2)
    assert site.operators() == {"Widget": "acme"}
    scene.wait(4)
    assert site.operators() == {"Widget": "runner-up"}
    scene.wait(7200)
    assert site.user("acme") == "acme"
    site.of[kinds.DEPLOYMENT].delete("acme")
    assert site.user("acme") is None


@pytest.mark.parametrize("kind", EVIDENCE, ids=lambda kind: kind.name)
def test_nobody_is_named_while_evidence_is_blind_or_excluded(scene, site, kind):
    site.install("acme")
    assert site.operators() == {"Widget": "acme"}
    scene.streams[kind].down("forbidden")
    assert (site.operators(), site.followed()) == ({}, set())
    assert scene.assembly.operators.primary(scene.index.kinds[GROUP, "Widget"]) is None
    assert site.user("acme") == "acme"
    scene.relist(kind)
    assert site.operators() == {"Widget": "acme"}
    scene.streams[kind].close()
    assert site.operators() == {}


def test_confined_to_namespaces_roles_alone_tell(scene, site):
    site.install("status-poster", [rule("widgets/status", verbs=["patch"])], cluster_wide=False)
    for kind in EVIDENCE:
        resource = scene.index.kinds[kind.group, kind.name].resource
        scene.streams.pop(kind).close()
        if kind.namespaced:
            scene.streams[kind] = Intake(scene.index, resource, scene.namespace)
    scene.relist()
    assert site.operators() == {}
    site.install("acme", cluster_wide=False)
    assert site.operators() == {"Widget": "acme"}


def test_config_states_the_operator_whatever_rbac_says(scene, site):
    site.install("acme")
    site.workload("admin-bound")
    scene.restart(operators=[{"kind": f"*.{GROUP.upper()}", "namespace": scene.namespace, "name": "admin-bound"}])
    scene.streams[kinds.CLUSTER_ROLE].down("forbidden")
    assert site.operators() == {"Widget": "admin-bound"}
    assert site.followed() == {"admin-bound"}
    assert site.user("admin-bound") == "admin-bound"
    scene.relist()
    site.of[kinds.DEPLOYMENT].delete("admin-bound")
    assert (site.operators(), site.followed()) == ({}, set())


def test_a_stated_operator_is_named_where_workloads_cannot_be_seen(scene, site):
    scene.restart(operators=[{"kind": "Widget", "namespace": "unseen", "name": "acme"}])
    assert site.operators() == {}
    scene.streams[kinds.DEPLOYMENT].close()
    assert (site.operators(), site.followed()) == ({"Widget": "acme"}, set())


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("{kind: Widget, name: acme}", r"operators\[0\]: expected the key `namespace`"),
        ("{kind: Widget, namespace: x, name: deployment/acme}", r"operators\[0\]\.name: expected text matching"),
    ],
)
def test_a_wrong_statement_names_its_key(tmp_path, entry, message):
    path = tmp_path / "config.yaml"
    path.write_text(f"operators: [{entry}]")
    with pytest.raises(UserError, match=message):
        load_config(str(path))
