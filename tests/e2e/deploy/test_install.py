"""The docs' commands on the real API server, and the real exporter with the rights that they give it."""

import base64
import shlex

import pytest
import urllib3

from tests.e2e.deploy.pod import Pod
from tests.lab import kinds, programs, wait_for
from tests.lab.client import ApiError
from tests.lab.helm import ROOT

INSTALL = (
    "helm install reconcile-exporter deploy/chart --namespace monitoring --create-namespace"
    " --set image.repository=$IMAGE --set prometheusRelease=kube-prometheus-stack"
)
GRANT = "reconcile-exporter rbac | kubectl apply -f -"
INSTALL_IN_A_NAMESPACE = (
    "helm install reconcile-exporter deploy/chart --namespace shop --set image.repository=$IMAGE"
    " --set 'config.watch.namespaces={shop}' --set 'config.watch.include={*.data.example}'"
)
GRANT_IN_A_NAMESPACE = (
    "reconcile-exporter rbac --release-namespace shop --namespaces shop --include '*.data.example' | kubectl apply -f -"
)
# Of "secret", at the lowest cost.
BCRYPT = "$2b$04$4CuZbAwjZ59XuyvLbHDJOO.2SjyCDfQh8x5cKRBm9.Oqh7IjI.abG"


def arguments_of(line):
    return shlex.split(line.replace("$IMAGE", "team/reconcile-exporter"))[1:]


def wait_until_blind_to_nothing(pod):
    wait_for(lambda: pod.kinds(up=False), lambda blind: not blind)
    return pod.kinds(up=True)


@pytest.mark.parametrize(
    ("page", "lines"),
    [("README.md", ()), ("docs/install.md", (INSTALL_IN_A_NAMESPACE, GRANT_IN_A_NAMESPACE))],
    ids=["readme", "manual"],
)
def test_these_are_the_commands_in_the_docs(page, lines):
    text = " ".join((ROOT / page).read_text().replace("\\\n", " ").split())
    assert [line for line in (INSTALL, GRANT, *lines) if line not in text] == []


def test_the_default_install_is_blind_to_nothing_and_one_step_grants_a_later_group(site):
    site.namespace("monitoring")
    assert GRANT in site.helm(*arguments_of(INSTALL))

    (rules,) = site.installed("monitoring").rules().values()
    assert not [rule for rule in rules if "*" in rule["apiGroups"]]
    assert {verb for rule in rules for verb in rule["verbs"]} == {"list", "watch"}
    account = site.plane.client(token=site.plane.service_account_token("reconcile-exporter", "monitoring"))
    for path in (
        "/api/v1/secrets",
        "/api/v1/configmaps",
        "/apis/kyverno.io/v1/admissionreports",
    ):
        with pytest.raises(ApiError, match=r"^403"):
            account.request("GET", path)

    with Pod(site.plane, "monitoring") as pod:
        seen = wait_until_blind_to_nothing(pod)
        assert {"Pod", "Secret.certs.example", "Gateway.gateway.networking.k8s.io"} <= seen

        site.admin.define("Cache", "later.example")
        wait_for(lambda: pod.scrape().total("reconcile_exporter_watch_errors_total", kind="Cache", reason="forbidden"))
        assert pod.kinds(up=False) == {"Cache.later.example"}
        site.run(GRANT)
        assert wait_until_blind_to_nothing(pod) == seen | {"Cache.later.example"}

    # Helm neither trips over the granted role nor takes it away, and looks the new kind up itself.
    site.helm("upgrade", "reconcile-exporter", "deploy/chart", "--namespace", "monitoring", "--set=rbac.popular=false")
    granted = site.admin.resource(kinds.CLUSTER_ROLE).get("reconcile-exporter:monitoring:granted")
    assert site.installed("monitoring").rules() == {None: granted["rules"]}

    site.run(GRANT.replace("apply", "delete"))
    assert not site.admin.resource(kinds.CLUSTER_ROLE_BINDING).find(granted["metadata"]["name"])


