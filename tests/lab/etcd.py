"""A real etcd, and what tests do to it behind the API server's back."""

import base64
import itertools
import json
import platform
import uuid
from datetime import UTC, datetime

import urllib3

from tests.lab import programs
from tests.lab.process import Process, answers, free_port
from tests.lab.waiting import LabError

_PUTS_A_TRANSACTION = 128  # etcd's default limit


class Etcd:
    def __init__(self, directory):
        self.url = f"http://127.0.0.1:{free_port()}"
        peer_url = f"http://127.0.0.1:{free_port()}"
        command = [
            programs.find("etcd"),
            f"--data-dir={directory / 'etcd'}",
            f"--listen-client-urls={self.url}",
            f"--advertise-client-urls={self.url}",
            f"--listen-peer-urls={peer_url}",
            f"--initial-advertise-peer-urls={peer_url}",
            f"--initial-cluster=default={peer_url}",
            f"--quota-backend-bytes={8 << 30}",
            "--unsafe-no-fsync",
        ]
        on_arm = platform.machine() in ("aarch64", "arm64")
        self.process = Process(
            command, directory / "etcd.log", env={"ETCD_UNSUPPORTED_ARCH": "arm64"} if on_arm else {}
        )

    def start(self):
        self.process.start()
        self.process.wait_until(lambda: answers(f"{self.url}/health"))

    def stop(self):
        self.process.kill()

    def restart(self):
        self.stop()
        self.start()

    def compact(self):
        """Forget all history. The API server's watch cache keeps its own until it restarts, unless it is off."""
        revision = self._call("put", {"key": _encode("/lab/compacted")})["header"]["revision"]
        self._call("compaction", {"revision": revision, "physical": True})

    def load(self, kind, objects):
        """Store custom resources as they are, far faster than through the API server and with none of its checks."""
        created = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        puts = (_put(kind, obj, created) for obj in objects)
        while batch := list(itertools.islice(puts, _PUTS_A_TRANSACTION)):
            self._transact(batch)

    def write(self, *objects):
        """Like `load`, for pairs of a kind and an object, and as a watch expects it.

        Name each kind at most once. Objects that are stored together share a resourceVersion, and a watch that is
        resumed between two of them would miss the second.
        """
        created = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        self._transact([_put(kind, obj, created) for kind, obj in objects])

    def _transact(self, puts):
        if len(puts) > 1 and sum(len(put["value"]) for put in puts) > 1 << 20:  # etcd limits a request's size too.
            self._transact(puts[: len(puts) // 2])
            self._transact(puts[len(puts) // 2 :])
        else:
            self._call("txn", {"success": [{"requestPut": put} for put in puts]})

    def _call(self, method, body):
        response = urllib3.request("POST", f"{self.url}/v3/kv/{method}", json=body, retries=False, timeout=120)
        if response.status != 200:
            raise LabError(f"etcd refused {method}: {response.data.decode()}")
        return response.json()


def _put(kind, obj, created):
    metadata = {"uid": str(uuid.uuid4()), "creationTimestamp": created, "generation": 1} | obj["metadata"]
    metadata.pop("resourceVersion", None)
    scope = f"/{metadata['namespace']}" if kind.namespaced else ""
    key = f"/registry/{kind.group}/{kind.plural}{scope}/{metadata['name']}"
    # Spelt as the API server spells it, which compares bytes to tell whether a write changes anything.
    stored = json.dumps(obj | {"metadata": metadata}, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return {"key": _encode(key), "value": _encode(stored + "\n")}


def _encode(text):
    return base64.b64encode(text.encode()).decode()
