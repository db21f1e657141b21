import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from docs import generate
from exporter.config import load_config

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_metric_reference_is_current():
    assert generate.REFERENCE.read_text() == generate.render(), "run `make generate`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_the_readme_leads_here(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []
    assert page.name == "README.md" or f"(docs/{page.name})" in PAGES[0].read_text()


def test_the_example_config_is_valid(tmp_path):
    (example,) = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/configuration.md").read_text(), re.DOTALL)
    (tmp_path / "config.yaml").write_text(example)
    config = load_config(str(tmp_path / "config.yaml"))
    assert all(getattr(config, key) for key in config.__struct_fields__)


def test_the_worked_example_of_a_signal_works(tmp_path):
    """It follows the manual's steps in a copy of the source."""
    manual = (ROOT / "docs/architecture.md").read_text()
    for folder in ("exporter", "alerts", "tests"):
        shutil.copytree(ROOT / folder, tmp_path / folder, symlinks=True)
    for path, code in re.findall(r"```python\n# (\S+)\n(.*?)```", manual, re.DOTALL):
        (tmp_path / path).write_text(code)
    assembly = tmp_path / "exporter/assembly.py"
    listed = assembly.read_text().replace("for signal in (", "for signal in (ManyManagers(index, policy),")
    assembly.write_text(f"from exporter.signals.many_managers import ManyManagers\n{listed}")
    with (tmp_path / "exporter/config/thresholds.py").open("a") as thresholds:
        thresholds.write(f"    {re.search('`(most_managers: .*?)`', manual)[1]}\n")

    test = "from tests.unit.signals.test_many_managers import *; test_only_an_object_with_many_managers_gets_a_series()"
    subprocess.run([sys.executable, "-c", f"{test}; from alerts.render import main; main()"], cwd=tmp_path, check=True)
    assert "reconcile_object_managers > 8" in (tmp_path / "alerts/rules.yaml").read_text()
