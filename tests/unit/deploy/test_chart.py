"""What the chart renders with no cluster, as for GitOps."""

import json
import re

import pytest
import yaml

from exporter.cli import main
from exporter.config import Config
from exporter.config.validation import validate
from tests.lab.helm import CHART, ROOT, VERSIONS, helm, render, template

OPERATOR_KINDS = [f"--api-versions=monitoring.coreos.com/v1/{kind}" for kind in ("ServiceMonitor", "PrometheusRule")]
AUDIT = {"enabled": True, "tokenSecret": "token"}
SHARD = {"name": "data", "groups": ["data.example"]}
CANARY = {"kind": "Topic.data.example", "namespace": "shop", "name": "probe", "annotation": "poke"}
PLURALS = {"plurals": {"Topic.data.example": "topics"}}


@pytest.mark.parametrize("version", VERSIONS)
def test_it_lints(version):
    result = helm("lint", "--strict", CHART, version=version)
    assert result.returncode == 0, result.stdout


def test_monitoring_objects_come_only_where_their_kinds_are_served():
    assert not render().of("ServiceMonitor", "PrometheusRule")
    assert not render(*OPERATOR_KINDS, "--set=config.watch.namespaces=shop").of("ServiceMonitor", "PrometheusRule")
    made = render(*OPERATOR_KINDS, "--set=prometheusRelease=kps").of("ServiceMonitor", "PrometheusRule")
    assert [each["metadata"]["labels"]["release"] for each in made] == ["kps", "kps"]


def test_each_dashboard_is_offered_to_grafana():
    def offered(label, *arguments):
        maps = [each for each in render(*arguments).of("ConfigMap") if each["metadata"]["labels"].get(label) == "1"]
        return {name: json.loads(text) for each in maps for name, text in each["data"].items()}

    files = {f"reconcile-exporter-{path.name}": json.loads(path.read_text()) for path in ROOT.glob("dashboards/*.json")}
    assert files
    assert offered("grafana_dashboard") == offered("board", "--set=dashboards.labels.board=1") == files


def test_the_servicemonitor_finds_every_pod_and_labels_it_with_its_shard():
    made = render(*OPERATOR_KINDS, values={"shards": [SHARD], "audit": AUDIT | {"fanOut": True}})
    monitor = made.one("ServiceMonitor")["spec"]
    wanted = monitor["selector"]["matchLabels"].items()
    (service,) = (each for each in made.of("Service") if wanted <= each["metadata"]["labels"].items())
    assert service["metadata"]["labels"][monitor["jobLabel"]] == "reconcile-exporter"
    (endpoint,) = monitor["endpoints"]
    assert [port["name"] for port in service["spec"]["ports"]] == [endpoint["port"]]
    (relabeling,) = endpoint["relabelings"]
    targets = []
    for deployment in made.of("Deployment"):
        labels = deployment["spec"]["template"]["metadata"]["labels"]
        assert service["spec"]["selector"].items() <= labels.items()
        discovered = {"__meta_kubernetes_pod_label_" + re.sub(r"\W", "_", key): labels[key] for key in labels}
        targets.append({relabeling["targetLabel"]: discovered[relabeling["sourceLabels"][0]]})
    assert targets == [{"shard": "data"}, {"shard": "default"}]
    assert made.one("Service", "reconcile-exporter-pods")["spec"]["clusterIP"] == "None"


def test_a_canary_goes_to_the_shard_that_watches_it():
    other = CANARY | {"kind": "Deployment.apps"}
    values = {"shards": [SHARD], "rbac": PLURALS, "config": {"canaries": [CANARY, other]}}
    made = render(values=values)
    for name, canary in (("reconcile-exporter-data", CANARY), ("reconcile-exporter", other)):
        assert yaml.safe_load(made.one("ConfigMap", name)["data"]["config.yaml"]) == {"canaries": [canary]}
    assert [(rule["resources"], rule["resourceNames"], rule["verbs"]) for rule in made.rules()["shop"]] == [
        (["topics"], ["probe"], ["patch"]),
        (["deployments"], ["probe"], ["patch"]),
    ]


