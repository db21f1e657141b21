"""Finds the cluster and the credentials for it, where kubectl would or in the daemon's own order."""

import asyncio
import base64
import math
import os
import time
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import quote

from msgspec.structs import replace

from exporter.common.errors import UserError
from exporter.kube.auth import (
    RENEW_EARLY_SECONDS,
    Endpoint,
    Pem,
    RequestAuth,
    TlsContextCache,
    checked_header,
    checked_url,
)
from exporter.kube.exec_plugin import ExecCredentialStatus, Terminal, check_plugin, run_plugin
from exporter.kube.failures import Failure
from exporter.kube.kubeconfig import ResolvedContext, User, has_current_context, read_context
from exporter.kube.oidc import OidcLogin, oidc_settings, seconds_left
from exporter.kube.proxies import checked_proxy, proxy_from_environment
from exporter.kube.renewal import Credentials
from exporter.kube.timings import DEFAULT_TIMINGS, Timings

__all__ = ["Credentials", "default_namespace", "load_credentials"]

SERVICE_ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")
_HOME_KUBECONFIG = "~/.kube/config"


def load_credentials(
    kubeconfig: str | None, context: str | None, timings: Timings = DEFAULT_TIMINGS, *, daemon: bool = False
) -> Credentials:
    """The credentials of a kubeconfig or of the Pod.

    A command gets those that kubectl would use. If it runs on a terminal, an exec plugin is run here, so that a login
    is over before any timeout or progress bar starts. Otherwise this only reads files.
    The `daemon` prefers its Pod's ServiceAccount to ~/.kube/config, and never gives a plugin the terminal.
    """
    paths = _kubeconfig_paths(kubeconfig)
    if not context and _has_service_account():
        named = kubeconfig or os.environ.get("KUBECONFIG")
        if not (named if daemon else has_current_context(paths)):
            pod = _InClusterSource(timings)
            return Credentials(pod.endpoint, pod.load, timings)
    if not paths:
        raise UserError(_why_no_kubeconfig(context))
    source = _KubeconfigSource(paths, context, timings, Terminal() if daemon else Terminal.of_this_process())
    source.log_in_on_terminal()
    return Credentials(source.endpoint, source.load, timings)


def default_namespace(kubeconfig: str | None, context: str | None) -> str:
    """The namespace that kubectl would use: the context's, or else in a Pod the Pod's own, whatever the cluster."""
    paths = _kubeconfig_paths(kubeconfig)
    if paths and (context or has_current_context(paths)) and (namespace := read_context(paths, context).namespace):
        return namespace
    if not _has_service_account():
        return "default"
    file = SERVICE_ACCOUNT / "namespace"
    own = file.read_text(encoding="utf-8").strip() if file.is_file() else None
    return os.environ.get("POD_NAMESPACE") or own or "default"


def _kubeconfig_paths(kubeconfig: str | None) -> list[Path]:
    """The files to read. Only the one that the flag names has to exist."""
    if kubeconfig:
        return [_expand_home(kubeconfig)]
    listed = (os.environ.get("KUBECONFIG") or _HOME_KUBECONFIG).split(os.pathsep)
    return [path for path in map(_expand_home, filter(None, listed)) if os.access(path, os.F_OK)]


def _has_service_account() -> bool:
    return bool(os.environ.get("KUBERNETES_SERVICE_HOST")) and os.access(SERVICE_ACCOUNT / "token", os.F_OK)


def _why_no_kubeconfig(context: str | None) -> str:
    if listed := os.environ.get("KUBECONFIG"):
        return f"KUBECONFIG names no kubeconfig that exists: {listed!r}"
    if not context and os.environ.get("KUBERNETES_SERVICE_HOST"):
        return "no kubeconfig, and this Pod has no ServiceAccount token: set automountServiceAccountToken"
    return f"no kubeconfig: pass --kubeconfig, set KUBECONFIG or create {_expand_home(_HOME_KUBECONFIG)}"


def _expand_home(text: str) -> Path:
    return Path(os.path.expanduser(text))  # noqa: PTH111 - Path.expanduser raises for a user without a home.


