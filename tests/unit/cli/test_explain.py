import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

from exporter.cli.explain import explain
from exporter.state.judge import Judge
from tests.unit.state.shorthand import conditions

COMMAND = [
    sys.executable,
    "-c",
    "import sys; from exporter.cli.explain import *; sys.exit(explain([], 'text', Judge([])))",
]
ROOT = Path(__file__).parents[3]


def widget(name="a", status=None, kind="Widget", api="example.com/v1", spec=None, **metadata):
    metadata = {"name": name, "namespace": "shop", **metadata}
    return {"apiVersion": api, "kind": kind, "metadata": metadata, "spec": spec or {}, "status": status}


@pytest.fixture
def run(tmp_path, capsys):
    def run(*contents, output="json"):
        paths = [tmp_path / f"{number}.yaml" for number in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            if content is not None:
                path.write_text(content if isinstance(content, str) else json.dumps(content))
        code = explain(list(map(str, paths)), output, Judge([]))
        out, err = capsys.readouterr()
        lines = [json.loads(line) for line in out.splitlines()] if output == "json" else out
        return code, lines, err.replace(f"{tmp_path}/", "")

    return run


def reasons(result):
    return [line["reason"] for line in result[1]]


def test_text_says_why(run):
    items = [
        widget("a", conditions("Ready=False/Failed")),
        widget("bb", {"health": {"status": "Creating"}}),
        widget("c", spec={"suspend": True}),
        widget("d", conditions("Running=True"), kind="Job"),
        widget("e", conditions("Failed=True"), kind="Job"),
        widget("f", conditions("Failed=True")),
    ]
    assert run({"kind": "List", "items": items}, output="text")[1].splitlines() == [
        "KIND    NAMESPACE  NAME  STATE        REASON          WHY",
        "Widget  shop       a     failing      Ready           condition Ready reports a fault (Failed)",
        "Widget  shop       bb    progressing  Phase           status.health.status says that it is not there yet",
        "Widget  shop       c     paused       PauseRequested  spec.suspend asks for a pause",
        "Job     shop       d     progressing  Running         condition Running says that it is not there yet",
        "Job     shop       e     finished     Failed          status.conditions says that its run ended badly",
        "Widget  shop       f     failing      Failed          condition Failed reports a fault",
    ]


def test_json_is_a_line_an_object(run):
    line = {"kind": "Widget", "namespace": "shop", "name": "a", "state": "unknown", "reason": "NoStatus"}
    assert run(widget()) == (0, [line | {"cause": "", "why": "it has no status"}], "")


def test_lists_of_every_sort_keep_their_order(run):
    typed = {
        "apiVersion": "v1",
        "kind": "PodList",
        "items": [{"metadata": {"name": "a"}, "status": {"phase": "Failed"}}],
    }
    named_like_a_list = widget("c", kind="AccessList") | {"items": [1]}
    code, lines, _ = run(typed, [widget("b"), {"kind": "List", "items": [named_like_a_list]}], "kind: List\nitems:\n")
    assert code == 0
    assert [(line["kind"], line["name"], line["state"]) for line in lines] == [
        ("Pod", "a", "finished"),
        ("Widget", "b", "unknown"),
        ("AccessList", "c", "unknown"),
    ]


def test_unquoted_scalars_read_as_quoted_ones(run):
    text = """
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: '2024', annotations: {x.io/paused: 'false'}, deletionTimestamp: null}
    status:
      conditions:
      - {type: Failed, status: 'True', lastTransitionTime: '2026-01-01T00:00:00Z'}
      - {type: Ready, status: 'True', lastTransitionTime: '2026-01-01T00:00:01Z'}
    """
    quoted, unquoted = run(text, text.replace("'", ""))[1]
    assert quoted == unquoted
    assert (quoted["name"], quoted["state"]) == ("2024", "converged")


def test_nothing_that_is_broken_stops_the_rest(run):
    odd = {"kind": ["x"], "apiVersion": 3, "metadata": {"name": {}, "generation": [], "labels": 1, "managedFields": 2}}
    code, lines, err = run("a: b: c", None, [7, odd, widget("last")], "NAME  READY")
    assert (code, [line["name"] for line in lines]) == (1, ["", "last"])
    assert [line.split(";")[0] for line in err.splitlines()] == [
        "reconcile-exporter: 0.yaml: line 1: invalid YAML: mapping values are not allowed in this context",
        "reconcile-exporter: 1.yaml: No such file or directory",
        "reconcile-exporter: 2.yaml: document 1, item 1 is not a Kubernetes object",
        "reconcile-exporter: 3.yaml: document 1 is not a Kubernetes object",
    ]


def test_no_objects_is_said_and_is_no_error(run):
    assert run({"kind": "List", "items": []}) == (0, [], "reconcile-exporter: the input holds no objects\n")


def test_an_owner_answers_for_its_workloads_but_not_its_jobs(run):
    def child(kind, api, owner, uid, namespace="shop"):
        reference = {"apiVersion": "example.com/v1", "kind": "Widget", "name": owner, "uid": uid}
        return widget("db", {"replicas": 1}, kind, api, ownerReferences=[reference], namespace=namespace)

    owners = [widget(name, {"ready": True}, uid=name) for name in "abcd"]
    children = [
        child("StatefulSet", "apps/v1", "a", "a"),
        child("Job", "batch/v1", "b", "b"),
        child("StatefulSet", "apps/v1", "c", "a predecessor"),
        child("StatefulSet", "apps/v1", "d", "", namespace="elsewhere"),
    ]
    result = run(owners, children)
    assert reasons(result)[:4] == ["ChildRollout", "Flag", "Flag", "Flag"]
    assert result[1][0]["why"] == "its StatefulSet db has not finished rolling out"


@pytest.mark.parametrize(
    ("subresources", "entry", "expected"),
    [
        (None, {}, "GenerationLag"),
        (None, {"fieldsV1": {"f:status": {"f:ready": {}}}}, "Flag"),
        (None, {"fieldsV1": {"f:status": {"f:ready": {}}}, "subresource": "status"}, "GenerationLag"),
        ({}, {}, "Flag"),
        ({"status": {}}, {"fieldsV1": {"f:status": {"f:ready": {}}}}, "GenerationLag"),
    ],
)
def test_lag_counts_unless_the_input_shows_that_there_is_no_status_subresource(run, subresources, entry, expected):
    found = [widget(status={"ready": True, "observedGeneration": 1}, generation=2, managedFields=[entry])]
    if subresources is not None:
        versions = [{"name": "v1", "subresources": subresources}]
        spec = {"group": "example.com", "names": {"kind": "Widget"}, "versions": versions}
        found.append(widget(kind="CustomResourceDefinition", api="apiextensions.k8s.io/v1", spec=spec))
    assert reasons(run(found))[0] == expected


@pytest.mark.parametrize("output", ["text", "json"])
def test_no_value_is_printed_and_names_stay_text(run, output):
    condition = dict.fromkeys(("reason", "message", "lastTransitionTime"), "MARKER") | {
        "type": "Ready",
        "status": "False",
    }
    items = [
        widget("\x1b[2J\ud800", {"conditions": [condition]}, spec={"key": "MARKER"}, annotations={"key": "MARKER"}),
        widget("b", {"phase": "MARKER failed"}),
        widget("c", {"error": "MARKER"}),
        widget("d", {"conditions": [{"type": "failed to reach MARKER", "status": "True"}]}),
    ]
    code, out, err = run(items, output=output)
    assert (code, err) == (0, "")
    assert "MARKER" not in str(out) and "\x1b" not in str(out)
    assert str(out).count("failing") == 3


def test_standard_input_and_a_closed_pipe():
    read_end, write_end = os.pipe()
    os.close(read_end)
    data = json.dumps([widget()] * 2000).encode()
    done = subprocess.run(COMMAND, input=data, stdout=write_end, stderr=subprocess.PIPE, cwd=ROOT, timeout=60)
    os.close(write_end)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_terminal_is_told_what_is_awaited():
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"kind: Widget\n\x04")
    done = subprocess.run(COMMAND, stdin=terminal, capture_output=True, text=True, cwd=ROOT, timeout=60)
    os.close(keyboard)
    os.close(terminal)
    assert "Ctrl-D" in done.stderr
    assert "it has no status" in done.stdout


