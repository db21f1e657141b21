"""Holds what was read from a dump, so that it can be gone through in any order without being in memory.

A dump's order is no use: a CRD may follow its objects, and the dump's time is known only at its end. SQLite's
temporary database stays in memory while it is small, and is otherwise a file without a name that goes with the process.
"""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from itertools import groupby

import msgspec

from exporter.cli.dumps.contents import Object, text_of, type_of
from exporter.cli.dumps.taken_at import Basis, DumpTime
from exporter.state.values import dig

MAX_PROBLEMS = 100

_SCHEMA = """
    PRAGMA journal_mode = OFF;
    PRAGMA cache_size = -16384;
    CREATE TABLE objects (api_group, kind, namespace, name, version, revision, has_managers, body);
    CREATE INDEX by_name ON objects (api_group, kind, namespace, name);
    CREATE TABLE requests (at, event);
    CREATE INDEX by_time ON requests (at);
"""


class Dump:
    """The objects and audit events of a dump, and what is known of the dump itself."""

    def __init__(self) -> None:
        self.time = DumpTime(0.0, Basis.NONE)
        # The files that held objects or audit events, and the logs, links and others that did not.
        self.files_read = self.files_skipped = 0
        # One line for each file that is broken, up to a limit, and the number of all of them.
        self.problems: list[str] = []
        self.problem_count = 0
        # The names of the files that held audit events.
        self.audit_logs: list[str] = []
        self._database = sqlite3.connect("")
        self._database.executescript(_SCHEMA)

    def __enter__(self) -> "Dump":
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    def complain(self, problem: str) -> None:
        self.problem_count += 1
        if len(self.problems) < MAX_PROBLEMS:
            self.problems.append(problem)

    def problem_lines(self) -> list[str]:
        more = self.problem_count - len(self.problems)
        return self.problems + ([f"and {more:,} more problems with the input"] if more else [])

    def kinds(self) -> list[tuple[str, str]]:
        """The group and kind of every object."""
        return self._database.execute("SELECT DISTINCT api_group, kind FROM objects ORDER BY 1, 2").fetchall()

    def objects(
        self, group: str, kind: str, namespace: str | None = None, name: str | None = None, *, version: str = ""
    ) -> Iterator[Object]:
        """The objects of a kind, by namespace and name. Of one that is there twice, the newest copy.

        Of equally new copies, that in API version `version` is preferred, and then one with managedFields.
        """
        wanted = {"api_group": group, "kind": kind, "namespace": namespace, "name": name}
        given = {column: value for column, value in wanted.items() if value is not None}
        rows = self._database.execute(
            "SELECT namespace, name, revision, version = ?, has_managers, version, body FROM objects "
            f"WHERE {' AND '.join(f'{column} = ?' for column in given)} ORDER BY namespace, name",
            [version, *map(_storable, given.values())],
        )
        for _, copies in groupby(rows, key=lambda row: row[:2]):
            yield _decode(max(copies)[-1])

    def in_order(self) -> Iterator[Object]:
        """All objects as they came, repeats too: a program may pair its input with `explain`'s lines."""
        return (_decode(body) for (body,) in self._database.execute("SELECT body FROM objects ORDER BY rowid"))

    def audit_events(self) -> Iterator[tuple[float, bytes]]:
        """The time and the JSON of each audit event, oldest first, whichever file it was in."""
        return iter(self._database.execute("SELECT at, event FROM requests ORDER BY at"))

    def audit_span(self) -> tuple[float, float] | None:
        """The times of the first and the last audit event."""
        query = "SELECT (SELECT min(at) FROM requests), (SELECT max(at) FROM requests)"
        first, last = self._database.execute(query).fetchone()
        return None if first is None else (first, last)

    def add_object(self, found: Object) -> None:
        group, version, kind = type_of(found)
        namespace, name, revision = (
            text_of(dig(found, "metadata", key)) for key in ("namespace", "name", "resourceVersion")
        )
        self._database.execute(
            "INSERT INTO objects VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (
                *map(_storable, (group, kind, namespace, name, version)),
                int(revision) if revision.isdecimal() and len(revision) < 19 else 0,
                bool(dig(found, "metadata", "managedFields")),
                zlib.compress(encode(found), 1),
            ),
        )

    def add_audit_event(self, at: float, event: bytes) -> None:
        self._database.execute("INSERT INTO requests VALUES (?, ?)", (at, event))


def encode(value: object) -> bytes:
    try:
        return msgspec.json.encode(value)
    except UnicodeEncodeError:
        # JSON can spell half a surrogate pair, which UTF-8 cannot hold.
        return _storable(json.dumps(value, ensure_ascii=False)).encode()


def _storable(text: str) -> str:
    return text if text.isascii() else text.encode(errors="replace").decode()


def _decode(body: bytes) -> Object:
    found: Object = msgspec.json.decode(zlib.decompress(body))
    return found
