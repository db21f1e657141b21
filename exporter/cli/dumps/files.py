"""Walks folders and archives, also nested ones, and hands over each file as a stream. It writes no file out."""

import bz2
import gzip
import io
import lzma
import os
import re
import shutil
import stat
import sys
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

from exporter.common.errors import UserError
from exporter.common.text import printable

# Of all the files together, once decompressed.
MAX_BYTES = 32 * 2**30
MAX_FILES = 2_000_000
# Archives within archives. A .tar.gz is two levels.
MAX_LEVELS = 8
# Real dumps shrink ten to fifty times. Small input is let through whatever its ratio.
MAX_EXPANSION = 500
EXPANSION_FREE_BYTES = 256 * 2**20

STANDARD_INPUT = "-"

_HEAD_BYTES = 64 * 1024
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\0": lzma.open,
}
_COMPRESSED_SUFFIX = re.compile(r"(?i)\.(?:gz|bz2|xz)$")
_UNREADABLE_FORMATS = {b"\x28\xb5\x2f\xfd": "zstd", b"7z\xbc\xaf\x27\x1c": "7z", b"Rar!\x1a\x07": "RAR"}
_DAMAGE = (EOFError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, UnicodeDecodeError)


class File(NamedTuple):
    """One file that is no archive. Its stream can be read until the walk moves on."""

    # Its path for messages, through the archives that hold it.
    name: str
    # The same without a suffix such as .gz.
    path: str
    head: bytes
    stream: IO[bytes]
    # Whether the user named it, rather than a folder or an archive that holds it.
    is_named: bool


class _Metered(io.RawIOBase):
    """A stream that reports how much is read from it, and can look at its own start."""

    def __init__(self, source: IO[bytes], count: Callable[[int], None]) -> None:
        self._source = source
        self._count = count
        self.head = source.read(_HEAD_BYTES)
        self._unread = self.head

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self._unread:
            data, self._unread = self._unread[: len(buffer)], self._unread[len(buffer) :]
        elif len(self.head) < _HEAD_BYTES:
            # The head was all of it. A terminal would wait for a second Ctrl-D.
            return 0
        else:
            data = self._source.read(len(buffer))
        buffer[: len(data)] = data
        self._count(len(data))
        return len(data)


class _StrictHeader(tarfile.TarInfo):
    """Left alone, tarfile takes a header that is cut short or damaged for the end of the archive."""

    @classmethod
    def frombuf(cls, buf: bytes | bytearray, encoding: str, errors: str) -> Any:
        try:
            return super().frombuf(buf, encoding, errors)
        except tarfile.HeaderError:
            if buf.strip(b"\0"):
                raise EOFError from None
            raise


