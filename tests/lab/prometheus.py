"""A real Prometheus on loopback."""

import json
import tempfile
from pathlib import Path
from typing import NamedTuple

import urllib3

from tests.lab import programs
from tests.lab.process import Process, answers, free_port
from tests.lab.waiting import LabError


class Series(NamedTuple):
    labels: dict
    value: float


class Prometheus:
    """Scrapes `targets` (`host:port` each) as the job `reconcile-exporter`.

    `rules` are the texts of rule files. `jobs` are further entries for `scrape_configs`.
    """

    def __init__(self, targets, *, rules=(), interval=2, jobs=()):
        address = f"127.0.0.1:{free_port()}"
        self.url = f"http://{address}"
        self._directory = tempfile.TemporaryDirectory(prefix="reconcile-lab-")
        directory = Path(self._directory.name)
        for number, text in enumerate(rules):
            (directory / f"rules-{number}.yaml").write_text(text)
        config = {
            "global": {"scrape_interval": f"{interval}s", "evaluation_interval": f"{interval}s"},
            "rule_files": ["rules-*.yaml"],
            "scrape_configs": [{"job_name": "reconcile-exporter", "static_configs": [{"targets": targets}]}, *jobs],
        }
        (directory / "prometheus.yaml").write_text(json.dumps(config))
        command = [
            programs.find("prometheus"),
            f"--config.file={directory / 'prometheus.yaml'}",
            f"--storage.tsdb.path={directory / 'data'}",
            f"--web.listen-address={address}",
            f"--web.external-url={self.url}",
        ]
        self.process = Process(command, directory / "prometheus.log")

    def __enter__(self):
        try:
            self.process.start()
            self.process.wait_until(lambda: answers(f"{self.url}/-/ready"))
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.process.kill()
        self._directory.cleanup()

    def api(self, path, **query):
        """The `data` of an answer under /api/v1/."""
        self.process.check()
        response = urllib3.request("GET", f"{self.url}/api/v1/{path}", fields=query, retries=False, timeout=60)
        if response.status != 200:
            raise LabError(f"Prometheus refused {path} {query}: {response.data.decode()}")
        return response.json()["data"]

    def query(self, expression):
        """An instant vector."""
        result = self.api("query", query=expression)["result"]
        return [Series(series["metric"], float(series["value"][1])) for series in result]

    def alerts(self, state="firing"):
        """The labels of each alert in that state, `alertname` among them."""
        return [alert["labels"] for alert in self.api("alerts")["alerts"] if alert["state"] == state]

    def rule_errors(self):
        """The last evaluation's error for each rule that had one."""
        rules = [rule for group in self.api("rules")["groups"] for rule in group["rules"]]
        return {rule["name"]: rule["lastError"] for rule in rules if rule.get("lastError")}
