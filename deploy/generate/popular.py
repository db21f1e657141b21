"""Reads deploy/popular.yaml: the API groups that the chart grants without asking the cluster."""

import re
from pathlib import Path

import msgspec
from msgspec import Struct

_FILE = Path(__file__).parents[1] / "popular.yaml"


class PopularGroup(Struct, frozen=True, forbid_unknown_fields=True):
    kinds: list[str]
    # Why each is left out.
    left_out: dict[str, str] = {}
    plurals: dict[str, str] = {}

    def plural(self, kind: str) -> str:
        stem = re.sub(r"(?<![aeiou])y$", "ie", kind.lower())
        return self.plurals.get(kind, stem + ("es" if stem.endswith(("s", "x", "ch", "sh")) else "s"))


def popular_groups() -> dict[str, PopularGroup]:
    return msgspec.yaml.decode(_FILE.read_bytes(), type=dict[str, PopularGroup])
