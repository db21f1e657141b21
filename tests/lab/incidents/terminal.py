"""What the suite and the demo share as commands."""

import signal
import sys

from tests.lab.waiting import LabError


def say(line=""):
    print(line, flush=True)


def run_command(main, *, interrupted_status):
    """Exit with what `main` returns. SIGTERM and a closed terminal clean up as Ctrl-C does."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        say("\nStopped everything.")
        sys.exit(interrupted_status)
    except LabError as error:
        sys.exit(f"error: {error}")
