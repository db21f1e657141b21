"""Refreshing against an issuer that rotates its refresh tokens. Whatever happens, the newest must be in the file."""

import asyncio
import errno
import json
import threading
from pathlib import Path

import pytest
import yaml

from exporter.kube import token_store
from exporter.kube.credentials import load_credentials
from exporter.kube.failures import Failure
from exporter.kube.timings import Timings
from tests.lab.issuer import Issuer
from tests.unit.kube.frozen_time import freeze_time
from tests.unit.kube.kubeconfigs import authorization, authorization_after_any_reload, config, save

QUICK = Timings(first_retry=0, kubeconfig_lock=0.1)


@pytest.fixture(scope="module")
def running_issuer(tmp_path_factory):
    with Issuer(tmp_path_factory.mktemp("issuer")) as issuer:
        yield issuer


@pytest.fixture
def issuer(running_issuer):
    running_issuer.reset()
    return running_issuer


@pytest.fixture
def path(issuer, tmp_path):
    return Path(save(tmp_path / "config", config(issuer.log_in("ann"))))


def settings_in(path):
    text = path.read_text(encoding="utf-8-sig").replace("\t", " ")
    return yaml.safe_load(text)["users"][0]["user"]["auth-provider"]["config"]


def load(path):
    return load_credentials(str(path), None, QUICK)


async def assert_refreshed_and_kept(issuer, path):
    header = await authorization(load(path))
    assert (issuer.refreshes, header) == (1, f"Bearer {settings_in(path)['id-token']}")
    assert settings_in(path)["refresh-token"] in issuer.valid


async def test_a_token_serves_until_ten_seconds_before_it_expires(issuer, tmp_path):
    with freeze_time() as clock:
        path = Path(save(tmp_path / "config", config(issuer.log_in("ann", lifetime=40))))
        credentials, first = load(path), f"Bearer {settings_in(path)['id-token']}"
        assert await authorization(credentials) == first
        clock.tick(29)
        assert await authorization_after_any_reload(credentials) == first
        clock.tick(2)
        assert await authorization_after_any_reload(credentials) == f"Bearer {settings_in(path)['id-token']}" != first


FORMS = {
    "commented": lambda text: "# née ours\n" + text.replace("    auth-provider:", "    # ask IT\n    auth-provider:"),
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "folded": lambda text: text.replace("refresh-token: ", "refresh-token: >-\n          "),
    "tabbed json": lambda text: json.dumps(yaml.safe_load(text), indent="\t"),
}


@pytest.mark.parametrize("id_token", ["expired", "absent", None, "no JWT"])
@pytest.mark.parametrize("form", FORMS)
async def test_only_the_tokens_change_in_the_file(issuer, tmp_path, form, id_token):
    user = issuer.log_in("ann")
    settings = user["auth-provider"]["config"]
    if id_token == "absent":
        del settings["id-token"]
    elif id_token != "expired":
        settings["id-token"] = id_token
    before = FORMS[form](yaml.safe_dump(config(user))).encode()
    path = Path(save(tmp_path / "config", before))
    await assert_refreshed_and_kept(issuer, path)

    def other_lines(content):
        return [line for line in content.splitlines(keepends=True) if b"-token" not in line and b"refresh-" not in line]

    assert other_lines(path.read_bytes()) == other_lines(before)
    assert form != "tabbed json" or json.loads(path.read_text())
    assert list(tmp_path.iterdir()) == [path]


async def test_tokens_go_to_the_file_that_defines_the_user_through_its_link(issuer, path, tmp_path, monkeypatch):
    path.chmod(0o640)
    (link := tmp_path / "link").symlink_to(path)
    monkeypatch.setenv("KUBECONFIG", f"{save(tmp_path / 'first', config() | {'users': []})}:{link}")
    await load_credentials(None, None).current()
    assert (issuer.refreshes, link.is_symlink(), path.stat().st_mode & 0o777) == (1, True, 0o640)
    assert settings_in(path)["refresh-token"] in issuer.valid


