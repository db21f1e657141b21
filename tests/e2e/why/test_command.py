"""What is typed, what may be read, and what reaches the terminal."""

import base64
import json
from types import SimpleNamespace

import pytest

from exporter.kube.client import ApiClient
from tests.e2e.scene import ready
from tests.e2e.why.asking import why
from tests.lab import Proxy, free_port, kinds, wait_for

GROUP, NAMESPACE = "why.example.com", "why-asked"
ESCAPES = "\x1b[2J\x9b31m\r\u202e"


@pytest.fixture(scope="module")
def shop(plane):
    client = plane.client("shop-operator")
    client.namespace(NAMESPACE)
    crates = client.define("Crate", GROUP).within(NAMESPACE)
    client.resource(kinds.CRD).patch(f"crates.{GROUP}", spec={"names": {"shortNames": ["crt"]}})
    for group in (GROUP, f"other.{GROUP}"):
        client.define("Pallet", group)
    crates.create("fine", spec={})
    crates.patch_status("fine", conditions=[ready()])
    broken = crates.create("broken", spec={"loginSecretRef": {"name": "login"}})
    crates.patch_status("broken", conditions=[ready("False", reason="Failed", message=f"boom {ESCAPES} end")])
    owner = {"apiVersion": f"{GROUP}/v1", "kind": "Crate", "name": "broken", "uid": broken["metadata"]["uid"]}
    secret = client.resource(kinds.SECRET, NAMESPACE).manifest(
        "login", metadata={"ownerReferences": [owner]}, stringData={"password": "planted-value"}
    )
    plane.kubectl("apply", "-f", "-", stdin=json.dumps(secret))
    wait_for(lambda: "crt" in plane.kubectl("api-resources", f"--api-group={GROUP}"))
    kubeconfig = plane.kubeconfig()
    return SimpleNamespace(ask=lambda *arguments: why("--kubeconfig", kubeconfig, "--watch=0", *arguments))


@pytest.mark.parametrize(
    "typed",
    ["Crate/fine", "CRATES fine", "crt/fine", f"crate.{GROUP}/fine", f"crates.v1.{GROUP} fine", "crate.why/fine"],
)
def test_it_takes_kinds_as_kubectl_does(shop, typed):
    said = shop.ask(*typed.split(), "-n", NAMESPACE)
    assert (said.status, said.text) == (0, f"Crate {NAMESPACE}/fine is healthy: Ready is True.\n")


def test_the_namespace_is_that_of_the_context(plane, shop):
    path = plane.kubeconfig()
    config = json.loads(path.read_text())
    config["contexts"].append({"name": "shop", "context": config["contexts"][0]["context"] | {"namespace": NAMESPACE}})
    path.write_text(json.dumps(config))
    assert why("crate/fine", "--kubeconfig", path, "--context", "shop").status == 0
    elsewhere = why("crate/fine", "--kubeconfig", path)
    assert elsewhere.text == f"Crate default/fine does not exist. There is one of that name in {NAMESPACE}: pass -n\n"
    assert elsewhere.status == 3


@pytest.mark.parametrize(
    ("typed", "status", "message"),
    [
        ("pallet/a", 2, f"'pallet' is ambiguous: name one of Pallet.other.{GROUP}, Pallet.{GROUP}"),
        ("cratte/a", 2, f"no kind is called 'cratte': did you mean Crate.{GROUP}?"),
        ("crate", 2, "name a kind and an object, as in crate/NAME"),
        ("crate/a b", 2, "name one object"),
        ("crate/shop/a", 2, "give its namespace with -n"),
        ("crate/brokn", 3, "does not exist. Did you mean broken?"),
        ("crate/..", 3, "does not exist"),
        ("crate/a --url ftp://localhost", 2, "--url must be like"),
        ("crate/a --at now", 2, "needs --from"),
    ],
)
def test_a_mistake_gets_one_clear_line(shop, typed, status, message):
    said = shop.ask(*typed.split(), "-n", NAMESPACE)
    (line,) = (said.text + said.errors).splitlines()
    assert message in line
    assert said.status == status


