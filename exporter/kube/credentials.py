"""Finds the cluster and the credentials for it, through the official client's loaders."""

import base64
import binascii
import math
import os
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

import msgspec
from kubernetes.config import ConfigException
from kubernetes.config.incluster_config import InClusterConfigLoader
from kubernetes.config.kube_config import KubeConfigLoader
from msgspec.structs import replace

from exporter.common.errors import UserError
from exporter.kube.auth import Endpoint, RequestAuth, TlsContextCache, checked_header, checked_url
from exporter.kube.exec_plugin import ExecCredentialStatus, run_plugin
from exporter.kube.kubeconfig import ResolvedContext, User, read_context
from exporter.kube.renewal import Credentials
from exporter.kube.timings import DEFAULT_TIMINGS, Timings

__all__ = ["Credentials", "default_namespace", "load_credentials"]

SERVICE_ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")
# An exec plugin is run again this long before its credentials expire.
_RENEW_EARLY_SECONDS = 10


def load_credentials(kubeconfig: str | None, context: str | None, timings: Timings = DEFAULT_TIMINGS) -> Credentials:
    """The credentials of a kubeconfig or of the Pod. Only reads files: an exec plugin runs at the first request."""
    paths = _kubeconfig_paths(kubeconfig, context)
    source = _KubeconfigSource(paths, context, timings) if paths else _InClusterSource(timings)
    return Credentials(source.endpoint, source.load, timings)


def default_namespace(kubeconfig: str | None, context: str | None) -> str:
    """The namespace that kubectl would use: the context's, or the Pod's own."""
    if paths := _kubeconfig_paths(kubeconfig, context):
        return read_context(paths, context).namespace or "default"
    own = SERVICE_ACCOUNT / "namespace"
    return own.read_text(encoding="utf-8").strip() if own.is_file() else "default"


def _kubeconfig_paths(kubeconfig: str | None, context: str | None) -> list[Path]:
    """The files to read, or none for the Pod's own ServiceAccount."""
    if kubeconfig:
        return [_expand_home(kubeconfig)]
    if listed := os.environ.get("KUBECONFIG"):
        if paths := [
            path for path in map(_expand_home, filter(None, listed.split(os.pathsep))) if os.access(path, os.F_OK)
        ]:
            return paths
        raise UserError(f"KUBECONFIG names no kubeconfig that exists: {listed!r}")
    in_pod = not context and bool(os.environ.get("KUBERNETES_SERVICE_HOST"))
    if in_pod and os.access(SERVICE_ACCOUNT / "token", os.F_OK):
        return []
    if os.access(usual := _expand_home("~/.kube/config"), os.F_OK):
        return [usual]
    if in_pod:
        raise UserError("no kubeconfig, and this Pod has no ServiceAccount token: set automountServiceAccountToken")
    raise UserError(f"no kubeconfig: pass --kubeconfig, set KUBECONFIG or create {usual}")


def _expand_home(text: str) -> Path:
    return Path(os.path.expanduser(text))  # noqa: PTH111 - Path.expanduser raises for a user without a home.


def _blank_loader_settings() -> SimpleNamespace:
    """A stand-in for the official client's Configuration, which its loaders fill in.

    The real class also sets up loggers and reads proxy variables.
    """
    return SimpleNamespace(api_key={}, host=None, ssl_ca_cert=None, cert_file=None, key_file=None, verify_ssl=True)


def _authorization_headers(settings: SimpleNamespace) -> list[tuple[str, str]]:
    if "BearerToken" not in settings.api_key:
        return []
    scheme, _, secret = settings.api_key["BearerToken"].partition(" ")
    # A token file that was saved on Windows may start with a byte-order mark.
    return [("Authorization", checked_header(f"{scheme.title()} {secret.lstrip(chr(0xFEFF)).strip()}", "the token"))]


class _InClusterSource:
    """A source of credentials that reads the Pod's mounted ServiceAccount token and CA certificate."""

    def __init__(self, timings: Timings) -> None:
        self._timings = timings
        self._tls = TlsContextCache()
        self.endpoint = Endpoint(checked_url(self._read()[0], "KUBERNETES_SERVICE_HOST with its port"))

    async def load(self) -> tuple[RequestAuth, float]:
        return self._read()[1], self._timings.credentials_lifetime

    def _read(self) -> tuple[str, RequestAuth]:
        settings = _blank_loader_settings()
        try:
            InClusterConfigLoader(SERVICE_ACCOUNT / "token", str(SERVICE_ACCOUNT / "ca.crt")).load_and_set(settings)
            tls = self._tls.get(settings.ssl_ca_cert, None, None, verify=True)
            return settings.host, RequestAuth(tuple(_authorization_headers(settings)), tls)
        except (ConfigException, OSError, UnicodeError, UserError) as error:
            raise UserError(f"cannot use the ServiceAccount in {SERVICE_ACCOUNT}: {error}") from None


