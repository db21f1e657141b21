"""oper8, a Python framework, around a controller of ours. Each row has its own API group and its own install."""

import os
import re
from pathlib import Path

from tests.lab import kinds, programs
from tests.lab.incidents.row import fires, row
from tests.lab.incidents.tiers import AUDIT
from tests.lab.incidents.workloads import run_kubelet, wait_for_status
from tests.lab.real.replica import WRITE, Replica, rule

NAME = "website-operator"
_HERE = Path(__file__).parent


def fetch():
    return programs.find_python(_HERE / "requirements-oper8.txt")


class Oper8(Replica):
    """It is running, and holds its Lease."""

    def __init__(self, stage):
        self.websites = stage.define("Website")
        rules = [
            rule(stage.group, ["websites", "websites/status", "websites/finalizers"], WRITE),
            rule("apps", ["deployments"], WRITE),
            rule("", ["services"], WRITE),
            rule(kinds.LEASE.group, ["leases"], WRITE),
        ]
        super().__init__(stage, f"{stage.namespace}-system", NAME, cluster_rules=rules)
        manager = {
            "PROCESS_CONTEXT": "forkserver",  # `spawn` is slow, and oper8 warns that `fork` can deadlock.
            "LOCK_TYPE": "leader-with-lease",
            "LOCK_NAME": "leader",
            "LOCK_NAMESPACE": self.namespace,
            "LOCK_POLL_TIME": "3s",  # Shortened, as the thresholds are.
        }
        self.start(
            *(fetch(), "-m", "oper8", "run", "--module_name=website_controller"),
            PYTHONPATH=_HERE / "plugins",
            WEBSITE_GROUP=stage.group,
            WATCH_MANAGER="python",
            WATCH_NAMESPACE=stage.namespace,
            POD_NAME=self.pod,
            # By default it watches no children, and finds them ready by trying again. At this pace its refused
            # requests stay well below `refusal_rate`, as they do at its own 60 s.
            REQUEUE_AFTER_SECONDS=9,
            **{f"PYTHON_WATCH_MANAGER_{name}": value for name, value in manager.items()},
        )
        self.wait_until(lambda: stage.builtin(kinds.LEASE).within(self.namespace).find("leader"), "its Lease")
        for semaphore in _named_semaphores(self._process.pid):
            stage.cleanup.callback(semaphore.unlink, missing_ok=True)

    def roll_out(self, name, version, replicas=1):
        """Create or edit a Website, and wait until oper8 has finished with it."""
        self.websites.apply(name, spec=website(version, replicas))
        self.wait_until(lambda: self._deployed(name) == (f"site:{version}", replicas), f"the Deployment of {name}")
        counts = dict.fromkeys(("replicas", "updatedReplicas", "availableReplicas"), replicas)
        wait_for_status(self._stage, kinds.DEPLOYMENT, name, **counts)
        self.wait_until(self._at_rest, "its last reconcile to end")
        self.wait_for_reason(name, "Stable")

    def wait_for_reason(self, name, reason):
        self.wait_until(lambda: self._reason(name) == reason, f"{name} to report {reason}")

    def _at_rest(self):
        """Whether no reconcile runs or is due. oper8 drops an edit that finds another request waiting.

        Besides, a reconcile is a process of its own, which would go on writing after SIGSTOP.
        """
        log = self._process.log
        retries = re.findall(r"Reconcile completed with result ReconciliationResult\(requeue=(\w+)", log)
        return len(retries) == log.count("Starting reconcile") and retries[-1:] == ["False"]

    def _reason(self, name):
        conditions = self.websites.get(name).get("status", {}).get("conditions", [])
        return next((each["reason"] for each in conditions if each["type"] == "Updating"), None)

    def _deployed(self, name):
        if deployment := self._stage.builtin(kinds.DEPLOYMENT).find(name):
            return deployment["spec"]["template"]["spec"]["containers"][0]["image"], deployment["spec"]["replicas"]
        return None


def _named_semaphores(pid):
    """The files of multiprocessing's locks, which a killed process leaves behind. Its map has only their inodes."""
    mapped = {int(line.split()[4]) for line in Path(f"/proc/{pid}/maps").read_text().splitlines() if "/sem." in line}
    return [Path(entry) for entry in os.scandir("/dev/shm") if entry.inode() in mapped]


def website(version, replicas=1):
    return {"version": f"{version}.0.0", "image": f"site:{version}", "replicas": replicas}


@row(operator=NAME)
def oper8_healthy(stage):
    """Websites are created, upgraded, scaled up and down, and deleted; then nothing happens."""
    run_kubelet(stage)
    oper8 = Oper8(stage)
    oper8.roll_out("blog", 1)
    stage.wait_for_exporter()
    for version, replicas in ((1, 1), (2, 1), (2, 3), (2, 2)):
        oper8.roll_out("shop", version, replicas)
    oper8.websites.delete("blog")
    oper8.wait_until(lambda: not stage.builtin(kinds.DEPLOYMENT).find("blog"), "the Deployment of blog to go")
    oper8.must_be_understood(oper8.websites.kind)
    stage.must_show(f'reconcile_operator_lease_renewed_timestamp_seconds{{operator_namespace="{oper8.namespace}"}}')


@row(
    fires("OperatorUnresponsive", "Website", "shop", evidence="silence", needs_history=True),
    fires("OperatorLeaderLost", lease="leader"),
    operator=NAME,
)
def oper8_frozen(stage):
    """It reports no generation, and answers three edits. SIGSTOP, and then a fourth."""
    run_kubelet(stage)
    oper8 = Oper8(stage)
    oper8.roll_out("shop", 1)
    stage.wait_for_exporter()
    for replicas in (2, 3, 2):
        oper8.roll_out("shop", 1, replicas)
        stage.sleep(2)  # Or, on its separate watches, an exporter may see the next edit before this one's answer.
    oper8.freeze()
    oper8.websites.apply("shop", spec=website(1, 4))


@row(fires("OperatorDown"), operator=NAME)
def oper8_killed(stage):
    """SIGKILL while a new Website waits for its Pod, which then starts. Its own alert gives way."""
    oper8 = Oper8(stage)
    stage.wait_for_exporter()
    oper8.websites.apply("shop", spec=website(1))
    oper8.wait_for_reason("shop", "VerifyWait")
    oper8.kill()
    run_kubelet(stage)


@row(
    fires("OperatorRolloutStuck", "Website", "shop"),
    fires("OperatorRequestsFailing", cluster=AUDIT, verb="patch", group="apps", resource="deployments", code="403"),
    operator=NAME,
)
def oper8_revoked(stage):
    """It may no longer patch Deployments, and then a Website is upgraded."""
    run_kubelet(stage)
    oper8 = Oper8(stage)
    oper8.roll_out("shop", 1)
    stage.wait_for_exporter()
    oper8.revoke("patch", "apps", "deployments")
    oper8.websites.apply("shop", spec=website(2))
