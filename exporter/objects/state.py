"""Keeps `exporter.objects.state.judge` and its two neighbours importable for programs written against 0.1.0.

They are modules of `exporter.state`, and new code should import them from there.
"""

import sys

from exporter.state import judge, profile, verdict

for _module in (judge, profile, verdict):
    sys.modules[_module.__name__.replace("exporter.state", __name__)] = _module
