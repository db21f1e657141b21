"""The exporter as users run it, a process, and its scrapes in a form that is easy to assert on."""

import sys
import tempfile
from collections import Counter
from pathlib import Path
from urllib.parse import urlencode

import urllib3
from prometheus_client.parser import text_string_to_metric_families

from tests.lab.process import Process, answers, free_port
from tests.lab.waiting import LabError

INSTALLED_COMMAND = Path(sys.executable).with_name("reconcile-exporter")


class Scrape:
    """Samples by their full name, such as `x_total` or `x_bucket`, and any of their labels."""

    def __init__(self, text):
        self.text = text
        self.samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
        series = Counter((sample.name, *sorted(sample.labels.items())) for sample in self.samples)
        if twice := [key for key, count in series.items() if count > 1]:
            raise LabError(f"the scrape holds a series twice: {twice[0]}")

    def series(self, name, /, **labels):
        """The matching samples; each has `.labels` and `.value`."""
        return [sample for sample in self.samples if sample.name == name and labels.items() <= sample.labels.items()]

    def total(self, name, /, **labels):
        """The sum of the matching samples: 0 for none."""
        return sum(sample.value for sample in self.series(name, **labels))

    def value(self, name, /, **labels):
        """The value of the one matching sample: None for none, an error for several."""
        matches = self.series(name, **labels)
        if len(matches) > 1:
            raise LabError(f"{name} {labels} matches several series: {[sample.labels for sample in matches]}")
        return matches[0].value if matches else None


class Exporter:
    """`config` is the text of a --config.file. With `ready=False`, starting waits only until /healthz answers."""

    def __init__(self, kubeconfig, *flags, config=None, command=(INSTALLED_COMMAND,), env=None, ready=True):
        self.address = f"127.0.0.1:{free_port()}"
        self.url = f"http://{self.address}"
        self._probe = "/readyz" if ready else "/healthz"
        self._directory = tempfile.TemporaryDirectory(prefix="reconcile-lab-")
        directory = Path(self._directory.name)
        arguments = ["--web.listen-address", self.address, *flags]
        if kubeconfig is not None:
            arguments += ["--kubeconfig", kubeconfig]
        if config is not None:
            (directory / "config.yaml").write_text(config)
            arguments += ["--config.file", directory / "config.yaml"]
        self.process = Process([*command, *arguments], directory / "exporter.log", env=env)

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.process.kill()
        self._directory.cleanup()

    @property
    def log(self):
        return self.process.log

    def start(self):
        self.process.start()
        self.process.wait_until(lambda: answers(self.url + self._probe))

    def wait_ready(self, timeout=120.0):
        self.process.wait_until(lambda: answers(f"{self.url}/readyz"), timeout=timeout)

    def stop(self):
        """SIGTERM. Returns the exit status."""
        return self.process.stop()

    def restart(self):
        self.stop()
        self.start()

    def get(self, path):
        """A response, with `.status` and `.data`."""
        self.process.check()
        return urllib3.request("GET", self.url + path, retries=False, timeout=60)

    def json(self, path):
        response = self.get(path)
        if response.status != 200:
            raise LabError(f"{path} answered {response.status}: {response.data[:500]}")
        return response.json()

    def findings(self, **filters):
        return self.json(f"/api/v1/findings?{urlencode({'limit': 1000} | filters)}")["findings"]

    def scrape(self):
        response = self.get("/metrics")
        if response.status != 200:
            raise LabError(f"/metrics answered {response.status}. The log ends:\n{self.log[-4000:]}")
        return Scrape(response.data.decode())