def test_groups_and_kinds_can_be_named():
    rbac = {"groups": ["multicluster.k8s.io"], "resources": ["extras.storage.k8s.io"]}
    default = render().rules()[None]
    added = [rule for rule in render(values={"rbac": rbac}).rules()[None] if rule not in default]
    assert added == [
        {"apiGroups": ["multicluster.k8s.io"], "resources": ["*"], "verbs": ["list", "watch"]},
        {"apiGroups": ["storage.k8s.io"], "resources": ["extras"], "verbs": ["list", "watch"]},
    ]


def test_the_config_reaches_the_exporter_and_a_change_replaces_the_pods():
    config = {
        "watch": {"exclude": "Pod", "secrets": None},
        "suspects": {"in_all": 10_000},
        "silences": [{"name": "yes", "faults": "fight"}, {"name": 2024}],
    }
    made = render(values={"config": config})
    written = yaml.safe_load(made.one("ConfigMap", "reconcile-exporter")["data"]["config.yaml"])
    assert validate(written, Config) == validate(config, Config)
    assert made.one("Deployment")["spec"]["template"] != render().one("Deployment")["spec"]["template"]


def test_a_list_or_map_whose_content_is_commented_out_is_empty():
    values = {"shards": None, "config": None, "podLabels": None, "extraArgs": None, "rbac": {"groups": None}}
    assert render(values=values) == render()


def test_the_page_is_given_the_command_that_grants_this_install():
    (container,) = render("--namespace=tools").one("Deployment")["spec"]["template"]["spec"]["containers"]
    (command,) = [argument for argument in container["args"] if argument.startswith("--web.grant-command=")]
    assert command.endswith(" --release-namespace tools | kubectl apply -f -")


def test_a_tag_that_is_a_number_stays_whole():
    (container,) = render(values={"image": {"tag": 20261225}}).one("Deployment")["spec"]["template"]["spec"][
        "containers"
    ]
    assert container["image"] == "reconcile-exporter:20261225"


def test_a_network_policy_with_no_peers_admits_nobody():
    policy = render(values={"networkPolicy": {"enabled": True, "metricsFrom": []}}).one("NetworkPolicy")["spec"]
    assert policy["ingress"] == []
    assert "Ingress" in policy["policyTypes"]


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"replicaCount": 2}, "replicaCount"),
        ({"config": {"watch": {"secret": True}}}, "secret"),
        ({"config": {"watch": {"secrets": "false"}}}, "secrets"),
        ({"config": {"watch": {"namespaces": ["Shop!"]}}}, "namespaces"),
        ({"image": {"repository": "mine:1.0"}}, "repository"),
        ({"extraArgs": ["--namespaces=shop"]}, "extraArgs"),
        ({"prometheusRule": {"thresholds": {"rollout_after": "soon"}}}, "rollout_after"),
        ({"prometheusRule": {"disabled": ["OperatorHotloop"]}}, "OperatorHotLoop"),
        ({"prometheusRule": {"enabled": True, "alertLabels": {"cluster": "prod"}}}, "external label"),
        ({"rbac": {"groups": ["*"]}}, "groups"),
        ({"rbac": {"groups": ["*.fluxcd.io"]}}, "rbac --output values --include '*.fluxcd.io'"),
        ({"rbac": {"groups": [""]}}, "groups"),
        ({"rbac": {"groups": ["apps"]}}, "groups"),
        ({"rbac": {"groups": ["certificates.k8s.io"]}}, "built into Kubernetes"),
        ({"rbac": {"resources": ["secrets"]}}, "resources"),
        ({"config": {"canaries": [CANARY]}}, "rbac.plurals"),
        ({"config": {"canaries": [CANARY], "watch": {"namespaces": ["a"]}}, "rbac": PLURALS}, "is outside"),
        ({"config": {"canaries": [CANARY | {"kind": "Job.batch", "namespace": ""}]}}, "needs a namespace"),
        ({"shards": [SHARD | {"name": "default"}]}, "is taken"),
        ({"shards": [SHARD | {"groups": ["k8s.io"]}]}, "covers the built-in"),
        ({"shards": [SHARD, {"name": "sub", "groups": ["sub.data.example"]}]}, "already covers sub.data.example"),
        ({"audit": {"enabled": True}}, "audit.tokenSecret"),
        ({"audit": AUDIT, "replicas": 2}, "each of the 2 Pods needs every event"),
        ({"audit": AUDIT, "shards": [SHARD | {"replicas": 2}]}, "each of the 3 Pods needs every event"),
        ({"audit": AUDIT | {"fanOut": True, "service": {"type": "NodePort"}}}, "headless"),
        ({"audit": AUDIT, "networkPolicy": {"enabled": True}}, "networkPolicy.auditFrom"),
        ({"web": {"basicAuthUsers": {"me": "plain"}}}, "basicAuthUsers"),
        (
            {"web": {"basicAuthUsers": {"me": "$2b$04$" + "a" * 53}}, "serviceMonitor": {"enabled": True}},
            "serviceMonitor.basicAuthSecret",
        ),
    ],
)
def test_a_mistake_is_refused_with_its_cause(values, cause):
    result = template(values=values)
    assert result.returncode == 1
    assert cause in result.stderr
    assert "executing" not in result.stderr


