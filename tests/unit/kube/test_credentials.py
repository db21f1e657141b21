import asyncio
import base64
import json
import subprocess
import sys
import tempfile

import pytest
import yaml

from exporter.common.errors import UserError
from exporter.kube import credentials as module
from exporter.kube.credentials import default_namespace, load_credentials
from exporter.kube.failures import Failure
from exporter.kube.timings import Timings
from tests.lab.certificates import Authority
from tests.unit.kube.frozen_time import freeze_time
from tests.unit.kube.kubeconfigs import SECRET, SERVER, authorization, authorization_after_any_reload, config, save

AT_ONCE = Timings(first_retry=0)


@pytest.fixture(autouse=True)
def bare_machine(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("KUBECONFIG", raising=False)
    monkeypatch.delenv("KUBERNETES_SERVICE_HOST", raising=False)
    monkeypatch.setattr(module, "SERVICE_ACCOUNT", tmp_path / "account")


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("authority"))


@pytest.fixture(scope="module")
def client_key_pair(authority):
    """Issued before HOME is emptied: the lab caches openssl there, and would install it again."""
    return authority.client("me")


def plugin(code, **options):
    return {
        "exec": {"apiVersion": "client.authentication.k8s.io/v1", "command": sys.executable, "args": ["-Sc", code]}
        | options
    }


@pytest.fixture
def pod(tmp_path, monkeypatch, authority):
    save(tmp_path / "account/token", b"token\n")
    save(tmp_path / "account/ca.crt", authority.certificate.read_bytes())
    monkeypatch.setenv("KUBERNETES_SERVICE_HOST", "127.0.0.1")
    monkeypatch.setenv("KUBERNETES_SERVICE_PORT", "3")


def ports(flag=None, context=None):
    """The port of the server that a command chooses, and then the daemon's."""
    return "".join(load_credentials(flag, context, daemon=daemon).endpoint.server[-1] for daemon in (False, True))


def test_in_a_pod_a_command_prefers_the_home_kubeconfig_and_the_daemon_the_pod(tmp_path, monkeypatch, pod):
    assert ports() == "33"
    save(tmp_path / ".kube/config", config(server="https://127.0.0.1:4"))
    assert (ports(), ports(context="main")) == ("43", "44")
    monkeypatch.setenv("KUBECONFIG", save(tmp_path / "variable", config(server="https://127.0.0.1:2")))
    assert (ports(), ports(save(tmp_path / "flag", config()))) == ("22", "11")
    monkeypatch.delenv("KUBECONFIG")
    monkeypatch.delenv("KUBERNETES_SERVICE_HOST")
    assert ports() == "44"


@pytest.mark.parametrize("content", [None, b"", config() | {"current-context": ""}], ids=["absent", "empty", "unset"])
def test_in_a_pod_only_a_command_falls_back_from_a_kubeconfig_that_chooses_nothing(tmp_path, monkeypatch, pod, content):
    save(tmp_path / ".kube/config", config(server="https://127.0.0.1:4"))
    monkeypatch.setenv("KUBECONFIG", str(tmp_path / "variable"))
    if content is not None:
        save(tmp_path / "variable", content)
    assert load_credentials(None, None).endpoint.server == "https://127.0.0.1:3"
    with pytest.raises(UserError, match="kubeconfig"):
        load_credentials(None, None, daemon=True)


def test_in_a_pod_a_broken_kubeconfig_never_leads_to_the_pods_cluster(tmp_path, pod):
    save(tmp_path / ".kube/config", config() | {"current-context": "other"})
    with pytest.raises(UserError, match="has no context 'other'"):
        load_credentials(None, None)


def test_the_namespace_is_the_contexts_or_else_the_pods(tmp_path, monkeypatch, pod):
    monkeypatch.delenv("POD_NAMESPACE", raising=False)
    save(tmp_path / "account/namespace", b"mounted\n")
    assert default_namespace(None, None) == "mounted"
    save(tmp_path / ".kube/config", content := config())
    monkeypatch.setenv("POD_NAMESPACE", "variable")
    assert default_namespace(None, None) == "variable"
    content["contexts"][0]["context"]["namespace"] = "chosen"
    assert default_namespace(save(tmp_path / "flag", content), None) == "chosen"
    monkeypatch.delenv("KUBERNETES_SERVICE_HOST")
    assert default_namespace(None, None) == "default"