class _InClusterSource:
    """A source of credentials that reads the Pod's mounted ServiceAccount token and CA certificate."""

    def __init__(self, timings: Timings) -> None:
        self._timings = timings
        self._tls = TlsContextCache()
        host, port = os.environ["KUBERNETES_SERVICE_HOST"], os.environ.get("KUBERNETES_SERVICE_PORT")
        if not port:
            raise UserError("KUBERNETES_SERVICE_HOST is set, but KUBERNETES_SERVICE_PORT is not")
        address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        server = checked_url(f"https://{address}", "KUBERNETES_SERVICE_HOST with its port")
        self.endpoint = Endpoint(server, proxy=proxy_from_environment(server))
        self._read()  # Only to report a broken mount at the start.

    async def load(self) -> tuple[RequestAuth, float]:
        return self._read(), self._timings.credentials_lifetime

    def _read(self) -> RequestAuth:
        try:
            header = ("Authorization", _bearer(_read_token(SERVICE_ACCOUNT / "token")))
            return RequestAuth((header,), self._tls.get(Pem(str(SERVICE_ACCOUNT / "ca.crt"))))
        except UserError as error:
            raise UserError(f"cannot use the ServiceAccount in {SERVICE_ACCOUNT}: {error}") from None


class _KubeconfigSource:
    """A source of credentials that reads one kubeconfig context, and asks its exec plugin or OIDC issuer."""

    def __init__(self, paths: list[Path], name: str | None, timings: Timings, terminal: Terminal) -> None:
        self._paths = paths
        self._timings = timings
        self._terminal = terminal
        self._tls = TlsContextCache()
        self._oidc = OidcLogin(self._read_context, timings)
        self._from_login: tuple[RequestAuth, float] | None = None
        # The context and server are fixed now, so that `kubectl config use-context` does not move a running exporter.
        self._first = context = read_context(paths, name)
        cluster, where = context.cluster, f"kubeconfig context {context.name!r}"
        server = checked_url(cluster.server, f"the server of {where}")
        proxy = cluster.proxy_url and checked_proxy(cluster.proxy_url, f"the proxy-url of {where}")
        self.endpoint = Endpoint(server, cluster.tls_server_name or None, proxy or proxy_from_environment(server))
        self._build_auth(context)  # Only to report a broken kubeconfig at the start.

    def log_in_on_terminal(self) -> None:
        if self._terminal.is_attended and self._uses_plugin(self._first.user) and not _in_event_loop():
            try:
                self._from_login = asyncio.run(self.load())
            except Failure as failure:
                raise UserError(failure.detail) from None

    async def load(self) -> tuple[RequestAuth, float]:
        if loaded := self._from_login:
            self._from_login = None
            return loaded
        context = self._read_context()
        user, lifetime = context.user, self._timings.credentials_lifetime
        if user.plugin and self._uses_plugin(user):
            issued = await run_plugin(user.plugin, context.cluster, self._timings.plugin, self._terminal)
            expiry = issued.expiration_timestamp
            lifetime = expiry.timestamp() - time.time() - RENEW_EARLY_SECONDS if expiry else math.inf
            user = _with_plugin_credentials(user, issued)
        elif user.auth_provider and self._needs_token(user):
            user = replace(user, token=await self._oidc.id_token())
            lifetime = min(lifetime, seconds_left(user.token))
        return self._build_auth(replace(context, user=user)), lifetime

    def _read_context(self) -> ResolvedContext:
        context = read_context(self._paths, self._first.name)
        if context.cluster.server != self._first.cluster.server:
            raise UserError(f"kubeconfig context {context.name!r} now names another server: restart to follow it")
        return context

    @property
    def _is_encrypted(self) -> bool:
        """As in kubectl, no secret is fetched for an http:// server, or sent to one."""
        return self.endpoint.server.startswith("https:")

    def _needs_token(self, user: User) -> bool:
        return self._is_encrypted and not (user.token or user.token_file or user.username)

    def _uses_plugin(self, user: User) -> bool:
        """As in kubectl, credentials that stand in the kubeconfig come before a plugin's."""
        has_certificate = user.client_certificate or user.client_certificate_data
        return user.plugin is not None and self._needs_token(user) and not has_certificate

    def _build_auth(self, context: ResolvedContext) -> RequestAuth:
        cluster, user = context.cluster, context.user
        try:
            self._check(user)
            tls = self._tls.get(
                Pem(cluster.certificate_authority, cluster.certificate_authority_data),
                Pem(user.client_certificate, user.client_certificate_data),
                Pem(user.client_key, user.client_key_data),
                verify=not cluster.insecure_skip_tls_verify,
            )
            authorization = _authorization(user)
            headers = [("Authorization", authorization)] if authorization and self._is_encrypted else []
            return RequestAuth((*headers, *_impersonation_headers(user)), tls)
        except UserError as error:
            raise UserError(f"kubeconfig context {context.name!r}: {error}") from None

    def _check(self, user: User) -> None:
        if user.auth_provider and user.plugin:
            raise UserError("its user has both auth-provider and exec: keep one")
        if user.auth_provider:
            oidc_settings(user.auth_provider)
        if user.plugin and self._uses_plugin(user):
            check_plugin(user.plugin, self._terminal)
        for name, file in (("client-key", user.client_key), ("client-certificate", user.client_certificate)):
            # PEM text, plain or in base64, where a path belongs: "no such file" would print the key.
            if file and ("-----BEGIN" in file or "LS0tLS1CRUdJT" in file):
                raise UserError(f"{name} must name a file: content belongs in {name}-data")


