"""Shows how far `report` has got, since it prints nothing else for a minute."""

import os
from typing import TextIO

from exporter.common.durations import spell

_BAR_WIDTH = 24


class ProgressBar:
    """One line that is drawn over itself. It shows nothing unless the stream is a terminal."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._is_shown = stream.isatty() and os.environ.get("TERM") != "dumb"

    def listing(self, listed: int, kinds: int) -> None:
        self._bar("Listing ", listed / max(kinds, 1), f"{listed} of {kinds} kinds")

    def watching(self, elapsed: float, duration: float) -> None:
        self._bar("Watching", elapsed / duration, f"{spell(duration - elapsed + 1)} left; Ctrl-C reports now")

    def clear(self) -> None:
        self._write("")

    def _bar(self, title: str, share: float, note: str) -> None:
        self._write(f"{title} [{'#' * round(share * _BAR_WIDTH):.<{_BAR_WIDTH}}] {note}")

    def _write(self, line: str) -> None:
        if self._is_shown:
            # A line that wrapped could not be overwritten.
            columns = os.get_terminal_size(self._stream.fileno()).columns or 80
            print(f"\x1b[K{line[: columns - 1]}", end="\r", file=self._stream, flush=True)