def test_a_pod_follows_the_proxy_variables(monkeypatch, pod):
    monkeypatch.setenv("KUBERNETES_SERVICE_HOST", "2001:db8::1")
    monkeypatch.setenv("HTTPS_PROXY", "127.0.0.1:1")
    for no_proxy, proxy in ((".svc", "http://127.0.0.1:1"), ("2001:db8::/64", None)):
        monkeypatch.setenv("NO_PROXY", no_proxy)
        endpoint = load_credentials(None, None, daemon=True).endpoint
        assert (endpoint.server, endpoint.proxy) == ("https://[2001:db8::1]:3", proxy)


def test_only_a_password_loads_the_official_client(tmp_path, authority):
    program = """
import asyncio, sys
import exporter.cli, exporter.daemon
from exporter.kube.credentials import load_credentials

for path in sys.argv[1:]:
    print(asyncio.run(load_credentials(path, None).current()).headers[0][1], "kubernetes" in sys.modules)
"""
    inline = {"certificate-authority-data": base64.b64encode(authority.certificate.read_bytes()).decode()}
    token = save(tmp_path / "token", config(**inline, **VERIFYING))
    password = save(tmp_path / "password", config({"username": "a", "password": "b"}))
    printed = subprocess.check_output([sys.executable, "-c", program, token, password], text=True)
    assert printed.splitlines() == [f"Bearer {SECRET} False", "Basic YTpi True"]


async def test_every_part_of_an_impersonation_is_sent(tmp_path):
    user = {"as": "ann", "as-uid": "7", "as-groups": ["a", "b"], "as-user-extra": {"corp.test/team": ["x"]}}
    auth = await load_credentials(save(tmp_path / "config", config(user)), None).current()
    sent = [f"{name.removeprefix('Impersonate-')}={value}" for name, value in auth.headers]
    assert sent == ["User=ann", "Uid=7", "Group=a", "Group=b", "Extra-corp.test%2Fteam=x"]


async def test_files_merge_as_in_kubectl_and_paths_are_relative_to_their_own_file(tmp_path, monkeypatch):
    save(tmp_path / "b/token", b"\xef\xbb\xbffrom-file\r\n")
    files = [
        str(tmp_path / "absent"),
        save(tmp_path / "empty", b""),
        save(tmp_path / "a/config", config(name="first")),
        save(tmp_path / "b/config", config({"tokenFile": "token"}, name="second")),
    ]
    monkeypatch.setenv("KUBECONFIG", ":".join(files))
    assert await authorization(load_credentials(None, None)) == f"Bearer {SECRET}"
    assert await authorization(load_credentials(None, "second")) == "Bearer from-file"


CLEAN = yaml.safe_dump(config()).encode()


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbf" + CLEAN.replace(b"\n", b"\r\n"),
        b"---\n# ours\n---\n" + CLEAN + b"---\n",
        json.dumps(config({"token": SECRET, "exec": None, "client-key": ""}), indent="\t").encode(),
        CLEAN + b"- {name: unused, user: {exec: {args: [=, 2024-13-45]}, token: [1]}}\n- stray\n",
        CLEAN.replace(b"main", b"2024-01-01"),
    ],
    ids=["windows", "empty documents", "tabbed json", "odd unused users", "a date as a name"],
)
async def test_a_file_as_people_save_it(tmp_path, content):
    assert await authorization(load_credentials(save(tmp_path / "config", content), None)) == f"Bearer {SECRET}"


