import gzip
import json
import uuid

import pytest

from tests.unit.cli.dumps.samples import (
    ACCOUNT,
    ago,
    as_json,
    as_yaml,
    deployment,
    faults,
    listed,
    operator_pod,
    rights,
    thing,
    widget,
)

WIDGET = {"apiGroup": "example.com", "resource": "widgets", "namespace": "shop", "name": "a"}
SERVICE = {"resource": "services", "namespace": "shop", "name": "web"}
REFUSED = ("OperatorRequestsFailing", "ops/robot", "The operator")


def event(before, verb, target=WIDGET, code=200, user=ACCOUNT, agent="widgets/v1", body=None, **reference):
    """One request, so many seconds before the end of the log."""
    return {
        "kind": "Event",
        "apiVersion": "audit.k8s.io/v1",
        "auditID": str(uuid.uuid4()),
        "stage": "ResponseStarted" if verb == "watch" else "ResponseComplete",
        "requestURI": "/apis",
        "verb": verb,
        "user": {"username": user},
        "userAgent": agent,
        "objectRef": target | reference,
        "responseStatus": {"code": code},
        "requestReceivedTimestamp": ago(before + 0.01),
        "stageTimestamp": ago(before),
    } | ({"responseObject": body} if body else {})


def lines(events):
    return "".join(json.dumps(each, separators=(",", ":")) + "\n" for each in events)


def log(*events, began=300):
    return {"audit.log": lines([event(began, "watch"), *events, event(0, "get")])}


def seconds(began=290, ended=0, step=1):
    return enumerate(range(began, ended, -step), 1)


def version(revision, size=1, **status):
    return thing("Widget", "a", "example.com/v1", metadata={"resourceVersion": str(revision)}) | {
        "spec": {"size": size},
        "status": status,
    }


def refusals(began=290, ended=0, **options):
    return [event(at, "create", SERVICE, 403, **options) for _, at in seconds(began, ended, 2)]


def details(report):
    return [(each["alert"], each["detail"]) for each in report["suspects"] if each["standing"] == "fault"]


EVENTS = [event(300, "watch"), *refusals()]


@pytest.mark.parametrize(
    "files",
    [
        {"audit.log": lines(EVENTS)},
        {"audit.log": "\ufeff" + lines(EVENTS).replace("\n", "\r\n\r\n")},
        {"audit.log": lines(EVENTS[70:]), "audit-2026.log.gz": gzip.compress(lines(EVENTS[:90]).encode())},
        {"one/audit.log": lines(EVENTS[1::2]), "two/audit.log": lines(EVENTS[::2])},
        {"node-logs.txt": "".join(f"master-0 {lines([each])}" for each in EVENTS)},
        {"shipped.log": "".join(json.dumps(each, sort_keys=True) + "\n" for each in EVENTS)},
        {"jq.json": "".join(map(as_json, EVENTS))},
        {"batch.json": lines([{"kind": "EventList", "apiVersion": "audit.k8s.io/v1", "items": EVENTS}])},
    ],
    ids=["plain", "windows", "rotated", "two-servers", "node-logs", "sorted", "indented", "webhook"],
)
def test_refusals_however_the_log_was_saved(report, files):
    found = report(files)
    assert (found["status"], faults(found), found["dump"]["problems"]) == (1, [REFUSED], [])
    assert found["suspects"][0]["value"] == pytest.approx(0.5, abs=0.01)


def test_torn_lines_are_counted_and_stop_nothing(report):
    found = report({"audit.log": lines(EVENTS)[40:-40] + "\n" + lines([event(300, "watch")])})
    assert faults(found) == [REFUSED]
    assert found["dump"]["problems"] == ["in/audit.log: line 1 is no whole audit event, nor are 1 more"]


@pytest.mark.parametrize(
    "others",
    [
        refusals(user="alice"),
        refusals(user="system:serviceaccount:shop:app"),
        [
            event(295, "watch", user="system:serviceaccount:kube-system:gc", agent="kube-controller-manager/v1"),
            *refusals(user="system:serviceaccount:kube-system:gc", agent="kube-controller-manager/v1"),
        ],
    ],
    ids=["person", "application", "garbage-collector"],
)
def test_only_operators_are_judged(report, others):
    found = report(log(event(200, "patch"), *others))
    assert (found["status"], found["suspects"], found["dump"]["audit_log"]["operators"]) == (0, [], ["ops/robot"])


@pytest.mark.parametrize(
    ("began", "ended", "is_fault"), [(9000, 7000, True), (9000, 8700, False), (19_990, 19_900, False)]
)
def test_a_fault_that_ended_counts_if_it_lasted_as_long_as_its_alert_waits(report, began, ended, is_fault):
    found = report(log(*refusals(began, ended), began=20_000))
    assert faults(found) == [REFUSED] * is_fault
    assert all("It began at 2026-03-01T09:3" in detail for _, detail in details(found))


