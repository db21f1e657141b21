"""Runs a healthy operator and some faulty ones on a real control plane, and prints each alert as it fires."""

import argparse
import shlex

from tests.lab.incidents import ROWS
from tests.lab.incidents.run import GRACE_SECONDS, HOLD_SECONDS, Run
from tests.lab.incidents.terminal import run_command, say
from tests.lab.incidents.verdict import table

CAST = ("well-behaved", "timestamp-loop", "deaf-watch", "half-rollout", "vanishing-child", "policy-fight")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.lab.demo", description=__doc__)
    parser.add_argument("--exit-when-fired", action="store_true", help="stop once every expected alert has fired")
    arguments = parser.parse_args()

    with Run([ROWS[name] for name in CAST], say) as run:
        say("\nThe operators")
        for name in CAST:
            say(f"  {name:16} {ROWS[name].story}")
        say("\nWhere to look")
        say(f"  alerts           {run.prometheus.url}/alerts")
        say(f"  metrics          {run.exporter.url}/metrics")
        say(f"  exporter's log   {run.exporter.process.log_path}")
        say(f"  the cluster      {shlex.join(run.plane.kubectl_command())} get certificates -A --watch")
        say("\nWith shortened thresholds, the alerts take about a minute. Ctrl-C stops everything.\n")

        run.watch(until=lambda: run.all_fired() or run.any_failed(), seconds=HOLD_SECONDS + GRACE_SECONDS)
        verdicts = run.verdicts()
        say(f"\n{table(verdicts)}\n")
        if not arguments.exit_when_fired:
            say("Still running, to look around. Ctrl-C stops everything.")
            run.watch(until=lambda: False)
        return 1 if any(verdict.problems for verdict in verdicts.values()) else 0


if __name__ == "__main__":
    run_command(main, interrupted_status=0)