def test_the_admin_of_one_namespace_can_install_it_there(site):
    # What `admin` is aggregated from, and one operator's kinds.
    for role in ("admin", "edit", "view"):
        site.admin.resource(kinds.ROLE_BINDING, site.namespace("shop")).create(
            role,
            roleRef={"kind": "ClusterRole", "name": f"system:aggregate-to-{role}"},
            subjects=[{"kind": "User", "name": "tenant"}],
        )
    site.plane.grant("tenant", ["data.example", "jobs.data.example"], ["topics", "backups"], namespace="shop")
    site.topics.within("shop").create("orders")

    notes = site.helm(*arguments_of(INSTALL_IN_A_NAMESPACE), user="tenant", version=programs.HELM_3)
    assert GRANT_IN_A_NAMESPACE in notes
    assert "One step is left" in notes
    site.run(GRANT_IN_A_NAMESPACE, user="tenant")

    with Pod(site.plane, "shop") as pod:
        assert {"Pod", "Lease.coordination.k8s.io", "Topic.data.example"} <= wait_until_blind_to_nothing(pod)
        assert pod.scrape().total("reconcile_objects", kind="Topic") == 1


def test_the_plain_manifests_work_after_the_one_step(site):
    text = (ROOT / "deploy/manifests/exporter.yaml").read_text().replace("monitoring", site.namespace("plain"))
    site.run("kubectl apply -f -", stdin=text)
    site.run(GRANT.replace("rbac", "rbac --release-namespace plain"))
    with Pod(site.plane, "plain") as pod:
        assert "Topic.data.example" in wait_until_blind_to_nothing(pod)


def test_with_every_option_on_the_probes_the_scrape_and_the_canary_work(site):
    namespace = site.namespace("full")
    for kind in ("ServiceMonitor", "PrometheusRule"):
        site.admin.define(kind, "monitoring.coreos.com")
    wait_for(lambda: site.run("kubectl api-resources -o name").count(".monitoring.coreos.com") == 2)
    pair = site.plane.authority.server()
    secrets = site.admin.resource(kinds.SECRET, namespace)
    secrets.create("tls", stringData={"tls.crt": pair.certificate.read_text(), "tls.key": pair.key.read_text()})
    secrets.create("login", stringData={"username": "prometheus", "password": "secret"})
    secrets.create("audit", stringData={"token": "a-token-that-is-long-enough-to-be-safe"})
    topics = site.topics.within(namespace)
    topics.create("probe")
    topics.create("other")
    canary = {"kind": "Topic.data.example", "namespace": namespace, "name": "probe", "annotation": "poke"}
    values = {
        "config": {"watch": {"config_maps": True, "secrets": True}, "canaries": [canary]},
        "web": {"tlsSecret": "tls", "basicAuthUsers": {"prometheus": BCRYPT}},
        "serviceMonitor": {"basicAuthSecret": "login"},
        "audit": {"enabled": True, "tokenSecret": "audit", "tlsSecret": "tls", "service": {"clusterIP": "10.96.0.42"}},
        "networkPolicy": {"enabled": True, "auditFrom": [{"ipBlock": {"cidr": "10.0.0.0/24"}}]},
        "tolerations": [{"operator": "Exists"}],
        "priorityClassName": "system-cluster-critical",
        "podAnnotations": {"port": 9741},
    }
    site.install(namespace, release="ops", values=values)
    made = site.installed(namespace, "ops")
    assert made.one("PrometheusRule")
    (endpoint,) = made.one("ServiceMonitor")["spec"]["endpoints"]
    assert endpoint["tlsConfig"]["serverName"] == "ops-reconcile-exporter.full.svc"
    selectors = [endpoint["basicAuth"][key] for key in ("username", "password")]
    login = (secrets.get(each["name"])["data"][each["key"]] for each in selectors)
    headers = urllib3.make_headers(basic_auth=b":".join(map(base64.b64decode, login)).decode())

    with Pod(site.plane, namespace, "ops-reconcile-exporter") as pod:

        def scrape(**options):
            return pod.request("GET", endpoint["scheme"], endpoint["port"], "/metrics", **options)

        pod.wait_ready()
        assert scrape().status == 401
        for kind in ("ConfigMap", "Secret"):
            line = f'reconcile_exporter_watch_up{{group="",kind="{kind}"}} 1'.encode()
            wait_for(lambda line=line: line in scrape(headers=headers).data)
        batch = {"apiVersion": "audit.k8s.io/v1", "kind": "EventList", "items": []}
        token = {"Authorization": "Bearer a-token-that-is-long-enough-to-be-safe"}
        assert pod.request("POST", "https", "audit", "/audit", json=batch, headers=token).status < 300
        wait_for(lambda: "poke" in topics.get("probe")["metadata"].get("annotations", {}))

    account = site.plane.client(token=site.plane.service_account_token("ops-reconcile-exporter", namespace))
    with pytest.raises(ApiError, match=r"^403"):
        account.resource(topics.kind, namespace).patch("other", spec={})
