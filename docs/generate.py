"""Writes metrics.md from the signals' declarations: `python -m docs.generate`."""

import importlib
import pkgutil
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

from exporter import signals
from exporter.signals.support.metrics import KIND, OBJECT, OPERATOR, TARGET, Metric

REFERENCE = Path(__file__).with_name("metrics.md")

_SHORTHANDS = {"O": OBJECT, "K": KIND, "T": TARGET, "P": OPERATOR}
_INTRODUCTION = """\
# Metrics

<!-- Generated from the declarations in exporter/signals by `make generate`. Do not edit. -->

[Signals](signals.md) says how these are derived. The usual `process_*` metrics are exported too. No label clashes with
a scrape target's `namespace`, so `honorLabels` is not needed.

| Short for | Labels |
| --- | --- |
"""


def declarations() -> Iterator[tuple[ModuleType, list[Metric]]]:
    for found in pkgutil.walk_packages(signals.__path__, f"{signals.__name__}."):
        if not found.ispkg:
            module = importlib.import_module(found.name)
            if metrics := [value for value in vars(module).values() if isinstance(value, Metric)]:
                yield module, metrics


def render() -> str:
    text = _INTRODUCTION + "".join(f"| {short} | `{', '.join(labels)}` |\n" for short, labels in _SHORTHANDS.items())
    for module, metrics in declarations():
        title = module.__name__.rpartition(".")[2].replace("_", " ").capitalize().replace("Api", "API")
        text += f"\n## {title}\n\n| Metric | Type | Labels | Meaning |\n| --- | --- | --- | --- |\n"
        text += "".join(f"| `{m.name}` | {m.type} | {_labels(m)} | {m.help} |\n" for m in metrics)
    return text


def _labels(metric: Metric) -> str:
    text = ", ".join(metric.labels)
    for short, labels in _SHORTHANDS.items():
        text = text.replace(", ".join(labels), short)
    return text


if __name__ == "__main__":
    REFERENCE.write_text(render(), encoding="utf-8")
