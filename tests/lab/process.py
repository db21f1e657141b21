"""Child processes that cannot outlive the lab, and loopback ports for them."""

import contextlib
import os
import random
import signal
import socket
import subprocess
from pathlib import Path

import urllib3

from tests.lab.waiting import LabError, wait_for

# The shell leaves a watcher behind and becomes the program. Our end of its standard input closes however we end,
# even by SIGKILL, and the watcher then kills the process group, which holds only itself and the program.
_TETHER = 'exec 3<&0; (read -r _ <&3; kill -KILL 0) & exec "$@" </dev/null 3<&-'

_reservations = []


def free_port():
    """A loopback port that stays ours while its server restarts.

    It lies below the range that outgoing connections draw from, and holding the UDP port of the same number tells
    other labs on this machine that it is taken.
    """
    for port in random.SystemRandom().sample(range(20_000, 32_000), 200):
        reservation = socket.socket(type=socket.SOCK_DGRAM)
        try:
            reservation.bind(("127.0.0.1", port))
            with socket.socket() as probe:
                probe.bind(("127.0.0.1", port))
        except OSError:
            reservation.close()
            continue
        _reservations.append(reservation)
        return port
    raise LabError("found no free loopback port between 20000 and 32000")


def answers(url):
    """Whether a plain HTTP GET gets 200."""
    try:
        return urllib3.request("GET", url, retries=False, timeout=5).status == 200
    except urllib3.exceptions.HTTPError:
        return False


class Process:
    """A program that can be started, stopped and started again, with its output appended to one log."""

    def __init__(self, command, log_path, *, env=None):
        self.command = [str(word) for word in command]
        self.name = Path(self.command[0]).name
        self.log_path = Path(log_path)
        self._env = env or {}
        self._child = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    @property
    def pid(self):
        return self._child.pid

    @property
    def running(self):
        return self._child is not None and self._child.poll() is None

    @property
    def log(self):
        return self.log_path.read_text(errors="replace")

    def start(self):
        if self.running:
            raise LabError(f"{self.name} is already running")
        self.kill()
        with self.log_path.open("ab") as log:
            self._child = subprocess.Popen(
                ["/bin/sh", "-c", _TETHER, self.name, *self.command],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                env=os.environ | self._env,
                start_new_session=True,
            )

    def wait_until(self, ready, *, timeout=120.0):
        """Wait for `ready()`, and give up at once if the program ends."""
        with contextlib.suppress(LabError):
            wait_for(lambda: not self.running or ready(), timeout=timeout)
            self.check()
            return
        self.check()
        raise self._failure(f"was not ready after {timeout:g} s")

    def check(self):
        if not self.running:
            raise self._failure(f"ended with status {self._child.returncode}")

    def send_signal(self, number):
        self._child.send_signal(number)

    def stop(self, *, grace=10.0):
        """SIGTERM, then SIGKILL after `grace` seconds. Returns the exit status."""
        if self.running:
            self.send_signal(signal.SIGTERM)
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._child.wait(grace)
        return self.kill()

    def kill(self):
        if self._child is None:
            return None
        self._child.kill()
        self._child.stdin.close()
        return self._child.wait()

    def _failure(self, what):
        tail = "\n".join(line[:400] for line in self.log.splitlines()[-25:])
        return LabError(f"{self.name} {what}. Its log ends:\n{tail}")
