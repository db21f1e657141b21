import os
import pty
import subprocess
import sys

import pytest

from tests.unit.cli.dumps.samples import (
    T0,
    ago,
    as_yaml,
    deployment,
    faults,
    folder,
    listed,
    operator_pod,
    rights,
    tar,
    thing,
    widget,
)

OPERATOR = "ops/widget-operator"
STUCK = ("OperatorRolloutStuck", OPERATOR, "Widget shop/stuck")
DOWN = ("OperatorDown", OPERATOR, "The operator")
CLUSTER = [widget("fine", since=0), deployment(), operator_pod(), *rights()]


def dump(*objects):
    return {"all.yaml": as_yaml(listed(*objects))}


def leader_lease(renewed):
    spec = {"holderIdentity": operator_pod()["metadata"]["name"], "renewTime": ago(renewed), "acquireTime": ago(9000)}
    managers = [{"manager": "widgets", "time": ago(renewed), "fieldsV1": {"f:spec": {}}}]
    return thing("Lease", "leader", "coordination.k8s.io/v1", "ops", {"managedFields": managers}, spec=spec)


def test_the_text_has_the_ranking_the_time_and_what_a_dump_cannot_show(command):
    files = dump(*CLUSTER, widget("stuck", "False", reason="IssuerNotFound")) | {"pod.log": "hello"}
    status, out, err = command({"d.tgz": tar(files)}, "report", "--from", "in/d.tgz")
    assert (status, err) == (1, "")
    assert out.splitlines()[1].split() == ["FAULT", *STUCK[:2], "2h", "1h", "Widget", "shop/stuck"]
    for line in (
        "IssuerNotFound",
        "1 fault (1 in objects' own specs).",
        "Read 1 file, and skipped 1 that hold no objects.",
        "Objects: 2 custom resources of 1 kind, 1 operator identified.",
        "Ages are as of 2026-03-01T12:00:00Z, the newest time in its objects.",
        "  - hot loops, fights, refused requests and no-op writes: add an audit log",
        "  - operators without a leader: it has no Leases",
        "--show-managed-fields",
    ):
        assert line in out


def test_a_flag_overrides_the_dumps_time(report):
    files = dump(*CLUSTER, widget("stuck", "False", since=600))
    own, later = report(files), report(files, "--at", "2026-03-01T15:00:00+01:00")
    assert (own["status"], own["read_at"], own["suspects"][0]["value"]) == (0, T0, 600)
    assert (later["status"], later["dump"]["time_basis"], later["suspects"][0]["value"]) == (1, "flag", 7800)


@pytest.mark.parametrize(
    ("operator", "expected", "blind"),
    [
        ([deployment(), operator_pod()], [], []),
        ([deployment()], [], ["Pod"]),
        ([deployment(), thing("Pod", "a-tenants")], [], ["Pod"]),
        ([deployment(), operator_pod("False")], [DOWN], []),
        ([deployment(ready=0)], [DOWN], []),
        ([deployment() | {"status": {}}], [], ["Pod"]),
        ([deployment(), operator_pod(), leader_lease(5)], [], []),
        ([deployment(), operator_pod(), leader_lease(900)], [("OperatorLeaderLost", *DOWN[1:])], []),
    ],
)
def test_pods_that_were_not_collected_are_no_outage(report, operator, expected, blind):
    found = report(dump(widget("fine", since=0), *rights(), *operator))
    assert (faults(found), [spot["kind"] for spot in found["blind"]]) == (expected, blind)


@pytest.mark.parametrize(
    ("others", "expected"), [([], []), ([thing("Deployment", "web", "apps/v1", spec={})], [DOWN])], ids=["none", "some"]
)
def test_an_operator_counts_as_deleted_only_where_deployments_were_collected(report, others, expected):
    managers = [{"manager": "widgets", "subresource": "status", "time": ago(0), "fieldsV1": {"f:status": {}}}]
    assert faults(report(dump(widget("a", managedFields=managers), *rights(), leader_lease(900), *others))) == expected


@pytest.mark.parametrize(("generation", "alerts"), [(1, {"OperatorKindRegressed"}), (2, {"OperatorRolloutStuck"})])
def test_without_managed_fields_an_edited_object_is_not_known_to_have_regressed(report, generation, alerts):
    found = report(dump(*CLUSTER, *(widget(str(n), "False", generation=generation) for n in range(6))))
    assert {alert for alert, _, _ in faults(found)} == alerts


def test_an_unanswered_edit_has_an_age_only_with_managed_fields(report):
    lagging = widget("lagging", generation=2)
    lagging["status"]["observedGeneration"] = 1
    without = report(dump(*CLUSTER, lagging))
    assert faults(without) == []
    assert any("for an unknown time: Widget shop/lagging" in gap for gap in without["dump"]["cannot_show"])

    lagging["metadata"]["managedFields"] = [
        {"manager": "kubectl", "time": ago(3000), "fieldsV1": {"f:spec": {}}},
        {"manager": "widgets", "subresource": "status", "time": ago(7200), "fieldsV1": {"f:status": {}}},
    ]
    assert [alert for alert, _, _ in faults(report(dump(*CLUSTER, lagging)))] == ["OperatorUnresponsive"]


