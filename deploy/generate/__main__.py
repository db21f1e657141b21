"""`python -m deploy.generate HELM`, as `make generate` runs it."""

import sys
from pathlib import Path

from deploy.generate.chart import DASHBOARD_COPIES, chart_files
from deploy.generate.manifests import manifests


def _write(files: dict[Path, str]) -> None:
    for path, text in files.items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    (helm,) = sys.argv[1:]
    chart = chart_files()
    for orphan in set(DASHBOARD_COPIES.glob("*")) - chart.keys():
        orphan.unlink()
    _write(chart)
    _write(manifests(Path(helm)))