async def test_an_issuer_may_want_the_client_in_the_form(issuer, path):
    issuer.wants_client_in_form = True
    await assert_refreshed_and_kept(issuer, path)


async def test_two_exporters_share_one_refresh(issuer, path):
    first, second = await asyncio.gather(authorization(load(path)), authorization(load(path)))
    assert (first, issuer.refreshes) == (second, 1)


async def test_an_exit_in_mid_refresh_waits_for_the_new_token(issuer, path):
    spent, answer = threading.Event(), threading.Event()
    issuer.before_answer = lambda _: (spent.set(), answer.wait(30))
    credentials = load(path)
    request = asyncio.create_task(credentials.current())
    assert await asyncio.to_thread(spent.wait, 30)
    request.cancel()
    asyncio.get_running_loop().call_later(0.05, answer.set)
    await credentials.close()
    assert settings_in(path)["refresh-token"] in issuer.valid


async def test_a_new_refresh_token_is_kept_even_without_an_id_token(issuer, path):
    issuer.before_answer = lambda grant: grant.pop("id_token")
    with pytest.raises(Failure, match="gave no id_token"):
        await load(path).current()
    assert settings_in(path)["refresh-token"] in issuer.valid


async def test_a_refresh_token_that_is_not_replaced_stays(issuer, path):
    issuer.before_answer = lambda grant: grant.pop("refresh_token")
    before = settings_in(path)
    header = await authorization(load(path))
    assert settings_in(path) == before | {"id-token": header.removeprefix("Bearer ")} != before


async def test_tokens_outlast_a_full_disk(issuer, path, monkeypatch, caplog):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    credentials = load(path)
    with monkeypatch.context() as patch:
        patch.setattr(token_store, "_overwrite", full)
        credentials.mark_rejected(await credentials.current())
    assert "only in memory" in caplog.text
    await credentials.current()
    await assert_refreshed_and_kept(issuer, path)


async def test_a_lock_that_appears_in_mid_refresh_loses_nothing(issuer, path):
    issuer.before_answer = lambda _: Path(f"{path}.lock").touch()
    await assert_refreshed_and_kept(issuer, path)
    assert Path(f"{path}.lock").exists()


@pytest.mark.parametrize("obstacle", ["Read-only file system", "config.lock is in the way", "without YAML aliases"])
async def test_no_refresh_token_is_spent_if_the_next_could_not_be_saved(issuer, path, monkeypatch, obstacle):
    def read_only(file, mode="r", *rest, open_file=Path.open, **options):
        if "+" in mode:
            raise OSError(errno.EROFS, obstacle, str(file))
        return open_file(file, mode, *rest, **options)

    if "lock" in obstacle:
        Path(f"{path}.lock").touch()
    elif "aliases" in obstacle:
        token = settings_in(path)["refresh-token"]
        path.write_text(f"shared: &token {token}\n" + path.read_text().replace(token, "*token"))
    else:
        monkeypatch.setattr(Path, "open", read_only)  # No mode keeps root from writing.
    with pytest.raises(Failure, match=obstacle):
        await load(path).current()
    assert issuer.refreshes == 0


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"refresh-token": "refresh-revoked"}, "refused the refresh-token .*: log in again"),
        ({"refresh-token": None}, "there is no refresh-token: log in again"),
        ({"idp-certificate-authority": None}, "cannot ask the OIDC issuer: the certificate of .* is not trusted"),
        ({"idp-issuer-url": "{url}/realm"}, "the OIDC issuer answered HTTP 404"),
        ({"idp-issuer-url": "{url}/website"}, "is not an OIDC issuer's"),
    ],
)
async def test_a_failed_refresh_names_its_cause_and_no_token(issuer, tmp_path, change, cause):
    user = issuer.log_in("ann")
    user["auth-provider"]["config"] |= {key: value and value.format(url=issuer.url) for key, value in change.items()}
    with pytest.raises(Failure, match=cause) as raised:
        await load(save(tmp_path / "config", config(user))).current()
    assert "revoked" not in str(raised.value)