@pytest.mark.parametrize(
    ("write", "expected"),
    [
        (
            lambda n, at: event(at, "patch", subresource="status"),
            ("OperatorHotLoop", '"widgets" rewrites status'),
        ),
        (
            lambda n, at: event(at, "update", resourceVersion=str(n)),
            ("OperatorHotLoop", '"widgets" rewrites spec'),
        ),
        (
            lambda n, at: event(at, "update", resourceVersion="7"),
            ("OperatorNoopWrites", "Updates that change nothing, most to widgets.example.com shop/a"),
        ),
        (
            lambda n, at: event(at, "patch", subresource="status", body=version(n, checkedAt=ago(at))),
            ("OperatorHotLoop", '"widgets" rewrites status.checkedAt'),
        ),
        (
            lambda n, at: event(at, "patch", body=version(7)),
            ("OperatorNoopWrites", "Updates that change nothing, most to Widget.example.com shop/a"),
        ),
    ],
    ids=["patches", "updates", "noop-updates", "patches-with-bodies", "noop-patches-with-bodies"],
)
def test_loops_as_far_as_the_level_allows_and_a_resync_stays_quiet(report, write, expected):
    assert details(report(log(*(write(*each) for each in seconds())))) == [expected]
    assert report(log(*(write(*each) for each in seconds(step=30))))["suspects"] == []


def test_a_loop_on_an_object_with_no_known_owner_goes_to_its_writer(report):
    target = SERVICE | {"apiGroup": "apps", "resource": "deployments"}
    found = report(log(*(event(at / 4, "patch", target) for _, at in seconds(1190))))
    assert faults(found) == [("OperatorHotLoop", "ops/robot", "Deployment shop/web")]


def test_a_fight_shows_only_with_bodies(report):
    writes = [event(at, "patch", agent=f"side{n % 2}/v1", body=version(n, n % 2)) for n, at in seconds(step=30)]
    assert details(report(log(*writes))) == [("OperatorFieldFight", '"side0" undoes "side1" on spec.size')]
    without = report(log(*(each | {"responseObject": None} for each in writes)))
    assert without["suspects"] == []
    assert any("on widgets.example.com: log at level RequestResponse" in gap for gap in without["dump"]["cannot_show"])


@pytest.mark.parametrize("silence", [False, True])
def test_objects_beside_the_log_give_the_workload_and_the_owner(report, tmp_path, silence):
    (tmp_path / "config.yaml").write_text("silences: [{kind: Widget, faults: [hot_loop]}]" * silence)
    owner = widget("a", "False")
    reference = {"apiVersion": "example.com/v1", "kind": "Widget", "name": "a", "uid": "Widget-a"}
    child = thing("Service", "web", metadata={"ownerReferences": [reference], "creationTimestamp": ago(0)})
    objects = as_yaml(listed(owner, child, deployment(), operator_pod(), *rights()))
    requests = log(*refusals(), *(event(at, "patch", SERVICE) for _, at in seconds()))
    found = report(requests | {"all.yaml": objects}, "--config.file=config.yaml")
    assert set(faults(found)) == {
        ("OperatorRolloutStuck", "ops/widget-operator", "Widget shop/a"),
        ("OperatorRequestsFailing", "ops/widget-operator", "The operator"),
        *([] if silence else [("OperatorHotLoop", "ops/widget-operator", "Widget shop/a")]),
    }
    assert [each["faults"] for each in found["operators"]] == [found["faults"]]


@pytest.mark.parametrize(
    ("flag", "status", "expected"),
    [
        ("--include=*.example.com", 1, [REFUSED]),
        ("--include=*.example.org", 3, []),
        ("--namespaces=shop", 1, [REFUSED, ("OperatorHotLoop", "ops/robot", "Service shop/web")]),
        ("--namespaces=yard", 3, []),
    ],
)
def test_the_flags_of_scope_apply(report, flag, status, expected):
    found = report(log(*refusals(), *(event(at, "patch", SERVICE) for _, at in seconds())), flag)
    assert (found["status"], faults(found)) == (status, expected)


def test_a_log_without_an_operator_is_no_pass(command):
    status, _, err = command({"audit.log": lines(refusals(user="alice"))}, "report", "--from", "in")
    assert (status, "its audit log shows no operator" in err) == (3, True)


def test_explain_points_to_the_report(command):
    status, out, err = command(log(), "explain", "in/audit.log")
    assert (status, out) == (1, "")
    assert "in/audit.log is an audit log" in err and "reconcile-exporter report --from" in err
