"""The long-running process: it connects the cluster to the signals, and the signals to the web server."""

from exporter.daemon.runner import Daemon

__all__ = ["Daemon"]
