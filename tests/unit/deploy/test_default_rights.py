"""What the chart grants when it cannot ask the cluster."""

import json

import msgspec
import pytest

from deploy.generate.popular import popular_groups
from exporter.common.api_groups import may_be_custom
from exporter.kube.model import Resource
from exporter.kube.selection import Selection
from exporter.operators.permissions import read_permissions
from tests.lab.helm import VERSIONS, render

POPULAR = popular_groups()


def resource(group, kind):
    return Resource(group, "v1", POPULAR[group].plural(kind), kind, True, custom=True, status_subresource=True)


GRANTED = [resource(name, kind) for name, group in POPULAR.items() for kind in group.kinds]
LEFT_OUT = [resource(name, kind) for name, group in POPULAR.items() for kind in group.left_out]


def readable(rules):
    pairs = {(rule["apiGroups"][0], name) for rule in rules for name in rule["resources"]}
    return [each for each in (*GRANTED, *LEFT_OUT) if pairs & {(each.group, each.plural), (each.group, "*")}]


@pytest.mark.parametrize("version", VERSIONS)
def test_the_default_reads_the_popular_kinds_and_none_that_holds_credentials(version):
    (rules,) = render(version=version).rules().values()
    assert readable(rules) == GRANTED
    assert {verb for rule in rules for verb in rule["verbs"]} == {"list", "watch"}
    assert all(may_be_custom(rule["apiGroups"][0]) for rule in rules if "*" in rule["resources"])
    assert not [rule for rule in rules if "*" in rule["apiGroups"] or "secrets" in rule["resources"]]


@pytest.mark.parametrize(
    "watch",
    [
        {"exclude": ("*.fluxcd.io", "certificate", "Service", "Kafka*.kafka.strimzi.io")},
        {"include": ("*.argoproj.io", "Gateway"), "exclude": ("*.istio.io",)},
    ],
)
def test_it_follows_include_and_exclude(watch):
    (rules,) = render(values={"config": {"watch": watch}}).rules().values()
    assert readable(rules) == list(filter(Selection(**watch).wants, GRANTED)) != GRANTED
    assert "*" not in json.dumps(rules)


def test_no_bulky_kind_is_among_them():
    assert all(map(Selection().wants, GRANTED))


def test_an_install_in_some_namespaces_asks_for_them_only_if_told_to():
    confined = {"config": {"watch": {"namespaces": ["shop"]}}}
    assert readable(render(values=confined).rules()["shop"]) == []
    assert readable(render("--set=rbac.popular=true", values=confined).rules()["shop"]) == GRANTED
    assert readable(render("--set=rbac.popular=false").rules()[None]) == []


@pytest.mark.parametrize("everything", [False, True])
def test_the_exporters_own_role_is_not_that_of_an_operator(everything):
    (rules,) = render(values={"rbac": {"everything": everything}}).rules().values()
    assert not read_permissions(msgspec.Raw(json.dumps(rules).encode())).may_write


def test_the_view_role_is_bound_only_where_the_exporter_watches():
    def bound(*arguments):
        bindings = render(*arguments).of("ClusterRoleBinding", "RoleBinding")
        return [each["metadata"].get("namespace") for each in bindings if each["roleRef"]["name"] == "view"]

    assert bound() == []
    assert bound("--set=rbac.view=true") == [None]
    assert bound("--set=rbac.view=true", "--set=config.watch.namespaces={a,b}") == ["a", "b"]