class FileWalker:
    """Calls `visit` with each file. What cannot be read goes to `complain`, and input past a limit is a UserError."""

    def __init__(
        self, visit: Callable[[File], None], complain: Callable[[str], None], progress: Callable[[int, int], None]
    ) -> None:
        # Links, devices and the like, which are never followed or opened.
        self.skipped = 0
        self._visit = visit
        self._complain = complain
        self._progress = progress
        self._files = 0
        # Bytes as they lie on disk, of which standard input has no total, and bytes that came out of decompressors.
        self._total = self._done = self._expanded = 0
        self._current = ""

    def walk(self, paths: Sequence[str]) -> None:
        self._total = sum(_size_of(path) for path in paths if path != STANDARD_INPUT)
        for path in paths:
            self._current = "standard input" if path == STANDARD_INPUT else path
            self._check_size(self._total)
            if path == STANDARD_INPUT:
                with self._guard(self._current):
                    self._open(self._current, _standard_input(), 0, self._count_input, is_named=True)
            elif os.path.isdir(path):  # noqa: PTH112 - Path would take "" for the current folder.
                for entry in _entries(path, lambda error: self._complain(_os_problem(error.filename, error))):
                    if entry.is_file(follow_symlinks=False):
                        self._open_path(entry.path, is_named=False)
                    else:
                        self.skipped += 1
            else:
                self._open_path(path, is_named=True)

    def _open_path(self, path: str, *, is_named: bool) -> None:
        before = self._done
        with self._guard(path), open(path, "rb") as stream:  # noqa: PTH123
            size = os.fstat(stream.fileno()).st_size
            self._open(path, stream, 0, self._count_input, is_named=is_named)
            self._count_input(max(before + size - self._done, 0))

    def _open(self, name: str, source: IO[bytes], level: int, count: Callable[[int], None], *, is_named: bool) -> None:
        metered = _Metered(source, count)
        head, stream = metered.head, io.BufferedReader(metered, _HEAD_BYTES)
        decompress = next((opener for magic, opener in _DECOMPRESSORS.items() if head.startswith(magic)), None)
        unreadable = next((word for magic, word in _UNREADABLE_FORMATS.items() if head.startswith(magic)), None)
        if level > MAX_LEVELS:
            self._complain(f"{_shown(name)}: archives are nested deeper than the limit of {MAX_LEVELS} levels")
        elif decompress:
            with decompress(stream) as plain:
                self._open(name, plain, level + 1, self._count_expanded, is_named=is_named)
        elif head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            self._open_zip(name, source if level == 0 and source.seekable() else stream, level)
        elif head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in head[:257]:
            self._open_tar(name, stream, level)
        elif unreadable:
            self._complain(f"{_shown(name)}: {unreadable} cannot be read; unpack it first")
        else:
            self._count_file()
            self._visit(File(_shown(name), _COMPRESSED_SUFFIX.sub("", name), head, stream, is_named))

    def _open_tar(self, name: str, stream: IO[bytes], level: int) -> None:
        # Archives that were joined with `cat` have zeros between them.
        with tarfile.open(
            fileobj=stream, mode="r|", tarinfo=_StrictHeader, bufsize=_HEAD_BYTES, ignore_zeros=True
        ) as archive:
            while member := archive.next():
                # tarfile would keep every member's header.
                archive.members.clear()  # type: ignore[attr-defined]
                self._check_size(member.size)
                if member.isfile() and not member.issparse() and (content := archive.extractfile(member)):
                    inner = f"{name}/{member.name.removeprefix('./')}"
                    with self._guard(inner):
                        self._open(inner, content, level + 1, lambda _: None, is_named=False)
                elif not member.isdir():
                    self._count_file()
                    self.skipped += 1

    def _open_zip(self, name: str, stream: IO[bytes], level: int) -> None:
        with ExitStack() as stack:
            if is_copied := not stream.seekable():
                # A zip's table of contents is at its end, so one that comes down a pipe must be held first.
                copy = stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(stream, copy)
                stream = copy
            archive = stack.enter_context(zipfile.ZipFile(stream))
            members = [member for member in archive.infolist() if not member.filename.endswith("/")]
            self._check_size(sum(member.file_size for member in members))
            for member in members:
                inner = f"{name}/" + member.filename.replace("\\", "/")
                if not is_copied:
                    self._count_input(member.compress_size)
                if stat.S_ISLNK(member.external_attr >> 16):
                    self.skipped += 1
                elif member.flag_bits & 1:
                    self._complain(f"{_shown(inner)}: it is encrypted; unpack the archive first")
                else:
                    with self._guard(inner), archive.open(member) as content:
                        self._open(inner, content, level + 1, self._count_expanded, is_named=False)

    @contextmanager
    def _guard(self, name: str) -> Iterator[None]:
        try:
            yield
        except NotImplementedError:
            self._complain(f"{_shown(name)}: its method of compression cannot be read; unpack the archive first")
        except _DAMAGE:
            self._complain(f"{_shown(name)}: cut short or damaged")
        except OSError as error:
            self._complain(_os_problem(name, error))

    def _count_input(self, size: int) -> None:
        self._done += size
        self._check_size(self._done)
        self._progress(self._done, self._total)

    def _count_expanded(self, size: int) -> None:
        self._expanded += size
        self._check_size(self._expanded)
        if self._expanded > max(EXPANSION_FREE_BYTES, MAX_EXPANSION * self._done):
            raise UserError(f"{_shown(self._current)}: expands past the limit of {MAX_EXPANSION} times its size")

    def _count_file(self) -> None:
        self._files += 1
        if self._files > MAX_FILES:
            raise UserError(f"{_shown(self._current)}: more than the limit of {MAX_FILES:,} files")

    def _check_size(self, size: int) -> None:
        if size > MAX_BYTES:
            raise UserError(f"{_shown(self._current)}: larger than the limit of {MAX_BYTES / 2**30:g} GiB unpacked")


def _standard_input() -> IO[bytes]:
    if sys.stdin is None:
        raise UserError("standard input is closed: name a file")
    if sys.stdin.isatty():
        print("Reading YAML or JSON from the terminal: paste it and press Ctrl-D, or name a file.", file=sys.stderr)
    return sys.stdin.buffer


def _entries(folder: str, on_error: Callable[[OSError], None]) -> Iterator[os.DirEntry[str]]:
    """Everything below a folder but the folders, in the same order on every machine."""
    folders = [folder]
    while folders:
        try:
            entries = sorted(os.scandir(folders.pop()), key=lambda entry: entry.name)
        except OSError as error:
            on_error(error)
            continue
        yield from (entry for entry in entries if not entry.is_dir(follow_symlinks=False))
        folders += [entry.path for entry in reversed(entries) if entry.is_dir(follow_symlinks=False)]


def _size_of(path: str) -> int:
    # Whatever cannot be measured cannot be read either, and is named then.
    with suppress(OSError):
        if path and Path(path).is_dir():
            return sum(entry.stat(follow_symlinks=False).st_size for entry in _entries(path, lambda _: None))
        return Path(path).stat().st_size
    return 0


def _os_problem(name: str, error: OSError) -> str:
    # The errors of gzip and bz2 have no number, and may quote the input.
    return f"{_shown(name)}: {error.strerror or 'cut short or damaged'}"


def _shown(name: str) -> str:
    return printable(name, 1000)
