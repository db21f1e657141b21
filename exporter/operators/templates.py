"""Reads a workload's Pod template: its account, the program that it runs, and that program's version."""

import sys
from itertools import takewhile
from typing import NamedTuple

from msgspec import Raw, Struct, field

from exporter.common.text import printable
from exporter.operators.names import OPERATOR, operator_likeness, words
from exporter.operators.parts import PartReader

# The longest value that a Kubernetes label can have.
MAX_VERSION_LENGTH = 63
_MAX_NAME_LENGTH = 128
_SIDECAR_WORDS = frozenset({"proxy", "sidecar", "exporter", "reloader"})


class _Labels(Struct, frozen=True):
    """The `metadata.labels` of a workload or of its template."""

    version: str | None = field(name="app.kubernetes.io/version", default=None)


class _Annotations(Struct, frozen=True):
    """A template's `metadata.annotations`."""

    default_container: str | None = field(name="kubectl.kubernetes.io/default-container", default=None)


class _Metadata(Struct, frozen=True):
    """A template's `metadata`."""

    labels: _Labels | None = None
    annotations: _Annotations | None = None


class _Container(Struct, frozen=True):
    """One of a template's `containers`."""

    name: str | None = None
    image: str | None = None
    command: tuple[str | None, ...] | None = None
    args: tuple[str | None, ...] | None = None


class _PodSpec(Struct, frozen=True, rename="camel"):
    """A template's `spec`."""

    service_account_name: str | None = None
    containers: tuple[_Container | None, ...] | None = None


class _Template(Struct, frozen=True):
    """A workload's `spec.template`."""

    metadata: _Metadata | None = None
    spec: _PodSpec | None = None


_TEMPLATE = PartReader("a workload's Pod template", _Template, _Template())
_LABELS = PartReader("a workload's labels", _Labels, _Labels())


class Program(NamedTuple):
    """What a workload's main container runs. A field manager is usually one of the three names."""

    container: str = ""
    # Without its registry, path and tag.
    image: str = ""
    # Without its folder. Empty where the image's own entry point runs.
    command: str = ""
    # A hash of the arguments before the first flag, which tell `acme server` from `acme agent`.
    subcommand: int = 0


class Template(NamedTuple):
    """The little that is kept of a Pod template."""

    account_name: str
    program: Program
    # Its version label, else the tag of its main container's image.
    version: str


def read_template(raw: Raw, workload_name: str) -> Template:
    template = _TEMPLATE.read(raw)
    metadata, spec = template.metadata or _Metadata(), template.spec or _PodSpec()
    default = metadata.annotations and metadata.annotations.default_container

    def prominence(container: _Container) -> tuple[bool, ...]:
        name = container.name or ""
        is_namesake = set(words(name)) <= set(words(workload_name))
        return name == default, _SIDECAR_WORDS.isdisjoint(words(name)), operator_likeness(name) == OPERATOR, is_namesake

    main = max(filter(None, spec.containers or ()), key=prominence, default=_Container())
    # As in `registry:5000/team/image:tag@sha256:digest`.
    image, _, tag = (main.image or "").partition("@")[0].rpartition("/")[2].partition(":")
    line = list(takewhile(lambda word: word and word[0] != "-", (*(main.command or ()), *(main.args or ()))))
    command = ((line and line[0]) or "").rpartition("/")[2]
    program = Program(_kept(main.name or ""), _kept(image), _kept(command), hash(tuple(line[1:])))
    version = (metadata.labels and metadata.labels.version) or tag
    return Template(sys.intern(spec.service_account_name or "default"), program, _version(version))


def read_version_label(labels: Raw) -> str:
    return _version(_LABELS.read(labels).version or "")


def _version(text: str) -> str:
    return sys.intern(printable(text, MAX_VERSION_LENGTH))


def _kept(name: str) -> str:
    return sys.intern(name[:_MAX_NAME_LENGTH])
