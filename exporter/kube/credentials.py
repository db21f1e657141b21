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
from exporter.kube.access import Access, Endpoint, TlsContexts, checked_header, checked_url
from exporter.kube.kubeconfig import Context, User, read_context
from exporter.kube.plugin import Issued, run_plugin
from exporter.kube.renewal import Credentials
from exporter.kube.timings import DEFAULT_TIMINGS, Timings

__all__ = ["Credentials", "load_credentials"]

SERVICE_ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")
_EXPIRY_MARGIN = 10


def load_credentials(kubeconfig: str | None, context: str | None, timings: Timings = DEFAULT_TIMINGS) -> Credentials:
    """Reads files only: an exec plugin first runs when a request needs it."""
    paths = _kubeconfig_paths(kubeconfig, context)
    source = _Kubeconfig(paths, context, timings) if paths else _InCluster(timings)
    return Credentials(source.endpoint, source.load, timings)


def _kubeconfig_paths(kubeconfig: str | None, context: str | None) -> list[Path]:
    """The files to read, or none for the Pod's own ServiceAccount."""
    if kubeconfig:
        return [_path(kubeconfig)]
    if listed := os.environ.get("KUBECONFIG"):
        if paths := [path for path in map(_path, filter(None, listed.split(os.pathsep))) if os.access(path, os.F_OK)]:
            return paths
        raise UserError(f"KUBECONFIG names no kubeconfig that exists: {listed!r}")
    in_pod = not context and bool(os.environ.get("KUBERNETES_SERVICE_HOST"))
    if in_pod and os.access(SERVICE_ACCOUNT / "token", os.F_OK):
        return []
    if os.access(usual := _path("~/.kube/config"), os.F_OK):
        return [usual]
    if in_pod:
        raise UserError("no kubeconfig, and this Pod has no ServiceAccount token: set automountServiceAccountToken")
    raise UserError(f"no kubeconfig: pass --kubeconfig, set KUBECONFIG or create {usual}")


def _path(text: str) -> Path:
    return Path(os.path.expanduser(text))  # noqa: PTH111 - Path.expanduser raises for a user without a home.


def _settings() -> SimpleNamespace:
    """What the loaders fill in. Their own Configuration class also sets up loggers and reads proxy variables."""
    return SimpleNamespace(api_key={}, host=None, ssl_ca_cert=None, cert_file=None, key_file=None, verify_ssl=True)


def _authorization(settings: SimpleNamespace) -> list[tuple[str, str]]:
    if "BearerToken" not in settings.api_key:
        return []
    scheme, _, secret = settings.api_key["BearerToken"].partition(" ")
    return [("Authorization", checked_header(f"{scheme.title()} {secret.lstrip(chr(0xFEFF)).strip()}", "the token"))]


class _InCluster:
    def __init__(self, timings: Timings) -> None:
        self._timings = timings
        self._tls = TlsContexts()
        self.endpoint = Endpoint(checked_url(self._read()[0], "KUBERNETES_SERVICE_HOST with its port"))

    async def load(self) -> tuple[Access, float]:
        return self._read()[1], self._timings.credentials_lifetime

    def _read(self) -> tuple[str, Access]:
        settings = _settings()
        try:
            InClusterConfigLoader(SERVICE_ACCOUNT / "token", str(SERVICE_ACCOUNT / "ca.crt")).load_and_set(settings)
            tls = self._tls.get(settings.ssl_ca_cert, None, None, verify=True)
            return settings.host, Access(tuple(_authorization(settings)), tls)
        except (ConfigException, OSError, UnicodeError, UserError) as error:
            raise UserError(f"cannot use the ServiceAccount in {SERVICE_ACCOUNT}: {error}") from None


class _Kubeconfig:
    def __init__(self, paths: list[Path], name: str | None, timings: Timings) -> None:
        self._paths = paths
        self._timings = timings
        self._tls = TlsContexts()
        context = read_context(paths, name)
        # Kept, so that `kubectl config use-context` does not move a running exporter.
        self._name = context.name
        self._server = context.cluster.server
        cluster, where = context.cluster, f"kubeconfig context {context.name!r}"
        self.endpoint = Endpoint(
            checked_url(cluster.server, f"the server of {where}"),
            cluster.tls_server_name or None,
            checked_url(cluster.proxy_url, f"the proxy-url of {where}") if cluster.proxy_url else None,
        )
        self._access(context)

    async def load(self) -> tuple[Access, float]:
        context = read_context(self._paths, self._name)
        if context.cluster.server != self._server:
            raise UserError(f"kubeconfig context {self._name!r} now names another server: restart to follow it")
        user = context.user
        if not user.plugin or user.token or user.token_file:
            return self._access(context), self._timings.credentials_lifetime
        issued = await run_plugin(user.plugin, context.cluster, self._timings.plugin)
        expiry = issued.expiration_timestamp
        lifetime = expiry.timestamp() - time.time() - _EXPIRY_MARGIN if expiry else math.inf
        return self._access(replace(context, user=_with_issued(user, issued))), lifetime

    def _access(self, context: Context) -> Access:
        try:
            _check_supported(context.user)
            # The loader writes inline keys to files, which is the only way into OpenSSL. They go again at once.
            with tempfile.TemporaryDirectory() as scratch:
                settings = _settings()
                KubeConfigLoader(_for_loader(context), temp_file_path=scratch).load_and_set(settings)
                tls = self._tls.get(settings.ssl_ca_cert, settings.cert_file, settings.key_file, settings.verify_ssl)
            if context.user.token_file and not settings.api_key:
                raise UserError(f"the tokenFile {context.user.token_file} is empty")
            # As in kubectl, no secret is sent in the clear.
            headers = _authorization(settings) if self.endpoint.server.startswith("https:") else []
            return Access((*headers, *_impersonation(context.user)), tls)
        except UserError as error:
            cause = str(error)
        except OSError as error:
            cause = f"cannot use {error.filename or 'a temporary directory'}: {error.strerror}"
        except binascii.Error:
            cause = "a certificate's or key's -data field is not base64"
        except ValueError:
            cause = "a token, certificate or key is not text"
        except ConfigException as error:
            cause = str(error)  # A missing file: the structure has been checked already.
        raise UserError(f"kubeconfig context {context.name!r}: {cause}")


def _check_supported(user: User) -> None:
    if user.auth_provider:
        raise UserError("auth-provider is not supported: use an exec plugin, such as kubelogin")
    if user.plugin and user.plugin.interactive_mode == "Always":
        raise UserError("its exec plugin needs a terminal (interactiveMode: Always)")
    for name, file in (("client-key", user.client_key), ("client-certificate", user.client_certificate)):
        if file and ("-----BEGIN" in file or "LS0tLS1CRUdJT" in file):
            raise UserError(f"{name} must name a file: content belongs in {name}-data")


def _for_loader(context: Context) -> dict[str, object]:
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


def _with_issued(user: User, issued: Issued) -> User:
    user = replace(user, token=issued.token)
    if issued.client_certificate_data and issued.client_key_data:
        user.client_certificate_data = base64.b64encode(issued.client_certificate_data.encode()).decode()
        user.client_key_data = base64.b64encode(issued.client_key_data.encode()).decode()
    return user


def _impersonation(user: User) -> list[tuple[str, str]]:
    users = [("Impersonate-User", checked_header(user.impersonate, "as"))] if user.impersonate else []
    return users + [("Impersonate-Group", checked_header(name, "as-groups")) for name in user.impersonate_groups or ()]
