"""Plain manifests, rendered from the chart with its default values."""

import subprocess
from pathlib import Path
from typing import Any

import yaml

from deploy.generate.chart import CHART, ROOT
from deploy.generate.text import GENERATED, to_yaml

_OWN_FILES = {
    "PrometheusRule": ROOT / "alerts/prometheusrule.yaml",
    "ServiceMonitor": ROOT / "deploy/manifests/servicemonitor.yaml",
}
_EXPORTER = ROOT / "deploy/manifests/exporter.yaml"
# Each after what it needs.
_ORDER = ("ServiceAccount", "ClusterRole", "ClusterRoleBinding", "ConfigMap", "Service", "Deployment", *_OWN_FILES)


def manifests(helm: Path) -> dict[Path, str]:
    settings = "serviceMonitor.enabled=true,prometheusRule.enabled=true,dashboards.enabled=false"
    command = [str(helm), "template", "reconcile-exporter", str(CHART), "--namespace=monitoring", f"--set={settings}"]
    rendered = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    files: dict[Path, list[Any]] = {}
    for manifest in sorted(filter(None, yaml.safe_load_all(rendered)), key=lambda each: _ORDER.index(each["kind"])):
        for part in (manifest, *filter(None, [manifest.get("spec", {}).get("template")])):
            del part["metadata"]["labels"]["app.kubernetes.io/managed-by"]
        files.setdefault(_OWN_FILES.get(manifest["kind"], _EXPORTER), []).append(manifest)
    return {path: GENERATED + to_yaml(*documents) for path, documents in files.items()}
