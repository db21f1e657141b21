"""Runs `why` in this process, which saves a second of imports a question."""

import contextlib
import io
import json
from typing import NamedTuple

from exporter.cli import main


class Said(NamedTuple):
    status: int
    text: str
    errors: str

    @property
    def top(self):
        """The first eight lines, less any evidence."""
        return "\n".join(self.text.partition("\n\n")[0].splitlines()[:8])

    @property
    def json(self):
        return json.loads(self.text)

    def line(self, start):
        return next(line for line in self.top.splitlines() if line.startswith(start))

    def section(self, title):
        return self.text.partition(f"\n\n{title}\n")[2].partition("\n\n")[0]


def why(*arguments):
    out, errors = (io.TextIOWrapper(io.BytesIO(), encoding="utf-8") for _ in range(2))
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(errors):
        status = main(["why", "--request-timeout=60", "--watch=0.5", *map(str, arguments)])
    return Said(status, *(stream.buffer.getvalue().decode() for stream in (out, errors)))
