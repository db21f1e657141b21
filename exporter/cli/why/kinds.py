"""Finds a kind by any name that kubectl would take for it."""

from collections.abc import Iterable
from difflib import get_close_matches

from exporter.cli.why.objects import key_of
from exporter.cli.why.sources import ServedKind
from exporter.common.errors import UserError
from exporter.common.text import printable
from exporter.kube.model import Resource


class Kinds:
    """The kinds that a source has."""

    def __init__(self, served: Iterable[ServedKind]) -> None:
        self._served = list(served)
        self.by_key = {key_of(each.resource): each.resource for each in self._served}

    def custom(self) -> list[Resource]:
        return [resource for resource in self.by_key.values() if resource.custom]

    def called(self, name: str) -> list[Resource]:
        """The kinds with this name, plural or alias. As in kubectl, a full name beats a short one."""
        name = name.lower()
        found = [each for each in self.by_key.values() if name in (each.kind.lower(), each.plural)]
        return found or [each.resource for each in self._served if name in each.aliases]

    def resolve(self, typed: str) -> Resource:
        """The one kind that `NAME`, `NAME.GROUP` or `NAME.VERSION.GROUP` means."""
        name, dot, group = typed.lower().partition(".")
        found = self.called(name)
        if dot:
            version, _, rest = group.partition(".")
            found = (
                [each for each in found if each.group == group]
                or [each for each in found if each.group == rest and version.startswith("v")]
                or [each for each in found if group and each.group.startswith(group)]
            )
        # `service` is the core kind, whatever Knative adds.
        found = [each for each in found if not each.group] or [each for each in found if not each.custom] or found
        if len(found) == 1:
            return found[0]
        if found:
            choices = ", ".join(sorted(each.name for each in found))
            raise UserError(printable(f"{typed!r} is ambiguous: name one of {choices}", 1000))
        raise UserError(printable(f"no kind is called {typed!r}{self._suggestion(name)}", 1000))

    def _suggestion(self, name: str) -> str:
        close = get_close_matches(name, {each.kind.lower() for each in self.by_key.values()}, n=1, cutoff=0.75)
        meant = self.called(name) or [each for kind in close for each in self.called(kind)]
        return f": did you mean {' or '.join(each.name for each in meant)}?" if meant else ""
