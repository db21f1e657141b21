"""`--web.config.file`: what is refused, and what a server that is given one does."""

import asyncio
import base64
import contextlib
import json
import logging
import shutil
import ssl
import threading

import aiohttp
import bcrypt
import pytest
from aiohttp import web

from exporter.common import bugs
from exporter.common.address import Address
from exporter.common.errors import UserError
from exporter.web.config_file import parse
from exporter.web.listening import serving
from exporter.web.passwords import MAX_WAITING, BasicAuthChecker, TooManyChecks
from exporter.web.protection import WebSecurity
from tests.lab.certificates import Authority


def hashed(password, cost=4):
    # As htpasswd spells it. The salt is fixed, since hashes end up in the names of tests.
    salt = f"$2b${cost:02}$4CuZbAwjZ59XuyvLbHDJOO".encode()
    return bcrypt.hashpw(password.encode()[:72], salt).decode().replace("$2b$", "$2y$")


def basic(user, password):
    return "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()


HASH = hashed("sesame")
FILES = {"cert_file": "tls.crt", "key_file": "tls.key"}
MUTUAL = FILES | {"client_auth_type": "RequireAndVerifyClientCert", "client_ca_file": "ca.crt"}


@pytest.fixture(scope="module")
def authorities(tmp_path_factory):
    return [Authority(tmp_path_factory.mktemp("authority")) for _ in range(2)]


@pytest.fixture
def fresh_log(caplog, monkeypatch):
    """The log of a process in which nothing has been logged yet."""
    monkeypatch.setattr(bugs, "_logged", set())
    caplog.set_level(logging.DEBUG, "exporter")
    return caplog


@pytest.fixture
def file(tmp_path, authorities):
    install(authorities[0], tmp_path)
    return tmp_path / "web.yaml"


def install(authority, directory):
    for source, name in zip(
        (*authority.server(), authority.certificate), ("tls.crt", "tls.key", "ca.crt"), strict=True
    ):
        shutil.copy(source, directory / name)


def trusting(authority, client=None):
    context = ssl.create_default_context(cafile=authority.certificate)
    if client:
        context.load_cert_chain(*client.client("prometheus"))
    return context


