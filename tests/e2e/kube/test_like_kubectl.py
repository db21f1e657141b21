"""The real kubectl and the exporter get the same kubeconfig and variables, and must come out as the same user."""

import json
import os
import pty
import select
import signal
import subprocess
import sys

import pytest

from exporter.kube.client import ApiClient
from exporter.kube.clock import ServerClock
from exporter.kube.credentials import load_credentials
from exporter.kube.failures import Failure
from tests.e2e.kube.tools import with_cluster
from tests.lab import free_port, wait_for
from tests.lab.tunnel import Tunnel

REVIEWS = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews"
REVIEW = json.dumps({"spec": {"resourceAttributes": {"verb": "get", "group": "same.test", "resource": "identities"}}})
EXEC_VERSION = "client.authentication.k8s.io/v1beta1"


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for name in ("https_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


@pytest.fixture(scope="module")
def tokens(plane):
    """Two users, `ann` and `bob`. The binding that allows a review names its user."""
    for user in ("system:serviceaccount:default:ann", "system:serviceaccount:default:bob", "oidc:ann", "cert-ann"):
        plane.grant(user, ["same.test"])
    return {name: plane.service_account_token(name) for name in ("ann", "bob")}


def named_user(review):
    return (
        json.loads(review)["status"]["reason"]
        .rpartition(" to ")[2]
        .split('"')[1]
        .removeprefix("system:serviceaccount:default:")
    )


def kubectl_user(plane, kubeconfig):
    return named_user(plane.kubectl("create", "--raw", REVIEWS, "-f", "-", kubeconfig=kubeconfig, stdin=REVIEW))


async def exporter_user(kubeconfig):
    async with ApiClient(load_credentials(str(kubeconfig), None), ServerClock()) as client:
        return named_user(await client.request("POST", REVIEWS, body=REVIEW.encode()))


def plugin(directory, token, before="", **options):
    """Runs the shell code `before`, and then gives the token."""
    answer = json.dumps({"apiVersion": EXEC_VERSION, "kind": "ExecCredential", "status": {"token": token}})
    (script := directory / "plugin").write_text(f"#!/bin/sh\n{before}\necho '{answer}'\n")
    script.chmod(0o700)
    return {"exec": {"apiVersion": EXEC_VERSION, "command": str(script)} | options}


async def test_odd_entries_do_no_harm(plane, tokens, tmp_path):
    check = 'test "${EMPTY-unset}" = "" -a $# = 1 || exit 1'
    user = plugin(tmp_path, tokens["ann"], check, env=[{"name": "EMPTY", "value": None}], args=[None])
    kubeconfig = plane.kubeconfig(credentials=user)
    config = json.loads(kubeconfig.read_text())
    config["users"] += [
        {"name": "no version", "user": {"exec": {"command": user["exec"]["command"]}}},
        {"name": "no command", "user": {"exec": {"env": [{"value": None}], "interactiveMode": "Sometimes"}}},
        {"name": "cloud", "user": {"auth-provider": {"name": "gcp", "config": None}}},
        {"name": None, "user": None},
    ]
    config["clusters"] += [{"name": "gone", "cluster": {"proxy-url": "ftp://", "extensions": [{"name": None}]}}, None]
    config["contexts"] += [{"name": "dangling", "context": {"cluster": "absent", "user": "absent"}}]
    kubeconfig.write_text(json.dumps(config))
    assert await exporter_user(kubeconfig) == kubectl_user(plane, kubeconfig) == "ann"


async def test_of_two_credentials_the_same_one_wins(plane, tokens, issuer, tmp_path):
    (tmp_path / "token").write_text(tokens["ann"])
    certificate, key = map(str, plane.authority.client("cert-ann"))
    for user in (
        {"token": tokens["bob"], "tokenFile": str(tmp_path / "token")},
        {"token": tokens["ann"]} | plugin(tmp_path, tokens["bob"]),
        {"token": tokens["ann"]} | issuer.log_in("bob"),
    ):
        kubeconfig = plane.kubeconfig(credentials=user)
        assert await exporter_user(kubeconfig) == kubectl_user(plane, kubeconfig) == "ann"
    # Old versions of kubectl run the plugin all the same.
    user = {"client-certificate": certificate, "client-key": key} | plugin(tmp_path, "", "exit 1")
    assert await exporter_user(plane.kubeconfig(credentials=user)) == "cert-ann"


@pytest.mark.parametrize("setting", ["proxy-url", "HTTPS_PROXY"])
@pytest.mark.parametrize("scheme", ["http", "https", "socks5"])
async def test_each_kind_of_proxy_is_used(plane, tokens, monkeypatch, scheme, setting):
    with Tunnel(plane.port, scheme, login="me:secret", serving=plane.serving) as tunnel:
        kubeconfig = plane.kubeconfig(token=tokens["ann"])
        if setting == "proxy-url":
            # Neither NO_PROXY nor the exception for loopback applies to it.
            monkeypatch.setenv("NO_PROXY", "*")
            server = f"localhost:{plane.port}"
            with_cluster(kubeconfig, proxy_url=tunnel.url)
        else:
            monkeypatch.setenv("HTTPS_PROXY", tunnel.url)
            server = not_loopback(plane)
        with_cluster(kubeconfig, server=f"https://{server}", tls_server_name="localhost")
        assert await exporter_user(kubeconfig) == kubectl_user(plane, kubeconfig) == "ann"
        assert tunnel.asked == [server, server]


def not_loopback(plane):
    """An address of the lab's API server that Go does not exempt from proxies."""
    return f"0.0.0.0:{plane.port}"


async def test_no_proxy_exempts_the_same_addresses(plane, tokens, monkeypatch):
    kubeconfig = plane.kubeconfig(token=tokens["ann"], server=f"https://{not_loopback(plane)}")
    with_cluster(kubeconfig, tls_server_name="localhost")
    direct = ["*", "a.test, 0.0.0.0", "0.1.2.3/8", not_loopback(plane)]
    proxied = ["0.0.0.0:1", "0.0.0.128/25", "localhost,127.0.0.1", "0.0.0.*"]
    with Tunnel(plane.port) as tunnel:
        monkeypatch.setenv("https_proxy", tunnel.url.removeprefix("http://"))
        for no_proxy in direct + proxied:
            monkeypatch.setenv("NO_PROXY", no_proxy)
            tunnel.asked.clear()
            assert await exporter_user(kubeconfig) == kubectl_user(plane, kubeconfig)
            assert len(tunnel.asked) == (2 if no_proxy in proxied else 0), no_proxy


@pytest.mark.parametrize(
    ("scheme", "proxy", "cause"),
    [
        ("http", "http://me:wrong@{here}", "the proxy answered HTTP 407"),
        ("http", "http://me:wrong@{closed}", "cannot connect to the proxy"),
        ("socks5", "socks5://me:wrong@{here}", "the proxy refused the user name or password"),
        ("socks5", "socks5://{here}", "the proxy wants a login"),
        ("socks5", "socks5://me:wrong@{closed}", "cannot connect to the proxy"),
    ],
)
async def test_a_failing_proxy_is_blamed_without_its_password(plane, scheme, proxy, cause):
    with Tunnel(plane.port, scheme, login="me:secret") as tunnel:
        url = proxy.format(here=tunnel.url.partition("@")[2], closed=f"127.0.0.1:{free_port()}")
        with pytest.raises(Failure, match=f"^unreachable: {cause}") as raised:
            await exporter_user(with_cluster(plane.kubeconfig(), proxy_url=url))
    assert "wrong" not in str(raised.value)


async def test_kubectl_and_the_exporter_take_turns_with_a_rotating_refresh_token(plane, tokens, issuer):
    # The API server fetches the issuer's keys in the background.
    wait_for(lambda: plane.client(token=issuer.id_token("ann")).serves("/api"))
    issuer.reset()
    kubeconfig = plane.kubeconfig(credentials=issuer.log_in("ann"))
    # These tokens are accepted, but too near their end to be used twice.
    issuer.before_answer = lambda grant: grant.update(id_token=issuer.id_token("ann", lifetime=10))
    for turn in (1, 2):
        assert await exporter_user(kubeconfig) == kubectl_user(plane, kubeconfig) == "oidc:ann"
        assert issuer.refreshes == 2 * turn


class OnTerminal:
    """A command whose standard input and error are its controlling terminal."""

    def __init__(self, command, stdin=None):
        self._terminal, device = pty.openpty()
        self.shown = ""
        # A session's leader takes the first terminal that it opens as its controlling one.
        leader = ["/bin/sh", "-c", f': <{os.ttyname(device)}; exec "$@"', "-", *command]
        self.process = subprocess.Popen(
            leader, stdin=stdin or device, stdout=subprocess.PIPE, stderr=device, start_new_session=True
        )
        self._device = device

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()
        os.close(self._terminal)
        os.close(self._device)

    def answer(self, prompt, keys):
        while prompt not in self.shown:
            assert select.select([self._terminal], [], [], 60)[0], self.shown
            self.shown += os.read(self._terminal, 4096).decode()
        os.write(self._terminal, keys)

    def finish(self):
        return self.process.communicate(timeout=60)[0], self.process.returncode


def exporter(kubeconfig, *arguments):
    return [sys.executable, "-m", "exporter", *arguments, "--kubeconfig", kubeconfig]


ASK = """
echo "$KUBERNETES_EXEC_INFO" | grep . >> {told}
printf "Password: " >&2
read word {source}
test "$word" = open || exit 1
"""


@pytest.mark.parametrize(
    ("mode", "stdin", "interactive"),
    [(None, None, True), ("Always", None, True), ("Never", None, False), ("IfAvailable", subprocess.DEVNULL, False)],
)
def test_a_plugin_gets_the_terminal_as_from_kubectl(plane, tmp_path, mode, stdin, interactive):
    told = tmp_path / "told"
    script = ASK.format(told=told, source="" if interactive else "</dev/tty")
    script += f"\ntest {'' if interactive else '!'} -t 0 || exit 1"
    kubeconfig = plane.kubeconfig(credentials=plugin(tmp_path, plane.tokens["admin"], script, interactiveMode=mode))
    for command in ([*plane.kubectl_command(kubeconfig), "get", "--raw", "/api"], exporter(kubeconfig, "rbac")):
        with OnTerminal(command, stdin) as terminal:
            terminal.answer("Password: ", b"open\n")
            output, status = terminal.finish()
            assert (status, b"kind" in output, b"Password" in output) == (0, True, False)
    assert [json.loads(line)["spec"]["interactive"] for line in told.read_text().splitlines()] == [interactive] * 2


def test_ctrl_c_at_the_prompt_ends_the_command(plane, tmp_path):
    kubeconfig = plane.kubeconfig(credentials=plugin(tmp_path, "-", ASK.format(told=os.devnull, source="")))
    with OnTerminal(exporter(kubeconfig, "report")) as terminal:
        terminal.answer("Password: ", b"\x03")
        assert terminal.finish() == (b"", 128 + signal.SIGINT)


def test_the_daemon_and_a_pipeline_say_to_log_in_first(plane, tmp_path):
    kubeconfig = plane.kubeconfig(credentials=plugin(tmp_path, "-", ASK.format(told=os.devnull, source="")))
    with OnTerminal(exporter(kubeconfig, "--web.listen-address", f"127.0.0.1:{free_port()}")) as terminal:
        terminal.answer("log in first", b"")
        assert "Password" not in terminal.shown
    piped = subprocess.run(exporter(kubeconfig, "rbac"), input="open\n", capture_output=True, text=True, timeout=60)
    assert (piped.returncode, "log in first" in piped.stderr, "Password" in piped.stderr) == (1, True, False)
