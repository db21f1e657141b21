"""The commands. Each module here defines one, as `COMMAND`: its flags, its help, and what it runs.

Every start imports all of them, so they import what is slow only when they run.
"""

import argparse
import importlib
import pkgutil
from collections.abc import Callable

from msgspec import Struct

from exporter.config import Config
from exporter.state.judge import Judge


class Command(Struct, frozen=True, kw_only=True):
    """One word after `reconcile-exporter`, such as `report`."""

    name: str
    # Its line in the program's help.
    summary: str
    description: str
    epilog: str | None = None
    add_flags: Callable[[argparse.ArgumentParser], None]
    # Returns the exit status.
    run: Callable[[argparse.Namespace, Config, Judge], int]
    # The exit status after a mistake in a file or in the credentials.
    error_status: int = 1


def all_commands() -> dict[str, Command]:
    modules = (importlib.import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__))
    return {module.COMMAND.name: module.COMMAND for module in modules}
