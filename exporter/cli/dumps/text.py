"""Turns a file into chunks of text, without the logs that `kubectl cluster-info dump` prints between its lists."""

import io
import json
import re
from collections.abc import Iterator
from typing import IO

CHUNK = 2**20

_LOG_START = re.compile(r"^==== START logs for .*====$", re.MULTILINE)
# A log that lacks its last line break has this marker in the middle of a line.
_LOG_END = re.compile(r"==== END logs for .*====$", re.MULTILINE)
_LAST_WORDS = "\nCluster info dumped to standard output"


def head_as_text(head: bytes) -> str:
    return head.decode(json.detect_encoding(head), "replace")


def open_text(stream: IO[bytes], head: bytes) -> IO[str]:
    return io.TextIOWrapper(stream, json.detect_encoding(head), "replace")


def chunks(text: IO[str]) -> Iterator[str]:
    """Each ends with a line, unless that is very long. A log leaves empty lines, so that line numbers stay right."""
    in_log = False
    while chunk := text.read(CHUNK):
        # Files that were joined with `cat` keep their byte-order marks.
        chunk = (chunk + text.readline(CHUNK)).replace("\ufeff", "")
        if in_log or "==== START logs" in chunk:
            chunk, in_log = _without_logs(chunk, in_log)
        if chunk := chunk.replace(_LAST_WORDS, "\n"):
            yield chunk


def _without_logs(chunk: str, in_log: bool) -> tuple[str, bool]:
    kept, position = [], 0
    while position < len(chunk):
        marker = (_LOG_END if in_log else _LOG_START).search(chunk, position)
        start, end = marker.span() if marker else (len(chunk), len(chunk))
        kept.append("\n" * chunk.count("\n", position, end) if in_log else chunk[position:start])
        position, in_log = end, in_log != bool(marker)
    return "".join(kept), in_log
