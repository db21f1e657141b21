"""Standard output for every command. A reader that has had enough, such as `head`, is no error."""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TextIO

import msgspec


@contextmanager
def reader_may_leave(stream: TextIO) -> Iterator[None]:
    """Flushes the stream at the end. If its reader has gone, the rest of the output is dropped."""
    try:
        try:
            yield
        finally:
            stream.flush()
    except BrokenPipeError:
        # Python flushes once more on its way out, and would complain then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def print_lines(lines: Iterable[str]) -> None:
    """Prints to standard output, with escapes for what its encoding cannot hold."""
    encoding = sys.stdout.encoding
    with reader_may_leave(sys.stdout):
        for line in lines:
            print(line.encode(encoding, "backslashreplace").decode(encoding))


def as_json(value: object) -> str:
    # Unlike msgspec, this escapes everything outside ASCII, and so whatever could steer a terminal.
    return json.dumps(msgspec.to_builtins(value), indent=2)


def warn(message: str) -> None:
    """Prints one line to standard error, under the program's name."""
    with reader_may_leave(sys.stderr):
        print(f"reconcile-exporter: {message}", file=sys.stderr)
