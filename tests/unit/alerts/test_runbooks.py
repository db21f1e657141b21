"""Each alert has a runbook, and all that a runbook names exists."""

import re
import shlex

import pytest

from exporter.config import load_config
from exporter.config.thresholds import Thresholds
from tests.lab.incidents import ROWS
from tests.unit.alerts.runbooks import RUNBOOKS, blocks
from tests.unit.dashboards.names import ALL_RULES, DECLARED, KNOWN_METRICS, metrics_in

ALERTS = [rule for rule in ALL_RULES if "alert" in rule]
LABELS = {label for metric in DECLARED for label in metric.labels} | {"namespace", "form", "webhook"}
each_runbook = pytest.mark.parametrize("name", RUNBOOKS)


def test_each_alert_links_to_its_own():
    assert {rule["alert"] for rule in ALERTS} == RUNBOOKS.keys()
    assert all(rule["annotations"]["runbook_url"].endswith(f"/{rule['alert']}.md") for rule in ALERTS)


@each_runbook
def test_it_has_the_five_sections_and_reads_as_plain_text(name):
    text = RUNBOOKS[name]
    sections = ["Meaning", "Impact", "Diagnosis", "Mitigation", "Reproduce"]
    assert re.findall(r"^#+ (.*)", text, re.MULTILINE) == [name, *sections]
    diagnosis = text.partition("## Diagnosis")[2].partition("## Mitigation")[0]
    assert blocks(diagnosis, "sh")
    assert blocks(diagnosis, "promql")
    assert "](" not in text
    assert max(map(len, text.splitlines())) <= 120


@pytest.mark.parametrize(
    "name", sorted(RUNBOOKS.keys() - {"OperatorWebhookFailing", "ReconcileExporterConfigRejected"})
)
def test_it_starts_with_why(name):
    """The alerts that are left out name neither an object nor an operator."""
    first_step = RUNBOOKS[name].partition("## Diagnosis")[2].partition("\n2. ")[0]
    assert blocks(first_step, "sh")[0].startswith("reconcile-exporter why ")


@each_runbook
def test_it_explains_each_form_of_its_alert(name):
    forms = {rule["labels"]["form"] for rule in ALERTS if rule["alert"] == name and "form" in rule["labels"]}
    assert [form for form in forms if f"\n- {form}: " not in RUNBOOKS[name]] == []


@each_runbook
def test_its_metrics_thresholds_and_labels_exist(name):
    text = RUNBOOKS[name]
    assert {metric for query in blocks(text, "promql") for metric in metrics_in(query)} - KNOWN_METRICS == set()
    quoted = set(re.findall(r"(?<!`)`([a-z_]+)`", text))
    assert quoted & set(Thresholds.__struct_fields__)
    assert quoted - LABELS - {"release", "shard"} <= set(Thresholds.__struct_fields__)
    commands = "".join(blocks(text, "sh"))
    assigned = set(re.findall(r"^(\w+)=", commands, re.MULTILINE))
    assert set(re.findall(r"\$\{?([a-z_]{2,})", commands)) - assigned - LABELS == set()


@each_runbook
def test_it_says_how_to_silence_and_its_config_is_valid(name, tmp_path):
    examples = blocks(RUNBOOKS[name], "yaml")
    assert examples or "amtool silence add" in RUNBOOKS[name]
    for example in examples:
        (tmp_path / "config.yaml").write_text(example)
        assert load_config(str(tmp_path / "config.yaml")) != load_config(None)


@pytest.mark.parametrize("name", [name for name in RUNBOOKS if name.startswith("Operator")])
def test_each_row_that_it_names_fires_its_alert(name):
    (command,) = blocks(RUNBOOKS[name].partition("## Reproduce")[2], "sh")
    make, incidents, arguments = shlex.split(command)
    assert (make, incidents) == ("make", "incidents")
    for row in arguments.removeprefix("ARGS=").split():
        assert name in {expected.labels["alertname"] for expected in ROWS[row].expected}