VERIFYING = {"insecure-skip-tls-verify": False}
NOT_PEM = base64.b64encode(SECRET.encode()).decode()
BROKEN = {
    "has no contexts": b"",
    "not valid YAML at line 2": f"users:\n- token: {SECRET}: x\n".encode(),
    "not UTF-8": b"\xff\xfe\x00",
    "Expected `object`, got `str`": SECRET.encode(),
    r"the user 'main' is not valid: .* got `array` - at `\$.token`": config({"token": [SECRET]}),
    "no current-context: pass --context with one of 'main'": config() | {"current-context": ""},
    "no context 'other': it has 'main'": config() | {"current-context": "other"},
    "the cluster 'main', which is not defined": config() | {"clusters": None},
    "the user 'main', which is not defined": config() | {"users": []},
    "server of .* must be an https": config(server="127.0.0.1:1"),
    "proxy-url of .* must be": config(**{"proxy-url": f"ftp://me:{SECRET}@127.0.0.1:1"}),
    r"cannot use .*/absent\.crt: No such file": config(**{"certificate-authority": "absent.crt"}),
    "not a PEM certificate": config(**VERIFYING, **{"certificate-authority-data": NOT_PEM}),
    "not base64": config({"client-key-data": "a", "client-certificate-data": "a"}),
    "must be given together": config({"client-key-data": NOT_PEM}),
    "not a matching": config({"client-key-data": NOT_PEM, "client-certificate-data": NOT_PEM}),
    "belongs in client-key-data": config({"client-key": f"-----BEGIN PRIVATE KEY-----\n{SECRET}"}),
    "cannot use .*/absent: No such file": config({"tokenFile": "absent"}),
    "the token holds a line break": config({"token": f"{SECRET}\nX-Other: 1"}),
    "only oidc is supported": config({"auth-provider": {"name": "gcp", "config": {"access-token": SECRET}}}),
    "missing required field `idp-issuer-url`": config(
        {"auth-provider": {"name": "oidc", "config": {"id-token": SECRET}}}
    ),
    "both auth-provider and exec": config(plugin("") | {"auth-provider": {"name": "oidc"}}),
    "missing required field `apiVersion`": config({"exec": {"command": sys.executable}}),
    "needs a terminal .* log in first": config(plugin("", interactiveMode="Always")),
}


@pytest.mark.parametrize("cause", BROKEN)
def test_a_broken_kubeconfig_gets_one_line_without_its_secrets(tmp_path, cause):
    with pytest.raises(UserError, match=cause) as raised:
        load_credentials(save(tmp_path / "config", BROKEN[cause]), None, daemon=True)
    assert not any(text in str(raised.value) for text in ("\n", SECRET, NOT_PEM))


def test_no_kubeconfig_says_where_one_was_looked_for(tmp_path, monkeypatch):
    with pytest.raises(UserError, match=r"no kubeconfig: .*\.kube/config"):
        load_credentials(None, None)
    with pytest.raises(UserError, match=r"cannot read kubeconfig .*absent: No such file"):
        load_credentials(str(tmp_path / "absent"), None)
    monkeypatch.setenv("KUBERNETES_SERVICE_HOST", "127.0.0.1")
    with pytest.raises(UserError, match="automountServiceAccountToken"):
        load_credentials(None, None)
    monkeypatch.setenv("KUBECONFIG", str(tmp_path / "absent"))
    with pytest.raises(UserError, match="KUBECONFIG names no kubeconfig that exists"):
        load_credentials(None, None)


async def test_no_token_goes_over_plain_http(tmp_path):
    path = save(tmp_path / "config", config(server="http://127.0.0.1:1"))
    assert await authorization(load_credentials(path, None)) is None


async def test_inline_keys_do_not_stay_on_disk(tmp_path, monkeypatch, client_key_pair):
    certificate, key = (base64.b64encode(file.read_bytes()).decode() for file in client_key_pair)
    path = save(tmp_path / "config", config({"client-certificate-data": certificate, "client-key-data": key}))
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    await load_credentials(path, None).current()
    assert list(scratch.iterdir()) == []


async def test_a_reload_stays_with_the_first_context_and_server(tmp_path):
    credentials = load_credentials(save(tmp_path / "config", config()), None, AT_ONCE)
    credentials.mark_rejected(await credentials.current())
    save(tmp_path / "config", config({"token": "new"}) | {"current-context": "other"})
    assert await authorization(credentials) == "Bearer new"
    credentials.mark_rejected(await credentials.current())
    save(tmp_path / "config", config(server="https://127.0.0.1:2"))
    with pytest.raises(Failure, match="now names another server"):
        await credentials.current()


async def test_credentials_that_still_work_outlast_a_failed_reload(tmp_path, caplog):
    timings = Timings(first_retry=0, credentials_lifetime=0)
    credentials = load_credentials(save(tmp_path / "config", config()), None, timings)
    await credentials.current()
    (tmp_path / "config").unlink()
    for _ in range(5):
        assert await authorization(credentials) == f"Bearer {SECRET}"
        await asyncio.sleep(0)
    assert [message.partition(":")[0] for message in caplog.messages] == ["Keeping the old credentials"]


