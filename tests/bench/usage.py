"""What another process has used, as Linux accounts for it."""

import re
import time
from pathlib import Path


def cpu_seconds(pid):
    """User and system time of all its threads, to the nanosecond: the clock that clock_getcpuclockid(3) returns."""
    return time.clock_gettime(~pid << 3 | 2)


def resident_mib(pid):
    return _mib(pid, "VmRSS")


def peak_mib(pid):
    """The kernel's own high-water mark, which misses no spike."""
    return _mib(pid, "VmHWM")


def _mib(pid, name):
    return int(re.search(rf"{name}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024
