"""Plays cases side by side on one control plane."""

import contextlib
import json
import subprocess
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.lab import ControlPlane
from tests.lab.exporter import INSTALLED_COMMAND
from tests.lab.incidents.stage import Stage
from tests.lab.waiting import LabError

TIMES = ("--converge-within=20s", "--quiet-for=10s")
_LONGEST_SCRIPT = 300
_POLICY = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "omitStages": ["RequestReceived"],
    "rules": [{"level": "Metadata", "verbs": ["update", "patch"]}],
}


@contextlib.contextmanager
def audited_plane(**options):
    """A control plane that writes an audit log to `plane.audit_log`."""
    with tempfile.TemporaryDirectory(prefix="reconcile-lab-") as directory:
        policy, log = Path(directory, "policy.yaml"), Path(directory, "audit.log")
        policy.write_text(json.dumps(_POLICY))
        with ControlPlane(flags=[f"--audit-policy-file={policy}", f"--audit-log-path={log}"], **options) as plane:
            plane.audit_log = log
            yield plane


def play(plane, cases, times=TIMES):
    """Returns each case's JSON, by its name."""
    # The checks start two at a time. That takes much of a core, which is no part of any case.
    starting = threading.Semaphore(2)
    with ThreadPoolExecutor(len(cases)) as threads:
        results = {case.row.name: threads.submit(_play_one, plane, case, times, starting) for case in cases}
    return {name: result.result() for name, result in results.items()}


def _play_one(plane, case, times, starting):
    is_watching = threading.Event()
    stage = Stage(case.row, plane, is_watching)
    with contextlib.closing(stage):
        stage.open()
        stage.prepared.wait(_LONGEST_SCRIPT)
        scope = case.scope or ("--include", f"*.{stage.group}", "--namespaces", stage.namespace)
        audit = ("--audit-log", plane.audit_log) if case.reads_audit_log else ()
        command = () if stage.played.wait(0.1) else ("--", "cat")
        flags = ("--kubeconfig", plane.kubeconfig(), "-o", "json", *times, *scope, *audit, *command)
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with starting:
            check = subprocess.Popen([INSTALLED_COMMAND, "check", *flags], text=True, **pipes)
            said = next((line for line in check.stderr if "watching" in line), "")
        with check:
            is_watching.set()
            stage.played.wait(_LONGEST_SCRIPT)
            printed, complaints = check.communicate()
        if stage.failures or not printed:
            raise LabError(f"{case.row.name}: {stage.failures or said + complaints}")
    result = json.loads(printed)
    if result["exit_status"] != check.returncode:
        raise LabError(f"{case.row.name}: it exited with {check.returncode}, and printed {result}")
    return result
