"""Builds the URL path and Accept headers with which a kind is listed and watched."""

from urllib.parse import quote

from msgspec import Struct

from exporter.kube.model import Resource


class Collection(Struct, frozen=True):
    """The objects that one list or watch covers: a kind in one namespace, or in all if the namespace is ""."""

    resource: Resource
    namespace: str = ""

    def __str__(self) -> str:
        return f"{self.resource.name} in {self.namespace}" if self.namespace else self.resource.name

    @property
    def path(self) -> str:
        resource = self.resource
        api = ["apis", resource.group] if resource.group else ["api"]
        scope = ["namespaces", self.namespace] if self.namespace else []
        return "".join("/" + quote(part, safe="") for part in (*api, resource.version, *scope, resource.plural))

    @property
    def list_media_type(self) -> str:
        return self._media_type("PartialObjectMetadataList")

    @property
    def watch_media_type(self) -> str:
        return self._media_type("PartialObjectMetadata")

    def _media_type(self, partial: str) -> str:
        # No fallback to plain JSON is offered: a server that cannot leave a Secret's data out must send nothing.
        return (
            f"application/json;as={partial};g=meta.k8s.io;v=v1" if self.resource.metadata_only else "application/json"
        )
