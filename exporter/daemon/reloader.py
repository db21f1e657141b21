"""Reads the config file again on SIGHUP, and when it changes."""

import logging
import stat
from collections.abc import Callable
from pathlib import Path

from exporter.common.errors import UserError
from exporter.config import Config, load_config
from exporter.config.model import NEEDING_RESTART
from exporter.findings.severities import check_alert_names
from exporter.signals.config_health import ConfigStatus

log = logging.getLogger(__name__)


class Reloader:
    """Hands each good version of the file to `apply`. A bad one leaves the settings as they are."""

    def __init__(self, path: str, config: Config, apply: Callable[[Config], None], clock: Callable[[], float]) -> None:
        self.status = ConfigStatus(clock())
        self._path = path
        self._at_start = self._in_force = config
        self._apply = apply
        self._clock = clock
        # The file may have changed since `config` was read, so the first look reads it again.
        self._last_seen: object = None
        self._last_read: object = None

    def look(self) -> None:
        """Call it every second. A file is read once it has stayed the same for that long: it may be half written."""
        seen, self._last_seen = self._last_seen, self._fingerprint()
        if seen is not None and seen == self._last_seen != self._last_read:
            self.reload(is_asked=False)

    def reload(self, *, is_asked: bool = True) -> None:
        self._last_read = self._fingerprint()
        try:
            if self._last_read is None:
                raise UserError("--config.file is a pipe, which cannot be read again")
            config = load_config(self._path)
            check_alert_names(config.severities, self._path)
        except UserError as error:
            self.status.error = str(error)
            log.error("Keeping the earlier settings: %s", error)
            return
        changed, had_failed = _changed_keys(self._in_force, config), bool(self.status.error)
        if changed:
            self._in_force = config
            self._apply(config)
        waiting = [key for key in _changed_keys(self._at_start, config) if key in NEEDING_RESTART]
        self.status.accepted_at, self.status.error, self.status.needs_restart = self._clock(), "", waiting
        if changed or is_asked or had_failed:
            applied = [key for key in changed if key not in NEEDING_RESTART]
            log.info("Reloaded the config file: %s", f"new {', '.join(applied)}" if applied else "nothing to apply")
            if waiting:
                log.warning("The changes to %s take effect only with a restart", ", ".join(waiting))

    def _fingerprint(self) -> object:
        """It follows links, since a mounted ConfigMap changes by swapping one. None for what is no plain file."""
        try:
            found = Path(self._path).stat()
        except OSError as error:
            return error.errno
        return (found.st_ino, found.st_ctime_ns, found.st_size) if stat.S_ISREG(found.st_mode) else None


def _changed_keys(old: Config, new: Config) -> list[str]:
    return [key for key in Config.__struct_fields__ if getattr(old, key) != getattr(new, key)]
