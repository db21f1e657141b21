"""A real Alertmanager on loopback with the shipped example's routing, and a receiver that keeps what it is sent."""

import contextlib
import json
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import urllib3
import yaml

from tests.lab import programs
from tests.lab.process import Process, answers, free_port
from tests.lab.prometheus import Prometheus
from tests.lab.waiting import LabError

EXAMPLE = Path(__file__).parents[2] / "alerts" / "alertmanager.yaml"


class _Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        (self.server.chat_messages if self.path == "/slack" else self.server.notifications).append(body)
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b"ok")

    def log_message(self, *_):
        pass


class Alertmanager:
    """Only the example's waits are replaced, by these seconds. `notifications` are webhook bodies, as they came."""

    def __init__(self, *, group_wait, group_interval):
        self.address = f"127.0.0.1:{free_port()}"
        self.url = f"http://{self.address}"
        self.notifications = []
        # What the example's own Slack settings send, to a stand-in on loopback.
        self.chat_messages = []
        self._waits = {"group_wait": f"{group_wait}s", "group_interval": f"{group_interval}s"}

    def __enter__(self):
        with contextlib.ExitStack() as stack:
            directory = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="reconcile-lab-")))
            receiver = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), _Receiver))
            receiver.notifications, receiver.chat_messages = self.notifications, self.chat_messages
            threading.Thread(target=receiver.serve_forever, daemon=True).start()
            stack.callback(receiver.shutdown)

            (directory / "config.yaml").write_text(self._config(f"http://127.0.0.1:{receiver.server_port}/"))
            command = [
                programs.find("alertmanager"),
                f"--config.file={directory / 'config.yaml'}",
                f"--storage.path={directory / 'data'}",
                f"--web.listen-address={self.address}",
                f"--web.external-url={self.url}",
                "--cluster.listen-address=",  # No gossip, which would listen on every interface.
            ]
            self.process = stack.enter_context(Process(command, directory / "alertmanager.log"))
            self.process.wait_until(lambda: answers(f"{self.url}/-/ready"))
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def post(self, alerts):
        """Send alerts, each given by its labels, as Prometheus would."""
        self._api("POST", json=[{"labels": labels} for labels in alerts])

    def inhibited(self):
        """The labels of each alert that another holds back."""
        return [alert["labels"] for alert in self._api("GET").json() if alert["status"]["inhibitedBy"]]

    def _api(self, method, **options):
        response = urllib3.request(method, f"{self.url}/api/v2/alerts", retries=False, timeout=60, **options)
        if response.status != 200:
            raise LabError(f"Alertmanager answered {response.status}: {response.data.decode()}")
        return response

    def _config(self, webhook):
        config = yaml.safe_load(EXAMPLE.read_bytes())
        for receiver in config["receivers"]:
            receiver["webhook_configs"] = [{"url": webhook}]
            for slack in receiver["slack_configs"]:
                slack.pop("api_url_file", None)
                slack["api_url"] = f"{webhook}slack"
        self._shorten(config["route"])
        return json.dumps(config)

    def _shorten(self, route):
        route.update({name: wait for name, wait in self._waits.items() if name in route})
        for child in route.get("routes", ()):
            self._shorten(child)


class AlertingPrometheus(Prometheus):
    """A Prometheus that sends its alerts to `alertmanager`."""

    def __init__(self, alertmanager, targets, **options):
        super().__init__(targets, **options)
        path = Path(self._directory.name) / "prometheus.yaml"
        alerting = {"alertmanagers": [{"static_configs": [{"targets": [alertmanager.address]}]}]}
        path.write_text(json.dumps(json.loads(path.read_text()) | {"alerting": alerting}))
