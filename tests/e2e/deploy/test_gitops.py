"""An install by `helm template`, which cannot ask the cluster, and an upgrade from the released chart's values."""

from pathlib import Path

import pytest
import yaml

from tests.e2e.deploy.pod import Pod
from tests.lab import kinds, wait_for
from tests.lab.client import ApiError
from tests.lab.helm import VERSIONS, template

POPULAR = {"Certificate.cert-manager.io", "Application.argoproj.io", "HelmRelease.helm.toolkit.fluxcd.io"}
WITH_CREDENTIALS = "TriggerAuthentication.keda.sh"
RELEASED_VALUES = Path(__file__).with_name("values-0.1.0.yaml")


@pytest.fixture(scope="module")
def popular(site):
    defined = [site.admin.define(*name.split(".", 1)) for name in (*POPULAR, WITH_CREDENTIALS)]
    yield
    crds = site.admin.resource(kinds.CRD)
    for name in (f"{each.kind.plural}.{each.kind.group}" for each in defined):
        crds.delete(name)
        wait_for(lambda name=name: not crds.find(name))


def apply(site, namespace, *arguments):
    site.run("kubectl apply -f -", stdin=template(f"--namespace={site.namespace(namespace)}", *arguments).stdout)
    return site.plane.client(token=site.plane.service_account_token("reconcile-exporter", namespace))


def may_list(account, path):
    try:
        account.request("GET", path)
    except ApiError as error:
        assert str(error).startswith("403")
        return False
    return True


@pytest.mark.usefixtures("popular")
def test_it_sees_the_popular_kinds_with_no_further_step_and_is_calm_about_the_rest(site):
    account = apply(site, "gitops")
    with Pod(site.plane, "gitops") as pod:
        wait_for(lambda: pod.kinds(up=True) >= POPULAR | {"Pod", "Gateway.gateway.networking.k8s.io"})
        scrape = pod.scrape()
        notices = scrape.series("reconcile_exporter_watch_not_granted")
        not_granted = {"{kind}.{group}".format(**each.labels) for each in notices}
        assert pod.kinds(up=False) == not_granted >= {WITH_CREDENTIALS, "Topic.data.example"}
        assert not [each for each in scrape.series("reconcile_operator_info") if each.labels["operator"]]
        log = pod.log()
        assert (log.count("not granted"), log.count("Blind to")) == (1, 0)
    assert not may_list(account, "/api/v1/secrets")


def test_the_view_role_brings_its_kinds_and_everything_brings_secrets(site):
    # The lab has no controller to aggregate it.
    rule = {"apiGroups": ["data.example"], "resources": ["topics"], "verbs": ["list", "watch"]}
    site.admin.resource(kinds.CLUSTER_ROLE).patch("view", rules=[rule])
    viewer = apply(site, "viewer", "--set=rbac.view=true")
    wait_for(lambda: may_list(viewer, "/apis/data.example/v1/topics"))
    assert not may_list(viewer, "/api/v1/secrets")
    reader = apply(site, "reader", "--set=rbac.everything=true")
    wait_for(lambda: may_list(reader, "/api/v1/secrets"))


@pytest.mark.parametrize("version", VERSIONS)
def test_an_upgrade_that_reuses_the_released_values_gets_the_defaults_of_the_new_ones(site, tmp_path, version):
    # Of the old chart, Helm keeps only its values.
    (tmp_path / "Chart.yaml").write_text("{apiVersion: v2, name: reconcile-exporter, version: 0.1.0}")
    (tmp_path / "values.yaml").write_text(RELEASED_VALUES.read_text())
    namespace = site.namespace(f"upgraded-{VERSIONS.index(version)}")
    site.helm("install", "reconcile-exporter", tmp_path, "--namespace", namespace, version=version)
    upgrade = ("upgrade", "reconcile-exporter", "deploy/chart", "--namespace", namespace, "--dry-run=server", "-o=yaml")
    # Their defaults changed, and the old ones are reused.
    changed = "--set=prometheusRule.runbookBase=,resources.requests.cpu=100m,resources.requests.memory=192Mi"
    reused, reset = (
        yaml.safe_load(site.helm(*upgrade, changed, flag, version=version))["manifest"]
        for flag in ("--reuse-values", "--reset-values")
    )
    assert reused == reset
