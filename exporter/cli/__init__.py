"""The `reconcile-exporter` command: its flags, and one module for each subcommand."""

from exporter.cli.dispatch import main

__all__ = ["main"]