@contextlib.asynccontextmanager
async def served(file, **config):
    async def hello(_):
        return web.Response(headers={"Content-Security-Policy": "default-src 'none'"})

    async def get(tls=None, authorization=""):
        """The response, or None where TLS fails."""
        url = f"{'https' if tls else 'http'}://{address}/"
        with contextlib.suppress(aiohttp.ClientConnectionError):
            async with aiohttp.ClientSession() as session:
                return await session.get(url, ssl=tls or True, headers={"Authorization": authorization})

    file.write_text(json.dumps(config))
    app = web.Application()
    app.router.add_get("/", hello)
    async with serving(app, Address("127.0.0.1", 0), WebSecurity(str(file)).guard(app)) as address:
        yield get


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("rate_limit: {burst: 1}", "rate_limit: not supported"),
        ("tls_server_config: {cipher_suites: [x]}", "cipher_suites: not supported"),
        ("tls_server_config: {curve_preferences: [X25519]}", "curve_preferences: not supported"),
        ("tls_server_config: {client_allowed_sans: []}", "client_allowed_sans: not supported"),
        ("tls_server_config: {prefer_server_cipher_suites: false}", "prefer_server_cipher_suites: not supported"),
        ("http_server_config: {http2: true}", "http2: not supported"),
        ("http_server_config: {headers: {Server: x}}", "headers.Server: not supported"),
        ("http_server_config: {headers: {X-Frame-Options: allow}}", "deny, sameorigin"),
        ("tls_config: {}", "tls_config: unknown key"),
        ("[a]", "expected a mapping"),
        ("tls_server_config: {min_version: TLS10}", "min_version: not supported; expected one of TLS12, TLS13"),
        ("tls_server_config: {min_version: TLS13, max_version: TLS12}", "higher than max_version"),
        ("tls_server_config: {cert_file: tls.crt}", "one of key_file and key"),
        ("tls_server_config: {cert_file: tls.crt, key_file: gone.key}", "gone.key: No such file"),
        ("tls_server_config: {cert_file: ca.crt, key_file: tls.key}", "its own key"),
        ("tls_server_config: {cert_file: tls.crt, key: SECRET}", "its own key"),
        ("tls_server_config: {cert_file: tls.crt, key_file: '-----BEGIN SECRET'}", "PEM text goes in key"),
        (f"tls_server_config: {{cert_file: tls.crt, key_file: {'SECRET' * 30}}}", "key_file: no such file"),
        ("tls_server_config: {FILES, client_auth_type: RequireAnyClientCert}", "client_auth_type: not supported"),
        ("tls_server_config: {FILES, client_auth_type: RequireAndVerifyClientCert}", "client_ca_file"),
        ("tls_server_config: {FILES, client_auth_type: VerifyClientCertIfGiven, client_ca: \u00e9}", "in PEM"),
        ("tls_server_config: {FILES, client_ca_file: ca.crt}", "client_auth_type"),
        ("basic_auth_users: {alice: SECRET}", "alice: expected a bcrypt hash"),
        ("basic_auth_users:\n  alice:", "alice: expected a bcrypt hash"),
        (f"basic_auth_users: {{alice: {HASH[:-1]}}}", "alice: expected a bcrypt hash"),
        (f"basic_auth_users: {{alice: {HASH.replace('$04$', '$31$')}}}", "cost from 4 to 18"),
        (f"basic_auth_users: {{'alice:{HASH}'}}", "is a space missing"),
        (f"{{'alice:{HASH}'}}", "unknown key"),
        pytest.param("#" * 2**20, "limit of 1 MiB", id="huge"),
    ],
    ids=lambda text: text.replace(HASH[7:-1], "")[:60],
)
def test_a_mistake_gets_one_line_without_secrets(file, text, words):
    file.write_text(text.replace("FILES", "cert_file: tls.crt, key_file: tls.key"))
    with pytest.raises(UserError) as refusal:
        WebSecurity(str(file))
    (line,) = str(refusal.value).splitlines()
    assert line.startswith(str(file))
    assert words in line
    assert "SECRET" not in line
    assert HASH[7:20] not in line


def test_an_empty_file_is_valid_and_says_that_it_protects_nothing(file, caplog):
    file.write_text("")
    assert WebSecurity(str(file)).guard(web.Application()) is None
    assert "neither TLS nor basic authentication" in caplog.text


def test_a_file_as_people_save_it():
    clean = f"basic_auth_users:\n  '7': {HASH}\nhttp_server_config:\n  headers:\n    X-Frame-Options: deny\n"
    saved = "\ufeff---\n# ours\n" + clean.replace("'", "").replace("X-Frame-Options: deny", "x-frame-options: DENY")
    saved += "    X-XSS-Protection:\n  http2: no\ntls_server_config:\n---\n"
    assert parse(saved.replace("\n", "\r\n").encode(), "web.yaml") == parse(clean.encode(), "web.yaml")


async def test_rotated_certificates_and_authorities_are_picked_up(file, authorities):
    old, new = authorities
    async with served(file, tls_server_config=MUTUAL) as get:
        assert await get(trusting(old, client=old))
        assert not await get(trusting(old))
        assert not await get(trusting(old, client=new))
        (file.parent / "tls.key").write_text("half written")
        assert await get(trusting(old, client=old))
        install(new, file.parent)
        assert await get(trusting(new, client=new))
        assert not await get(trusting(new, client=old))
        assert not await get(trusting(new))


