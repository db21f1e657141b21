"""Runs a healthy operator and some faulty ones on a real control plane, and prints each alert as it fires."""

import argparse
import shlex

from tests.lab.incidents import ROWS
from tests.lab.incidents.run import AFTERMATH_SECONDS, Run
from tests.lab.incidents.terminal import run_command, say
from tests.lab.incidents.verdict import table

CAST = (
    "forbidden-loop",
    "vanishing-child",
    "deaf-watch",
    "policy-fight",
    "policy-fight-webhook",
    "half-rollout",
    "timestamp-loop",
    "frozen-schedule",
    "well-behaved",
)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.lab.demo", description=__doc__)
    parser.add_argument("--exit-when-fired", action="store_true", help="stop once every expected alert has fired")
    parser.add_argument("--kill", action="store_true", help="then kill an exporter, and see that no alert is lost")
    arguments = parser.parse_args()

    with Run([ROWS[name] for name in CAST], say) as run:
        say("\nThe operators")
        for name in CAST:
            say(f"  {name:21} {ROWS[name].story}")
        say("\nWhere to look")
        say(f"  {'alerts':21} {run.prometheus.url}/alerts")
        for tier, exporter in run.exporters.items():
            say(f"  {f'page ({tier})':21} {exporter.url}/")
            say(f"  {f'metrics ({tier})':21} {exporter.url}/metrics")
            say(f"  {f'log ({tier})':21} {exporter.process.log_path}")
        say(f"  {'the cluster':21} {shlex.join(run.plane.kubectl_command())} get certificates -A --watch")
        say("\nWith shortened thresholds, the alerts take about a minute. Ctrl-C stops everything.\n")

        run.watch_until_all_fire()
        if arguments.kill:
            run.restart_an_exporter()
            run.watch(seconds=AFTERMATH_SECONDS)
        verdicts = run.verdicts()
        say(f"\n{table(verdicts)}\n")
        if not arguments.exit_when_fired:
            say("Still running, to look around. Ctrl-C stops everything.")
            run.watch()
        return 1 if any(verdict.problems for verdict in verdicts.values()) else 0


if __name__ == "__main__":
    run_command(main, interrupted_status=0)
