"""Shows how far `report` has got, since it prints nothing else for a minute."""

import os
import time
from typing import TextIO

from exporter.common.durations import spell

_BAR_WIDTH = 24
_REDRAW_EVERY = 0.2


class ProgressBar:
    """One line that is drawn over itself. It shows nothing unless the stream is a terminal."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._is_shown = stream.isatty() and os.environ.get("TERM") != "dumb"
        self._next_redraw = 0.0

    def __enter__(self) -> "ProgressBar":
        return self

    def __exit__(self, *_: object) -> None:
        if self._next_redraw:
            self.clear()

    def reading(self, done: int, total: int) -> None:
        """Both are bytes. The total of a pipe is 0."""
        if self._is_due():
            if done <= total:
                self._bar("Reading ", done / max(total, 1), f"{done >> 20:,} of {total >> 20:,} MiB")
            else:
                self._write(f"Reading  {done >> 20:,} MiB")

    def judging(self, share: float, what: str) -> None:
        if self._is_due():
            self._bar("Judging ", share, what)

    def listing(self, listed: int, kinds: int) -> None:
        self._bar("Listing ", listed / max(kinds, 1), f"{listed} of {kinds} kinds")

    def watching(self, elapsed: float, duration: float) -> None:
        self._bar("Watching", elapsed / duration, f"{spell(duration - elapsed + 1)} left; Ctrl-C reports now")

    def waiting(self, title: str, elapsed: float, duration: float, note: str) -> None:
        self._bar(title, min(elapsed / duration, 1.0) if duration else 1.0, note)

    def clear(self) -> None:
        self._write("")

    def _is_due(self) -> bool:
        if not self._is_shown or time.monotonic() < self._next_redraw:
            return False
        self._next_redraw = time.monotonic() + _REDRAW_EVERY
        return True

    def _bar(self, title: str, share: float, note: str) -> None:
        self._write(f"{title} [{'#' * round(share * _BAR_WIDTH):.<{_BAR_WIDTH}}] {note}")

    def _write(self, line: str) -> None:
        if self._is_shown:
            # A line that wrapped could not be overwritten.
            columns = os.get_terminal_size(self._stream.fileno()).columns or 80
            print(f"\x1b[K{line[: columns - 1]}", end="\r", file=self._stream, flush=True)
