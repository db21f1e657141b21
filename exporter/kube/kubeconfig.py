"""Reads kubeconfig files and picks a context.

The official client's own reader quotes whole user entries, tokens included, in its errors, and lets the last
file's current-context win where kubectl takes the first.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, TypeVar

import msgspec
import yaml
from msgspec import Struct, field

from exporter.common.errors import UserError

# The name of the cluster extension whose content is passed on to an exec plugin.
_PLUGIN_EXTENSION = "client.authentication.k8s.io/exec"

Section = TypeVar("Section")


class ExecEnvVar(Struct):
    """An environment variable that a kubeconfig sets for its exec plugin."""

    name: str
    value: str | None = None


class ExecConfig(Struct, rename="camel"):
    """A kubeconfig user's `exec` section: the command that prints credentials."""

    command: str
    api_version: str
    args: list[str | None] | None = None
    env: list[ExecEnvVar] | None = None
    provide_cluster_info: bool | None = None
    interactive_mode: Literal["Never", "IfAvailable", "Always", ""] | None = None
    install_hint: str | None = None


class AuthProvider(Struct):
    """A kubeconfig user's `auth-provider` section."""

    name: str
    config: dict[str, Any] | None = None


class User(Struct, rename="kebab", omit_defaults=True):
    """A kubeconfig's `users[].user`: how to authenticate, and whom to impersonate."""

    token: str | None = None
    token_file: str | None = field(default=None, name="tokenFile")
    client_certificate: str | None = None
    client_certificate_data: str | None = None
    client_key: str | None = None
    client_key_data: str | None = None
    username: str | None = None
    password: str | None = None
    impersonate: str | None = field(default=None, name="as")
    impersonate_uid: str | None = field(default=None, name="as-uid")
    impersonate_extra: dict[str, list[str] | None] | None = field(default=None, name="as-user-extra")
    impersonate_groups: list[str] | None = field(default=None, name="as-groups")
    plugin: ExecConfig | None = field(default=None, name="exec")
    auth_provider: AuthProvider | None = None


class NamedExtension(Struct):
    """An entry of a kubeconfig cluster's `extensions`."""

    name: str = ""
    extension: Any = None


class Cluster(Struct, rename="kebab", omit_defaults=True):
    """A kubeconfig's `clusters[].cluster`: where the API server is, and how to trust it."""

    server: str | None = None
    certificate_authority: str | None = None
    certificate_authority_data: str | None = None
    insecure_skip_tls_verify: bool | None = None
    tls_server_name: str | None = None
    proxy_url: str | None = None
    extensions: list[NamedExtension] | None = None

    @property
    def plugin_config(self) -> Any:
        return next((each.extension for each in self.extensions or () if each.name == _PLUGIN_EXTENSION), None)


class ResolvedContext(Struct):
    """A kubeconfig context, with the cluster and the user that it names looked up."""

    name: str
    cluster: Cluster
    user: User
    namespace: str | None = None
    # Where the user is defined, which is where refreshed tokens are written.
    user_name: str = ""
    user_file: Path | None = None


class _ContextReferences(Struct):
    """A kubeconfig's `contexts[].context`: the names of a cluster, a user and a namespace."""

    cluster: str | None = None
    user: str | None = None
    namespace: str | None = None


class _KubeconfigDocument(Struct, rename="kebab"):
    """One YAML document of a kubeconfig file. Its entries are checked only when they are used."""

    current_context: str | None = None
    clusters: list[Any] | None = None
    users: list[Any] | None = None
    contexts: list[Any] | None = None


class _Entry(Struct):
    """An unchecked entry of `clusters`, `users` or `contexts`, and the file that it is in."""

    fields: dict[str, Any]
    path: Path

    def section(self, key: str, model: type[Section]) -> Section:
        try:
            return msgspec.convert(self.fields.get(key) or {}, model)
        except msgspec.ValidationError as error:
            raise UserError(
                f"kubeconfig {self.path}: the {key} {self.fields['name']!r} is not valid: {error}"
            ) from None


