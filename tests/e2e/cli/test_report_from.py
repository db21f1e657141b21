"""`report --from` on what the real kubectl and the real API server write."""

import json
import re
import shlex
import subprocess
import time
from pathlib import Path

import pytest

from exporter.kube.selection import BUILT_INS
from exporter.signals.requests.streaks import SUSTAINED_SECONDS
from tests.lab import ControlPlane, kinds
from tests.lab.audit import SHIPPED
from tests.lab.client import ApiError
from tests.lab.exporter import INSTALLED_COMMAND
from tests.unit.cli.dumps.samples import as_yaml, deployment, faults, listed, operator_pod, rights, widget

MANUAL = Path(__file__).parents[3] / "docs" / "dumps.md"
OPERATOR = "ops/widget-operator"
KINDS = ",".join(["crds", "widgets", *(f"{each.plural}.{each.group}".rstrip(".") for each in BUILT_INS)])
CONFIG = "thresholds: {unresponsive_after: 10}\npatience: [{kind: Widget, wait: 1s}]\n"


def run(*arguments):
    return subprocess.run([INSTALLED_COMMAND, *arguments], capture_output=True, text=True, timeout=120)


def report(folder, *arguments):
    return json.loads(run("report", "-o", "json", "--config.file", folder / "config.yaml", *arguments).stdout)


def install_operator(plane):
    """Its one Pod never gets ready, since the lab has no kubelet."""
    workload, pod, labels = deployment(), operator_pod(), {"app": "widgets"}
    workload["spec"]["selector"] = {"matchLabels": labels}
    workload["spec"]["template"]["metadata"] = {"labels": labels}
    pod["spec"] = workload["spec"]["template"]["spec"]
    pod["metadata"]["ownerReferences"][0]["uid"] = "u"
    objects = [workload, pod, *rights()]
    for each in objects:
        del each["metadata"]["resourceVersion"]
    plane.kubectl("create", "-f", "-", stdin=as_yaml(listed(*objects)))


def misbehave(operator, kind):
    """It loops on one object, sends updates that change nothing to another, and asks for what it may not have."""
    widgets = operator.resource(kind, "shop")
    unchanged, until = widgets.get("fine"), time.monotonic() + SUSTAINED_SECONDS + 15
    looping = widgets.get("looping")
    while time.monotonic() < until:
        widgets.put(unchanged, subresource="status")
        looping = widgets.put(looping | {"status": {"checkedAt": time.time()}}, subresource="status")
        with pytest.raises(ApiError, match="403"):
            operator.resource(kinds.SERVICE_ACCOUNT, "shop").create("forbidden")
        time.sleep(0.2)


def dump_as_the_manual_says(plane, folder):
    recipe = re.search(r"## Taking a dump.*?```sh\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
    kubectl = f'kubectl() {{ {shlex.join(plane.kubectl_command())} "$@"; }}'
    subprocess.run(["sh", "-c", f"{kubectl}\n{recipe}"], cwd=folder, check=True, timeout=120)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Has the live report, and the dumps that were taken right after it."""
    folder = tmp_path_factory.mktemp("dumps")
    (folder / "config.yaml").write_text(CONFIG)
    audit = [f"--audit-policy-file={SHIPPED / 'policy.yaml'}", f"--audit-log-path={folder / 'audit.log'}"]
    with ControlPlane(flags=audit) as plane:
        user = plane.client()
        widgets = user.define("Widget", "example.com").within(user.namespace("shop"))
        token = plane.service_account_token("robot", user.namespace("ops"))
        install_operator(plane)
        for each in (widget("fine"), widget("looping"), widget("edited"), widget("stuck", "False")):
            name = widgets.create(each["metadata"]["name"], spec={"size": 1})
            widgets.by("widgets").patch_status(name, observedGeneration=1, **each["status"])
        widgets.patch("edited", spec={"size": 2})
        misbehave(plane.client("widgets", token=token), widgets.kind)

        live = report(folder, "--duration=0s", "--kubeconfig", plane.kubeconfig())
        (folder / "live.json").write_text(json.dumps(live))
        dump_as_the_manual_says(plane, folder)
        for name, arguments in {
            "managed.yaml": ("get", KINDS, "-A", "-oyaml", "--show-managed-fields"),
            "plain.yaml": ("get", KINDS, "-A", "-oyaml"),
            "stream.json": ("cluster-info", "dump", "-A"),
            "stream.yaml": ("cluster-info", "dump", "-A", "-oyaml"),
        }.items():
            (folder / name).write_text(plane.kubectl(*arguments))
        plane.kubectl("cluster-info", "dump", "-A", f"--output-directory={folder / 'cluster-info'}")
    return folder


def findings(report):
    return {
        tuple(each[key] for key in ("subject", "alert", "standing", "blame", "cause")) for each in report["suspects"]
    }


@pytest.mark.parametrize("name", ["managed.yaml", "dump.json.gz"])
def test_a_dump_gives_the_findings_of_a_live_report(folder, name):
    live, dumped = json.loads((folder / "live.json").read_text()), report(folder, "--from", folder / name)
    assert {alert for _, alert, *_ in findings(live)} == {
        "OperatorDown",
        "OperatorRolloutStuck",
        "OperatorUnresponsive",
    }
    assert (findings(dumped), dumped["operators"]) == (findings(live), live["operators"])


def test_without_managed_fields_it_names_the_object_whose_age_is_lost(folder):
    live, dumped = json.loads((folder / "live.json").read_text()), report(folder, "--from", folder / "plain.yaml")
    assert findings(dumped) == {each for each in findings(live) if each[0] != "Widget shop/edited"}
    assert any(gap.endswith("for an unknown time: Widget shop/edited") for gap in dumped["dump"]["cannot_show"])


@pytest.mark.parametrize("name", ["stream.json", "stream.yaml", "cluster-info"])
def test_cluster_info_dump_is_read_and_has_no_custom_resources(folder, name):
    alone = report(folder, "--from", folder / name)
    counts = {each["kind"]: each["objects"] for each in alone["kinds"]}
    assert (alone["saw_nothing"], alone["dump"]["problems"]) == (True, [])
    assert (counts["Pod"], counts["Deployment.apps"]) == (1, 1)


def test_the_audit_log_at_the_level_of_the_shipped_policy(folder):
    assert set(faults(report(folder, "--from", folder / "audit.log"))) == {
        ("OperatorRequestsFailing", "ops/robot", "The operator"),
        ("OperatorNoopWrites", "ops/robot", "widgets.example.com"),
        ("OperatorHotLoop", "ops/robot", "widgets shop/looping"),
    }
    beside = faults(report(folder, "--from", folder / "audit.log", folder / "plain.yaml"))
    assert ("OperatorHotLoop", OPERATOR, "Widget shop/looping") in beside
