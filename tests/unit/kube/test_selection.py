import pytest

from exporter.kube.model import Resource
from exporter.kube.selection import Selection


def custom(name, namespaced=True):
    kind, _, group = name.partition(".")
    return Resource(group, "v1", kind.lower() + "s", kind, namespaced)


def built_ins(**options):
    return {resource.kind: resource for resource in Selection(**options).built_ins()}


@pytest.mark.parametrize(
    ("name", "include", "exclude", "wanted"),
    [
        ("Widget.a.test", (), (), True),
        ("Widget.a.test", ("*.A.TEST",), (), True),
        ("Widget.a.test", ("*.b.test",), (), False),
        ("Widget.a.test", ("Widget.a.test",), ("widget.*",), False),
        ("Widget.a.test", ("widget",), (), True),
        ("Widget.a.test", (), ("Widget",), False),
        ("Widget.a.test", (), ("Widge", "a.test", "Widget."), True),
        ("Service.serving.test", (), ("Service",), True),
        ("Service.serving.test", ("Service",), ("Ingress",), True),
        ("PolicyReport.wgpolicyk8s.io", ("PolicyReport",), (), True),
        ("PolicyReport.wgpolicyk8s.io", (), (), False),
        ("PolicyReport.wgpolicyk8s.io", ("*", "*.*"), (), False),
        ("PolicyReport.wgpolicyk8s.io", ("*", "policyreport.*"), (), True),
        ("PolicyReport.wgpolicyk8s.io", ("policyreport.*",), ("*.io",), False),
        ("VulnerabilityReport.aquasecurity.github.io", (), (), False),
        ("AdmissionReport.kyverno.io", (), (), False),
        ("ClusterPolicy.kyverno.io", (), (), True),
        ("CiliumEndpoint.cilium.io", (), (), False),
        ("CiliumNetworkPolicy.cilium.io", (), (), True),
    ],
)
def test_globs_choose_custom_kinds(name, include, exclude, wanted):
    assert Selection(include=include, exclude=exclude).wants(custom(name)) is wanted


def test_include_leaves_built_ins_alone():
    assert built_ins(include=("*.a.test",)) == built_ins()


@pytest.mark.parametrize("glob", ["Pod", "pod.", "Pod.*"])
def test_a_core_kind_is_excluded_with_or_without_its_dot(glob):
    assert built_ins().keys() - built_ins(exclude=(glob,)).keys() == {"Pod"}


def test_config_maps_and_secrets_are_opt_in():
    assert not {"ConfigMap", "Secret"} & built_ins(include=("Secret", "ConfigMap")).keys()
    opted_in = built_ins(config_maps=True, secrets=True)
    assert (opted_in["ConfigMap"].metadata_only, opted_in["Secret"].metadata_only) == (False, True)


def test_namespaces_leave_out_cluster_scoped_kinds():
    selection = Selection(namespaces=("a", "b", "a"))
    assert selection.scopes == ("a", "b")
    assert not selection.wants(custom("Widget.a.test", namespaced=False))
    assert {resource.namespaced for resource in selection.built_ins()} == {True}