async def test_inline_pem_an_optional_client_certificate_and_a_lowest_version(file, authorities):
    ours, other = authorities
    tls = {key.removesuffix("_file"): (file.parent / MUTUAL[key]).read_text() for key in MUTUAL if "_file" in key}
    tls |= {"client_auth_type": "VerifyClientCertIfGiven", "min_version": "TLS13"}
    dated = trusting(ours)
    dated.maximum_version = ssl.TLSVersion.TLSv1_2
    async with served(file, tls_server_config=tls) as get:
        assert await get(trusting(ours))
        assert await get(trusting(ours, client=ours))
        assert not await get(trusting(ours, client=other))
        assert not await get(dated)


async def test_users_change_at_once_and_a_bad_file_opens_nothing(file, caplog):
    long = "p\u00e4ss:" * 20
    async with served(file, basic_auth_users={"alice": HASH}) as get:
        assert (await get(authorization=basic("alice", "sesame"))).status == 200
        for wrong in ("", "Basic", "Basic !", "Basic \u00e9", "Bearer x", basic("alice", "\0"), basic("bob", "sesame")):
            assert (await get(authorization=wrong)).status == 401
        for broken in ("", "basic_auth_users: [", json.dumps({"tls_server_config": FILES})):
            file.write_text(broken)
            assert (await get()).status == 401
        file.write_text(json.dumps({"basic_auth_users": {"bob": hashed(long)}}))
        assert (await get(authorization=basic("alice", "sesame"))).status == 401
        assert (await get(authorization=basic("bob", long))).status == 200
        assert (await get(authorization=basic("bob", "x" * 9000))).status == 400
    assert "needs a restart" in caplog.text
    assert "Basic" not in caplog.text


async def test_headers_are_added_and_loosen_no_policy(file):
    headers = {"X-Frame-Options": "deny", "Content-Security-Policy": "default-src\n  *"}
    async with served(file, http_server_config={"headers": headers}) as get:
        got = (await get()).headers
    assert got["X-Frame-Options"] == "deny"
    assert got.getall("Content-Security-Policy") == ["default-src 'none'", "default-src *"]


async def test_hashing_is_off_the_loop_remembered_bounded_and_as_costly_for_strangers(monkeypatch):
    checks, check = [], bcrypt.checkpw

    def noted(password, against):
        checks.append((threading.current_thread() is threading.main_thread(), against[4:6]))
        return check(password, against)

    monkeypatch.setattr(bcrypt, "checkpw", noted)
    passwords = BasicAuthChecker({b"alice": hashed("sesame", 5).encode(), b"bob": HASH.encode()})
    assert await asyncio.gather(*(passwords.is_authorized(basic("alice", "sesame")) for _ in range(3))) == [True] * 3
    assert not await passwords.is_authorized(basic("stranger", "sesame"))
    assert checks == [(False, b"05")] * 2

    flood = [basic("bob", "wrong")] * (MAX_WAITING + 1) + [basic("alice", "sesame")]
    *_, refused, known = await asyncio.gather(*map(passwords.is_authorized, flood), return_exceptions=True)
    assert (type(refused), known) == (TooManyChecks, True)


async def test_a_malformed_request_is_logged_once_without_its_content(file, fresh_log):
    authorization = basic("alice", "x" * 9000)
    async with served(file, basic_auth_users={"alice": HASH}) as get:
        for _ in range(2):
            assert (await get(authorization=authorization)).status == 400
    (message,) = fresh_log.messages
    assert message.startswith("Refused a request that is not valid HTTP: LineTooLong")
    assert authorization[6:20] not in fresh_log.text


async def test_turning_passwords_away_is_logged_once(file, fresh_log, monkeypatch):
    monkeypatch.setattr("exporter.web.passwords.MAX_WAITING", 0)
    async with served(file, basic_auth_users={"alice": HASH}) as get:
        for _ in range(2):
            assert (await get(authorization=basic("alice", "sesame"))).status == 429
    (record,) = fresh_log.records
    assert (record.levelname, record.message.split()[:2]) == ("WARNING", ["Answering", "429"])
