"""A kubeconfig's `auth-provider: oidc`: an ID token, and a refresh token that buys the next one from the issuer."""

import asyncio
import base64
import logging
import math
import ssl
import time
from collections.abc import Callable
from typing import Any, TypeVar
from urllib.parse import quote_plus

import msgspec
from msgspec import Struct

from exporter.common.errors import UserError
from exporter.kube.auth import RENEW_EARLY_SECONDS, Pem, TlsContextCache, basic_authorization, checked_url
from exporter.kube.connections import CONNECTION_ERRORS, as_failure, open_session
from exporter.kube.failures import Failure
from exporter.kube.kubeconfig import AuthProvider, ResolvedContext
from exporter.kube.proxies import proxy_from_environment
from exporter.kube.timings import Timings
from exporter.kube.token_store import ID_TOKEN, REFRESH_TOKEN, TokenStore

log = logging.getLogger(__name__)

_MAX_ANSWER_BYTES = 1 << 20
Answer = TypeVar("Answer")


class OidcSettings(Struct, rename="kebab"):
    """The `config` of the auth-provider."""

    idp_issuer_url: str
    client_id: str
    client_secret: str | None = None
    idp_certificate_authority: str | None = None
    idp_certificate_authority_data: str | None = None
    id_token: str | None = None
    refresh_token: str | None = None


class _Claims(Struct):
    """The payload of an ID token."""

    exp: float = 0


class _Discovery(Struct):
    """An issuer's /.well-known/openid-configuration."""

    token_endpoint: str


class _Grant(Struct):
    """The answer of an issuer's token endpoint."""

    id_token: str | None = None
    refresh_token: str | None = None


def oidc_settings(provider: AuthProvider | None) -> OidcSettings:
    if provider is None or provider.name != "oidc":
        raise UserError("of the auth-providers only oidc is supported, as in kubectl: use your cloud's exec plugin")
    try:
        settings = msgspec.convert(provider.config or {}, OidcSettings)
    except msgspec.ValidationError as error:
        raise UserError(f"the config of its auth-provider is not valid: {error}") from None
    settings.idp_issuer_url = checked_url(settings.idp_issuer_url, "idp-issuer-url")
    return settings


def seconds_left(id_token: str | None) -> float:
    """How long an ID token may still be used. Only the API server checks its signature."""
    try:
        _, payload, _ = (id_token or "").split(".")
        claims = msgspec.json.decode(base64.urlsafe_b64decode(payload + "=="), type=_Claims, strict=False)
    except (ValueError, RecursionError):
        return -math.inf  # A refresh replaces it.
    return claims.exp - time.time() - RENEW_EARLY_SECONDS


class OidcLogin:
    """The ID token of one kubeconfig user. The file is read each time, since kubectl may have refreshed it."""

    def __init__(self, read_context: Callable[[], ResolvedContext], timings: Timings) -> None:
        self._read_context = read_context
        self._timings = timings
        # Tokens that could not be written, and the refresh token in the file that they replace.
        self._unsaved: dict[str, str] = {}
        self._spent: str | None = None

    async def id_token(self) -> str:
        context = self._read_context()
        settings = self._settings(context)
        if self._unsaved or seconds_left(settings.id_token) <= 0:
            assert context.user_file is not None
            store = TokenStore(context.user_file, context.user_name, self._timings.kubeconfig_lock)
            try:
                async with store.sole_refresher(self._timings.plugin):
                    return await self._renew(store)
            except OSError as error:
                cause = f"cannot write {error.filename or context.user_file}: {error.strerror}"
                raise UserError(f"the id-token is not refreshed, as the new tokens would be lost: {cause}") from None
        return settings.id_token or ""

    def _settings(self, context: ResolvedContext) -> OidcSettings:
        settings = oidc_settings(context.user.auth_provider)
        if settings.refresh_token != self._spent:
            # Somebody has logged in anew.
            self._unsaved, self._spent = {}, settings.refresh_token
        settings.id_token = self._unsaved.get(ID_TOKEN, settings.id_token)
        settings.refresh_token = self._unsaved.get(REFRESH_TOKEN, settings.refresh_token)
        return settings

    async def _renew(self, store: TokenStore) -> str:
        # Read again: whoever held the lock has probably just refreshed.
        settings = self._settings(self._read_context())
        if settings.id_token and seconds_left(settings.id_token) > 0:
            await self._save(store)
            return settings.id_token
        if not settings.refresh_token:
            raise UserError("the id-token has expired, and there is no refresh-token: log in again")
        if not self._unsaved:
            await store.check_writable()
        issuer = _Issuer(settings, self._timings)
        refresh = asyncio.create_task(self._refresh(issuer, await issuer.token_endpoint(), store))
        try:
            return await asyncio.shield(refresh)
        except asyncio.CancelledError:
            # The issuer may have spent the refresh token already, so even an exit waits for its answer.
            await asyncio.gather(refresh, return_exceptions=True)
            raise

    async def _refresh(self, issuer: "_Issuer", endpoint: str, store: TokenStore) -> str:
        grant = await issuer.refresh(endpoint)
        # A new refresh token is kept even if no ID token came with it.
        issued = {REFRESH_TOKEN: grant.refresh_token, ID_TOKEN: grant.id_token}
        self._unsaved |= {key: token for key, token in issued.items() if token}
        await self._save(store)
        if not grant.id_token:
            raise UserError("the OIDC issuer gave no id_token: log in again, with the scope openid")
        return grant.id_token

    async def _save(self, store: TokenStore) -> None:
        if not self._unsaved:
            return
        try:
            await store.save(self._unsaved)
        except (OSError, UserError) as error:
            log.warning("The new OIDC tokens are only in memory, until the kubeconfig can be written: %s", error)
        else:
            self._unsaved = {}