def counting_plugin(tmp_path, **status):
    """Its token is the number of times that it has run."""
    runs = str(tmp_path / "runs")
    code = f"import json; f = open({runs!r}, 'ab'); f.write(b'.'); "
    return plugin(code + f"print(json.dumps({{'status': {status!r} | {{'token': str(f.tell())}}}}))")


@pytest.mark.parametrize(("first_retry", "token"), [(0, "Bearer 2"), (3600, "Bearer 1")])
async def test_many_refusals_share_one_reload_which_waits_its_turn(tmp_path, first_retry, token):
    path = save(tmp_path / "config", config(counting_plugin(tmp_path)))
    credentials = load_credentials(path, None, Timings(first_retry=first_retry))
    assert not (tmp_path / "runs").exists()
    refused = await credentials.current()

    async def retry():
        credentials.mark_rejected(refused)
        return await authorization(credentials)

    for _ in range(2):
        assert set(await asyncio.gather(*(retry() for _ in range(50)))) == {token}


async def test_an_expired_token_is_renewed_without_a_failure_from_status(tmp_path):
    user = counting_plugin(tmp_path, expirationTimestamp="2020-01-01T00:00:00Z")
    credentials = load_credentials(save(tmp_path / "config", config(user)), None, AT_ONCE)
    assert await authorization(credentials) == "Bearer 1"
    token = await authorization_after_any_reload(credentials)
    await credentials.close()
    assert token == "Bearer 2"


async def test_a_plugin_is_run_again_ten_seconds_before_its_token_expires(tmp_path):
    user = counting_plugin(tmp_path, expirationTimestamp="2030-01-01T01:00:00Z")
    with freeze_time("2030-01-01T00:00:00Z") as clock:
        credentials = load_credentials(save(tmp_path / "config", config(user)), None)
        assert await authorization(credentials) == "Bearer 1"
        clock.move_to("2030-01-01T00:59:49Z")
        assert await authorization_after_any_reload(credentials) == "Bearer 1"
        clock.move_to("2030-01-01T00:59:51Z")
        assert await authorization_after_any_reload(credentials) == "Bearer 2"


async def test_a_rotated_token_file_is_read_after_a_minute(tmp_path):
    save(tmp_path / "token", b"old")
    with freeze_time() as clock:
        credentials = load_credentials(save(tmp_path / "config", config({"tokenFile": "token"})), None)
        assert await authorization(credentials) == "Bearer old"
        save(tmp_path / "token", b"new")
        clock.tick(59)
        assert await authorization_after_any_reload(credentials) == "Bearer old"
        clock.tick(2)
        assert await authorization_after_any_reload(credentials) == "Bearer new"


async def test_a_plugin_gets_its_variables_and_the_cluster(tmp_path):
    code = (
        "import json, os; e = os.environ; print(json.dumps({'status': {'token': e['A'] + e['KUBERNETES_EXEC_INFO']}}))"
    )
    user = plugin(code, env=[{"name": "A", "value": "a:"}], provideClusterInfo=True)
    extensions = [{"name": "client.authentication.k8s.io/exec", "extension": {"audience": "x"}}]
    credentials = load_credentials(save(tmp_path / "config", config(user, extensions=extensions)), None)
    cluster = {"server": SERVER, "insecure-skip-tls-verify": True, "config": {"audience": "x"}}
    assert json.loads((await authorization(credentials)).removeprefix("Bearer a:")) == {
        "apiVersion": "client.authentication.k8s.io/v1",
        "kind": "ExecCredential",
        "spec": {"interactive": False, "cluster": cluster},
    }


@pytest.mark.parametrize(
    ("user", "cause"),
    [
        (plugin("", command="./absent", installHint="Ask\nIT."), "cannot be run: No such file or directory. Ask IT."),
        (plugin(f"raise SystemExit({SECRET!r})"), "exited with status 1; .*log in first"),
        (plugin(f"print({SECRET!r})"), "did not print an ExecCredential"),
        (plugin("print('{\"status\": {}}')"), "neither a token nor a certificate"),
        (plugin("while True: print('x' * 65536)"), "more than 1 MiB"),
    ],
)
async def test_a_failing_plugin_is_named_with_the_cause(tmp_path, user, cause):
    credentials = load_credentials(save(tmp_path / "config", config(user)), None)
    with pytest.raises(Failure, match=f"^credentials: the exec plugin .*{cause}") as raised:
        await credentials.current()
    assert SECRET not in str(raised.value)