@pytest.mark.parametrize("output", ["text", "json"])
def test_control_characters_never_reach_the_terminal(shop, output):
    said = shop.ask("crate/broken", "-n", NAMESPACE, "-o", output)
    assert "boom" in said.text
    assert said.text.replace("\n", "").isprintable()


def test_json_holds_the_causes_and_the_evidence(shop):
    answer = shop.ask("crate/broken", "-n", NAMESPACE, "-o", "json").json
    assert (answer["kind"], answer["name"], answer["state"], answer["exists"]) == ("Crate", "broken", "failing", True)
    assert answer["causes"][0].keys() == {"summary", "whose", "blame", "details", "next"}
    assert answer["evidence"]["References"] == [f"spec.loginSecretRef: Secret {NAMESPACE}/login exists"]


def test_it_only_reads_and_asks_for_no_secrets_data(shop, monkeypatch):
    requests, send = [], ApiClient.open

    def noting(client, method, path, **options):
        requests.append(SimpleNamespace(method=method, path=path, accept=options["accept"]))
        return send(client, method, path, **options)

    monkeypatch.setattr(ApiClient, "open", noting)
    flags = ("-n", NAMESPACE, "--watch=0.5")
    said = shop.ask("crate/broken", *flags).text + shop.ask("secret/login", "-o", "json", *flags).text
    assert "Secret login" in said
    assert "planted-value" not in said
    assert base64.b64encode(b"planted-value").decode() not in said
    assert {request.method for request in requests} == {"GET"}
    of_secrets = [request for request in requests if "/secrets" in request.path]
    assert len(of_secrets) >= 3
    assert all("as=PartialObjectMetadata" in request.accept for request in of_secrets)


def test_a_right_that_is_lacking_costs_its_section_and_says_so(plane, shop):
    account = f"system:serviceaccount:{NAMESPACE}:tenant"
    flags = ("-n", NAMESPACE, "--kubeconfig", plane.kubeconfig(token=plane.service_account_token("tenant", NAMESPACE)))
    refused = why("crate/broken", *flags)
    assert refused.errors.endswith(f"cannot read Crate {NAMESPACE}/broken: forbidden to you\n")
    assert refused.status == 2

    plane.grant(account, [GROUP], namespace=NAMESPACE)
    said = wait_for(lambda: why("crate/broken", *flags), lambda said: said.status == 1)
    assert "Ready is False (Failed): boom" in said.line("Cause: ")
    assert said.section("Events") == "  Not seen: events (forbidden to you)"
    assert said.section("References") == "  Not seen: secrets (forbidden to you)"
    assert "clusterroles" in said.section("Operator")
    (line,) = why("crate/fine", *flags).text.splitlines()
    assert "is healthy: Ready is True. Not all could be read for: Events, Operator, Tree" in line


def test_a_server_that_does_not_answer_ends_it(plane, shop):
    with Proxy(plane) as proxy:
        kubeconfig = plane.kubeconfig(server=proxy.url)
        proxy.go_silent()
        said = why("crate/fine", "--kubeconfig", kubeconfig, "--request-timeout=0.3")
    assert said.errors.endswith("no answer within --request-timeout\n")
    assert said.status == 2


def test_without_aggregated_discovery_it_asks_each_group(shop, monkeypatch):
    monkeypatch.setattr("exporter.cli.why.sources.discovery._ACCEPT", "application/json")
    assert shop.ask("crt/fine", "-n", NAMESPACE).status == 0
    assert shop.ask("ns", NAMESPACE).text == f"Namespace {NAMESPACE} shows no fault: Active.\n"


def test_an_exporter_that_is_not_there_costs_one_section(shop):
    said = shop.ask("crate/broken", "-n", NAMESPACE, "--url", f"http://me:planted-value@127.0.0.1:{free_port()}")
    assert "boom" in said.line("Cause: ")
    assert "does not answer" in said.section("History")
    assert "planted-value" not in said.text
