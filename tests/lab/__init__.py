"""A real control plane on loopback, shared by tests, benchmarks and the demo. See docs/lab.md."""

from tests.lab import kinds, programs
from tests.lab.client import ApiError, Client, Resource
from tests.lab.exporter import Exporter, Scrape
from tests.lab.kinds import Kind
from tests.lab.plane import ControlPlane
from tests.lab.process import Process, free_port
from tests.lab.prometheus import Prometheus
from tests.lab.proxy import Proxy
from tests.lab.waiting import LabError, wait_for

__all__ = [
    "ApiError",
    "Client",
    "ControlPlane",
    "Exporter",
    "Kind",
    "LabError",
    "Process",
    "Prometheus",
    "Proxy",
    "Resource",
    "Scrape",
    "free_port",
    "kinds",
    "programs",
    "wait_for",
]