class _Issuer:
    """The two requests that a refresh makes to an OIDC issuer."""

    def __init__(self, settings: OidcSettings, timings: Timings) -> None:
        self._settings = settings
        self._timings = timings
        authority = Pem(settings.idp_certificate_authority, settings.idp_certificate_authority_data)
        self._tls: ssl.SSLContext = TlsContextCache().get(authority)

    async def token_endpoint(self) -> str:
        status, body = await self._request("GET", f"{self._settings.idp_issuer_url}/.well-known/openid-configuration")
        endpoint = _decode(status, body, _Discovery).token_endpoint
        checked_url(endpoint, "the OIDC issuer's token_endpoint")
        return endpoint

    async def refresh(self, endpoint: str) -> _Grant:
        client, secret = self._settings.client_id, self._settings.client_secret or ""
        form = {"grant_type": "refresh_token", "refresh_token": self._settings.refresh_token}
        # Issuers want the client named either in a header or in the form. kubectl tries both, in this order.
        header = {"Authorization": basic_authorization(quote_plus(client), quote_plus(secret))}
        status, body = await self._request("POST", endpoint, data=form, headers=header)
        if status >= 400:
            form |= {"client_id": client} | ({"client_secret": secret} if secret else {})
            status, body = await self._request("POST", endpoint, data=form)
        if status in (400, 401, 403):
            raise UserError(f"the OIDC issuer refused the refresh-token (HTTP {status}): log in again")
        return _decode(status, body, _Grant)

    async def _request(self, method: str, url: str, **options: Any) -> tuple[int, bytes]:
        try:
            async with (
                asyncio.timeout(self._timings.response),
                open_session(proxy_from_environment(url), self._timings.connect) as session,
                session.request(method, url, ssl=self._tls, allow_redirects=method == "GET", **options) as response,
            ):
                body = b""
                while chunk := await response.content.readany():
                    body += chunk
                    if len(body) > _MAX_ANSWER_BYTES:
                        raise UserError("the OIDC issuer's answer is larger than 1 MiB")
                return response.status, body
        except (Failure, *CONNECTION_ERRORS) as error:
            failure = error if isinstance(error, Failure) else as_failure(error)
            raise UserError(f"cannot ask the OIDC issuer: {failure.detail}") from None


def _decode(status: int, body: bytes, model: type[Answer]) -> Answer:
    """The issuer's own words are never passed on: they may quote a token."""
    if status != 200:
        raise UserError(f"the OIDC issuer answered HTTP {status}")
    try:
        return msgspec.json.decode(body, type=model)
    except (ValueError, RecursionError):
        raise UserError("the answer of idp-issuer-url is not an OIDC issuer's") from None