def test_the_cause_and_the_blame_are_shown(run):
    (line,) = run(widget(status=conditions("Ready=False/IssuerNotFound", phase="Pending")))[1]
    assert line["cause"] == "IssuerNotFound"
    assert (
        line["why"]
        == "condition Ready reports a fault (IssuerNotFound); that points at its spec or at what it refers to"
    )


@pytest.mark.parametrize(
    ("status", "why"),
    [
        (
            conditions("Ready=True BackupReady=False/UploadFailed"),
            "condition Ready reports nothing amiss, but condition BackupReady reports a fault (UploadFailed)",
        ),
        (
            conditions("Ready=True", error="MARKER", replicas=3, readyReplicas=0),
            "condition Ready reports nothing amiss, but status.readyReplicas says that it is not there yet"
            " and status.error reports a fault",
        ),
        ({"phase": "Ready", "health": "yellow"}, "status.phase reports nothing amiss, but status.health leaves doubt"),
        (conditions("Ready=True/UpdateFailed"), "condition Ready leaves doubt (UpdateFailed)"),
        (
            {"observedGeneration": 2, "conditions": [{"type": "Ready", "status": "True", "observedGeneration": 1}]},
            "condition Ready reports nothing amiss as of an earlier generation",
        ),
        ({"phase": "MARKER"}, "status.phase leaves doubt"),
        ({"address": "MARKER"}, "nothing in its status tells"),
        ({"phase": "Queued"}, "by status.phase, it waits for its turn"),
    ],
)
def test_clues_are_named(run, status, why):
    assert run(widget(status=status, generation=2))[1][0]["why"] == why


def test_the_columns_of_a_crd_in_the_input_are_used(run):
    columns = [{"name": "State", "jsonPath": ".status.mood"}, 7, {"name": []}]
    versions = [{"name": "v1", "additionalPrinterColumns": columns}]
    spec = {"group": "example.com", "names": {"kind": "Widget"}, "versions": versions}
    crd = widget(kind="CustomResourceDefinition", api="apiextensions.k8s.io/v1", spec=spec)
    moody = widget(status={"mood": "Failed"})
    assert reasons(run(moody)) == ["NoEvidence"]
    assert run([moody, crd])[1][0]["why"] == "status.mood reports a fault"


def test_every_object_of_the_input_gets_its_line_even_under_one_identity(tmp_path, capsys):
    metadata = {"name": "a", "uid": "u", "resourceVersion": "7"}
    widget = {"apiVersion": "example.com/v1", "kind": "Widget", "metadata": metadata}
    phases = ("Ready", "Failed", "Ready")
    (tmp_path / "input").write_text("\n".join(json.dumps(widget | {"status": {"phase": each}}) for each in phases))
    assert explain([str(tmp_path / "input")], "json", Judge([])) == 0
    states = [json.loads(line)["state"] for line in capsys.readouterr().out.splitlines()]
    assert states == ["converged", "failing", "converged"]