class _KubeconfigSource:
    """A source of credentials that reads one kubeconfig context, and runs its exec plugin if it has one."""

    def __init__(self, paths: list[Path], name: str | None, timings: Timings) -> None:
        self._paths = paths
        self._timings = timings
        self._tls = TlsContextCache()
        context = read_context(paths, name)
        # The context and server are fixed now, so that `kubectl config use-context` does not move a running exporter.
        self._name = context.name
        self._server = context.cluster.server
        cluster, where = context.cluster, f"kubeconfig context {context.name!r}"
        self.endpoint = Endpoint(
            checked_url(cluster.server, f"the server of {where}"),
            cluster.tls_server_name or None,
            checked_url(cluster.proxy_url, f"the proxy-url of {where}") if cluster.proxy_url else None,
        )
        self._build_auth(context)  # Only to report a broken kubeconfig at the start.

    async def load(self) -> tuple[RequestAuth, float]:
        context = read_context(self._paths, self._name)
        if context.cluster.server != self._server:
            raise UserError(f"kubeconfig context {self._name!r} now names another server: restart to follow it")
        user = context.user
        if not user.plugin or user.token or user.token_file:
            return self._build_auth(context), self._timings.credentials_lifetime
        issued = await run_plugin(user.plugin, context.cluster, self._timings.plugin)
        expiry = issued.expiration_timestamp
        lifetime = expiry.timestamp() - time.time() - _RENEW_EARLY_SECONDS if expiry else math.inf
        return self._build_auth(replace(context, user=_with_plugin_credentials(user, issued))), lifetime

    def _build_auth(self, context: ResolvedContext) -> RequestAuth:
        try:
            _check_supported(context.user)
            # OpenSSL takes keys only from files, so the loader writes inline keys out. They are deleted at once.
            with tempfile.TemporaryDirectory() as scratch:
                settings = _blank_loader_settings()
                KubeConfigLoader(_as_loader_config(context), temp_file_path=scratch).load_and_set(settings)
                tls = self._tls.get(settings.ssl_ca_cert, settings.cert_file, settings.key_file, settings.verify_ssl)
            if context.user.token_file and not settings.api_key:
                raise UserError(f"the tokenFile {context.user.token_file} is empty")
            # As in kubectl, no secret is sent in the clear.
            headers = _authorization_headers(settings) if self.endpoint.server.startswith("https:") else []
            return RequestAuth((*headers, *_impersonation_headers(context.user)), tls)
        except UserError as error:
            cause = str(error)
        except OSError as error:
            cause = f"cannot use {error.filename or 'a temporary directory'}: {error.strerror}"
        except binascii.Error:
            cause = "a certificate's or key's -data field is not base64"
        except ValueError:
            cause = "a token, certificate or key is not text"
        except ConfigException as error:
            cause = str(error)  # Safe to quote: the structure is checked, so this only names a missing file.
        raise UserError(f"kubeconfig context {context.name!r}: {cause}")


def _check_supported(user: User) -> None:
    if user.auth_provider:
        raise UserError("auth-provider is not supported: use an exec plugin, such as kubelogin")
    if user.plugin and user.plugin.interactive_mode == "Always":
        raise UserError("its exec plugin needs a terminal (interactiveMode: Always)")
    for name, file in (("client-key", user.client_key), ("client-certificate", user.client_certificate)):
        # PEM text, plain or in base64, where a path belongs: "no such file" would print the key.
        if file and ("-----BEGIN" in file or "LS0tLS1CRUdJT" in file):
            raise UserError(f"{name} must name a file: content belongs in {name}-data")


def _as_loader_config(context: ResolvedContext) -> dict[str, object]:
    """A kubeconfig of only this context, for the official loader. It has no `exec`, which `run_plugin` handles."""
    user = replace(context.user, plugin=None, token=None if context.user.token_file else context.user.token)
    cluster = replace(context.cluster, extensions=None)

    def entry(part: str, value: object) -> list[object]:
        return [{"name": "-", part: {key: each for key, each in msgspec.to_builtins(value).items() if each}}]

    return {
        "current-context": "-",
        "contexts": entry("context", {"cluster": "-", "user": "-"}),
        "clusters": entry("cluster", cluster),
        "users": entry("user", user),
    }


def _with_plugin_credentials(user: User, issued: ExecCredentialStatus) -> User:
    user = replace(user, token=issued.token)
    if issued.client_certificate_data and issued.client_key_data:
        user.client_certificate_data = base64.b64encode(issued.client_certificate_data.encode()).decode()
        user.client_key_data = base64.b64encode(issued.client_key_data.encode()).decode()
    return user


def _impersonation_headers(user: User) -> list[tuple[str, str]]:
    users = [("Impersonate-User", checked_header(user.impersonate, "as"))] if user.impersonate else []
    return users + [("Impersonate-Group", checked_header(name, "as-groups")) for name in user.impersonate_groups or ()]
