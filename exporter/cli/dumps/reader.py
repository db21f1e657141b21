"""Decides what each file of a dump is, and puts its objects and audit events in the store."""

import re
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import IO

import msgspec

from exporter.cli.dumps import layouts
from exporter.cli.dumps.contents import Object, Stray, objects_in, type_of
from exporter.cli.dumps.files import File, FileWalker
from exporter.cli.dumps.pieces import MAX_OBJECT_CHARACTERS, pieces
from exporter.cli.dumps.store import Dump, encode
from exporter.cli.dumps.taken_at import Basis, DumpTime, TimeClues
from exporter.cli.dumps.text import chunks, head_as_text, open_text
from exporter.common.documents import ParseError
from exporter.common.errors import UserError
from exporter.signals.requests.audit_event import read_request
from exporter.state.values import dig

_DATA_SUFFIXES = (".yaml", ".yml", ".json", ".jsonl", ".ndjson")
# For a file with another name, such as all.txt: how kubectl's output starts.
_STARTS_LIKE_OBJECTS = re.compile(r'(?:\s|---|#.*)*+(?:apiVersion: |kind: |[\[\s]*+\{\s*"?(?:apiVersion|kind)"?:)')
# The API server writes an event a line. `oc adm node-logs` puts the node's name before it.
_AUDIT_LINE = re.compile(r'^(?:\S+ )?\{(?!"kind": ?"EventList")(?=.*"auditID":).*"stage":', re.MULTILINE)


def read_dump(
    paths: Sequence[str], *, at: float | None = None, progress: Callable[[int, int], None] = lambda done, total: None
) -> Dump:
    """Reads folders, archives and files, and standard input for "-". `at` overrides the dump's own time.

    A broken file is noted in `problems`; input past a limit is a UserError. `progress` gets bytes, and a total of 0
    where that is not known.
    """
    with ExitStack() as unless_read:
        dump = unless_read.enter_context(Dump())
        reader = _FileReader(dump)
        walker = FileWalker(reader.read, dump.complain, progress)
        try:
            walker.walk(paths)
        except sqlite3.OperationalError as error:
            raise UserError(f"cannot hold the dump's objects in a temporary file ({error}): set TMPDIR") from None
        dump.files_skipped += walker.skipped
        span = dump.audit_span()
        dump.time = reader.clues.conclude(span[1] if span else None) if at is None else DumpTime(at, Basis.FLAG)
        unless_read.pop_all()
    return dump


class _FileReader:
    """Reads one file after another into a dump."""

    def __init__(self, dump: Dump) -> None:
        self.clues = TimeClues()
        self._dump = dump
        # What the current file has held so far.
        self._objects = self._audit_events = 0

    def read(self, file: File) -> None:
        head, problems = head_as_text(file.head), self._dump.problem_count
        self._objects = self._audit_events = 0
        try:
            if _AUDIT_LINE.search(head) and not _is_document(head):
                self._read_audit_log(file.name, open_text(file.stream, file.head))
            elif file.is_named or _may_hold_objects(file.path, head):
                self._read_documents(file)
            elif layouts.is_timestamp_file(file.path):
                self.clues.note_timestamp_file(head)
        except ParseError as error:
            self._dump.complain(f"{file.name}: line {error.line}: {error.cause}")
        finally:
            if self._audit_events:
                self._dump.audit_logs.append(file.name)
            if self._objects or self._audit_events:
                self._dump.files_read += 1
            elif problems == self._dump.problem_count:
                self._dump.files_skipped += 1

    def _read_documents(self, file: File) -> None:
        text = open_text(file.stream, file.head)
        for found in objects_in(pieces(chunks(text)), layouts.type_by_path(file.path)):
            if isinstance(found, Stray):
                # A dump has other YAML and JSON too, such as lists of errors. A file that the user named should not.
                if file.is_named:
                    advice = "kubectl prints those with -o yaml or -o json"
                    self._dump.complain(f"{file.name}: {found.place} is not a Kubernetes object; {advice}")
            elif "auditID" in found and "stage" in found:
                self._add_audit_event(encode(found))
            elif file.is_named or (found.get("kind") and found.get("apiVersion") and dig(found, "metadata", "name")):
                self._add_object(found)

    def _read_audit_log(self, name: str, text: IO[str]) -> None:
        """A line at a time, since a log that was rotated or copied while it was written has torn lines."""
        unreadable, first, number = 0, 0, 0
        while line := text.readline(MAX_OBJECT_CHARACTERS):
            number += 1
            if self._add_audit_event(line[max(line.find("{"), 0) :].encode()):
                continue
            if (rest := line.strip().lstrip("\ufeff")) and not rest.startswith(("#", "//", "---")):
                unreadable, first = unreadable + 1, first or number
        if unreadable:
            others = f", nor are {unreadable - 1:,} more" if unreadable > 1 else ""
            self._dump.complain(f"{name}: line {first} is no whole audit event{others}")

    def _add_audit_event(self, event: bytes) -> bool:
        request = read_request(event)
        at = request and (request.at or request.began)
        if not request or not at:
            return False
        if request.resource == "secrets":
            fields = msgspec.json.decode(event, type=dict[str, msgspec.Raw])
            event = encode({key: value for key, value in fields.items() if not key.endswith("Object")})
        self._dump.add_audit_event(at, event)
        self._audit_events += 1
        return True

    def _add_object(self, found: Object) -> None:
        group, _, kind = type_of(found)
        if (group, kind) == ("", "Secret"):
            found = _without_secret_data(found)
        self.clues.note_object((group, kind), found)
        self._dump.add_object(found)
        self._objects += 1


def _is_document(head: str) -> bool:
    return head.lstrip().startswith(("[", "{\n", "{\r", "apiVersion:"))


def _may_hold_objects(path: str, head: str) -> bool:
    name = path.rpartition("/")[2].lower()
    # macOS adds a binary ._NAME beside each file that it packs.
    if name.startswith("._") or name.endswith(".log"):
        return False
    return name.endswith(_DATA_SUFFIXES) or bool(_STARTS_LIKE_OBJECTS.match(head) and "apiVersion" in head)


def _without_secret_data(secret: Object) -> Object:
    """Nothing reads it, so it stays out of the temporary file. `kubectl apply` copies it to an annotation."""
    if isinstance(annotations := dig(secret, "metadata", "annotations"), dict):
        annotations.pop("kubectl.kubernetes.io/last-applied-configuration", None)
    return {key: value for key, value in secret.items() if key not in ("data", "stringData")}
