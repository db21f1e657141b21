import pytest

from exporter.common.errors import UserError
from exporter.kube.proxies import proxy_from_environment

PROXY = "http://proxy.test:3128"


@pytest.fixture(autouse=True)
def no_variables(monkeypatch):
    for name in ("https_proxy", "http_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


@pytest.mark.parametrize(
    ("no_proxy", "direct", "proxied"),
    [
        ("", "localhost:6443 127.0.0.1 127.9.9.9 [::1] [::ffff:127.0.0.1]", "api.test api.test. 192.0.2.1"),
        ("*", "api.test 192.0.2.1", ""),
        ("corp.test", "corp.test api.corp.test:6443 API.Corp.Test", "mycorp.test corp.test.other.test"),
        (".corp.test", "api.corp.test", "corp.test"),
        ("*.corp.test", "a.b.corp.test", "corp.test"),
        ("*corp.test,api.*", "", "corp.test api.test"),
        ("corp.test:6443", "api.corp.test:6443", "api.corp.test"),
        ("corp.test:443", "api.corp.test", "api.corp.test:6443"),
        ("192.0.2.1", "192.0.2.1:6443", "192.0.2.10"),
        ("192.0.2.1:443", "192.0.2.1", "192.0.2.1:6443"),
        (".2.1,2.1", "", "192.0.2.1"),
        ("192.0.2.77/25", "192.0.2.1 [::ffff:192.0.2.1]", "192.0.2.128 api.test [2001:db8::1]"),
        ("2001:db8::/48", "[2001:db8::1]", "[2001:db8:1::1] 192.0.2.1"),
        ("2001:DB8:0::1", "[2001:db8::1]:6443", "[2001:db8::2]"),
        ("[2001:db8::1]:6443", "[2001:db8::1]:6443", "[2001:db8::1]"),
        (" ,:443,192.0.2.0/99,https://api.test, Corp.Test ,", "corp.test", "api.test 192.0.2.1"),
    ],
)
def test_no_proxy_follows_gos_rules(monkeypatch, no_proxy, direct, proxied):
    monkeypatch.setenv("HTTPS_PROXY", PROXY)
    monkeypatch.setenv("no_proxy", no_proxy)
    expected = dict.fromkeys(direct.split()) | dict.fromkeys(proxied.split(), PROXY)
    assert {host: proxy_from_environment(f"https://{host}") for host in expected} == expected


def test_each_scheme_has_its_own_variable_and_capitals_come_first(monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", "plain.test:8080")
    assert proxy_from_environment("http://api.test") == "http://plain.test:8080"
    assert proxy_from_environment("https://api.test") is None
    monkeypatch.setenv("https_proxy", "socks5://lower.test")
    monkeypatch.setenv("HTTPS_PROXY", "")
    assert proxy_from_environment("https://api.test") == "socks5://lower.test"
    monkeypatch.setenv("HTTPS_PROXY", PROXY)
    assert proxy_from_environment("https://api.test") == PROXY


def test_a_bad_proxy_is_named_without_its_password_and_only_if_it_is_needed(monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "http://me:secret@proxy.test:port")
    assert proxy_from_environment("https://localhost") is None
    with pytest.raises(UserError, match=r"^HTTPS_PROXY must be an http://, https:// or socks5:// address$"):
        proxy_from_environment("https://api.test")