def history_volume(deployment):
    spec = deployment["spec"]["template"]["spec"]
    (container,) = spec["containers"]
    mounts = {f"--storage.path={each['mountPath']}": each for each in container["volumeMounts"]}
    (mount,) = filter(None, map(mounts.get, container["args"]))
    assert not mount.get("readOnly")
    return next(volume for volume in spec["volumes"] if volume["name"] == mount["name"])


def test_the_history_is_on_an_empty_dir_unless_a_claim_is_asked_for():
    made = render()
    assert "emptyDir" in history_volume(made.one("Deployment"))
    assert not made.of("PersistentVolumeClaim")


def test_each_shard_gets_a_claim_of_its_own_that_its_user_can_write_to():
    values = {"shards": [SHARD], "storage": {"claim": {"enabled": True, "storageClass": "fast"}}}
    made = render(values=values)
    claims = {each["metadata"]["name"]: each["spec"]["storageClassName"] for each in made.of("PersistentVolumeClaim")}
    used = [history_volume(each)["persistentVolumeClaim"]["claimName"] for each in made.of("Deployment")]
    assert len(used) == 2
    assert claims == dict.fromkeys(used, "fast")
    for deployment in made.of("Deployment"):
        assert deployment["spec"]["strategy"] == {"type": "Recreate"}
        assert deployment["spec"]["template"]["spec"]["securityContext"]["fsGroup"] == 65532
    for deployment in render("--api-versions=security.openshift.io/v1", values=values).of("Deployment"):
        assert "fsGroup" not in deployment["spec"]["template"]["spec"]["securityContext"]


def test_a_claim_is_refused_for_several_replicas():
    result = helm("template", CHART, "--set=storage.claim.enabled=true,replicas=2")
    assert "a history has one writer" in result.stderr


def test_only_a_setting_that_needs_a_restart_replaces_the_pods():
    def pod(**values):
        return render(values=values).one("Deployment")["spec"]["template"]

    reloaded = pod(config={"silences": [{"namespace": "a"}]}, prometheusRule={"thresholds": {"loop_rate": 2}})
    assert pod() == reloaded != pod(config={"team_keys": ["team"]})


def test_namespaces_may_be_read_only_where_teams_are_looked_for():
    def may_read(**config):
        return any(
            "namespaces" in rule["resources"]
            for rules in render(values={"config": config}).rules().values()
            for rule in rules
        )

    assert (may_read(), may_read(team_keys=["team"])) == (False, True)
    assert not may_read(team_keys=["team"], watch={"namespaces": ["shop"]})


@pytest.mark.parametrize(("wait", "status"), [("1h", 0), ("soon", 1)])
def test_check_config_reads_the_manifests(tmp_path, capsys, wait, status):
    made = helm("template", CHART, *OPERATOR_KINDS, f"--set=config.patience[0].kind=A,config.patience[0].wait={wait}")
    (tmp_path / "all.yaml").write_text(made.stdout)
    assert main(["check-config", str(tmp_path / "all.yaml")]) == status
    assert ("patience[0].wait" in capsys.readouterr().err) == bool(status)
