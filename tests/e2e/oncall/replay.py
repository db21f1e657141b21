"""A Prometheus that holds copies of what another one scraped, as if from several arrangements of exporters."""

import json
import subprocess
import zlib
from pathlib import Path

from tests.e2e.oncall.conftest import UNGRANTED
from tests.lab import Prometheus, programs

ONE, REPLICAS, SPLIT = "one", "replicas", "split"


def _copies(labels):
    """The cluster and the instance of each copy of a series."""
    if not labels["__name__"].startswith("reconcile_"):
        # Alerts and recorded series, which the rules' own tests show to be the same for any arrangement.
        return [(cluster, "") for cluster in (ONE, REPLICAS, SPLIT)]
    group = labels.get("group", "")
    is_shared = not group.endswith(".lab.test") or labels["__name__"] == "reconcile_api_requests_total"
    owners = "ab" if is_shared else "ab"[zlib.crc32(group.encode()) % 2]
    return [(ONE, "a"), (REPLICAS, "a"), (REPLICAS, "b"), *((SPLIT, instance) for instance in owners)]


def _as_seen_without_its_owner(labels):
    """A built-in child's series, from the instance that does not watch its owner's group."""
    if labels["__name__"].startswith("reconcile_field_") and labels["target_kind"] == "Deployment":
        names = {"object_namespace": labels["target_namespace"], "object_name": labels["target_name"]}
        return [labels | names | {"group": "apps", "kind": "Deployment", "cluster": SPLIT, "instance": "c"}]
    return []


class Replay(Prometheus):
    def __init__(self, source, moment):
        super().__init__([])
        everything = '{__name__=~"reconcile_.+|ALERTS|.+:.+"}[3m]'
        lines = []
        for series in source.api("query", query=everything, time=moment)["result"]:
            if series["metric"].get("cluster") == UNGRANTED:
                if not series["metric"]["__name__"].startswith("reconcile_exporter_watch_"):
                    continue
                # As further kinds, which nobody can watch.
                series["metric"]["group"] = f"{UNGRANTED}.{series['metric'].get('group', '')}"
            metric = series["metric"]
            copies = [metric | {"cluster": cluster, "instance": instance} for cluster, instance in _copies(metric)]
            for labels in copies + _as_seen_without_its_owner(metric):
                name = labels.pop("__name__")
                pairs = ",".join(f"{label}={json.dumps(value)}" for label, value in labels.items() if value)
                lines += [f"{name}{{{pairs}}} {value} {at}\n" for at, value in series["values"][::8]]
        directory = Path(self._directory.name)
        (directory / "samples").write_text("".join([*lines, "# EOF\n"]))
        backfill = ["tsdb", "create-blocks-from", "openmetrics", directory / "samples", directory / "data"]
        subprocess.run([programs.find("promtool"), *backfill], check=True, capture_output=True, timeout=120)
