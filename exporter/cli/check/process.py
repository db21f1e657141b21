"""The user's command, as a child process that has our streams and gets our signals."""

import contextlib
import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

# A terminal sends these to its whole foreground group by itself.
_FROM_THE_KEYBOARD = (signal.SIGINT, signal.SIGQUIT)


class CommandLine(Struct, frozen=True):
    """The words after `--`, and how to run them."""

    words: Sequence[str]
    # From --kubeconfig, so that the command works on the cluster that is watched.
    kubeconfig: str | None
    # Whether standard output is kept for the JSON.
    prints_to_stderr: bool


class Process:
    """The running command."""

    def __init__(self, command: CommandLine) -> None:
        """Raises OSError if it cannot be started."""
        # In a group of its own, a signal reaches all that it has started. But only our group may read our terminal.
        self._shares_terminal = _is_in_foreground()
        self._was_signalled = False
        kubeconfig = {"KUBECONFIG": str(Path(command.kubeconfig).expanduser().absolute())} if command.kubeconfig else {}
        self._process = subprocess.Popen(
            command.words,
            stdout=sys.stderr if command.prints_to_stderr else None,
            env=os.environ | kubeconfig,
            process_group=None if self._shares_terminal else 0,
        )

    @property
    def status(self) -> int | None:
        """Its exit status as a shell gives it, or None while it runs."""
        status = self._process.poll()
        return status if status is None or status >= 0 else 128 - status

    def pass_on(self, number: int) -> None:
        if self.status is None and not self._shares_terminal:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, number)
        # A second Ctrl-C makes many programs skip their clean-up, so the first is not doubled.
        elif self._was_signalled or number not in _FROM_THE_KEYBOARD:
            self._process.send_signal(number)
        self._was_signalled = True


def _is_in_foreground() -> bool:
    try:
        with Path("/dev/tty").open("rb", buffering=0) as terminal:
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False