def has_current_context(paths: Sequence[Path]) -> bool:
    return any(document.current_context for path in paths for document in _read(path))


def read_context(paths: Sequence[Path], name: str | None) -> ResolvedContext:
    """The context called `name`, or else the current one. The first file to define a name wins, as in kubectl."""
    clusters: dict[str, _Entry] = {}
    users: dict[str, _Entry] = {}
    contexts: dict[str, _Entry] = {}
    for path in paths:
        for document in _read(path):
            name = name or document.current_context
            for entries, listed in (
                (clusters, document.clusters),
                (users, document.users),
                (contexts, document.contexts),
            ):
                for fields in listed or ():
                    if isinstance(fields, dict) and isinstance(fields.get("name"), str):
                        entries.setdefault(fields["name"], _Entry(fields, path))

    where = "kubeconfig " + ", ".join(map(str, paths))
    known = ", ".join(map(repr, sorted(contexts)))
    if not contexts:
        raise UserError(f"{where} has no contexts")
    if not name:
        raise UserError(f"{where} has no current-context: pass --context with one of {known}")
    if name not in contexts:
        raise UserError(f"{where} has no context {name!r}: it has {known}")
    references = contexts[name].section("context", _ContextReferences)
    if references.cluster not in clusters:
        raise UserError(f"{where}: context {name!r} names the cluster {references.cluster!r}, which is not defined")
    entry = clusters[references.cluster]
    cluster = _resolve_cluster_paths(entry.section("cluster", Cluster), entry.path)
    if not references.user:
        return ResolvedContext(name, cluster, User(), references.namespace)
    if references.user not in users:
        raise UserError(f"{where}: context {name!r} names the user {references.user!r}, which is not defined")
    entry = users[references.user]
    user = _resolve_user_paths(entry.section("user", User), entry.path)
    return ResolvedContext(name, cluster, user, references.namespace, references.user, entry.path)


def without_json_tabs(text: str) -> str:
    """JSON may be indented with tabs, which PyYAML refuses."""
    return text.replace("\t", " ") if text.lstrip().startswith("{") else text


class _Loader(yaml.SafeLoader):
    """A YAML loader that leaves dates and a lone `=` as text, as kubectl does."""


for _tag in ("timestamp", "value"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", lambda _, node: node.value)


def _read(path: Path) -> list[_KubeconfigDocument]:
    try:
        documents = yaml.load_all(without_json_tabs(path.read_text(encoding="utf-8-sig")), _Loader)
        return [msgspec.convert(each, _KubeconfigDocument) for each in documents if each is not None]
    except OSError as error:
        raise UserError(f"cannot read kubeconfig {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise UserError(f"kubeconfig {path} is not UTF-8 text") from None
    except msgspec.ValidationError as error:
        raise UserError(f"{path} is not a valid kubeconfig: {error}") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        # PyYAML's message quotes the line, which may be the one with the token.
        mark = getattr(error, "problem_mark", None)
        raise UserError(
            f"kubeconfig {path} is not valid YAML" + (f" at line {mark.line + 1}" if mark else "")
        ) from None


def _absolute_path(kubeconfig: Path, file: str | None) -> str | None:
    """A path in a kubeconfig is relative to that kubeconfig's directory."""
    return str(kubeconfig.absolute().parent / file) if file else None


def _resolve_cluster_paths(cluster: Cluster, kubeconfig: Path) -> Cluster:
    cluster.certificate_authority = _absolute_path(kubeconfig, cluster.certificate_authority)
    return cluster


def _resolve_user_paths(user: User, kubeconfig: Path) -> User:
    user.token_file = _absolute_path(kubeconfig, user.token_file)
    user.client_certificate = _absolute_path(kubeconfig, user.client_certificate)
    user.client_key = _absolute_path(kubeconfig, user.client_key)
    # A command without a slash is looked up in PATH instead.
    if user.plugin and "/" in user.plugin.command:
        user.plugin.command = str(kubeconfig.absolute().parent / user.plugin.command)
    return user
