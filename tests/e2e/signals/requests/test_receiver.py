"""The receiver as a log shipper meets it."""

import asyncio
import contextlib
import gzip
import json
import logging
import socket
import ssl
import subprocess
import time

import aiohttp
import pytest
import urllib3

from exporter.common.address import Address
from exporter.common.errors import UserError
from exporter.objects.index import Index
from exporter.signals.requests.batch import MAX_BYTES
from exporter.signals.requests.feed import AuditFeed
from exporter.state.judge import Judge
from exporter.web.audit import AuditReceiver
from tests.lab import Exporter, free_port, programs, wait_for
from tests.lab.audit import Audit
from tests.lab.exporter import INSTALLED_COMMAND
from tests.unit.signals.requests.events import event, event_list, lines

MARKER = "not-for-any-log"
GZIP = {"Content-Encoding": "gzip"}
ANY_PORT = Address("127.0.0.1", 0)


@pytest.fixture(scope="module")
def kubeconfig(audit):
    """The receiver needs no cluster, so nothing listens at this one's port."""
    config = {
        "clusters": [{"name": "none", "cluster": {"server": f"https://127.0.0.1:{free_port()}"}}],
        "users": [{"name": "none", "user": {"token": "none"}}],
        "contexts": [{"name": "none", "context": {"cluster": "none", "user": "none"}}],
        "current-context": "none",
    }
    path = audit.directory / "kubeconfig"
    path.write_text(json.dumps(config))
    return path


@pytest.fixture(scope="module")
def exporter(audit, kubeconfig):
    with Exporter(kubeconfig, *audit.exporter_flags, "--log.level=debug", ready=False) as process:
        wait_for(lambda: "Taking audit events" in process.log)
        yield process


def counted(exporter):
    return exporter.scrape().total("reconcile_exporter_audit_events_total", result="counted")


@contextlib.contextmanager
def connection(audit):
    context = ssl.create_default_context(cafile=audit.authority.certificate)
    with socket.create_connection(Address.parse(audit.address), timeout=30) as plain:  # noqa: SIM117
        with context.wrap_socket(plain, server_hostname="127.0.0.1") as secure:
            yield secure


def head(token, framing):
    return f"POST /audit HTTP/1.1\r\nHost: exporter\r\nAuthorization: Bearer {token}\r\n{framing}\r\n\r\n".encode()


def test_each_form_counts_and_only_once(audit, exporter):
    before = counted(exporter)
    for body, headers in [(event_list(event(), 7), {}), (lines(event()), {}), (gzip.compress(lines(event())), GZIP)]:
        assert [audit.post(body, headers=headers).status for _ in range(2)] == [200, 200]
    assert counted(exporter) == before + 3


def test_gzip_of_several_members_is_one_body(audit, exporter):
    before, body = counted(exporter), lines(*(event() for _ in range(50)))
    members = [gzip.compress(body[start : start + 700]) for start in range(0, len(body), 700)]
    assert audit.post(b"".join([*members, gzip.compress(b"")]), headers=GZIP).status == 200
    assert counted(exporter) == before + 50


