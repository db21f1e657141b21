import json

import pytest
import yaml

from tests.lab import kinds, wait_for
from tests.lab.helm import Manifests, render
from tests.lab.process import free_port

WITH_CONFIG = "reconcile-exporter rbac --config.file /dev/stdin"
TOPIC = {"kind": "topic.data.example", "namespace": "a", "name": "probe", "annotation": "poke"}
ISSUER = {"kind": "Issuer.certs.example", "name": "probe", "annotation": "poke"}


def subjects(manifests):
    return [binding["subjects"] for binding in manifests.of("ClusterRoleBinding", "RoleBinding")]


@pytest.mark.parametrize(
    ("config", "namespaces"),
    [
        ({"watch": {"secrets": True, "exclude": ["pod", "Service.", "?ob.batch", "*.[!j]???.EXAMPLE"]}}, {None}),
        ({"watch": {"include": ["topic", "Issuer", "AdmissionReport"], "exclude": ["ISSUER", "Job"]}}, {None}),
        ({"watch": {"include": ["*", "AdmissionReport.*"]}, "canaries": [TOPIC, ISSUER]}, {None, "a"}),
        (
            {"watch": {"namespaces": ["a", "b"], "include": "*.example", "config_maps": True}, "canaries": [TOPIC]},
            {"a", "b"},
        ),
    ],
)
def test_the_command_and_the_chart_grant_the_same(site, config, namespaces):
    values = {"config": config, "rbac": {"lookup": True, "popular": False}}
    charted = Manifests(site.helm("template", "ops", "deploy/chart", "--dry-run=server", "-n", "tools", values=values))
    command = f"{WITH_CONFIG} --release ops --release-namespace tools"
    printed = Manifests(site.shell(command, stdin=json.dumps(config)).stdout)
    assert printed.rules() == charted.rules()
    assert printed.rules().keys() == namespaces
    assert subjects(printed) == subjects(charted)
    assert not {each["metadata"]["name"] for each in printed} & {each["metadata"]["name"] for each in charted}


def test_it_warns_where_there_is_no_such_install(site):
    result = site.shell("reconcile-exporter rbac --release-namespace nowhere")
    assert "no ServiceAccount reconcile-exporter in the namespace nowhere" in result.stderr
    assert (result.returncode, len(subjects(Manifests(result.stdout)))) == (0, 1)


def test_a_crd_in_a_built_in_group_opens_nothing_else_in_it(site):
    crds = site.admin.resource(kinds.CRD)
    crd = site.define_under_k8s_io("Extra", "certificates.k8s.io")
    try:
        outputs = (
            site.shell("reconcile-exporter rbac").stdout,
            site.helm("template", "deploy/chart", "--dry-run=server"),
        )
    finally:
        crds.delete(crd)
        wait_for(lambda: not crds.find(crd))
    for rules in (Manifests(text).rules()[None] for text in outputs):
        assert [rule["resources"] for rule in rules if rule["apiGroups"] == ["certificates.k8s.io"]] == [["extras"]]


def test_flags_count_before_and_after_the_command(site):
    site.plane.service_account_token("mine", site.namespace("monitoring"))
    printed = Manifests(site.run("reconcile-exporter --namespaces a rbac --include 'Topic.*' --service-account mine"))
    assert [rule["resources"] for rule in printed.rules()["a"] if "example" in rule["apiGroups"][0]] == [["topics"]]
    assert subjects(printed) == [[{"kind": "ServiceAccount", "name": "mine", "namespace": "monitoring"}]]


@pytest.mark.parametrize(
    ("user", "flags", "canary", "cause"),
    [
        ("tenant", "", TOPIC, "you may not list CRDs"),
        ("admin", "--release a/b", TOPIC, "not a name that Kubernetes allows"),
        ("admin", "--exclude 'Topic.*'", TOPIC, "canaries[0]: topic.data.example is not among"),
        ("admin", "", TOPIC | {"namespace": ""}, "needs a namespace"),
        ("admin", "--namespaces b", TOPIC, "the namespace a is not watched"),
    ],
)
def test_a_mistake_gets_one_line_and_nothing_to_apply(site, user, flags, canary, cause):
    result = site.shell(f"{WITH_CONFIG} {flags}", user=user, stdin=json.dumps({"canaries": [canary]}))
    (line,) = result.stderr.splitlines()
    assert cause in line
    assert (result.returncode != 0, result.stdout) == (True, "")


def test_an_unreachable_server_is_named(site):
    address = f"127.0.0.1:{free_port()}"
    result = site.shell(f"reconcile-exporter rbac --kubeconfig {site.plane.kubeconfig(server=f'https://{address}')}")
    assert (result.returncode, result.stdout) == (1, "")
    assert f"cannot connect to {address}" in result.stderr


def test_its_values_make_a_chart_with_no_cluster_grant_what_its_manifests_do(site):
    config = {"watch": {"include": ["*.data.example"]}, "canaries": [TOPIC]}
    values = yaml.safe_load(site.run(f"{WITH_CONFIG} --output values", stdin=json.dumps(config)))
    assert values["rbac"]["resources"] == ["backups.jobs.data.example", "topics.data.example"]
    printed = Manifests(site.shell(WITH_CONFIG, stdin=json.dumps(config)).stdout)
    assert render(values=values | {"config": config}).rules() == printed.rules()


def test_the_command_that_the_chart_shows_covers_the_built_in_kinds_that_the_config_adds(site):
    values = {"config": {"team_keys": ["team"], "watch": {"config_maps": True}}, "rbac": {"popular": False}}
    made = Manifests(site.helm("template", "deploy/chart", "--dry-run=server", values=values))
    (container,) = made.one("Deployment")["spec"]["template"]["spec"]["containers"]
    (flag,) = (each for each in container["args"] if each.startswith("--web.grant-command="))
    printed = Manifests(site.shell(flag.partition("=")[2].partition("|")[0]).stdout)
    assert printed.rules() == made.rules()
    assert {"namespaces", "configmaps"} <= set(printed.rules()[None][0]["resources"])