def test_a_must_gather_without_rbac_names_the_operator_that_olm_installed(report):
    spec = {
        "customresourcedefinitions": {"owned": [{"kind": "Widget", "name": "widgets.example.com"}]},
        "install": {"spec": {"deployments": [{"name": "widget-operator"}]}},
    }
    version = thing("ClusterServiceVersion", "widgets.v1", "operators.coreos.com/v1alpha1", "ops", spec=spec)
    copy = version | {"metadata": version["metadata"] | {"namespace": "shop"}, "status": {"reason": "Copied"}}
    files = {
        "timestamp": "2026-03-01 12:00:00.5 +0000 UTC m=+0.1\n",
        "image/namespaces/ops/apps/deployments.yaml": as_yaml(listed(deployment(), kind="DeploymentList")),
        "image/namespaces/ops/core/pods.yaml": as_yaml(listed(operator_pod(), kind="PodList")),
        "image/namespaces/ops/pods/p/p.yaml": as_yaml(operator_pod()),
        "image/namespaces/shop/example.com/widgets/stuck.yaml": as_yaml(widget("stuck", "False")),
    }
    unnamed = report(files)
    assert faults(unnamed) == [(STUCK[0], None, STUCK[2])]
    assert unnamed["dump"]["cannot_show"][0].startswith("who operates 1 kind")
    named = report(files | {"image/csv.yaml": as_yaml(listed(version, copy))})
    assert (faults(named), named["operators"][0]["ready_pods"]) == ([STUCK], 1)


def test_the_flags_of_scope_apply(report):
    files = dump(*CLUSTER, widget("stuck", "False"), widget("other", namespace="yard"))
    statuses = [report(files, *flags)["status"] for flags in ([], ["--namespaces=yard"], ["--include=Gadget"])]
    assert statuses == [1, 0, 3]


def test_what_is_broken_is_named_and_stops_nothing(command):
    files = dump(*CLUSTER, widget("odd", generation="x"), widget("stuck", "False")) | {"bad.json": "{]"}
    status, out, err = command(files, "report", "--from", "in")
    assert (status, "Widget shop/stuck" in out, "2 parts of the dump could not be read." in out) == (1, True, True)
    assert "in/bad.json: line 1" in err
    assert "Widget shop/odd is left out: its metadata is malformed" in err


@pytest.mark.parametrize(
    ("files", "arguments", "status", "message"),
    [
        (dump(deployment(), operator_pod()), ["--from", "in"], 3, "no sign of health: the dump has none"),
        (dump(*CLUSTER), ["--from", "in", "--include=Gadget"], 3, "none is within --namespaces, --include"),
        (dump(*CLUSTER), ["--from", "in", "typo"], 2, "typo: no such file or folder"),
        ({"table.txt": "NAME  READY\n"}, ["--from", "in/table.txt"], 2, "is not a Kubernetes object"),
        ({}, ["--at", "now"], 2, "it needs --from"),
    ],
)
def test_seeing_nothing_is_no_pass(command, files, arguments, status, message):
    found, out, err = command(files, "report", *arguments)
    assert (found, message in err, "No fault" in out) == (status, True, False)


@pytest.mark.parametrize("flags", [["--at", "2026-03-01 12:00"], ["--at", "yesterday"], ["--duration", "1m"]])
def test_flags_that_make_no_sense_for_a_dump_are_refused(command, flags):
    with pytest.raises(SystemExit, match="2"):
        command({}, "report", "--from", "in", *flags)


def test_explain_takes_the_same_input(command):
    files = dump(widget("stuck", "False")) | {"a.log": "hello"}
    status, out, err = command({"d.tgz": tar(files)}, "explain", "in")
    assert (status, err) == (0, "")
    assert [line.split()[:4] for line in out.splitlines()[1:]] == [["Widget", "shop", "stuck", "failing"]]


def test_a_terminal_shows_progress(tmp_path):
    screen, terminal = pty.openpty()
    arguments = [sys.executable, "-m", "exporter", "report", "--from", folder(tmp_path, dump(*CLUSTER))]
    done = subprocess.run(arguments, stdout=subprocess.PIPE, stderr=terminal, env=os.environ | {"TERM": "xterm"})
    shown = os.read(screen, 65536)
    os.close(screen)
    os.close(terminal)
    assert (done.returncode, done.stdout.splitlines()[0]) == (0, b"No fault in this dump.")
    assert b"Reading  [" in shown and shown.endswith(b"\x1b[K\r")