def test_refused_batches_count_nothing_and_reach_no_log(audit, exporter):
    sound = lines(event(resource=MARKER))
    padded = sound + b" " * MAX_BYTES
    refusals = [
        (401, sound, {"token": MARKER}),
        (401, sound, {"headers": {"Authorization": "Bearer é"}}),
        (401, sound, {"headers": {"Authorization": ""}}),
        (400, sound + sound[:-9], {}),
        (400, b"", {}),
        (400, lines({"log": MARKER}), {}),
        (400, gzip.compress(sound)[:-4], {"headers": GZIP}),
        (400, sound, {"headers": GZIP}),
        (400, gzip.compress(sound) + gzip.compress(sound)[:-4], {"headers": GZIP}),
        (400, gzip.compress(sound) + sound, {"headers": GZIP}),
        (413, gzip.compress(padded[: MAX_BYTES // 2]) * 3, {"headers": GZIP}),
        (413, padded, {}),
        (413, iter([padded]), {}),
        (413, gzip.compress(padded), {"headers": GZIP}),
    ]
    before = counted(exporter)
    for status, body, options in refusals:
        response = audit.post(body, **options)
        assert (response.status, MARKER.encode() in response.data) == (status, False)
    with connection(audit) as cut:
        cut.sendall(head(audit.token, f"Content-Length: {2 * len(sound)}") + sound)
    with connection(audit) as garbled:
        garbled.sendall(head(audit.token, "Transfer-Encoding: chunked") + sound)
        assert b" 400 " in garbled.recv(100)
    batches = "reconcile_exporter_audit_batches_total"
    wait_for(lambda: exporter.scrape().value(batches, result="malformed"), lambda count: count >= 8)
    assert exporter.scrape().value(batches, result="too_large") == 4
    assert counted(exporter) == before
    assert MARKER not in exporter.log + exporter.scrape().text
    assert audit.token not in exporter.log
    assert exporter.log.count("Refused an audit batch") == 3


def test_a_refusal_does_not_wait_for_the_body(audit, exporter):
    for token, status in (("wrong", b" 401 "), (audit.token, b" 413 ")):
        with connection(audit) as sender:
            sender.sendall(head(token, f"Content-Length: {MAX_BYTES + 1}"))
            assert status in sender.recv(100)


def test_each_address_has_only_its_own_routes(audit, exporter):
    assert urllib3.request("POST", f"{exporter.url}/audit", body=b"{}").status == 404
    with urllib3.PoolManager(ca_certs=audit.authority.certificate) as pool:
        assert pool.request("GET", f"https://{audit.address}/metrics").status == 404


def test_rotation_and_then_sigterm_with_senders_that_hang(kubeconfig):
    with Audit() as audit, Audit() as new, Exporter(kubeconfig, *audit.exporter_flags, ready=False) as exporter:
        wait_for(lambda: "Taking audit events" in exporter.log)
        audit.token_file.write_text("")
        audit.serving.key.write_bytes(new.serving.key.read_bytes())
        assert audit.post(lines(event())).status == 200, "half-way through, the earlier files still hold"

        audit.token_file.write_text(new.token)
        audit.serving.certificate.write_bytes(new.serving.certificate.read_bytes())
        audit.authority = new.authority
        assert [audit.post(lines(event()), token=token).status for token in (audit.token, new.token)] == [401, 200]

        with connection(audit) as slow, connection(audit), socket.create_connection(Address.parse(audit.address)):
            slow.sendall(head(new.token, "Content-Length: 100"))
            assert counted(exporter) == 2
            assert exporter.process.stop(grace=2) == 0
        assert "Traceback" not in exporter.log


@pytest.mark.parametrize("saved", [b"secret", b"secret\n", b"secret\r\n", b"\xef\xbb\xbfsecret\r\n"])
async def test_a_token_file_as_people_save_it_and_no_tls(tmp_path, saved):
    (tmp_path / "token").write_bytes(saved)
    receiver = AuditReceiver(ANY_PORT, str(tmp_path / "token"), None)
    async with receiver.serving(AuditFeed(Index(Judge([]), time.time))) as url, aiohttp.ClientSession() as session:
        response = await session.post(url, data=lines(event()), headers={"Authorization": "bearer secret"})
        assert response.status == 200


async def test_a_large_batch_lets_other_work_run(audit, caplog):
    feed, progress = AuditFeed(Index(Judge([]), time.time)), set()
    receiver = AuditReceiver(ANY_PORT, str(audit.token_file), None)
    headers = {"Authorization": f"Bearer {audit.token}", **GZIP}
    body = gzip.compress(event_list(*(event() for _ in range(10_000))), 1)
    async with receiver.serving(feed) as url, aiohttp.ClientSession() as session:
        post = asyncio.ensure_future(session.post(url, data=body, headers=headers))
        while not post.done():
            progress.add(feed.events.total())
            await asyncio.sleep(0)
    assert max(progress) == 10_000
    assert len(progress) >= 50
    assert not [record for record in caplog.records if record.levelno >= logging.WARNING]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b"\xef\xbb\xbf\r\n", "empty"), (b"one\ntwo\n", "one word"), ("x".encode("utf-16"), "UTF-8")],
)
def test_a_bad_token_file_names_its_cause(tmp_path, content, cause):
    (tmp_path / "token").write_bytes(content)
    with pytest.raises(UserError, match=cause):
        AuditReceiver(ANY_PORT, str(tmp_path / "token"), None)


def test_bad_tls_files_name_their_cause(audit, tmp_path):
    certificate, key = map(str, audit.serving)
    locked = str(tmp_path / "locked.key")
    subprocess.run(
        [programs.find("openssl"), "pkey", "-in", key, "-aes128", "-passout", "pass:x", "-out", locked], check=True
    )
    for pair, cause in [
        ((certificate, str(tmp_path / "absent")), "tls-key-file .*absent: No such file"),
        ((str(tmp_path), key), "tls-cert-file .*Is a directory"),
        ((key, certificate), "in PEM"),
        ((certificate, str(audit.authority.server().key)), "its own key"),
        ((certificate, locked), "passphrase"),
    ]:
        with pytest.raises(UserError, match=cause):
            AuditReceiver(ANY_PORT, str(audit.token_file), pair)


def test_bad_flags_end_in_one_line(audit, exporter, kubeconfig):
    address, token, certificate, _ = audit.exporter_flags
    for flags, cause in [
        ([address], "needs --audit.token-file"),
        ([token], "need --audit.listen-address"),
        ([address, token, certificate], "or neither"),
        ([address, f"{token}.absent"], "No such file"),
        ([address, token], f"{audit.address}: address already in use"),
    ]:
        command = [INSTALLED_COMMAND, f"--kubeconfig={kubeconfig}", "--web.listen-address=127.0.0.1:0", *flags]
        result = subprocess.run(command, capture_output=True, text=True, timeout=60)
        assert (result.returncode, result.stderr.count("\n")) == (1, 1), result.stderr
        assert cause in result.stderr