def _in_event_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


def _authorization(user: User) -> str | None:
    if user.token_file:
        return _bearer(_read_token(Path(user.token_file)))
    if user.token:
        return _bearer(user.token)
    return _password_authorization(user) if user.username else None


def _password_authorization(user: User) -> str:
    """Left to the official client. It is imported only here, because it takes 17 MiB."""
    from kubernetes.config.kube_config import KubeConfigLoader

    config = {
        "contexts": [{"name": "-", "context": {"cluster": "-", "user": "-"}}],
        "clusters": [{"name": "-", "cluster": {}}],
        "users": [{"name": "-", "user": {"username": user.username, "password": user.password or ""}}],
    }
    # A stand-in for its Configuration, which would also set up loggers.
    settings = SimpleNamespace(api_key={})
    try:
        KubeConfigLoader(config, "-").load_and_set(settings)
    except UnicodeError:
        raise UserError("username and password must be Latin-1 text") from None
    return str(settings.api_key["BearerToken"])


def _read_token(file: Path) -> str:
    try:
        token = file.read_text(encoding="utf-8-sig").strip()
    except OSError as error:
        raise UserError(f"cannot use {file}: {error.strerror}") from None
    except ValueError:
        raise UserError(f"the token in {file} is not text") from None
    if not token:
        raise UserError(f"the tokenFile {file} is empty")
    return token


def _bearer(token: str) -> str:
    return checked_header(f"Bearer {token.strip()}", "the token")


def _with_plugin_credentials(user: User, issued: ExecCredentialStatus) -> User:
    user = replace(user, token=issued.token)
    if issued.client_certificate_data and issued.client_key_data:
        user.client_certificate_data = base64.b64encode(issued.client_certificate_data.encode()).decode()
        user.client_key_data = base64.b64encode(issued.client_key_data.encode()).decode()
    return user


def _impersonation_headers(user: User) -> list[tuple[str, str]]:
    settings = [("as", "User", user.impersonate), ("as-uid", "Uid", user.impersonate_uid)]
    settings += [("as-groups", "Group", group) for group in user.impersonate_groups or ()]
    for key, values in (user.impersonate_extra or {}).items():
        settings += [("as-user-extra", f"Extra-{quote(key, safe='')}", value) for value in values or ()]
    return [(f"Impersonate-{header}", checked_header(value, name)) for name, header, value in settings if value]
