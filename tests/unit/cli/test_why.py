"""`why --from`, on files: objects of any shape, and references by the API's conventions."""

import json

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.e2e.why.asking import why
from tests.e2e.why.conftest import logging_as_it_was  # noqa: F401

AT = ("--at", "2026-03-01T12:00:00Z")
EARLIER = "2026-03-01T10:00:00Z"


def made(kind, name, api_version="shop.example.com/v1", metadata=None, **fields):
    identity = {"name": name, "namespace": "shop", "uid": f"{kind}-{name}", "creationTimestamp": EARLIER}
    return {"apiVersion": api_version, "kind": kind, "metadata": identity | (metadata or {}), **fields}


def status(ready, **condition):
    return {"conditions": [{"type": "Ready", "status": ready, "lastTransitionTime": EARLIER, **condition}]}


def owned_by(owner):
    return {"ownerReferences": [{"apiVersion": owner["apiVersion"], "kind": owner["kind"], **owner["metadata"]}]}


@pytest.fixture
def ask(tmp_path):
    def ask(objects, *arguments):
        (tmp_path / "dump.json").write_text(json.dumps(objects))
        return why(*arguments, "--from", tmp_path / "dump.json", *AT)

    return ask


@pytest.mark.parametrize(
    ("spec", "missing"),
    [
        ({"storeRef": {"name": "gone"}}, "Store"),
        ({"backupStoreName": "gone"}, "Store"),
        ({"sourceRef": {"kind": "Store", "name": "gone"}}, "Store"),
        ({"auth": {"passwordSecretKeyRef": {"name": "gone", "key": "password"}}}, "Secret"),
        ({"imagePullSecrets": [{"name": "gone"}]}, "Secret"),
        ({"existingSecret": "gone"}, "Secret"),
        ({"storeRef": {"name": "there"}}, None),
        ({"secretRef": {"name": "gone", "optional": True}}, None),
        ({"secret": "gone", "displayName": "gone", "serviceName": "gone"}, None),
        # The dump has no ConfigMap at all, and nothing of that namespace.
        ({"configMapRef": {"name": "gone"}, "storeRef": {"name": "gone", "namespace": "other"}}, None),
    ],
)
def test_a_reference_is_missing_only_where_the_dump_would_have_it(ask, spec, missing):
    order = made("Order", "a", spec=spec, status=status("False", reason="Failed", message="gone not found"))
    said = ask([order, made("Store", "there"), made("Secret", "there", "v1")], "order/a")
    assert (f"names {missing} shop/gone, which does not exist" in said.line("Cause: ")) is bool(missing)
    assert ("does not exist" in said.text) is bool(missing)


def test_a_secret_in_a_dump_keeps_its_data(ask):
    applied = {"annotations": {"note": json.dumps({"retries": 3, "message": "planted-value"})}}
    secret = made("Secret", "login", "v1", applied | {"deletionTimestamp": EARLIER, "finalizers": ["a.b/c"]})
    said = ask([secret | {"stringData": {"a": "planted-value"}}], "secret/login", "-o", "json")
    assert "a.b/c" in said.json["causes"][0]["summary"]
    assert "planted-value" not in said.text


@pytest.mark.parametrize(("ready", "exit_status"), [("True", 0), ("False", 1)])
def test_a_failed_job_is_a_cause_only_under_an_owner_that_is_unwell(ask, ready, exit_status):
    order = made("Order", "a", status=status(ready))
    failed = {"conditions": [{"type": "Failed", "status": "True", "reason": "BackoffLimitExceeded"}]}
    said = ask([order, made("Job", "import", "batch/v1", owned_by(order), status=failed)], "order/a")
    assert said.status == exit_status
    assert ("Cause: Job import has failed" in said.top) is bool(exit_status)


def test_a_deployments_pods_are_found_in_a_dump_without_replica_sets(ask):
    web = made("Deployment", "web", "apps/v1", spec={"selector": {"matchLabels": {"app": "web"}}})
    unschedulable = {"conditions": [{"type": "PodScheduled", "status": "False"}]}
    pods = [
        made(
            "Pod",
            f"{name}-x",
            "v1",
            owned_by(made("ReplicaSet", name)) | {"labels": {"app": "web"}},
            status=unschedulable,
        )
        for name in ("web-5d47f", "web-canary-5d47f")
    ]
    said = ask([web, *pods], "deploy/web")
    assert said.line("Cause: ") == "Cause: Pod web-5d47f-x cannot be scheduled"
    assert "canary" not in said.text


def test_foreground_deletion_names_the_child_that_holds_it_up(ask):
    order = made("Order", "a", metadata={"deletionTimestamp": EARLIER, "finalizers": ["foregroundDeletion"]})
    held = owned_by(order) | {"deletionTimestamp": EARLIER, "finalizers": ["kubernetes.io/pvc-protection"]}
    said = ask([order, made("PersistentVolumeClaim", "data", "v1", held)], "order/a")
    assert "kubernetes.io/pvc-protection holds its child PersistentVolumeClaim data" in said.line("Cause: ")
    assert said.line("Whose: ") == "Whose: To be removed by Kubernetes, once no Pod uses the claim"


def test_a_name_in_two_namespaces_needs_one(ask):
    orders = [made("Order", "a", status=status("True")), made("Order", "a", metadata={"namespace": "west"})]
    assert "Order a is in shop and west: pass -n" in ask(orders, "order/a").errors
    assert ask(orders, "order/a", "-n", "shop").status == 0


def test_a_file_saved_on_windows_gives_the_same_answer(ask, tmp_path):
    order = made("Order", "a", status=status("False", reason="Failed", message="out of stock"))
    text = "\ufeff# saved\n---\n---\n" + yaml.dump(order)
    (tmp_path / "order.yaml").write_bytes(text.replace("\n", "\r\n").encode())
    saved = why("ORDERS", "a", "--from", tmp_path / "order.yaml", *AT)
    assert saved == ask([order], "order/a")
    assert "out of stock" in saved.top


_KEYS = "conditions type status reason message name kind replicas selector matchLabels template spec phase secretRef "
_KEYS += "containerStatuses state waiting terminated exitCode containers updateStrategy apiVersion metadata namespace"
_WORDS = st.sampled_from(["Ready", "False", "True", "Failed", "Order", "a", "CrashLoopBackOff", EARLIER, "\x1b[2J"])
_ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 3) | _WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(_KEYS.split()), inner, max_size=5),
    max_leaves=25,
)


@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(spec=_ANY_JSON, state=_ANY_JSON)
def test_any_json_gets_an_answer(ask, spec, state):
    order = made("Order", "a", spec=spec, status=state)
    kinds = (("StatefulSet", "apps/v1"), ("Job", "batch/v1"), ("Pod", "v1"), ("Store", order["apiVersion"]))
    children = [made(kind, "b", version, owned_by(order), spec=spec, status=state) for kind, version in kinds]
    said = ask([order, *children], "order/a", "--evidence")
    assert said.text.startswith("Order shop/a")
    assert said.text.replace("\n", "").isprintable()
