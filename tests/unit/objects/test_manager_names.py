"""Kubernetes' own components, under the names that distributions give them, never pass for an operator."""

import pytest

from exporter.objects.authorship import ByOperator, child_written
from exporter.objects.managers import is_general_tool, is_kubectl_or_kubernetes
from tests.unit.objects.test_managers import entry, version
from tests.unit.objects.versions import writes_of

KUBERNETES = [
    *("kube-controller-manager", "cloud-controller-manager", "kubelet", "kubelet.exe"),
    *("kubelite", "hyperkube", "microshift", "k0s", "k0s.exe"),
    *("k3s", "k3s-supervisor@node-1.example.com", "rke2", "rke2.exe", "rke2-supervisor@node-1"),
    *("openshift-apiserver", "openshift-controller-manager", "route-controller-manager", "cluster-policy-controller"),
    "openshift.io/image-registry-pull-secrets_service-account-controller",
    *("kubectl", "kubectl.exe", "kubectl-client-side-apply", "oc", "oc.exe"),
]
# Their names only begin or end like those above. The last is the operator of k3s's HelmCharts.
OPERATORS = [
    *("ocs-operator", "k0smotron", "k3s-operator", "rke2-control-plane", "kubelet-csr-approver", "kube-arangodb"),
    *("openshift-gitops-operator", "controller-manager", "capi-controller-manager", "helm-controller@node-1"),
]


def as_work_on_a_child(manager):
    _, (write,) = writes_of(version([entry(manager, 1, "a")], a=1), version([entry(manager, 2, "a")], a=2))
    return child_written(write, write.record)


@pytest.mark.parametrize("manager", KUBERNETES)
def test_a_write_by_kubernetes_is_not_the_operators(manager):
    assert as_work_on_a_child(manager) is ByOperator.NO


@pytest.mark.parametrize("manager", OPERATORS)
def test_a_write_under_a_similar_name_is(manager):
    assert as_work_on_a_child(manager) is ByOperator.SURELY
    assert not is_general_tool(manager)


def test_the_manifest_applier_of_k3s_is_a_deploy_tool():
    assert is_general_tool("deploy@node-1")
    assert not is_kubectl_or_kubernetes("deploy@node-1")
